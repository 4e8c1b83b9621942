//go:build unix

package store

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestFilesArePrivate(t *testing.T) {
	path, backup := newFile(t), newFile(t)
	ok(t, mustOpen(t, path).Backup(t.Context(), backup))
	for _, path := range []string{path, backup} {
		info, err := os.Stat(path)
		ok(t, err)
		equal(t, info.Mode().Perm(), 0o600)
	}
}

func TestAFileCutShortWhileInUse(t *testing.T) {
	path := newFile(t)
	db := mustOpen(t, path)
	ok(t, db.Update(t.Context(), put(manyNotes(500)...)))
	for _, size := range []int{2 * os.Getpagesize(), 0} {
		ok(t, os.Truncate(path, int64(size)))
		says(t, db.View(t.Context(), func(tx *Tx) error { notes.All(tx, ""); return nil }), "damaged")
		says(t, db.Update(t.Context(), put("a")), "damaged")
	}
}

// A limit on the size of files stands in for the disk.
func TestAFullDiskRefusesUntilThereIsRoom(t *testing.T) {
	db, backup := mustOpen(t, newFile(t)), newFile(t)
	big := func(tx *Tx) error { notes.Put(tx, K("big"), strings.Repeat("x", 3<<20)); return nil }
	var room syscall.Rlimit
	ok(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &room))
	defer func() { ok(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &room)) }()
	full := syscall.Rlimit{Cur: 2 << 20, Max: room.Max}

	ok(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &full))
	says(t, db.Update(t.Context(), big), "the disk is full")
	ok(t, db.Update(t.Context(), put("small")))
	holds(t, db, "small")

	ok(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &room))
	ok(t, db.Update(t.Context(), big))

	ok(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &full))
	says(t, db.Backup(t.Context(), backup), "the disk is full")
	left, err := os.ReadDir(filepath.Dir(backup))
	ok(t, err)
	equal(t, len(left), 0)
}
