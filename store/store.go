// Package store keeps typed records under ordered keys, in a bbolt file or a
// PostgreSQL database. It knows no record: each feature declares its own
// tables with [NewTable].
//
// A back end is one ordered map, which a transaction only reads. Writes gather
// in an overlay in memory and reach the back end in one step, so savepoints,
// group commit and writing during a scan work alike on both. There is one
// writer at a time, across all processes, so transactions are serializable and
// never conflict.
package store

import (
	"context"
	"errors"
	"sync"

	"github.com/agon-chat/agon/store/internal/kv"
	"github.com/agon-chat/agon/store/internal/postgres"
)

// DB is an open store. It is safe for concurrent use.
type DB struct {
	backend  kv.Backend
	shared   bool
	format   int
	updates  chan *update
	changed  chan struct{}
	watchers sync.Map // of the channels from Watch
	closing  chan struct{}
	writer   sync.WaitGroup
	close    func() error
}

var errClosed = errors.New("the store is closed")

// Open opens the store at location: a file's path, or a postgres:// or
// postgresql:// URL. It sets up a store that is new, migrates one of an older
// format after a backup, and refuses one of a newer format.
func Open(ctx context.Context, location string) (*DB, error) {
	return open(ctx, location, migrations)
}

func open(ctx context.Context, location string, steps []migration) (*DB, error) {
	db := &DB{
		shared:  postgres.IsURL(location),
		format:  formatAfter(steps),
		updates: make(chan *update),
		changed: make(chan struct{}, 1),
		closing: make(chan struct{}),
	}
	var err error
	db.backend, err = openBackend(ctx, location, db.signal)
	if err != nil {
		return nil, err
	}
	if err := db.migrate(ctx, location, steps); err != nil {
		return nil, errors.Join(err, db.backend.Close())
	}
	db.writer.Go(db.write)
	db.close = sync.OnceValue(func() error {
		close(db.closing)
		db.writer.Wait()
		return db.backend.Close()
	})
	return db, nil
}

// Close waits for the transactions that have started, and closes the store.
func (db *DB) Close() error { return db.close() }

// Shared reports whether other processes may be writing to the store too.
func (db *DB) Shared() bool { return db.shared }

// Changed is signalled after a commit that wrote, by this process or another.
// Signals that nobody has taken merge into one, so it suits one receiver.
func (db *DB) Changed() <-chan struct{} { return db.changed }

// Watch returns a channel like that of [DB.Changed], for a further receiver. It is signalled until ctx ends.
func (db *DB) Watch(ctx context.Context) <-chan struct{} {
	changed := make(chan struct{}, 1)
	db.watchers.Store(changed, true)
	context.AfterFunc(ctx, func() { db.watchers.Delete(changed) })
	return changed
}

func (db *DB) signal() {
	signalOnce(db.changed)
	for watcher := range db.watchers.Range {
		signalOnce(watcher.(chan struct{}))
	}
}

func signalOnce(changed chan struct{}) {
	select {
	case changed <- struct{}{}:
	default:
	}
}

// View calls fn with a transaction that reads one snapshot and cannot write.
// It neither waits for writers nor holds them up. A panic in fn is returned as
// an error.
func (db *DB) View(ctx context.Context, fn func(*Tx) error) error {
	select {
	case <-db.closing:
		return errClosed
	case <-ctx.Done():
		return ctx.Err()
	default:
	}
	return view(ctx, db.backend, fn)
}

func view(ctx context.Context, backend kv.Backend, fn func(*Tx) error) error {
	r, err := backend.Read(ctx)
	if err != nil {
		return backendError{err}
	}
	defer r.End()
	return (&Tx{base: r}).run(fn)
}
