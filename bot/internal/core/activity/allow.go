package activity

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

const (
	mostDays      = 365
	longestReason = 500
)

// An AllowInput changes a person's accommodation. What it leaves out stays as it is.
type AllowInput struct {
	User course.MemberID
	// Terms has any of "time" (a factor), "days" and "attempts" (how many more). The value "none" takes one back.
	Terms  setting.Values
	Reason string
}

// An AccommodationNotice tells a person what they now have in every assignment. It leaves out the reason.
type AccommodationNotice struct{ course.Accommodation }

// Allow sets a person's accommodation for every assignment, tells them, and returns it as it now stands.
func (kinds Kinds) Allow(by course.Teacher, in AllowInput) (course.Accommodation, error) {
	p := by.Person(in.User)
	by.Concerns(p.ID())
	before := by.AccommodationOf(p)
	ac, err := changeAccommodation(before, in)
	if err != nil {
		return before, err
	}
	if ac == before {
		return ac, nil
	}
	if !ac.Gives() && !before.Gives() {
		return before, refusal.Invalid("Say what %s gets: `time=1.5x`, `days=2` or `attempts=1`, before any reason.", p.Name)
	}
	if p.User != "" && (ac.Time != before.Time || ac.Days != before.Days || ac.Attempts != before.Attempts) {
		by.Notify(AccommodationNotice{course.Accommodation{User: p.User, Time: ac.Time, Days: ac.Days, Attempts: ac.Attempts}})
	}
	ac.User = p.ID()
	by.SaveAccommodation(ac)
	return ac, kinds.Refresh(by.Scope)
}

func changeAccommodation(ac course.Accommodation, in AllowInput) (_ course.Accommodation, err error) {
	if n := utf8.RuneCountInString(in.Reason); n > longestReason {
		return ac, refusal.Limit("The reason may have %d characters, and this has %d.", longestReason, n).At("reason")
	}
	ac.Reason = cmp.Or(in.Reason, ac.Reason)
	if text, ok := in.Terms["time"]; ok && setting.Unset(text) {
		ac.Time = 0
	} else if ok {
		if ac.Time, err = parseFactor(text); err != nil {
			return ac, err
		}
	}
	if text, ok := in.Terms["days"]; ok {
		if ac.Days, err = parseExtra("days", text, mostDays); err != nil {
			return ac, err
		}
	}
	if text, ok := in.Terms["attempts"]; ok {
		ac.Attempts, err = parseExtra("attempts", text, mostAttempts)
	}
	return ac, err
}

func parseExtra(key, text string, most int) (int, error) {
	if setting.Unset(text) {
		return 0, nil
	}
	return setting.ParseInt(key, text, 0, most)
}

// Exceptions are all the better terms that a course has given.
type Exceptions struct {
	Accommodations []Accommodated // by name
	Extensions     []Excepted     // by activity
}

// Accommodated is a person with their accommodation.
type Accommodated struct {
	Person course.Person
	course.Accommodation
}

// Excepted is a person or a section with an extension, and the terms that it gives by itself.
type Excepted struct {
	Activity course.Activity
	Person   course.Person // zero for a section
	Section  string
	Terms    course.Terms
}

// ListExceptions returns every accommodation, and every extension that gives something.
func ListExceptions(by course.Teacher) (x Exceptions) {
	for _, ac := range by.Accommodations() {
		if p := by.Person(ac.User); by.AccommodationOf(p) == ac {
			x.Accommodations = append(x.Accommodations, Accommodated{p, ac})
		}
	}
	slices.SortFunc(x.Accommodations, func(a, b Accommodated) int { return course.ByName(a.Person, b.Person) })
	for _, a := range by.Activities() {
		for _, e := range by.Extensions(a.ID) {
			if terms := a.Extended(e); terms != a.Terms() && !a.Withdrawn {
				x.Extensions = append(x.Extensions, Excepted{a, by.Person(e.User), e.Section, terms})
			}
		}
	}
	return x
}
