package main

import (
	"context"
	"fmt"
	"os"

	"github.com/agon-chat/agon/store"
)

type backupCmd struct {
	dataFlag
	File  string `arg:"" help:"The file to write."`
	Force bool   `help:"Replace the file if it exists."`
}

func (c *backupCmd) Run(ctx context.Context, t *terminal) error {
	if info, err := os.Stat(c.File); err == nil && !info.IsDir() && info.Size() > 0 && !c.Force {
		return fmt.Errorf("%s already exists; choose another name, or add --force to replace it", c.File)
	}
	if err := store.Backup(ctx, c.Data, c.File); err != nil {
		return err
	}
	fmt.Fprintf(t.out, "Saved a backup in %s.\n", c.File)
	return nil
}
