package report

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
)

// An AttemptInput names one of a student's attempts.
type AttemptInput struct {
	Assignment course.ActivityID
	User       course.MemberID
	Attempt    int // 0 for the one that counts
}

// Find returns the attempt that staff have named, with its assignment and all of its student's work.
func (in AttemptInput) Find(by course.Staff) (as record.Assignment, at *record.Attempt, all record.Attempts, err error) {
	if as, err = record.Named(by.Scope, by.FindActivity, in.Assignment); err != nil {
		return as, nil, nil, err
	}
	if err := by.Reach(in.User); err != nil {
		return as, nil, nil, err
	}
	all = record.WorkOf(by.Scope, as.ID, in.User)
	if len(all) == 0 && !by.IsSetFor(as.Activity, in.User) {
		return as, nil, nil, refusal.NotFound("`%s` is not set for %s.", as.ID, by.Person(in.User).Name)
	}
	if len(all) == 0 {
		return as, nil, nil, refusal.NotFound("%s has not started *%s*.", by.Person(in.User).Name, as.Title).Because(ErrNotStarted)
	}
	at, err = all.Numbered(in.Attempt)
	return as, at, all, err
}

// A Dossier is all there is to know of an attempt. It is for staff.
type Dossier struct {
	Result
	Student   course.Person
	Version   int
	Grades    []transcripts.Grade
	Overrides []transcripts.Override
	Appeals   []record.Appeal
	Doubt     Doubt
	Held      bool // the student cannot see its grade yet
	// Earned is the Mark before any penalty for lateness, which is what staff confirm or replace.
	Earned Mark
	// Rubric is that by which it is marked, if any. ByRows says that Earned is the sum of its Rows.
	Rubric session.Rubric
	ByRows bool
	// Markers names who gave each of the Overrides, where that is known.
	Markers []string
	// Stamp goes back with a score, so that one given from an outdated view is refused.
	Stamp string
}

// ForStaff reports on a student's attempt.
func ForStaff(by course.Staff, in AttemptInput) (Dossier, error) {
	as, at, all, err := in.Find(by)
	if err != nil {
		return Dossier{}, err
	}
	earned, _ := at.Earned()
	latest, overridden := at.Override()
	var markers []string
	for _, o := range at.Overrides {
		markers = append(markers, by.Person(course.MemberID(o.By)).Name)
	}
	return Dossier{
		Earned: earned, Markers: markers, Stamp: at.Stamp(),
		Rubric: at.Scale(by.Scope).Rubric, ByRows: len(at.Rows()) > 0 && (!overridden || len(latest.Rows) > 0),
		Result: describe(by.Scope, as, at, all), Student: by.Person(at.User), Version: at.Version,
		Grades: at.Grades, Overrides: at.Overrides, Appeals: at.Appeals,
		Doubt: DoubtOf(at), Held: at.Marked() && as.Holds(by.Scope, at),
	}, nil
}

// A Doubt says why an attempt's grade, or its lack of one, needs staff.
type Doubt struct {
	Reason     Reason
	Mark       Mark     // the judge's, if the attempt is flagged
	Dimensions float64  // their mean, if the Reason is AtOdds
	Rows       []string // the ids of the rubric's rows, if the Reason is Unsupported
	Trouble    string   // how the model is failing it, if it is
}

// A Reason is a kind of Doubt.
type Reason int

// The reasons.
const (
	NoDoubt     Reason = iota
	Unearned           // it passed, but met no required checkpoint
	AtOdds             // the verdict disagrees with the dimensions, or with the score
	GivenUp            // the model is no longer asked for its grade
	Pending            // the model owes it a grade
	Unscored           // it is a worksheet with no score
	HeldUp             // a turn waits for a model that fails
	Unsupported        // the judge gave a level of the rubric with no quote that is in the transcript
)

// DoubtOf returns the doubt about an attempt.
func DoubtOf(at *record.Attempt) Doubt {
	g, _ := at.Grade()
	switch t := at.Trouble; {
	case at.Flagged() && at.Session.Unearned(g.Grade):
		return Doubt{Reason: Unearned, Mark: Mark{Score: float64(g.Score), Passed: g.Passed}}
	case at.Flagged() && len(g.Rows) > 0:
		d := Doubt{Reason: Unsupported, Mark: Mark{Score: float64(g.Score), Passed: g.Passed}}
		for _, row := range g.Rows {
			if row.Unsupported {
				d.Rows = append(d.Rows, row.ID)
			}
		}
		return d
	case at.Flagged():
		sum := 0
		for _, r := range g.Dimensions {
			sum += r.Score
		}
		return Doubt{Reason: AtOdds, Mark: Mark{Score: float64(g.JudgeScore), Passed: g.Passed}, Dimensions: float64(sum) / float64(len(g.Dimensions))}
	case at.Pending() && t.GaveUp:
		return Doubt{Reason: GivenUp, Trouble: t.Reason}
	case at.Pending():
		return Doubt{Reason: Pending, Trouble: t.Reason}
	case at.Status() == session.AwaitingReview:
		return Doubt{Reason: Unscored}
	case at.UnderWay() && t.Reason != "":
		return Doubt{Reason: HeldUp, Trouble: t.Reason}
	}
	return Doubt{}
}

// Advice is what staff should know of how an assignment is set up.
type Advice struct {
	Version template.Version // the one that new sessions get
	// HasDraft says that its template has changes that are not published.
	HasDraft bool
	// RegradedBy is another version by whose criteria grades were given, or 0.
	RegradedBy int
	// NeverReleased says that grades are held until a close, and it has no closing date.
	NeverReleased bool
}

// Advise returns the advice on an assignment.
func Advise(by course.Teacher, id course.ActivityID) Advice {
	as := record.Find(by.Scope, id)
	a := Advice{
		Version: as.Version(by.Scope), HasDraft: template.HasDraft(by.Scope, as.Template),
		NeverReleased: as.Release == record.AtClose && as.Closes.IsZero(),
	}
	for theirs := range record.ByPerson(by.Scope, id) {
		for _, at := range theirs {
			if g, ok := at.Grade(); ok && at.Template == as.Template && g.Version != at.Version && g.Version != a.Version.Number {
				a.RegradedBy = g.Version
			}
		}
	}
	return a
}

// A Cost is what an assignment has used of the model or, with no id, what previews have.
type Cost struct {
	Assignment course.ActivityID
	session.Usage
	Budget int64 // 0 for no cap
}

// Costs lists those that have used tokens or have a budget.
func Costs(by course.Teacher) (costs []Cost) {
	for _, as := range append(record.Assignments(by.Scope), record.Assignment{}) {
		if u := record.UsageOf(by.Scope, as.ID); u.Total() > 0 || as.Budget > 0 {
			costs = append(costs, Cost{as.ID, u.Usage, as.Budget})
		}
	}
	return costs
}
