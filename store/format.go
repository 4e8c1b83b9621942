package store

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/agon-chat/agon/store/internal/kv"
)

// A migration rewrites the data of one format into the next.
type migration func(*Tx) error

// migrations[i] leads from format i+1 to format i+2, so adding one here is
// what raises the format. Never change or remove one that has been released.
var migrations = []migration{
	// Format 2 only adds fields, tables and kinds of job. Its number keeps out
	// the release that wrote format 1, which would drop fields that it does not know.
	func(*Tx) error { return nil },
}

func formatAfter(steps []migration) int { return 1 + len(steps) }

var formatKey = K("store.format")

// checkFormat returns the data's format, or 0 if the store is new. A format above newest is an error.
func checkFormat(r kv.Reader, newest int) (int, error) {
	value, err := r.Get(string(formatKey))
	if value == nil || err != nil {
		return 0, err
	}
	format, err := strconv.Atoi(string(value))
	if err != nil || format < 1 || format > newest {
		return 0, fmt.Errorf("the data is in format %s, from a newer Agon, and this one reads up to format %d; "+
			"upgrade Agon, or restore a backup that this version made", value, newest)
	}
	return format, nil
}

// migrate brings the data to the current format, in one transaction.
func (db *DB) migrate(ctx context.Context, location string, steps []migration) error {
	var found int
	err := view(ctx, db.backend, func(tx *Tx) (err error) {
		found, err = checkFormat(tx.base, db.format)
		if err != nil || found == 0 || found == db.format {
			return err
		}
		if db.shared {
			location = "agon" // a database's backup goes in the working directory
		}
		path := fmt.Sprintf("%s.format-%d.%s.bak", location, found, timestamp())
		if err := save(ctx, tx, path); err != nil {
			return fmt.Errorf("the data needs migrating, and could not be backed up first: %w", err)
		}
		return nil
	})
	if err != nil || found == db.format {
		return err
	}
	return write(ctx, db.backend, func(tx *Tx) error { return applyMigrations(tx, steps) })
}

func applyMigrations(tx *Tx, steps []migration) error {
	// Read the format again: another replica may have migrated the data meanwhile.
	format, err := checkFormat(tx.base, formatAfter(steps))
	if err != nil {
		return err
	}
	for ; 0 < format && format < formatAfter(steps); format++ {
		if err := steps[format-1](tx); err != nil {
			return fmt.Errorf("the data could not be migrated from format %d, and is unchanged: %w", format, err)
		}
	}
	tx.set(formatKey, []byte(strconv.Itoa(formatAfter(steps))))
	return nil
}

// write runs fn in a transaction of its own, outside any group.
func write(ctx context.Context, backend kv.Backend, fn func(*Tx) error) error {
	w, err := backend.Write(ctx)
	if err != nil {
		return err
	}
	defer w.End()
	tx := &Tx{base: w, writable: true}
	if err := tx.run(fn); err != nil {
		return err
	}
	return w.Commit(tx.writes.appendTo(nil))
}

func timestamp() string { return time.Now().UTC().Format("20060102-150405") }
