package bolt

import (
	"fmt"
	"iter"

	"go.etcd.io/bbolt"

	"github.com/agon-chat/agon/store/internal/kv"
)

type tx struct {
	*bbolt.Tx
	path    string
	records *bbolt.Bucket
}

func (t *tx) End() { _ = t.Rollback() } // fails only after Commit

func (t *tx) Get(key string) (value []byte, err error) {
	err = guard(t.path, func() error {
		if stored := t.records.Get([]byte(key)); stored != nil {
			value, err = stripChecksum([]byte(key), stored)
		}
		return err
	})
	return value, err
}

func (t *tx) Scan(q kv.Query) (pairs []kv.Pair, err error) {
	err = guard(t.path, func() error {
		for key, stored := range t.walk(q.Range, q.Reverse) {
			q.Offset--
			if q.Offset >= 0 {
				continue
			}
			value, err := stripChecksum(key, stored)
			if err != nil {
				return err
			}
			pairs = append(pairs, kv.Pair{Key: string(key), Value: value})
			if len(pairs) == q.Limit {
				break
			}
		}
		return nil
	})
	return pairs, err
}

func (t *tx) Count(r kv.Range) (n int, err error) {
	err = guard(t.path, func() error {
		// Compare the keys' addresses in the mapped file, which finds the end without reading each
		// key.
		c := t.records.Cursor()
		end, _ := c.Seek([]byte(max(r.From, r.To)))
		for key, _ := c.Seek([]byte(r.From)); key != nil && (end == nil || &key[0] != &end[0]); key, _ = c.Next() {
			n++
		}
		return nil
	})
	return n, err
}

func (t *tx) walk(r kv.Range, reverse bool) iter.Seq2[[]byte, []byte] {
	return func(yield func(key, stored []byte) bool) {
		c := t.records.Cursor()
		step := c.Next
		key, stored := c.Seek([]byte(r.From))
		if reverse {
			step = c.Prev
			key, stored = lastBefore(c, r.To)
		}
		for key != nil && r.From <= string(key) && string(key) < r.To && yield(key, stored) {
			key, stored = step()
		}
	}
}

func lastBefore(c *bbolt.Cursor, end string) (key, value []byte) {
	if key, _ := c.Seek([]byte(end)); key == nil {
		return c.Last()
	}
	return c.Prev()
}

func (t *tx) Commit(changes []kv.Pair) error {
	return guard(t.path, func() error {
		for _, c := range changes {
			if err := t.apply(c); err != nil {
				return err
			}
		}
		db := t.DB()
		id := t.ID()
		err := t.Tx.Commit()
		if err != nil && mayHaveCommitted(db, id) {
			return fmt.Errorf("%w: %w", kv.ErrUncertain, err)
		}
		return err
	})
}

// mayHaveCommitted reports whether the file may hold the commit with this id, as when only the last
// sync failed.
func mayHaveCommitted(db *bbolt.DB, id int) bool {
	t, err := db.Begin(false)
	if err != nil {
		return true
	}
	defer t.Rollback() //nolint:errcheck // rolling back an open read transaction cannot fail
	return t.ID() >= id
}

func (t *tx) apply(change kv.Pair) error {
	key := []byte(change.Key)
	if change.Value == nil {
		return t.records.Delete(key)
	}
	return t.records.Put(key, addChecksum(key, change.Value))
}
