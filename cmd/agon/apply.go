package main

import (
	"context"
	"fmt"

	"github.com/agon-chat/agon/internal/base/spell"
)

type applyCmd struct {
	File string `arg:"" help:"A course file, or - for standard input."`
	formFlags
	remoteFlags
}

func (c *applyCmd) Run(ctx context.Context, t *terminal) error {
	client, err := c.client()
	if err != nil {
		return err
	}
	file, err := t.readFile(c.File, "a course file", 1<<20)
	if err != nil {
		return err
	}
	applied, err := client.Apply(ctx, file)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	if !c.forPerson(t) {
		return t.printRecord(applied)
	}
	if len(applied.Changed) == 0 {
		fmt.Fprintln(t.out, "Nothing changed: the course has all that this file says, or was changed elsewhere since.")
	} else {
		fmt.Fprintf(t.out, "Applied, with changes to %s.\n", spell.List(applied.Changed, "and"))
	}
	if len(applied.Kept) > 0 {
		fmt.Fprintf(t.out, "No longer in the file, but kept: %s.\n", spell.List(applied.Kept, "and"))
	}
	for _, note := range applied.Notes {
		fmt.Fprintln(t.out, note)
	}
	return nil
}
