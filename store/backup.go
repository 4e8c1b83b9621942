package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/agon-chat/agon/store/internal/bolt"
	"github.com/agon-chat/agon/store/internal/kv"
	"github.com/agon-chat/agon/store/internal/postgres"
)

// ErrNotEmpty is Copy's refusal to write over data.
var ErrNotEmpty = errors.New("the destination already holds data")

var errSameLocation = errors.New("the source and the destination are the same")

// everything is the range of all keys.
var everything = Key("").under()

// Backup saves a snapshot as a data file at path, while the store stays in
// use. The file appears whole or not at all, in place of any that was there.
func (db *DB) Backup(ctx context.Context, path string) error {
	return db.View(ctx, func(tx *Tx) error { return save(ctx, tx, path) })
}

// Backup is like [DB.Backup] for a store that this process has not opened, and
// that another may be running on.
func Backup(ctx context.Context, location, path string) error {
	if sameLocation(location, path) {
		return errSameLocation
	}
	if postgres.IsURL(path) || checkPath(path) != nil {
		return errors.New("a backup is a file; to fill a database, use agon copy")
	}
	err := readSource(ctx, location, func(tx *Tx) error { return save(ctx, tx, path) })
	if errors.Is(err, ErrInUse) && !postgres.IsURL(location) {
		return bolt.CopyLive(ctx, location, path)
	}
	return err
}

// Copy makes the store at to hold exactly what the one at from does, in one
// step, and leaves from unchanged. Unless overwrite is set, it returns
// [ErrNotEmpty] if to holds any record. With overwrite, a file at to that
// cannot be read is kept, with ".unreadable" and the time added to its name.
func Copy(ctx context.Context, from, to string, overwrite bool) error {
	if sameLocation(from, to) {
		return errSameLocation
	}
	return readSource(ctx, from, func(source *Tx) error {
		if !postgres.IsURL(to) && checkPath(to) == nil && bolt.IsNew(to) {
			return save(ctx, source, to)
		}
		target, err := openBackend(ctx, to, func() {})
		if overwrite && errors.Is(err, bolt.ErrUnreadable) {
			if err := os.Rename(to, to+".unreadable-"+timestamp()); err != nil {
				return err
			}
			return save(ctx, source, to)
		}
		if err != nil {
			return err
		}
		defer target.Close()
		return replace(ctx, target, slices.Collect(source.scan(everything, false, largestPage)), overwrite)
	})
}

func readSource(ctx context.Context, location string, fn func(*Tx) error) error {
	source, err := openSource(ctx, location)
	if err != nil {
		return fmt.Errorf("cannot read the source: %w", err)
	}
	defer source.Close()
	return view(ctx, source, func(tx *Tx) error {
		if _, err := checkFormat(tx.base, formatAfter(migrations)); err != nil {
			return err
		}
		return fn(tx)
	})
}

// save writes the source's records to a new file, a page at a time, so that a backup takes little
// memory.
func save(ctx context.Context, source *Tx, path string) error {
	return bolt.Create(path, func(file kv.Backend) error {
		for left := everything; ; {
			page, err := source.base.Scan(kv.Query{Range: left, Limit: largestPage})
			err = errors.Join(err, ctx.Err())
			if err != nil || len(page) == 0 {
				return err
			}
			w, err := file.Write(ctx)
			if err != nil {
				return err
			}
			err = w.Commit(page)
			w.End()
			if err != nil {
				return err
			}
			left = past(left, page[len(page)-1].Key, false)
		}
	})
}

// replace makes target hold exactly pairs, which must be sorted by key.
func replace(ctx context.Context, target kv.Backend, pairs []kv.Pair, overwrite bool) error {
	w, err := target.Write(ctx)
	if err != nil {
		return err
	}
	defer w.End()
	byKey := func(a, b kv.Pair) int { return strings.Compare(a.Key, b.Key) }
	var deletions []kv.Pair
	err = (&Tx{base: w}).run(func(tx *Tx) error {
		for old := range tx.scan(everything, false, firstPage) {
			if !overwrite && old.Key != string(formatKey) {
				return ErrNotEmpty
			}
			if _, kept := slices.BinarySearchFunc(pairs, old, byKey); !kept {
				deletions = append(deletions, kv.Pair{Key: old.Key})
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	changes := append(deletions, pairs...)
	slices.SortFunc(changes, byKey)
	return w.Commit(changes)
}
