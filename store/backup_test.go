package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestBackupOfARunningStore(t *testing.T) {
	onBoth(t, func(t *testing.T, db *DB, location string) {
		texts := manyNotes(largestPage + 10)
		ok(t, db.Update(t.Context(), put(texts...)))
		inside, outside := newFile(t), newFile(t)
		ok(t, db.Backup(t.Context(), inside))
		ok(t, Backup(t.Context(), location, outside))
		holds(t, mustOpen(t, inside), texts...)
		holds(t, mustOpen(t, outside), texts...)
		says(t, db.Backup(t.Context(), inside), "in use")
		says(t, Backup(t.Context(), location, location), "the same")
	})
}

func TestCopyEitherWay(t *testing.T) {
	for name, newLocation := range backends {
		t.Run("to "+name, func(t *testing.T) {
			onBoth(t, func(t *testing.T, db *DB, from string) {
				to := newLocation(t)
				says(t, Copy(t.Context(), to, from, true), "cannot read the source")
				ok(t, db.Update(t.Context(), put("a", "b")))
				ok(t, db.Close())
				ok(t, Copy(t.Context(), from, to, false))

				copied := mustOpen(t, to)
				holds(t, copied, "a", "b")
				ok(t, copied.Update(t.Context(), put("c")))
				ok(t, copied.Close())
				equal(t, errors.Is(Copy(t.Context(), from, to, false), ErrNotEmpty), true)
				ok(t, Copy(t.Context(), from, to, true))
				holds(t, mustOpen(t, to), "a", "b")
			})
		})
	}
}

func TestCopyOverAnUnreadableFileKeepsIt(t *testing.T) {
	from, to := newFile(t), newFile(t)
	ok(t, os.WriteFile(from, goodFile(t), 0o400))
	ok(t, os.WriteFile(to, []byte("ruined"), 0o600))
	says(t, Copy(t.Context(), from, to, false), "--force")
	ok(t, Copy(t.Context(), from, to, true))
	holds(t, mustOpen(t, to), manyNotes(500)...)
	kept, _ := filepath.Glob(to + ".unreadable-*")
	equal(t, string(read(t, kept[0])), "ruined")
}

// later returns the migrations of a later release.
func later(steps ...migration) []migration { return slices.Concat(migrations, steps) }

// The release that wrote format 1 knows no migration.
func TestFormat1IsRaisedAndThenKeepsOutItsRelease(t *testing.T) {
	onBoth(t, func(t *testing.T, db *DB, location string) {
		ok(t, db.Close())
		t.Chdir(t.TempDir())
		ok(t, Copy(t.Context(), format1, location, true))
		db = mustOpen(t, location)
		holds(t, db, "Zoë", "a b")
		ok(t, db.Close())

		_, err := open(t.Context(), location, nil)
		says(t, err, "format 2, from a newer Agon")
		if db.Shared() {
			location = "agon"
		}
		backups, _ := filepath.Glob(location + ".format-1.*.bak")
		equal(t, len(backups), 1)
		backup, err := open(t.Context(), backups[0], nil)
		ok(t, err)
		holds(t, backup, "Zoë", "a b")
		ok(t, backup.Close())
	})
}

var format1, _ = filepath.Abs("testdata/format-1.db")

func TestMigration(t *testing.T) {
	onBoth(t, func(t *testing.T, db *DB, location string) {
		if db.Shared() {
			t.Chdir(t.TempDir())
		} else {
			t.Chdir(filepath.Dir(location))
		}
		ok(t, db.Update(t.Context(), put("1")))
		ok(t, db.Close())

		_, err := open(t.Context(), location, later(put("2"), func(*Tx) error { return errRefused }))
		says(t, err, "from format 3, and is unchanged")
		old := mustOpen(t, location)
		holds(t, old, "1")
		if !old.Shared() {
			ok(t, old.Close())
		}

		for _, steps := range [][]migration{{put("2"), put("3")}, {put("not again"), put("not again")}} {
			migrated, err := open(t.Context(), location, later(steps...))
			ok(t, err)
			holds(t, migrated, "1", "2", "3")
			ok(t, migrated.Close())
		}
		backups, _ := filepath.Glob("agon*.format-2.*.bak")
		holds(t, mustOpen(t, backups[0]), "1")

		_, err = Open(t.Context(), location)
		says(t, err, "format 4, from a newer Agon")
		says(t, Copy(t.Context(), location, newFile(t), false), "newer Agon")
		if old.Shared() {
			says(t, old.Update(t.Context(), put("stale")), "newer Agon")
		}
	})
}
