package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/agon-chat/agon/bot"
)

type checkCmd struct {
	JSON bool   `help:"Print JSON: a course's settings, a roster's rows or a program."`
	File string `arg:"" help:"A course file, a roster or a program; - for standard input."`
}

func (c *checkCmd) Run(ctx context.Context, t *terminal) error {
	f := t.in
	name := "standard input"
	if c.File != "-" {
		var err error
		f, err = os.Open(c.File)
		if err != nil {
			return err
		}
		defer f.Close()
		name = c.File
	}
	text, record, err := bot.CheckFile(ctx, name, f)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", name, err)
	case c.JSON:
		if _, warnings, found := strings.Cut(text, "\nWarning: "); found { // the JSON has no field for warnings
			fmt.Fprintln(t.err, "Warning:", strings.TrimSpace(warnings))
		}
		return t.printRecord(record)
	}
	_, err = fmt.Fprintln(t.out, strings.TrimSpace(text))
	return err
}
