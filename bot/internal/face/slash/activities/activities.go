// Package activities has the commands that take an assignment or a contest alike.
package activities

import (
	"context"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// A Kind is the chat's side of one kind of activity.
type Kind interface {
	Name() course.Kind
	// Keys describes the keys of the core's kind, in the same order.
	Keys() []command.Arg
	// Advice returns what staff should know on setting one up, or on exporting its settings. It may be empty.
	Advice(by course.Teacher, a course.Activity) *view.Message
	// Standing words how a person is doing. The message has the button for their next step, if there is one.
	Standing(id course.ActivityID, st activity.Standing) (phrase.Phrase, *view.Message)

	// Show, Progress and Export are the Works of those commands. The call's
	// Ref has the part named, if any. Progress has the key "section", and
	// Export the argument "format", which is "json" or else means CSV.
	Show(ctx context.Context, c *command.Call, a course.Activity) error
	Progress(ctx context.Context, c *command.Call, a course.Activity) error
	Export(ctx context.Context, c *command.Call, a course.Activity) error
}

// A ChangeAdviser is a Kind that has advice on some changes of settings too.
type ChangeAdviser interface {
	ChangeAdvice(by course.Teacher, change activity.Change) *view.Message
}

// The keys that every kind may have.
var (
	OpensKey  = command.Arg{Name: activity.OpensKey, Type: command.Key, Help: "When it opens; default now"}
	ClosesKey = command.Arg{Name: activity.ClosesKey, Type: command.Key, Help: "When it closes; default never"}
	RemindKey = command.Arg{Name: activity.RemindKey, Type: command.Key, Help: "Remind those not done this long before, e.g. 24h"}
)

// Kinds are all the kinds, as the core and as the chat know them.
type Kinds struct {
	Core activity.Kinds
	Chat []Kind
}

// Of returns the chat's side of an activity's kind.
func (kinds Kinds) Of(a course.Activity) Kind {
	return kinds.Chat[slices.IndexFunc(kinds.Chat, func(k Kind) bool { return k.Name() == a.Kind })]
}

// Feature returns the commands. The other features may have exports of their own.
func (kinds Kinds) Feature(others []command.Feature) command.Feature {
	id := command.Arg{Name: "id", Type: command.Activity, Required: true, Help: "An assignment or a contest"}
	return command.Feature{
		Commands: []*command.Command{
			{Name: "list", Who: command.Member, Help: "What is open, and when it is due", Run: kinds.list},
			{Name: "show", Who: command.Member, Help: "The card of an assignment, a contest or a challenge", Work: kinds.with(Kind.Show),
				Args: []command.Arg{{Name: "id", Type: command.Activity, Required: true, Help: "Such as week1, cup, cup/1001 or 3"}}},
			{Name: "set", Who: command.Teacher, Help: "Change an assignment's or a contest's settings", Run: kinds.set,
				Args: append([]command.Arg{id}, kinds.keys()...)},
			{Name: "close", Who: command.Teacher, Help: "Close an assignment or a contest now", Run: kinds.close, Args: []command.Arg{id}},
			{Name: "withdraw", Who: command.Teacher, Help: "Hide one made by mistake, keeping any work", Run: kinds.withdraw,
				Args: []command.Arg{id, {Name: "undo", Type: command.Hidden}}},
			{Name: "extend", Who: command.Staff, Help: "Give a person or a section a later date, more attempts or extra time", Run: kinds.extend,
				Args: append([]command.Arg{id}, extendArgs...)},
			{Name: "progress", Who: command.Staff, Archives: true, Help: "Who has not started, is stuck or is done", Work: kinds.with(Kind.Progress),
				Args: []command.Arg{id, {Name: "section", Type: command.Key, Help: "Only this section"}}},
			kinds.exportCommand(others),
			{Name: "class allow", Who: command.Teacher, Help: "Better terms in every assignment; or list them", Run: kinds.allow, Args: allowArgs},
			{Name: "class student", Who: command.Staff, Archives: true, Help: "One person's whole term", Work: command.Query(kinds.student),
				Args: []command.Arg{{Name: "user", Type: command.User, Required: true, Help: "Who"}}},
		},
		Notices: []course.Listener{course.On(kinds.remind), course.On(tellTerms), course.On(tellAccommodation)},
	}
}

// keys lists every kind's keys, each once.
func (kinds Kinds) keys() []command.Arg {
	var all []command.Arg
	for _, kind := range kinds.Chat {
		for _, key := range kind.Keys() {
			if !slices.ContainsFunc(all, func(a command.Arg) bool { return a.Name == key.Name }) {
				all = append(all, key)
			}
		}
	}
	return all
}

// with makes a Work that finds the activity named, and leaves the rest to its kind.
func (kinds Kinds) with(work func(Kind, context.Context, *command.Call, course.Activity) error) func(context.Context, *command.Call) error {
	return func(ctx context.Context, c *command.Call) error {
		var a course.Activity
		err := c.View(ctx, func() (err error) {
			a, err = c.ActivityArg()
			return err
		})
		if err != nil {
			return err
		}
		return work(kinds.Of(a), ctx, c, a)
	}
}

func (kinds Kinds) exportCommand(others []command.Feature) *command.Command {
	return &command.Command{
		Name: "export", Who: command.Staff, Archives: true, Help: "Results, the gradebook or the course, as a file",
		Args: []command.Arg{
			{Name: "id", Type: command.Activity, Required: true, Help: "An assignment, a contest, cup/1001, grades or course",
				Complete: func(c *command.Call) []string {
					values := []string{"grades", "course"}
					for _, id := range c.ActivityIDs("", true) {
						values = append(values, string(id))
					}
					return values
				}},
			{Name: "format", Choices: []string{"csv", "json"}, Help: "json for transcripts, or for a revealed contest's entries"},
			{Name: "keep", Type: command.Hidden}, // for grades: keep the marks that the roster file has
		},
		Work: func(ctx context.Context, c *command.Call) error {
			for _, f := range others {
				if export, ok := f.Exports[strings.ToLower(c.Arg("id"))]; ok {
					c.NeedTeacher()
					return export(ctx, c)
				}
			}
			return kinds.with(Kind.Export)(ctx, c)
		},
	}
}
