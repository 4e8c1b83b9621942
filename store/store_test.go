package store

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"

	"github.com/agon-chat/agon/internal/base/pgtest"
	"github.com/agon-chat/agon/store/internal/kv"
)

var (
	notes   = NewTable[string]("note")
	numbers = NewTable[int]("notes") // a name that the other is a prefix of

	errRefused = errors.New("refused")
)

var backends = map[string]func(testing.TB) string{"bbolt": newFile, "postgres": pgtest.URL}

func newFile(t testing.TB) string { return filepath.Join(t.TempDir(), "agon.db") }

func mustOpen(t testing.TB, location string) *DB {
	t.Helper()
	db, err := Open(t.Context(), location)
	ok(t, err)
	t.Cleanup(func() { ok(t, db.Close()) })
	return db
}

func onBoth(t *testing.T, test func(t *testing.T, db *DB, location string)) {
	for name, newLocation := range backends {
		t.Run(name, func(t *testing.T) {
			location := newLocation(t)
			test(t, mustOpen(t, location), location)
		})
	}
}

// failer is a *testing.T or a *rapid.T.
type failer interface {
	Helper()
	Fatalf(string, ...any)
}

func ok(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func equal[T any](t failer, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

func says(t failer, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got error %v, want one with %q", err, want)
	}
}

// put returns a function that stores each text under itself.
func put(texts ...string) func(*Tx) error {
	return func(tx *Tx) error {
		for _, text := range texts {
			notes.Put(tx, K(text), text)
		}
		return nil
	}
}

func holds(t testing.TB, db *DB, want ...string) {
	t.Helper()
	var got []string
	ok(t, db.View(t.Context(), func(tx *Tx) error {
		got = notes.All(tx, "")
		return nil
	}))
	equal(t, got, want)
}

func TestDataOutlivesTheProcess(t *testing.T) {
	onBoth(t, func(t *testing.T, db *DB, location string) {
		equal(t, db.Shared(), strings.HasPrefix(location, "postgres"))
		for want := range int64(3) {
			ok(t, db.Update(t.Context(), func(tx *Tx) error {
				equal(t, tx.Next("id"), want+1)
				return put("a\x00é")(tx)
			}))
			ok(t, db.Close())
			says(t, db.Update(t.Context(), put("late")), "closed")
			says(t, db.View(t.Context(), put()), "closed")
			db = mustOpen(t, location)
			holds(t, db, "a\x00é")
		}
	})
}

func TestAFailingFunctionLeavesNothing(t *testing.T) {
	asNumbers := Table[int](notes)
	long := strings.Repeat("x", 300)
	failures := map[string]func(*Tx) error{
		"refused":                 func(*Tx) error { return errRefused },
		"store_test.go":           func(*Tx) error { panic("the stack is reported") },
		"ended its goroutine":     func(*Tx) error { runtime.Goexit(); return nil },
		"longer than the limit":   func(tx *Tx) error { notes.Put(tx, K(long, long, long, long, long, long, long), ""); return nil },
		"a record cannot be read": func(tx *Tx) error { _ = tx.Try(func() error { asNumbers.Get(tx, K("a")); return nil }); return nil },
	}
	onBoth(t, func(t *testing.T, db *DB, _ string) {
		for want, fail := range failures {
			says(t, db.Update(t.Context(), func(tx *Tx) error { return errors.Join(put("a")(tx), fail(tx)) }), want)
			holds(t, db)
		}
		says(t, db.View(t.Context(), put("a")), "cannot write")
		ok(t, db.Update(t.Context(), put(strings.Repeat(long, 200))))
		holds(t, db, strings.Repeat(long, 200))
	})
}

func TestAViewIsASnapshot(t *testing.T) {
	onBoth(t, func(t *testing.T, db *DB, _ string) {
		ok(t, db.View(t.Context(), func(tx *Tx) error {
			ok(t, db.Update(t.Context(), put("a")))
			equal(t, notes.Count(tx, ""), 0)
			return nil
		}))
		holds(t, db, "a")
	})
}

func TestOnlyAWriteSignals(t *testing.T) {
	onBoth(t, func(t *testing.T, db *DB, _ string) {
		ok(t, db.Update(t.Context(), put()))
		equal(t, len(db.Changed()), 0)
		ok(t, db.Update(t.Context(), put("a")))
		equal(t, len(db.Changed()), 1)
	})
}

func TestUpdatesNeverInterleave(t *testing.T) {
	onBoth(t, func(t *testing.T, db *DB, location string) {
		replicas := []*DB{db}
		if db.Shared() {
			replicas = append(replicas, mustOpen(t, location), mustOpen(t, location))
		}
		var wg sync.WaitGroup
		for i := range 300 {
			wg.Go(func() {
				if err := replicas[i%len(replicas)].Update(t.Context(), func(tx *Tx) error { tx.Next("n"); return nil }); err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		ok(t, db.Update(t.Context(), func(tx *Tx) error { equal(t, tx.Next("n"), 301); return nil }))
	})
}

// spy counts commits, and lets a test refuse some.
type spy struct {
	kv.Backend
	commits int
	refuse  func([]kv.Pair) error
}

type spyWriter struct {
	kv.Writer
	*spy
}

func (s *spy) Write(ctx context.Context) (kv.Writer, error) {
	w, err := s.Backend.Write(ctx)
	return spyWriter{w, s}, err
}

func (w spyWriter) Commit(changes []kv.Pair) error {
	w.commits++
	if w.refuse != nil {
		if err := w.refuse(changes); err != nil {
			return err
		}
	}
	return w.Writer.Commit(changes)
}

// together makes fns arrive while the writer is busy, and returns their errors.
func together(t *testing.T, s *spy, want []string, fns ...func(*Tx) error) []error {
	errs := make([]error, len(fns))
	synctest.Test(t, func(t *testing.T) {
		db := mustOpen(t, newFile(t))
		s.Backend, db.backend = db.backend, s
		busy := make(chan struct{})
		go db.Update(t.Context(), func(*Tx) error { <-busy; return nil }) //nolint:errcheck // it only takes up time
		for i, fn := range fns {
			synctest.Wait()
			go func() { errs[i] = db.Update(t.Context(), fn) }()
		}
		synctest.Wait()
		close(busy)
		synctest.Wait()
		holds(t, db, want...)
	})
	return errs
}

func TestWaitingUpdatesShareACommit(t *testing.T) {
	s := &spy{}
	errs := together(t, s, []string{"a", "c"}, put("a"), func(tx *Tx) error { _ = put("b")(tx); panic("oops") }, put("c"))
	equal(t, s.commits, 1)
	ok(t, errors.Join(errs[0], errs[2]))
	says(t, errs[1], "oops")
}

func TestARefusedCommitFailsOnlyItsCause(t *testing.T) {
	errs := together(t, &spy{refuse: func(changes []kv.Pair) error {
		if strings.Contains(changes[0].Key, "big") {
			return errRefused
		}
		return nil
	}}, []string{"c", "d"}, put("c"), put("big"), put("d"))
	ok(t, errors.Join(errs[0], errs[2]))
	says(t, errs[1], "refused")
}

func TestAnUncertainCommitIsNotRepeated(t *testing.T) {
	s := &spy{refuse: func([]kv.Pair) error { return kv.ErrUncertain }}
	for _, err := range together(t, s, nil, put("a"), func(*Tx) error { return errRefused }) {
		says(t, err, "not known")
	}
	equal(t, s.commits, 1)
}

func TestAContextEndsOnlyTheWait(t *testing.T) {
	onBoth(t, func(t *testing.T, db *DB, _ string) {
		ctx, cancel := context.WithCancel(t.Context())
		ok(t, db.Update(ctx, func(tx *Tx) error {
			cancel()
			notes.Has(tx, K("a"))
			return put("a")(tx)
		}))
		says(t, db.Update(ctx, put("b")), "canceled")
		holds(t, db, "a")
	})
}

func TestTableNamesAreUnique(t *testing.T) {
	defer func() { equal(t, recover(), any(`store: two tables are named "note"`)) }()
	NewTable[int]("note")
}
