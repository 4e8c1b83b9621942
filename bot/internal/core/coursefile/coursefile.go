// Package coursefile applies a course file to a course, and writes a course
// back as one.
//
// Reading needs no store, and takes three steps. The text is tidied line by
// line (tidy.go), which undoes what editors and phones do to it and finds
// prose that YAML would cut short. YAML's syntax tree becomes a tree of plain
// text (tree.go), so that no value is ever taken for a number or a boolean.
// That is then checked for the shape of a course file (file.go).
//
// Applying is one transaction. It is a three-way merge: of the file's values,
// only those that differ from the file last applied are handed on, to the same
// functions that chat commands use. Those alone know what a value means, and
// name the key at fault, which this package turns into a line.
package coursefile

import (
	"context"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
)

// Limit is the most bytes in a course file.
const Limit = 1 << 20

// Feature returns apply and export course.
func Feature(kinds activity.Kinds) feature.Feature {
	return feature.Feature{
		Name: "course file",
		Commands: []*command.Command{{
			Name: "apply", Who: command.Founder, Help: "Create or update the course from a course file",
			Args: []command.Arg{{Name: "course", Type: command.Input, Limit: Limit, Help: "The course file's YAML"}},
			Work: func(ctx context.Context, c *command.Call) error { return apply(ctx, c, kinds) },
		}},
		Exports: map[string]func(context.Context, *command.Call) error{
			"course": command.Query(func(c *command.Call) error { return c.Reply(export(c.Scope, kinds)) }),
		},
	}
}

func apply(ctx context.Context, c *command.Call, kinds activity.Kinds) error {
	data, err := c.Read(ctx)
	if err != nil {
		return err
	}
	f, err := Read(data, kinds)
	if err != nil {
		return refusal(err)
	}
	return c.Update(ctx, func() error {
		m, changed, err := f.Apply(c.Scope)
		if err != nil {
			return refusal(err)
		}
		c.Audit("%s", changed)
		return c.Reply(m.Primary("What is open", "list").Button("Templates", "admin template list"))
	})
}
