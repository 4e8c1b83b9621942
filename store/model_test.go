package store

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// model is what a table should hold.
type model map[Key]int

func (m model) keys(prefix, from Key) (keys []Key) {
	for _, key := range slices.Sorted(maps.Keys(m)) {
		if strings.HasPrefix(string(key), string(prefix)) && key >= from {
			keys = append(keys, key)
		}
	}
	return keys
}

func (m model) values(keys []Key) (values []int) {
	for _, key := range keys {
		values = append(values, m[key])
	}
	return values
}

var someKey = rapid.Custom(func(t *rapid.T) Key {
	key := K(rapid.SliceOfN(rapid.SampledFrom([]string{"", "a", "ab", "\xff"}), 0, 2).Draw(t, "parts")...)
	if rapid.IntRange(0, 3).Draw(t, "numbered") == 3 {
		return key.Int(rapid.Int64Range(0, 40).Draw(t, "n"))
	}
	return key
})

func TestRandomOperationsMatchAModel(t *testing.T) {
	onBoth(t, func(t *testing.T, db *DB, _ string) {
		ctx := t.Context()
		ok(t, db.Update(ctx, put("neighbour")))
		rapid.Check(t, func(t *rapid.T) {
			m := model{}
			ok(t, db.Update(ctx, func(tx *Tx) error { numbers.DeleteAll(tx, ""); return nil }))
			for range 3 {
				// On this goroutine, since rapid works by panicking.
				w, err := db.backend.Write(ctx)
				ok(t, err)
				func() {
					defer w.End()
					tx := &Tx{base: w, writable: true}
					m.change(t, tx, 2)
					ok(t, w.Commit(tx.writes.appendTo(nil)))
				}()
				r, err := db.backend.Read(ctx)
				ok(t, err)
				func() {
					defer r.End()
					m.compare(t, &Tx{base: r})
				}()
			}
		})
		holds(t, db, "neighbour")
	})
}

func (m model) change(t *rapid.T, tx *Tx, depth int) {
	for range rapid.IntRange(1, 6).Draw(t, "steps") {
		key, value := someKey.Draw(t, "key"), rapid.Int().Draw(t, "value")
		switch rapid.SampledFrom([]string{"fill", "put", "delete", "scan", "try", "compare", "clear"}).Draw(t, "step") {
		case "fill":
			for n := range 2*firstPage + 1 {
				numbers.Put(tx, key.Int(int64(n)), n)
				m[key.Int(int64(n))] = n
			}
		case "put":
			numbers.Put(tx, key, value)
			m[key] = value
		case "delete":
			numbers.Delete(tx, key)
			delete(m, key)
		case "clear":
			numbers.DeleteAll(tx, key)
			maps.DeleteFunc(m, func(k Key, _ int) bool { return strings.HasPrefix(string(k), string(key)) })
		case "scan":
			m.changeWhileScanning(t, tx, key, depth)
		case "try":
			m.try(t, tx, depth)
		case "compare":
			m.compare(t, tx)
		}
	}
}

func (m model) try(t *rapid.T, tx *Tx, depth int) {
	if depth == 0 {
		return
	}
	before := maps.Clone(m)
	outcome := rapid.SampledFrom([]error{nil, errRefused}).Draw(t, "outcome")
	err := tx.Try(func() error { m.change(t, tx, depth-1); return outcome })
	equal(t, errors.Is(err, outcome), true)
	if err != nil {
		clear(m)
		maps.Copy(m, before)
	}
}

func (m model) changeWhileScanning(t *rapid.T, tx *Tx, prefix Key, depth int) {
	var from Key
	changes := 2
	for key, value := range numbers.Scan(tx, prefix) {
		equal(t, key, m.keys(prefix, from)[0])
		equal(t, value, m[key])
		from = key + "\x00"
		if changes > 0 {
			changes--
			m.try(t, tx, depth)
		}
	}
	equal(t, m.keys(prefix, from), nil)
}

func (m model) compare(t *rapid.T, tx *Tx) {
	prefix, key := someKey.Draw(t, "prefix"), someKey.Draw(t, "key")
	all := m.values(m.keys(prefix, ""))
	equal(t, numbers.All(tx, prefix), all)
	equal(t, numbers.Count(tx, prefix), len(all))
	equal(t, numbers.CountBefore(tx, prefix, key), len(all)-len(m.keys(prefix, key)))

	value, found := numbers.Get(tx, key)
	_, want := m[key]
	equal(t, []any{value, found, numbers.Has(tx, key)}, []any{m[key], want, want})

	first, hasFirst := numbers.First(tx, prefix)
	last, hasLast := numbers.Last(tx, prefix)
	equal(t, []bool{hasFirst, hasLast}, []bool{all != nil, all != nil})
	if all != nil {
		equal(t, []int{first, last}, []int{all[0], all[len(all)-1]})
	}

	offset, limit := rapid.IntRange(0, 40).Draw(t, "offset"), rapid.IntRange(0, 20).Draw(t, "limit")
	page := all[min(offset, len(all)):min(offset+limit, len(all))]
	equal(t, numbers.Page(tx, prefix, offset, limit), append([]int(nil), page...))
	reversed := slices.Clone(all)
	slices.Reverse(reversed)
	page = reversed[min(offset, len(all)):min(offset+limit, len(all))]
	equal(t, numbers.PageFromEnd(tx, prefix, offset, limit), append([]int(nil), page...))

	var keys []Key
	for k := range numbers.ScanFrom(tx, prefix, key) {
		keys = append(keys, k)
	}
	equal(t, keys, m.keys(prefix, key))
}
