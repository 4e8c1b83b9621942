package main

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/agon-chat/agon/store"
)

func TestNightlyBackupPrunesOnlyItsOwnOldFiles(t *testing.T) {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "agon.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	dir := t.TempDir()
	want := []string{"agon-nightly-2020-01-01.db.gz", "agon-nightly-2099-01-01.db", "agon.db", "notes.part-1"}
	for _, name := range append([]string{"agon-nightly-2027-01-10.db.part-42"}, want...) {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for day := 1; day <= 16; day++ {
		now := time.Date(2027, 1, day, 3, 0, 0, 0, time.UTC)
		if err := nightlyBackup(t.Context(), db, dir, now); err != nil {
			t.Fatal(err)
		}
		if day > 2 {
			want = append(want, now.Format("agon-nightly-2006-01-02.db"))
		}
	}
	var got []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}
