package store

import (
	"context"
	"errors"

	"github.com/agon-chat/agon/store/internal/kv"
)

// maxGroup bounds how long one commit keeps other processes from writing.
const maxGroup = 256

type update struct {
	fn   func(*Tx) error
	err  error
	done chan struct{}
}

// Update calls fn with a transaction that may write, and returns once the
// writes are durable. If fn returns an error or panics, they are undone.
//
// Functions run one at a time, so fn must be quick and must not call Update.
// It may be run again, so it should change nothing outside the transaction
// except to set its results. The context ends only the wait for a turn: after
// that, Update always reports what really happened.
func (db *DB) Update(ctx context.Context, fn func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	u := &update{fn: fn, done: make(chan struct{})}
	select {
	case db.updates <- u:
		<-u.done
		return u.err
	case <-ctx.Done():
		return ctx.Err()
	case <-db.closing:
		return errClosed
	}
}

// write is the store's only writing goroutine. Updates that arrive during a commit share the next
// commit.
func (db *DB) write() {
	for {
		select {
		case first := <-db.updates:
			db.commitGroup(first)
		case <-db.closing:
			return
		}
	}
}

func (db *DB) commitGroup(first *update) {
	// Take the lock before gathering the group, so that updates that arrive during the wait can join
	// it.
	w, err := db.backend.Write(context.Background())
	group := db.waiting(first)
	if err == nil {
		err = db.commit(w, group)
		if err != nil && !errors.Is(err, kv.ErrUncertain) {
			db.commitSingly(group)
			return
		}
	}
	finish(group, err)
}

// commitSingly retries each update of a failed group in its own commit: the connection may be back, or
// only one update may be too large for the disk.
func (db *DB) commitSingly(group []*update) {
	for i := range group {
		w, err := db.backend.Write(context.Background())
		if err != nil {
			finish(group[i:], err)
			return
		}
		finish(group[i:i+1], db.commit(w, group[i:i+1]))
	}
}

func (db *DB) waiting(first *update) []*update {
	group := []*update{first}
	for len(group) < maxGroup {
		select {
		case u := <-db.updates:
			group = append(group, u)
		default:
			return group
		}
	}
	return group
}

// commit runs a group's functions in w, commits and ends w. It returns a failure of the back end, and
// leaves each function's own error in its update.
func (db *DB) commit(w kv.Writer, group []*update) error {
	defer w.End()
	// A newer replica may have migrated the data since this one opened it.
	if _, err := checkFormat(w, db.format); err != nil {
		return err
	}
	var writes *overlay
	for _, u := range group {
		tx := &Tx{base: w, writes: writes, writable: true}
		u.err = tx.runInGoroutine(u.fn)
		if failure, ok := u.err.(backendError); ok { //nolint:errorlint // a wrapped backendError belongs to another transaction
			return failure.error
		}
		if u.err == nil {
			writes = tx.writes
		}
	}
	if writes == nil {
		return nil
	}
	if err := w.Commit(writes.appendTo(nil)); err != nil {
		return err
	}
	db.signal()
	return nil
}

// runInGoroutine runs fn in a new goroutine, so that runtime.Goexit in fn, as in a failing test, does
// not stop the writer.
func (tx *Tx) runInGoroutine(fn func(*Tx) error) error {
	err := errGoexit
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = tx.run(fn)
	}()
	<-done
	return err
}

var errGoexit = errors.New("store: a transaction's function ended its goroutine")

// finish wakes the group's callers. A failed commit overrides a function's own error, which may depend
// on writes that never happened.
func finish(group []*update, err error) {
	for _, u := range group {
		if err != nil {
			u.err = backendError{err}
		}
		close(u.done)
	}
}
