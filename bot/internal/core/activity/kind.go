// Package activity has the commands that take an assignment or a contest
// alike, such as list, set, close and extend, and the timers that open them
// and send reminders. Whatever differs between the two it asks of a [Kind].
package activity

import (
	"context"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// A Kind is a feature's side of its activities. Errors meant for staff are
// refusals, at the key that is wrong.
type Kind interface {
	Name() course.Kind

	// Keys lists the kind's settings in the order of the course file, with
	// those of [OpensKey], [ClosesKey] and [RemindKey] that it has.
	Keys() []command.Arg
	// Configure applies the settings, but for those three, which are already
	// in a. It stores the kind's own record, and sets a.Title and a.Attempts.
	// A new activity gets its defaults first.
	Configure(s *course.Scope, a *course.Activity, isNew bool, settings command.Settings) error
	// Settings returns what Configure would need to make the activity as it
	// now stands, defaults included. Changes are reported by comparing these.
	Settings(s *course.Scope, a course.Activity) command.Settings
	// Advice returns what staff should know on setting one up, or on exporting its settings. It may be empty.
	Advice(s *course.Scope, a course.Activity) *view.Message

	// Timed reports whether the activity has a time limit that an extension could multiply.
	Timed(s *course.Scope, a course.Activity) bool

	// Changed follows every change to an activity, its extensions or its
	// people's sections, so that the kind moves its timers. It may refuse.
	Changed(s *course.Scope, a course.Activity) error
	// Open carries out the opening, and posts the card unless the activity has
	// closed already. It comes again if staff put off one that had opened.
	Open(s *course.Scope, a course.Activity) error

	// Standing says how a person is doing, in terms that they may see.
	Standing(s *course.Scope, a course.Activity, user chat.UserID) Standing
	// Grades returns the grades, from 0 to 100, of those who have one. A
	// refusal says why there are none yet.
	Grades(s *course.Scope, a course.Activity) (map[chat.UserID]float64, error)

	// Show, Progress and Export are the Works of those commands. The call's
	// Ref has the part named, if any. Progress has the key "section", and
	// Export the argument "format", which is "json" or else means CSV.
	Show(ctx context.Context, c *command.Call, a course.Activity) error
	Progress(ctx context.Context, c *command.Call, a course.Activity) error
	Export(ctx context.Context, c *command.Call, a course.Activity) error
}

// A Reviewed Kind has grades that staff release or review.
type Reviewed interface {
	// Unsettled counts, among those of [Kind.Grades], the grades that are held
	// back from students and those that are flagged for review.
	Unsettled(s *course.Scope, a course.Activity) (held, flagged int)
}

// A Standing is how a person is doing in an activity.
type Standing struct {
	Text string // a few words: "not started", "turn 4 of 12", "3 entries"
	Done bool   // needs no reminder
	// Spent says that they have no attempt under way, and none left.
	Spent bool
	// Label and Line make the button for their next step.
	Label, Line string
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
var (
	OpensKey  = command.Arg{Name: "opens", Type: command.Key, Help: "When it opens; default now"}
	ClosesKey = command.Arg{Name: "closes", Type: command.Key, Help: "When it closes; default never"}
	RemindKey = command.Arg{Name: "remind", Type: command.Key, Help: "Remind those not done this long before, e.g. 24h"}
)
