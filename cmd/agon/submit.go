package main

import (
	"context"
	"fmt"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/internal/app/apiv1"
	"github.com/agon-chat/agon/internal/app/coach"
	"github.com/agon-chat/agon/internal/base/plaintext"
)

type submitCmd struct {
	Challenge string  `arg:"" help:"A contest and its challenge, such as cup/1001."`
	File      string  `arg:"" help:"A program, or - for standard input."`
	Agent     string  `placeholder:"NAME" help:"The coding agent that helped."`
	Tokens    *uint64 `placeholder:"N" help:"The model tokens that it used."`
	formFlags
	remoteFlags
}

func (c *submitCmd) Run(ctx context.Context, t *terminal) error {
	client, err := c.client()
	if err != nil {
		return err
	}
	to, err := findChallenge(ctx, client, c.Challenge)
	if err != nil {
		return err
	}
	data, err := t.readFile(c.File, "a program", habitat.MaxProgramFile)
	if err != nil {
		return err
	}
	entry, err := client.Submit(ctx, to.contest, to.challenge, apiv1.Submission{Program: plaintext.Decode(data), Agent: c.Agent, Tokens: c.Tokens})
	if err != nil {
		return err
	}
	if !c.forPerson(t) {
		err = t.printRecord(entry)
	} else if entry.Status == apiv1.Scored {
		printEntry(t, to, entry)
	}
	if entry.Status == apiv1.Refused {
		return fmt.Errorf("%s No entry was used.", entry.Reason)
	}
	return err
}

func printEntry(t *terminal, to target, e apiv1.Entry) {
	fmt.Fprintf(t.out, "%s: passed %d of %d cases, with %s work.\n", to, e.CasesPassed, e.CasesTotal, coach.Number(e.TotalWork))
	if e.Reason != "" {
		fmt.Fprintln(t.out, e.Reason)
	}
	if e.EntriesLeft != nil {
		fmt.Fprintf(t.out, "Entries left: %d.\n", *e.EntriesLeft)
	}
	fmt.Fprintf(t.out, "For your rank: agon board %s\n", to)
}
