package activity

import (
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

// An ExtendInput gives better terms to a person or, if User is empty, to a section.
type ExtendInput struct {
	ID      course.ActivityID
	User    course.MemberID
	Section string
	// Terms has any of "closes" and "due" (a date, or +2d; either alone moves both),
	// "attempts" (a total, or +1) and "time" (a factor).
	Terms setting.Values
}

// Extended is what an extension has come to.
type Extended struct {
	Section string // as the roster spells it
	Terms   course.Terms
	Told    int // how many people
	// Spent names the one person that it is for, if they have no attempt left with which to use it.
	Spent *course.Person
}

// A TermsNotice tells a person of their new terms.
type TermsNotice struct {
	User     course.MemberID
	Activity course.Activity
	Terms    course.Terms
	Bulk     bool // a whole section is being told
}

// Extend gives a later date, more attempts or extra time, and tells those who get it.
func (kinds Kinds) Extend(by course.Staff, in ExtendInput) (Extended, error) {
	a, err := changeable(by, in.ID)
	if err != nil {
		return Extended{}, err
	}
	e, people, err := recipients(by, a, in)
	if err != nil {
		return Extended{}, err
	}
	before := presentTerms(by.Scope, a, e)
	for _, key := range []struct {
		name  string
		grant func(*course.Scope, course.Activity, *course.Extension, string) error
	}{{ClosesKey, laterClose}, {DueKey, laterDue}, {"attempts", moreAttempts}, {"time", kinds.extraTime}} {
		if text, ok := in.Terms[key.name]; ok {
			if err := key.grant(by.Scope, a, &e, text); err != nil {
				return Extended{}, err
			}
		}
	}
	moveOtherDate(a, before, &e, in.Terms)
	by.SaveExtension(a.ID, e)
	if err := Save(by.Scope, kinds.Of(a), &a); err != nil {
		return Extended{}, err
	}
	people = slices.DeleteFunc(people, func(p course.Person) bool { return p.User == "" }) // they have not come yet
	for _, p := range people {
		by.Notify(TermsNotice{p.User, a, by.Terms(a, p.User), e.Section != ""})
	}
	done := Extended{Section: e.Section, Terms: a.Extended(e), Told: len(people)}
	if e.User != "" {
		done.Terms = by.Terms(a, e.User)
	}
	if len(people) == 1 && kinds.Of(a).Standing(by.Scope, a, people[0].User).Spent {
		done.Spent = &people[0]
	}
	return done, nil
}

// recipients returns the present extension of whoever is to get one, and the people to tell.
func recipients(by course.Staff, a course.Activity, in ExtendInput) (course.Extension, []course.Person, error) {
	if (in.User == "") == (in.Section == "") {
		return course.Extension{}, nil, refusal.Invalid("Name one person, or one section.")
	}
	if in.User != "" && !by.IsSetFor(a, in.User) {
		return course.Extension{}, nil, refusal.Conflict("`%s` is not set for %s.", a.ID, by.Person(in.User).Name)
	}
	if in.User != "" {
		return by.Extension(a.ID, course.Extension{User: in.User}), []course.Person{by.Person(in.User)}, by.Reach(in.User)
	}
	class, section, err := by.ClassIn(in.Section)
	if err == nil && !by.IsTeacher() && by.Person(by.ID).InSection(section) {
		err = by.Reach(by.ID)
	}
	return by.Extension(a.ID, course.Extension{Section: section}), by.SetFor(a, class), err
}

// presentTerms returns the terms of the person, or the section, that an extension is for.
func presentTerms(s *course.Scope, a course.Activity, e course.Extension) course.Terms {
	if e.User != "" {
		return s.Terms(a, e.User)
	}
	return a.Extended(e)
}

// moveOtherDate moves the due date as far as the closing date has moved, or the other way round, unless both were typed.
func moveOtherDate(a course.Activity, before course.Terms, e *course.Extension, typed setting.Values) {
	_, closes := typed[ClosesKey]
	_, due := typed[DueKey]
	if closes == due || a.Due.IsZero() || a.Closes.IsZero() {
		return
	}
	gap := max(0, before.Closes.Sub(before.Due))
	switch {
	case closes && e.Closes.IsZero(), due && e.Due.IsZero():
		e.Closes, e.Due = time.Time{}, time.Time{}
	case closes:
		e.Due = e.Closes.Add(-gap)
	default:
		e.Closes = e.Due.Add(gap)
	}
}

// laterDue takes a date that has passed too, since that lifts a penalty.
func laterDue(s *course.Scope, a course.Activity, e *course.Extension, typed string) (err error) {
	if a.Due.IsZero() {
		return refusal.Invalid("`%s` has no due date to extend. For a later close, use `closes=+2d`.", a.ID).At(DueKey)
	}
	if strings.EqualFold(typed, "never") {
		return refusal.Invalid("An extension needs a date. To take one back, use `due=none`.").At(DueKey)
	}
	e.Due, err = closing(s, presentTerms(s, a, course.Extension{User: e.User, Due: e.Due}).Due, typed)
	switch {
	case err != nil:
		return refusal.OfField(DueKey, err)
	case !e.Due.IsZero() && !e.Due.After(a.Due):
		return refusal.Invalid("%s is no later than everyone's date, %s. To take an extension back, use `due=none`.", s.Date(e.Due), s.Date(a.Due)).At(DueKey)
	}
	return nil
}

func laterClose(s *course.Scope, a course.Activity, e *course.Extension, typed string) (err error) {
	if a.Closes.IsZero() && !a.Due.IsZero() {
		return refusal.Invalid("`%s` has no closing date to extend. For a later due date, use `due=+2d`.", a.ID).At("closes")
	}
	if a.Closes.IsZero() {
		return refusal.Invalid("`%s` has no closing date to extend.", a.ID).At("closes")
	}
	present := presentTerms(s, a, *e).Closes
	if strings.EqualFold(typed, "never") {
		return refusal.Invalid("An extension needs a date. To take one back, use `closes=none`.").At("closes")
	}
	e.Closes, err = closing(s, present, typed)
	switch {
	case err != nil:
		return refusal.OfField("closes", err)
	case e.Closes.IsZero():
	case !e.Closes.After(a.Closes):
		return refusal.Invalid("%s is no later than everyone's date, %s. To take an extension back, use `closes=none`.", s.Date(e.Closes), s.Date(a.Closes)).At("closes")
	case !e.Closes.After(s.Now):
		return refusal.Invalid("That makes %s, which has passed.", s.Date(e.Closes)).At("closes")
	}
	return nil
}

const mostAttempts = 100

func moreAttempts(s *course.Scope, a course.Activity, e *course.Extension, typed string) error {
	if a.Attempts == 0 {
		return refusal.Invalid("A contest can be extended only by `closes`.").At("attempts")
	}
	if setting.Unset(typed) {
		e.Attempts = 0
		return nil
	}
	text, more := strings.CutPrefix(typed, "+")
	n, err := setting.ParseInt("attempts", text, 1, mostAttempts)
	switch {
	case err != nil:
		return err
	case more && e.User != "":
		e.Attempts = s.Terms(a, e.User).Attempts - a.Attempts + n
	case more:
		e.Attempts += n
	case n <= a.Attempts:
		return refusal.Invalid("Everyone has %s already. Give a higher total, or `attempts=+%d` for that many more.", phrase.Count(a.Attempts, "attempt", "attempts"), n).At("attempts")
	default:
		e.Attempts = n - a.Attempts
	}
	return nil
}

func (kinds Kinds) extraTime(s *course.Scope, a course.Activity, e *course.Extension, typed string) error {
	if a.Attempts == 0 {
		return refusal.Invalid("A contest can be extended only by `closes`.").At("time")
	}
	if setting.Unset(typed) {
		e.Time = 0
		return nil
	}
	factor, err := parseFactor(typed)
	if err != nil {
		return err
	}
	if !kinds.Of(a).Timed(s, a) {
		return refusal.Invalid("`%s` has no time limit, so there is none to multiply. For a later date, use `closes=+2d`.", a.ID).At("time")
	}
	e.Time = factor
	return nil
}

func parseFactor(typed string) (float64, error) {
	factor, ok := setting.ParseDecimal(strings.Trim(typed, "xX× "))
	if !ok || factor < 1 || factor > 10 {
		return 0, refusal.Invalid("`time` multiplies the time limit, by 1x to 10x, as in `time=1.5x`. It cannot be %q.", phrase.Shorten(typed, 40)).At("time")
	}
	return factor, nil
}
