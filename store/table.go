package store

import (
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/agon-chat/agon/internal/base/fastjson"
	"github.com/agon-chat/agon/store/internal/kv"
)

// Table holds records of type T, as JSON, in the order of their keys.
//
// Its methods return no errors. If the back end fails or a record cannot be
// read, the transaction's function is abandoned and View or Update returns
// the cause.
type Table[T any] struct {
	name   string
	prefix Key
}

// tables has the rewriter of each table, by its prefix.
var tables sync.Map

// NewTable declares a table, usually in a package-level variable. The name is
// stored with each record, so it cannot change. NewTable panics if it is taken.
func NewTable[T any](name string) Table[T] {
	if _, taken := tables.LoadOrStore(K(name), rewriter(rewrite[T])); taken {
		panic(fmt.Sprintf("store: two tables are named %q", name))
	}
	return Table[T]{name: name, prefix: K(name)}
}

// Get returns the record at key, and whether there is one.
func (t Table[T]) Get(tx *Tx, key Key) (record T, ok bool) {
	value := tx.get(t.prefix + key)
	if value == nil {
		return record, false
	}
	return t.decode(value), true
}

// Has reports whether there is a record at key.
func (t Table[T]) Has(tx *Tx, key Key) bool { return tx.get(t.prefix+key) != nil }

// Put sets the record at key.
func (t Table[T]) Put(tx *Tx, key Key, record T) {
	if len(key) > maxKey {
		t.fail(fmt.Errorf("a key of %d bytes is longer than the limit of %d", len(key), maxKey))
	}
	value, err := fastjson.Marshal(&record)
	if err != nil {
		t.fail(err)
	}
	tx.set(t.prefix+key, value)
}

// Delete removes the record at key, if there is one.
func (t Table[T]) Delete(tx *Tx, key Key) { tx.set(t.prefix+key, nil) }

// DeleteAll removes the records whose keys start with prefix.
func (t Table[T]) DeleteAll(tx *Tx, prefix Key) {
	tx.checkWritable()
	for p := range tx.scan(t.under(prefix), false, largestPage) {
		tx.set(Key(p.Key), nil)
	}
}

// Scan yields, in order, the records whose keys start with prefix, reading no
// more than it must. The loop may write: it meets what it puts ahead of
// itself, and not what it deletes there.
func (t Table[T]) Scan(tx *Tx, prefix Key) iter.Seq2[Key, T] { return t.ScanFrom(tx, prefix, "") }

// ScanFrom is like Scan, but starts at from, a whole key, or the next after it.
func (t Table[T]) ScanFrom(tx *Tx, prefix, from Key) iter.Seq2[Key, T] {
	r := t.under(prefix)
	r.From = max(r.From, string(t.prefix+from))
	return func(yield func(Key, T) bool) {
		for p := range tx.scan(r, false, firstPage) {
			if !yield(Key(p.Key[len(t.prefix):]), t.decode(p.Value)) {
				return
			}
		}
	}
}

// All returns the records whose keys start with prefix, in order.
func (t Table[T]) All(tx *Tx, prefix Key) []T {
	return t.decodeAll(slices.Collect(tx.scan(t.under(prefix), false, largestPage)))
}

// First returns the first record whose key starts with prefix.
func (t Table[T]) First(tx *Tx, prefix Key) (T, bool) { return t.end(tx, prefix, false) }

// Last returns the last record whose key starts with prefix.
func (t Table[T]) Last(tx *Tx, prefix Key) (T, bool) { return t.end(tx, prefix, true) }

func (t Table[T]) end(tx *Tx, prefix Key, last bool) (record T, ok bool) {
	for p := range tx.scan(t.under(prefix), last, 1) {
		return t.decode(p.Value), true
	}
	return record, false
}

// Page returns up to limit of the records under prefix, after skipping offset.
func (t Table[T]) Page(tx *Tx, prefix Key, offset, limit int) (records []T) {
	return t.decodeAll(tx.page(kv.Query{Range: t.under(prefix), Offset: offset, Limit: limit}))
}

// PageFromEnd is like Page, but counts from the last record and returns the records in reverse order.
func (t Table[T]) PageFromEnd(tx *Tx, prefix Key, offset, limit int) []T {
	return t.decodeAll(tx.page(kv.Query{Range: t.under(prefix), Reverse: true, Offset: offset, Limit: limit}))
}

// Count returns how many keys start with prefix.
func (t Table[T]) Count(tx *Tx, prefix Key) int { return tx.count(t.under(prefix)) }

// CountBefore returns how many keys start with prefix and sort before key,
// which is a whole key.
func (t Table[T]) CountBefore(tx *Tx, prefix, key Key) int {
	r := t.under(prefix)
	r.To = min(r.To, string(t.prefix+key))
	return tx.count(r)
}

func (t Table[T]) under(prefix Key) kv.Range { return (t.prefix + prefix).under() }

func (t Table[T]) decode(value []byte) (record T) {
	t.decodeInto(&record, value)
	return record
}

// decodeAll returns nil if there are no pairs.
func (t Table[T]) decodeAll(pairs []kv.Pair) []T {
	if len(pairs) == 0 {
		return nil
	}
	records := make([]T, len(pairs))
	for i, p := range pairs {
		t.decodeInto(&records[i], p.Value)
	}
	return records
}

func (t Table[T]) decodeInto(record *T, value []byte) {
	if err := fastjson.Unmarshal(value, record); err != nil {
		t.fail(fmt.Errorf("a record cannot be read: %w", err))
	}
}

func (t Table[T]) fail(err error) { panic(abort{fmt.Errorf("store: table %s: %w", t.name, err)}) }
