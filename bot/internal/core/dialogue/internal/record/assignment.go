// Package record is what dialogues store: assignments, attempts with their
// grades, the indexes that spare a turn from scanning, and tokens spent.
//
// It also decides what a student may see of a grade. Whatever is shown to one
// goes through [Assignment.Shown].
package record

import (
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/session"
	"github.com/agon-chat/agon/store"
)

// An Assignment sets one version of a template for a class. That of a preview
// has no id, and the default settings.
type Assignment struct {
	course.Activity `json:"-"`

	Template string `json:"template"`
	Number   int    `json:"version"`
	// Pinned says that staff named the version. Otherwise it is the newest at the opening.
	Pinned     bool   `json:"pinned,omitempty"`
	Theme      string `json:"theme,omitempty"`
	Dimensions bool   `json:"dimensions"`
	HideRubric bool   `json:"hide_rubric,omitempty"`
	// StudentsLanguage has the agent and the feedback use the language in which the student writes.
	StudentsLanguage bool    `json:"students_language,omitempty"`
	Release          Release `json:"release"`
	Budget           int64   `json:"budget,omitempty"` // tokens; 0 for no cap

	// Kept are the errors that were discovered in its work, and that a teacher wants counted.
	Kept []session.Misconception `json:"kept,omitempty"`
	// Follows is nil unless the assignment is a follow-up.
	Follows *Origin `json:"follows,omitempty"`
	// Summarized says that all its attempts have summaries. Those of an assignment from before summaries were kept are read in full.
	Summarized bool `json:"summarized,omitempty"`
}

// A Release says when students see their grades.
type Release string

// The releases.
const (
	AtOnce   Release = "now"
	AtClose  Release = "close"
	OnReview Release = "review"
)

var assignments = store.NewTable[Assignment]("dialogue.assignment")

// Of returns the assignment that an activity is, or the defaults for a new one.
func Of(s *course.Scope, a course.Activity) Assignment {
	as, ok := assignments.Get(s.Tx, s.Key(string(a.ID)))
	if !ok {
		as = Assignment{Dimensions: true, Release: AtOnce, Summarized: true}
	}
	as.Activity = a
	return as
}

// Find returns an assignment by its id.
func Find(s *course.Scope, id course.ActivityID) Assignment {
	a, _ := s.Activity(id)
	return Of(s, a)
}

// Named returns the assignment with an id, as a caller's FindActivity finds it.
func Named(s *course.Scope, find func(course.ActivityID, course.Kind) (course.Activity, error), id course.ActivityID) (Assignment, error) {
	a, err := find(id, course.Assignment)
	return Of(s, a), err
}

// Assignments returns the course's assignments, withdrawn ones too, oldest first.
func Assignments(s *course.Scope) []Assignment {
	var all []Assignment
	for _, a := range s.Activities() {
		if a.Kind == course.Assignment {
			all = append(all, Of(s, a))
		}
	}
	return all
}

// Save stores all but the assignment's Activity.
func (as Assignment) Save(s *course.Scope) { assignments.Put(s.Tx, s.Key(string(as.ID)), as) }

// Version returns the version that a new session would have.
func (as Assignment) Version(s *course.Scope) template.Version {
	v, _ := template.Get(s, as.Template, as.Number)
	if !as.Pinned && !as.Opened {
		v, _ = template.Newest(s, as.Template)
	}
	return v
}

// Due returns when a person's grades come out by themselves, or false if they never do.
func (as Assignment) Due(s *course.Scope, user course.MemberID) (time.Time, bool) {
	switch as.Release {
	case AtOnce:
		return s.Now, true
	case AtClose:
		closes := s.Terms(as.Activity, user).Closes
		return closes, !closes.IsZero()
	}
	return time.Time{}, false
}

// Holds reports whether an attempt's grade, if it had one, would be kept from its student.
func (as Assignment) Holds(s *course.Scope, at *Attempt) bool {
	due, ok := as.Due(s, at.User)
	return !at.Released && (!ok || due.After(s.Now))
}

// HoldsFunc returns [Assignment.Holds] for use on a whole class. It looks up people's terms only
// between the class's close and the end of the last extension.
func (as Assignment) HoldsFunc(s *course.Scope) func(*Attempt) bool {
	switch {
	case as.Release != AtClose:
	case !as.Terms().Closed(s.Now): // nobody's close is earlier than the class's
		return func(at *Attempt) bool { return !at.Released }
	case !s.LastClose(as.Activity).After(s.Now):
		return func(*Attempt) bool { return false }
	}
	return func(at *Attempt) bool { return as.Holds(s, at) }
}

// Shown returns an attempt as its student may see it. The copy is not to be saved.
func (as Assignment) Shown(s *course.Scope, at *Attempt) *Attempt {
	shown, played := *at, *at.Session
	as.hideSecrets(&shown)
	grades := shown.Grades
	played.Brief.Criteria, played.Grade = "", nil
	shown.Session, shown.Grades, shown.Trouble = &played, nil, Trouble{}
	if as.Holds(s, at) {
		shown.Overrides, shown.Withheld = nil, at.Marked()
		return &shown
	}
	shown.Overrides = slices.Clone(shown.Overrides)
	for i := range shown.Overrides {
		shown.Overrides[i].By = ""
	}
	for _, g := range grades {
		g.Flagged = false
		if !as.Dimensions {
			g.Dimensions, g.JudgeScore = nil, g.Score // the two scores would give their mean away
		}
		shown.Grades = append(shown.Grades, g)
	}
	return &shown
}

// ShownTo returns a person's direct score and attempts as they may see them.
func (as Assignment) ShownTo(s *course.Scope, user course.MemberID) Attempts {
	all := slices.DeleteFunc(WorkOf(s, as.ID, user), func(at *Attempt) bool { return at.Direct() && as.Holds(s, at) })
	for i, at := range all {
		all[i] = as.Shown(s, at)
	}
	return all
}

// Allowed returns a version's time limit as it is under a person's terms.
func Allowed(timeLimit time.Duration, terms course.Terms) time.Duration {
	return time.Duration(float64(timeLimit) * terms.Time).Round(time.Second)
}
