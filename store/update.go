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

// write is the one writer. Whatever arrives during a commit shares the next.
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
	// Those who arrive while another process holds the lock can still join.
	w, err := db.backend.Write(context.Background())
	group := db.waiting(first)
	if err == nil {
		if err = db.commit(w, group); err != nil && !errors.Is(err, kv.ErrUncertain) {
			db.commitSingly(group)
			return
		}
	}
	finish(group, err)
}

// commitSingly gives each of a group that failed a second chance of its own:
// the connection may be back, or only one may be too large for the disk.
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

// commit runs a group in w and ends it. It returns the back end's failure,
// and leaves each function's own in its update.
func (db *DB) commit(w kv.Writer, group []*update) error {
	defer w.End()
	// A newer replica may have migrated the data since this one opened it.
	if _, err := checkFormat(w, db.format); err != nil {
		return err
	}
	var writes *overlay
	for _, u := range group {
		tx := &Tx{base: w, writes: writes, writable: true}
		u.err = tx.runApart(u.fn)
		if failure, ok := u.err.(backendError); ok { //nolint:errorlint // a wrapped one came from some other transaction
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

// runApart keeps a function that ends its goroutine, as a failing test does,
// from taking the writer with it.
func (tx *Tx) runApart(fn func(*Tx) error) error {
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

// finish answers the group. A failed commit overrides a function's own error,
// which may rest on writes that never happened.
func finish(group []*update, err error) {
	for _, u := range group {
		if err != nil {
			u.err = backendError{err}
		}
		close(u.done)
	}
}
