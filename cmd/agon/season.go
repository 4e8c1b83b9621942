package main

import (
	"context"
	"fmt"

	"github.com/agon-chat/agon/engine/season"
)

type seasonCmd struct {
	Verify seasonVerifyCmd `cmd:"" help:"Check a season result or an entry record."`
	Board  seasonBoardCmd  `cmd:"" help:"Verify a folder of a season's results or entry records, and rank them."`
}

type manifestArg struct {
	Manifest string `arg:"" help:"The season's manifest, or - for standard input."`
}

func (a manifestArg) read(t *terminal) (season.Manifest, error) {
	m, err := readRecord(t, a.Manifest, "a manifest", season.MaxManifestFile, season.ParseManifest)
	if err == nil && m.Status != season.Revealed {
		fmt.Fprintf(t.err, "%s has not revealed its salt: receipts can be replayed, but nothing shows that they are of its worlds.\n", m.ID)
	}
	return m, err
}

type seasonVerifyCmd struct {
	manifestArg
	File string `arg:"" help:"A season result or an entry record, or - for standard input."`
}

func (c *seasonVerifyCmd) Run(t *terminal) error {
	m, err := c.read(t)
	if err != nil {
		return err
	}
	return printVerified(t, c.File, "a result file", m.Verify)
}

type seasonBoardCmd struct {
	manifestArg
	boardArgs
	Overall string `enum:"clears,cases" default:"clears" help:"What the overall board counts, as the contest's setting does: clears or cases."`
}

func (c *seasonBoardCmd) Run(ctx context.Context, t *terminal) error {
	m, err := c.read(t)
	if err != nil {
		return err
	}
	c.byCases = c.Overall == "cases"
	return c.print(ctx, t, m.ReadBoard)
}
