package classwork

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/web/dialogues"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

var (
	studentPage = parse("student.html")
	workPage    = parse("work.html")
)

// studentOf returns the member or roster row that the path names.
func studentOf(r *page.Request) (course.Person, error) {
	p := r.Person(course.MemberID(r.HTTP.PathValue("student")))
	if _, isMember := r.Member(p.User); !isMember && p.Student == "" {
		return p, refusal.NotFound("This course has no such student.")
	}
	r.About(p.ID())
	return p, nil
}

func (p pages) overview(r *page.Request) (activity.Overview, error) {
	student, err := studentOf(r)
	if err != nil {
		return activity.Overview{}, err
	}
	return p.Kinds.OverviewOf(r.Staff(), student.ID())
}

type termRow struct {
	activity.Taken
	Cell cell
}

func termRowOf(r *page.Request, student course.Person, t activity.Taken) termRow {
	c := standingCell(t.Standing)
	c.Held, c.NeedsReview = t.Held, t.NeedsReview
	c.Extended = t.Terms.Deadline().After(t.Activity.Terms().Deadline())
	c.Path = classQuery(r).On(r.Path("class", "students", student.ID(), t.Activity.ID))
	return termRow{t, c}
}

func (p pages) showStudent(r *page.Request) error {
	o, err := p.overview(r)
	if err != nil {
		return err
	}
	v := struct {
		activity.Overview
		Rows  []termRow
		Query query
	}{Overview: o, Query: classQuery(r)}
	for _, t := range o.Activities {
		v.Rows = append(v.Rows, termRowOf(r, o.Person, t))
	}
	return r.Show(studentPage, v)
}

func (p pages) allow(r *page.Request) error {
	student, err := studentOf(r)
	if err != nil {
		return err
	}
	terms := setting.Values{"time": "none", "days": "none", "attempts": "none"} // the form has all three, so a blank takes one back
	maps.Copy(terms, typed(r, "time", "days", "attempts"))
	if _, err := p.Kinds.Allow(r.Teacher(), activity.AllowInput{User: student.ID(), Terms: terms, Reason: r.Form("reason")}); err != nil {
		return err
	}
	return r.Done(classQuery(r).On(r.Path("class", "students", student.ID())), phrase.New("The accommodation is saved."))
}

// A dossier is an attempt as staff read it.
type dossier struct {
	report.Dossier
	Lines []dialogues.Line
}

func dossierOf(d report.Dossier) dossier { return dossier{d, dialogues.MarkedLines(d.Result)} }

// Anchor returns the id of the student's first message that holds a quote.
func (d dossier) Anchor(quote string) string { return dialogues.AnchorOf(d.Lines, quote) }

// Doubted returns why the grade needs a close look, or an empty phrase.
func (d dossier) Doubted() phrase.Phrase {
	return map[report.Reason]phrase.Phrase{
		report.Unearned:    phrase.New("The judge passed this, though it met no required checkpoint."),
		report.AtOdds:      phrase.New("The judge’s verdict disagrees with its own scores."),
		report.Unsupported: phrase.New("The judge gave a level with no quote that is in the transcript."),
		report.GivenUp:     phrase.New("The model could not grade this, so it needs your score."),
		report.Pending:     phrase.New("The model has yet to grade this."),
		report.Unscored:    phrase.New("This is a worksheet, which no model grades."),
		report.HeldUp:      phrase.New("A turn is waiting for a model that fails."),
	}[d.Doubt.Reason]
}

// seen is the stamp of the work that a form was filled in from.
type seen struct{ Sent, Present string }

// Stamp returns the stamp for the form to send. It is the one that came with the form,
// until a refusal has told the marker that the work has changed.
func (s seen) Stamp(problem *refusal.Error) string {
	if s.Sent == "" || problem != nil && problem.Code == refusal.CodeConflict {
		return s.Present
	}
	return s.Sent
}

