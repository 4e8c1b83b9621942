package main

import (
	"context"
	"fmt"
)

type restoreCmd struct {
	dataFlag
	File  string `arg:"" help:"The backup to read."`
	Force bool   `help:"Replace the data that is there now."`
}

func (c *restoreCmd) Run(ctx context.Context, t *terminal) error {
	if err := copyData(ctx, c.File, c.Data, c.Force); err != nil {
		return err
	}
	fmt.Fprintln(t.out, "Restored the backup.")
	return nil
}
