// Package templates has the commands and forms with which staff write templates.
package templates

import (
	"errors"

	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
)

// Feature returns the template commands, and the advice for any command's refusal of a template's name.
func Feature() command.Feature {
	id := command.Arg{Name: "id", Help: "The template", Complete: Complete}
	return command.Feature{
		Advise: advise,
		Commands: append([]*command.Command{
			{Name: "template new", Who: command.Founder, Help: "Write a dialogue exercise, by form", Run: create,
				Args: []command.Arg{{Name: "id", Help: "A short name, such as night-bus"}, {Name: "type", Type: command.Hidden}}},
			{Name: "template edit", Who: command.Teacher, Help: "Change a template's draft", Run: withName(edit),
				Args: []command.Arg{id, {Name: "part", Type: command.Hidden}, {Name: "discard", Type: command.Hidden}}},
			{Name: "template publish", Who: command.Teacher, Help: "Make a draft the next version", Run: withName(publish),
				Args: []command.Arg{id}},
			{Name: "template list", Who: command.Teacher, Archives: true, Help: "The course's templates",
				Work: command.Query(list)},
			{Name: "template show", Who: command.Teacher, Archives: true, Help: "A template, or a version such as night-bus@2",
				Run: withName(show), Args: []command.Arg{id}},
		}, materialCommands()...),
	}
}

// Complete lists the course's templates, for an argument of a staff command.
func Complete(c *command.Call) []string {
	by, err := c.TeacherReader()
	if err != nil {
		return nil
	}
	return template.ListIDs(by)
}

// advise adds buttons to a refusal that concerns a template.
func advise(err error) error {
	p, ok := errors.AsType[template.Problem](err)
	if !ok {
		return err
	}
	m := new(view.Message)
	switch p.Cause {
	case template.ErrNoTemplates:
		m.Button("New template", "admin template new")
	case template.ErrUnknown, template.ErrNoDraft:
		m.Button("Templates", "admin template list")
	case template.ErrOnlyDraft:
		m.Button("Publish", "admin template publish "+p.ID)
	case template.ErrStillDraft, template.ErrHasDraft:
		m.Button("Show the draft", "admin template show "+p.ID)
	case template.ErrIDTaken:
		m.Button("Edit", "admin template edit "+p.ID)
	case template.ErrPublished:
		offerAssign(m, p.ID).Button("Edit", "admin template edit "+p.ID)
	}
	return view.Advise(err, nil, m)
}

// withName gives run the template's name as it was typed. If none was, it takes the course's only template, or asks.
func withName(run func(c *command.Call, name string) error) func(*command.Call) error {
	return func(c *command.Call) error {
		if typed := c.Arg("id"); typed != "" {
			return run(c, typed)
		}
		known := Complete(c)
		if len(known) != 1 {
			return askWhich(c, known)
		}
		return run(c, known[0])
	}
}

// mostButtons is how many templates get a button of their own in one message.
const mostButtons = 9

func askWhich(c *command.Call, known []string) error {
	if len(known) == 0 {
		return view.RefuseWith(noneYet())
	}
	r := view.Refuse("Which template?")
	for _, id := range known[:min(len(known), mostButtons)] {
		r.Button(id, c.Line+" "+id)
	}
	if len(known) > mostButtons {
		r.Button("All templates", "admin template list")
	}
	return r
}

func publish(c *command.Call, name string) error {
	before, v, err := template.PublishDraft(c.Teacher(), name)
	if err != nil {
		return err
	}
	m := view.Say("Published *%s* as `%s`.", v.Title, v.Name())
	if before.Number > 0 {
		m.Line("It changes the %s. Assignments that have opened keep their version, "+
			"until you use `/challenge-admin set ID template=%s`.", spell.List(before.Differences(v), "and"), v.Name())
	}
	m.Append(ReadingAdvice(c.Scope, v))
	return c.Reply(offerAssign(m, v.Template).Button("Preview", "admin preview "+v.Template))
}
