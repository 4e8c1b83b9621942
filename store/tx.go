package store

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/agon-chat/agon/store/internal/kv"
)

// Tx is a transaction. It belongs to the function that it was given to: it is
// not for other goroutines, and of no use once that function has returned.
type Tx struct {
	base     kv.Reader
	writes   *overlay
	writable bool
}

// abort is the panic that carries a failure out of a transaction's function.
type abort struct{ err error }

// backendError is a failure of the back end. Unlike a bad record or key, it fails every function in
// the same group commit.
type backendError struct{ error }

func (e backendError) Unwrap() error        { return e.error }
func (e backendError) Is(target error) bool { return target == ErrBackend }

// ErrBackend matches an error of View or Update for which the disk or the database is at fault, and
// not the transaction's function. Trying again may succeed.
var ErrBackend = errors.New("the store's back end failed")

func must[T any](value T, err error) T {
	if err != nil {
		panic(abort{backendError{err}})
	}
	return value
}

// run calls fn, and returns its panic as an error.
func (tx *Tx) run(fn func(*Tx) error) (err error) {
	// Values point into a mapped file. If the file is truncated, reading them must panic and not
	// crash.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		tx.base = nil
		switch p := recover().(type) {
		case nil:
		case abort:
			err = p.err
		default:
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	return fn(tx)
}

// Try calls fn, and undoes its writes if it returns an error or panics. Calls
// may nest. A failure of the store passes through Try and ends the transaction.
func (tx *Tx) Try(fn func() error) error {
	keep := tx.writes
	defer func() { tx.writes = keep }()
	err := fn()
	if err == nil {
		keep = tx.writes
	}
	return err
}

var counters = NewTable[int64]("store.counters")

// Next returns the next number of the named counter, starting from 1.
func (tx *Tx) Next(counter string) int64 {
	n, _ := counters.Get(tx, K(counter))
	counters.Put(tx, K(counter), n+1)
	return n + 1
}

func (tx *Tx) reader() kv.Reader {
	if tx.base == nil {
		panic("store: a transaction was used after its function returned")
	}
	return tx.base
}

func (tx *Tx) get(key Key) []byte {
	if write := tx.writes.get(string(key)); write != nil {
		return write.Value
	}
	return must(tx.reader().Get(string(key)))
}

// set writes value, or deletes if it is nil.
func (tx *Tx) set(key Key, value []byte) {
	tx.checkWritable()
	tx.writes = tx.writes.with(kv.Pair{Key: string(key), Value: value})
}

func (tx *Tx) checkWritable() {
	tx.reader()
	if !tx.writable {
		panic(abort{errors.New("store: a View cannot write")})
	}
}
