package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/agon-chat/agon/store"
)

type copyCmd struct {
	From  string `arg:"" help:"The data file or postgres:// URL to read."`
	To    string `arg:"" help:"The data file or postgres:// URL to write."`
	Force bool   `help:"Replace the data that is there now."`
}

func (c *copyCmd) Run(ctx context.Context, t *terminal) error {
	if err := copyData(ctx, c.From, c.To, c.Force); err != nil {
		return err
	}
	fmt.Fprintln(t.out, "Copied the data. Point AGON_DATA at the copy to use it.")
	return nil
}

func copyData(ctx context.Context, from, to string, force bool) error {
	err := store.Copy(ctx, from, to, force)
	if errors.Is(err, store.ErrNotEmpty) {
		return fmt.Errorf("%w, so nothing was changed; save it with agon backup, then add --force to replace it", err)
	}
	return err
}
