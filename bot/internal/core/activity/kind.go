// Package activity has the use cases that take an assignment or a contest
// alike, such as List, Set, Close and Extend, and the timers that open them
// and send reminders. Whatever differs between the two it asks of a [Kind].
package activity

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

// A Kind is a feature's side of its activities. Errors meant for staff are
// refusals, at the key that is wrong.
type Kind interface {
	Name() course.Kind

	// Keys lists the kind's settings in the order of the course file, with
	// those of this package's keys, such as [OpensKey], that it has.
	Keys() []string
	// Configure applies the settings, but for this package's, which are already
	// in a. It stores the kind's own record, and sets a.Title and a.Attempts.
	// A new activity gets its defaults first.
	Configure(s *course.Scope, a *course.Activity, isNew bool, settings setting.Values) error
	// Settings returns what Configure would need to make the activity as it
	// now stands, defaults included. Changes are reported by comparing these.
	Settings(s *course.Scope, a course.Activity) setting.Values
	// Timed reports whether the activity has a time limit that an extension could multiply.
	Timed(s *course.Scope, a course.Activity) bool

	// Changed follows every change to an activity, its extensions or its
	// people's sections, so that the kind moves its timers. It may refuse.
	Changed(s *course.Scope, a course.Activity) error
	// Open carries out the opening, and sends a notice of it unless the activity has
	// closed already. It comes again if staff put off one that had opened.
	Open(s *course.Scope, a course.Activity) error

	// Standing says how a person is doing, in terms that they may see.
	Standing(s *course.Scope, a course.Activity, user course.MemberID) Standing
	// Grades returns the grades, from 0 to 100, of those who have one, by
	// [course.Person.ID]. A refusal says why there are none yet.
	Grades(s *course.Scope, a course.Activity) (map[course.MemberID]float64, error)
	// Released is like Grades, but has only what is released, and has those who are excused too.
	// Whatever changes its answer calls [course.Scope.NoteGrades], as [Save] does.
	Released(s *course.Scope, a course.Activity) map[course.MemberID]Grade
}

// A Reviewed Kind has grades that staff release or review.
type Reviewed interface {
	// Unsettled counts, among those of [Kind.Grades], the grades that are held
	// back from students and those that are flagged for review.
	Unsettled(s *course.Scope, a course.Activity) (held, flagged int)
	// Excused returns those whom staff have excused. They are not among [Kind.Grades].
	Excused(s *course.Scope, a course.Activity) []course.MemberID
	// StandingForStaff is like [Kind.Standing], but includes a grade that is held back.
	StandingForStaff(s *course.Scope, a course.Activity, user course.MemberID) (st Standing, held, needsReview bool)
}

// A Standing is how a person is doing in an activity.
type Standing struct {
	Done bool // needs no reminder
	// Spent says that they have no attempt under way, and none left.
	Spent bool
	// Detail is the kind's own account of it, for a face to word.
	Detail any
}

// Kinds are all the kinds there are.
type Kinds []Kind

// Of returns an activity's kind.
func (kinds Kinds) Of(a course.Activity) Kind {
	for _, k := range kinds {
		if k.Name() == a.Kind {
			return k
		}
	}
	panic("activity: no kind " + a.Kind)
}

// The keys that this package applies.
const (
	OpensKey  = "opens"
	ClosesKey = "closes"
	RemindKey = "remind"
	DueKey    = "due"
	LateKey   = "late"
	PointsKey = "points"
)

// Feature returns the timers, and what is stored about people.
func (kinds Kinds) Feature() feature.Feature {
	return feature.Feature{
		Name:  "reminders",
		Jobs:  []job.Handler{course.Step(openJob, kinds.open), course.Step(remindJob, kinds.remind)},
		Data:  remindersOf,
		Erase: eraseReminders,
	}
}