type workView struct {
	termRow
	Student course.Person
	Work    *dossier          // nil if there is none
	Contest *contest.Standing // nil for an assignment
	Numbers []int             // of all the attempts
	Seen    seen
	Query   query
	Path    string
}

func (p pages) showWork(r *page.Request) error {
	o, err := p.overview(r)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(o.Activities, func(t activity.Taken) bool { return t.Activity.ID == r.Activity() })
	if i < 0 {
		return refusal.NotFound("`%s` is not set for %s.", phrase.Shorten(string(r.Activity()), 40), o.Person.Name)
	}
	v := workView{
		termRow: termRowOf(r, o.Person, o.Activities[i]), Student: o.Person, Seen: seen{r.Form("seen"), grade.SeenNothing},
		Query: classQuery(r), Path: r.Path("class", "students", o.Person.ID(), r.Activity()),
	}
	if standing, ok := v.Standing.Detail.(contest.Standing); ok {
		v.Contest = &standing
		return r.Show(workPage, v)
	}
	d, err := report.ForStaff(r.Staff(), report.AttemptInput{Assignment: r.Activity(), User: o.Person.ID(), Attempt: r.Number("attempt")})
	if errors.Is(err, report.ErrNotStarted) {
		return r.Show(workPage, v)
	}
	if err != nil {
		return err
	}
	v.Work, v.Seen.Present = new(dossierOf(d)), d.Stamp
	for n := range d.Attempts {
		v.Numbers = append(v.Numbers, n+1)
	}
	return r.Show(workPage, v)
}

// backToClass leads to the view of the grid from which a cell was opened.
func backToClass(r *page.Request, what phrase.Phrase) error {
	return r.Done(classQuery(r).On(r.Path("class")), what)
}

// typedScore reads the field "score", unless the button that excuses was pressed.
func typedScore(r *page.Request) (grade.Score, error) {
	if r.Form("excuse") != "" {
		return grade.Score{Excused: true}, nil
	}
	return grade.ParseScore(r.Form("score"))
}

func score(r *page.Request) error {
	student, err := studentOf(r)
	if err != nil {
		return err
	}
	given, err := typedScore(r)
	if err != nil {
		return err
	}
	done, err := grade.Override(r.Staff(), grade.OverrideInput{
		AttemptInput: report.AttemptInput{Assignment: r.Activity(), User: student.ID(), Attempt: r.Number("attempt")},
		Score:        given, Reason: r.Form("reason"), Seen: cmp.Or(r.Form("seen"), grade.SeenNothing),
	})
	switch {
	case err != nil:
		return err
	case done.Mark.Excused:
		return backToClass(r, phrase.New("%s is excused from `%s`.", student.Name, r.Activity()))
	case done.Best != done.Attempt:
		return backToClass(r, phrase.New("%s has %g for that attempt, but another result still counts for `%s`.", student.Name, done.Mark.Score, r.Activity()))
	}
	return backToClass(r, phrase.New("%s has %g for `%s`.", student.Name, done.Mark.Score, r.Activity()))
}

func (p pages) extend(r *page.Request) error {
	student, err := studentOf(r)
	if err != nil {
		return err
	}
	terms := typed(r, "due", "closes", "attempts", "time")
	if len(terms) == 0 {
		return refusal.Invalid("Fill in what the extension gives: a later date, more attempts or more time.")
	}
	if first := r.Once(); !first {
		return backToClass(r, phrase.New("That extension has been given already."))
	}
	done, err := p.Kinds.Extend(r.Staff(), activity.ExtendInput{ID: r.Activity(), User: student.ID(), Terms: terms})
	if err != nil {
		return err
	}
	if done.Spent != nil {
		return r.Warn(classQuery(r).On(r.Path("class", "students", student.ID(), r.Activity())),
			phrase.New("The extension is saved, but %s has no attempt left. Give them one more to use it.", student.Name))
	}
	return backToClass(r, phrase.New("%s has new terms for `%s`.", student.Name, r.Activity()))
}
