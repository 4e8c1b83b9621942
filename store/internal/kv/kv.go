// Package kv is what the store asks of a back end: one ordered map of keys to
// values, read from a snapshot and changed in one step.
package kv

import (
	"context"
	"errors"
)

// Backend is a durable ordered map.
type Backend interface {
	// Read starts a transaction on a snapshot.
	Read(ctx context.Context) (Reader, error)
	// Write starts a transaction once no other is writing.
	Write(ctx context.Context) (Writer, error)
	Close() error
}

// Reader reads a map that does not change until End. The values it returns
// are valid until then, and must not be modified.
type Reader interface {
	// Get returns nil for a key that is not there.
	Get(key string) ([]byte, error)
	Scan(Query) ([]Pair, error)
	Count(Range) (int, error)
	// End ends the transaction. It must be called, also after Commit.
	End()
}

// Writer is a Reader that may finish by changing the map.
type Writer interface {
	Reader
	// Commit makes all of the changes durable, or none. Their keys are
	// distinct and in order, and a nil value deletes.
	Commit(changes []Pair) error
}

// Pair is a key with its value.
type Pair struct {
	Key   string
	Value []byte
}

// Range holds the keys from From up to, but without, To.
type Range struct{ From, To string }

// Query asks for Limit pairs of a range, after skipping Offset.
type Query struct {
	Range
	Reverse       bool
	Offset, Limit int
}

// ErrUncertain marks a commit that may have happened, and so must not be
// repeated.
var ErrUncertain = errors.New("it is not known whether the change was saved")
