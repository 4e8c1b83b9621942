package main

import (
	"context"
	"errors"
	"unicode/utf8"
)

type exportCmd struct {
	ID     string `arg:"" help:"An assignment, a contest, cup/1001, grades or course."`
	Format string `enum:"csv,json" default:"csv" placeholder:"csv|json" help:"json for transcripts, or for a zip of a revealed contest's entries."`
	remoteFlags
}

func (c *exportCmd) Run(ctx context.Context, t *terminal) error {
	client, err := c.client()
	if err != nil {
		return err
	}
	of, err := findBoard(ctx, client, c.ID)
	if err != nil {
		return err
	}
	file, err := client.Export(ctx, of.contest, of.challenge, c.Format)
	if err != nil {
		return err
	}
	if isTerminal(t.out) && !utf8.Valid(file) {
		return errors.New("this export is not text. Save it by adding > FILE to the command.")
	}
	_, err = t.out.Write(file)
	return err
}
