package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/agon-chat/agon/store"
)

// dataFlag is embedded in each command that opens the store.
type dataFlag struct {
	Data string `env:"AGON_DATA" default:"agon.db" placeholder:"FILE|URL" help:"The data file, or a postgres:// URL (default: agon.db)."`
}

const (
	nightlyLayout = "agon-nightly-2006-01-02.db"
	nightlyKept   = 14
)

// nightlyDraft matches the temporary file left by a process that was killed during a backup.
var nightlyDraft = regexp.MustCompile(`^(.*)\.part-[0-9]+$`)

// nightlyBackup saves a backup named after now's date in dir, and then deletes
// all but the newest of those that it has made.
func nightlyBackup(ctx context.Context, db *store.DB, dir string, now time.Time) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	today := now.Format(nightlyLayout)
	if err := db.Backup(ctx, filepath.Join(dir, today)); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	// Later dates come from a wrong clock, and must not push out good backups.
	isEarlier := func(name string) bool {
		_, err := time.Parse(nightlyLayout, name)
		return err == nil && name < today
	}
	kept := 1
	for _, entry := range slices.Backward(entries) {
		name := nightlyDraft.ReplaceAllString(entry.Name(), "$1")
		if !entry.Type().IsRegular() || !isEarlier(name) {
			continue
		}
		if name == entry.Name() && kept < nightlyKept {
			kept++
			continue
		}
		// Another replica may be pruning the same folder.
		if err := os.Remove(filepath.Join(dir, entry.Name())); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
