package template

import (
	"fmt"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
)

// Feature returns the template commands.
func Feature() feature.Feature { return feature.Feature{Name: "templates", Check: check} }

// Chat returns the commands.
func Chat() command.Feature {
	id := command.Arg{Name: "id", Help: "The template", Complete: func(c *command.Call) []string { return IDs(c.Scope) }}
	return command.Feature{
		Commands: []*command.Command{
			{Name: "template new", Who: command.Founder, Help: "Write a dialogue exercise, by form", Run: create,
				Args: []command.Arg{{Name: "id", Help: "A short name, such as night-bus"}, {Name: "type", Type: command.Hidden}}},
			{Name: "template edit", Who: command.Staff, Help: "Change a template's draft", Run: withID(edit),
				Args: []command.Arg{id, {Name: "part", Type: command.Hidden}, {Name: "discard", Type: command.Hidden}}},
			{Name: "template publish", Who: command.Staff, Help: "Make a draft the next version", Run: withID(publish), Args: []command.Arg{id}},
			{Name: "template list", Who: command.Staff, Archives: true, Help: "The course's templates", Work: command.Query(list)},
			{Name: "template show", Who: command.Staff, Archives: true, Help: "A template, or a version such as night-bus@2", Run: withID(show), Args: []command.Arg{id}},
		},
	}
}

// withID finds the template named. If none is, it takes the only one, or asks.
func withID(run func(*command.Call, Version) error) func(*command.Call) error {
	return func(c *command.Call) error {
		typed := c.Arg("id")
		if typed == "" {
			known := IDs(c.Scope)
			if len(known) != 1 {
				return choose(c, known)
			}
			typed = known[0]
		}
		v, err := Draft(c.Scope, typed)
		if err != nil {
			return err
		}
		return run(c, v)
	}
}

const mostButtons = 9

func choose(c *command.Call, known []string) error {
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

func publish(c *command.Call, v Version) error {
	if v.Number > 0 {
		m := view.Say("`%s` is published already, and has no draft of a later version.", v.Name())
		if HasDraft(c.Scope, v.Template) {
			m = view.Say("`%s` is published already. To publish the draft, leave out the number.", v.Name())
		}
		return view.RefuseWith(offerAssign(m, v.Template).Button("Edit", "admin template edit "+v.Template))
	}
	before, _ := Newest(c.Scope, v.Template)
	v.Number = before.Number + 1
	put(c.Scope, v)
	dropDraft(c.Scope, v.Template)
	c.Staff().Audit("version %d", v.Number)

	m := view.Say("Published *%s* as `%s`.", v.Title, v.Name())
	if before.Number > 0 {
		m.Line("It changes the %s. Assignments that have opened keep their version, until you use `/challenge-admin set ID template=%s`.",
			spell.List(before.Differences(v), "and"), v.Name())
	}
	return c.Reply(offerAssign(m, v.Template).Button("Preview", "admin preview "+v.Template))
}

func check(s *course.Scope) error {
	for _, id := range IDs(s) {
		if _, ok := versions.First(s.Tx, s.Key(id)); !ok {
			return fmt.Errorf("template %s has neither a draft nor a version", id)
		}
	}
	for at, v := range versions.Scan(s.Tx, s.Key()) {
		if at != key(s, v.Template, v.Number) || !ids.Has(s.Tx, s.Key(v.Template)) {
			return fmt.Errorf("%s is misfiled", v.Name())
		}
		if err := v.Brief.Validate(); err != nil {
			return fmt.Errorf("%s: %w", v.Name(), err)
		}
	}
	return nil
}
