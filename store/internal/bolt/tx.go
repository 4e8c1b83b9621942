package bolt

import (
	"go.etcd.io/bbolt"

	"github.com/agon-chat/agon/store/internal/kv"
)

type tx struct {
	path    string
	records *bbolt.Bucket
}

func (t *tx) End() { _ = t.records.Tx().Rollback() } // fails only after Commit

func (t *tx) Get(key string) (value []byte, err error) {
	err = guard(t.path, func() error {
		value = t.records.Get([]byte(key))
		return nil
	})
	return value, err
}

func (t *tx) Scan(q kv.Query) (pairs []kv.Pair, err error) {
	err = t.walk(q.Range, q.Reverse, func(key, value []byte) bool {
		if q.Offset--; q.Offset < 0 {
			pairs = append(pairs, kv.Pair{Key: string(key), Value: value})
		}
		return len(pairs) < q.Limit
	})
	return pairs, err
}

func (t *tx) Count(r kv.Range) (n int, err error) {
	err = t.walk(r, false, func(_, _ []byte) bool {
		n++
		return true
	})
	return n, err
}

func (t *tx) walk(r kv.Range, reverse bool, visit func(key, value []byte) bool) error {
	return guard(t.path, func() error {
		c := t.records.Cursor()
		step := c.Next
		var key, value []byte
		if !reverse {
			key, value = c.Seek([]byte(r.From))
		} else if step = c.Prev; first(c.Seek([]byte(r.To))) == nil {
			key, value = c.Last()
		} else {
			key, value = c.Prev()
		}
		for key != nil && r.From <= string(key) && string(key) < r.To && visit(key, value) {
			key, value = step()
		}
		return nil
	})
}

func first(key, _ []byte) []byte { return key }

func (t *tx) Commit(changes []kv.Pair) error {
	return guard(t.path, func() error {
		for _, c := range changes {
			if err := t.apply(c); err != nil {
				return err
			}
		}
		return t.records.Tx().Commit()
	})
}

func (t *tx) apply(change kv.Pair) error {
	if change.Value == nil {
		return t.records.Delete([]byte(change.Key))
	}
	return t.records.Put([]byte(change.Key), change.Value)
}
