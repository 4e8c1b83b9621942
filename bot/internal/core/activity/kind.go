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
	// Grades returns the activity's column of the gradebook. A refusal says why there are no grades yet.
	Grades(s *course.Scope, a course.Activity) (Grades, error)
	// Released is like Grades, but has only what is released.
	// Whatever changes its answer calls [course.Scope.NoteGrades], as [Save] does.
	Released(s *course.Scope, a course.Activity) map[course.MemberID]Grade
}

// Grades are all the grades of one activity, by [course.Person.ID], including those that are held back.
// They may include a member who was merged into another, whose grade counts nowhere.
type Grades struct {
	Scores        map[course.MemberID]float64 // from 0 to 100
	Excused       []course.MemberID           // they have no score
	Held, Flagged int                         // how many are held back from students, and flagged for review
}

// A Reviewed Kind has grades that staff release or review.
type Reviewed interface {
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
