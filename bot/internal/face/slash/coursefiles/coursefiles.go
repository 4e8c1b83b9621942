// Package coursefiles has the commands that apply and export a course file.
package coursefiles

import (
	"cmp"
	"context"
	"errors"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/coursefile"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/slash/activities"
	"github.com/agon-chat/agon/bot/internal/face/slash/classrooms"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/templates"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
)

type commands struct{ kinds activities.Kinds }

// Feature returns apply and export course.
func Feature(kinds activities.Kinds) command.Feature {
	f := commands{kinds}
	return command.Feature{
		Commands: []*command.Command{{
			Name: "apply", Who: command.Founder, Help: "Create or update the course from a course file", Work: f.apply,
			Args: []command.Arg{{Name: "course", Type: command.Input, Limit: coursefile.Limit, Help: "The course file's YAML"}},
		}},
		Exports: map[string]func(context.Context, *command.Call) error{"course": command.Query(f.export)},
	}
}

func (f commands) apply(ctx context.Context, c *command.Call) error {
	data, err := c.Read(ctx)
	if err != nil {
		return err
	}
	file, err := coursefile.Read(data, f.kinds.Core)
	if err != nil {
		return listMistakes(err)
	}
	return c.Update(ctx, func() error {
		applied, err := file.Apply(c.Teacher())
		if err != nil {
			return listMistakes(err)
		}
		m := view.Say("Applied the course file to *%s*.", c.Course.Title)
		if len(applied.Changes) == 0 {
			m = view.Say("Nothing changed: *%s* has all that this file says, or was changed in chat since.", c.Course.Title)
		}
		for _, change := range applied.Changes {
			m.Blocks = append(m.Blocks, f.report(c.Teacher(), change).Blocks...)
		}
		if len(applied.Gone) > 0 {
			m.Line("No longer in the file, but kept: %s. `/challenge-admin withdraw` hides an assignment or a contest.", phrase.Shorten(spell.List(applied.Gone, "and"), 300))
		}
		return c.Reply(m.Append(list(applied.Notes)).Primary("What is open", "list").Button("Templates", "admin template list"))
	})
}

func (f commands) report(by course.Teacher, change coursefile.Change) *view.Message {
	var m *view.Message
	switch t := change.Template; {
	case change.Course != nil:
		return classrooms.Changes(by.Scope, *change.Course)
	case change.Activity != nil:
		return activities.Report(by, f.kinds.Of(change.Activity.Activity), *change.Activity)
	case t.Restored:
		m = view.Say("Added version %d of template `%s`.", t.After.Number, change.ID)
	case t.Before.Number == 0:
		m = view.Say("New template `%s`, *%s* (%s).", change.ID, t.After.Title, t.After.Brief.Type)
	default:
		m = view.Say("Published version %d of `%s`, with a new %s. Assignments that have opened keep theirs.",
			t.After.Number, change.ID, cmp.Or(spell.List(t.Before.Differences(t.After), "and"), "number"))
	}
	m.Append(templates.ReadingAdvice(by.Scope, change.Template.After))
	if change.Template.HasDraft {
		m.Note("Its draft from chat is kept.")
	}
	return m
}

func list(remarks coursefile.Remarks) *view.Message {
	m := new(view.Message)
	first, more := remarks.First()
	for _, remark := range first {
		m.Item("%s", remark)
	}
	if more {
		m.Line("…and more after these.")
	}
	return m
}

// listMistakes shows the refusal of a file as a list. It returns any other error as it is.
func listMistakes(err error) error {
	mistakes, ok := errors.AsType[coursefile.Mistakes](err)
	if !ok {
		return err
	}
	m := view.Say("Nothing was applied. Please mend the course file:").Append(list(mistakes.Remarks))
	return view.Reword(err, m.Button("Send it again", "admin apply"))
}

func (f commands) export(c *command.Call) error {
	x := coursefile.Export(c.Teacher(), f.kinds.Core)
	m := view.Say("Here is *%s* as it now stands. Edit it and apply it, here or in the channel of a new course.", c.Course.Title)
	var omitted []string
	for _, id := range x.Withdrawn {
		omitted = append(omitted, id+" (withdrawn)")
	}
	for _, id := range x.Drafts {
		omitted = append(omitted, "the draft of "+id)
	}
	if len(omitted) > 0 {
		m.Note("Left out: %s.", phrase.Shorten(spell.List(omitted, "and"), 500))
	}
	for _, a := range x.Assignments {
		m.Append(f.kinds.Of(a).Advice(c.Teacher(), a))
	}
	if len(x.Readings) > 0 {
		m.Note("The file names its readings. In a new course, upload each with `/challenge-admin template reading add`.")
	}
	return c.Reply(templates.Attach(m.File("course.yaml", x.YAML), template.Files(c.Scope, x.Readings)).Button("Apply a file", "admin apply"))
}
