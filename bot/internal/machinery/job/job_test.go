package job

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agon-chat/agon/store"
)

const note Kind[string] = "note"

var done = store.NewTable[string]("test.done")

// A rig is a store and a clock, on which queues come and go.
type rig struct {
	t       *testing.T
	db      *store.DB
	elapsed *atomic.Int64
	gate    Gate
}

func newRig(t *testing.T) *rig {
	return (&rig{t: t, elapsed: new(atomic.Int64)}).open(filepath.Join(t.TempDir(), "jobs.db"))
}

// open returns the rig with another connection, and the same clock.
func (r *rig) open(location string) *rig {
	db, err := store.Open(r.t.Context(), location)
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { db.Close() })
	return &rig{t: r.t, db: db, elapsed: r.elapsed}
}

func (r *rig) now() time.Time {
	return time.Date(2027, 1, 11, 9, 0, 0, 0, time.UTC).Add(time.Duration(r.elapsed.Load()))
}

func (r *rig) advance(d time.Duration) { r.elapsed.Add(int64(d)) }

func (r *rig) queue(w Worker[string]) *Queue {
	return New(Config{DB: r.db, Gate: r.gate, Now: r.now, Log: slog.New(slog.DiscardHandler), Handlers: []Handler{note.Handle(w)}})
}

// start runs a queue with that many workers, until stop is called or the test ends.
func (r *rig) start(workers int, w Worker[string]) (q *Queue, stop func()) {
	q = r.queue(w)
	q.SetWorkers(Compute, workers)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { q.Run(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	r.t.Cleanup(stop)
	return q, stop
}

func (r *rig) update(fn func(*store.Tx)) {
	r.t.Helper()
	if err := r.db.Update(r.t.Context(), func(tx *store.Tx) error { fn(tx); return Check(tx) }); err != nil {
		r.t.Fatal(err)
	}
}

func lane(name string) Lane { return Lane{Pool: Compute, Name: store.K(name)} }

// add adds jobs, each in the lane named by its first letter.
func (r *rig) add(notes ...string) {
	r.update(func(tx *store.Tx) {
		for _, n := range notes {
			note.Add(tx, lane(n[:1]), n)
		}
	})
}

func record(ctx context.Context, r *Run, n string) error {
	return r.Finish(ctx, func(tx *store.Tx) error {
		done.Put(tx, store.K().Int(tx.Next("test.done")), n)
		return nil
	})
}

// settled waits for the queue, and returns the notes recorded and when the next job is due.
func (r *rig) settled(q *Queue) (notes []string, next time.Time) {
	r.t.Helper()
	next, err := q.Settle(r.t.Context())
	if err != nil {
		r.t.Fatal(err)
	}
	r.update(func(tx *store.Tx) { notes = done.All(tx, store.K()) })
	return notes, next
}

func (r *rig) want(q *Queue, want string) time.Time {
	r.t.Helper()
	notes, next := r.settled(q)
	if got := strings.Join(notes, " "); got != want {
		r.t.Fatalf("done: %q, want %q", got, want)
	}
	return next
}

func TestALaneRunsInOrderAndDoesNotHoldUpAnother(t *testing.T) {
	r := newRig(t)
	b2Done := make(chan struct{})
	q, _ := r.start(4, Worker[string]{Run: func(ctx context.Context, run *Run, n string) error {
		switch n {
		case "a1":
			<-b2Done
		case "b2":
			defer close(b2Done)
		}
		return record(ctx, run, n)
	}})
	r.add("a1", "a2", "b1", "b2")
	r.want(q, "b1 b2 a1 a2")
}

func TestAPoolIsBounded(t *testing.T) {
	r := newRig(t)
	started, release := make(chan struct{}), make(chan struct{})
	q, _ := r.start(2, Worker[string]{Run: func(ctx context.Context, run *Run, n string) error {
		started <- struct{}{}
		<-release
		return record(ctx, run, n)
	}})
	r.add("a", "b", "c", "d", "e")
	<-started
	<-started
	r.update(func(tx *store.Tx) {
		if n := claimed.Count(tx, store.K()); n != 2 {
			t.Errorf("%d jobs are claimed by 2 workers", n)
		}
	})
	close(release)
	for range 3 {
		<-started
	}
	if notes, _ := r.settled(q); len(notes) != 5 {
		t.Errorf("done: %v", notes)
	}
}

func TestPoolsWithNothingToStartHideNoOther(t *testing.T) {
	r := newRig(t)
	r.update(func(tx *store.Tx) {
		for _, name := range []string{"1", "2"} {
			note.Add(tx, Lane{Pool: "a-unmanned", Name: store.K(name)}, "never")
			note.Schedule(tx, Lane{Pool: "b-timers", Name: store.K(name)}, r.now().Add(time.Hour), "later")
			note.Add(tx, lane(name), name)
		}
	})
	q, _ := r.start(1, Worker[string]{Run: record})
	q.SetWorkers("b-timers", 1)
	if next := r.want(q, "1 2"); !next.Equal(r.now().Add(time.Hour)) {
		t.Errorf("the next job is due at %v", next)
	}
}

func TestATimerWaitsAndMoves(t *testing.T) {
	r := newRig(t)
	q, _ := r.start(1, Worker[string]{Run: record})
	r.update(func(tx *store.Tx) {
		note.Schedule(tx, lane("a"), r.now().Add(time.Minute), "replaced")
		note.Schedule(tx, lane("a"), r.now().Add(time.Hour), "moved")
		note.Schedule(tx, lane("b"), r.now().Add(time.Second), "cancelled")
		Cancel(tx, lane("b"))
	})
	if next := r.want(q, ""); !next.Equal(r.now().Add(time.Hour)) {
		t.Errorf("next due at %v, want in an hour", next)
	}
	r.advance(time.Hour)
	if next := r.want(q, "moved"); !next.IsZero() {
		t.Errorf("next due at %v, want never", next)
	}
}

func TestACancelledJobCannotFinish(t *testing.T) {
	r := newRig(t)
	started, release := make(chan struct{}), make(chan struct{})
	q, _ := r.start(2, Worker[string]{Run: func(ctx context.Context, run *Run, n string) error {
		if n == "a-old" {
			close(started)
			<-release
		}
		return record(ctx, run, n)
	}})
	r.add("a-old")
	<-started
	r.update(func(tx *store.Tx) { note.Schedule(tx, lane("a"), r.now(), "a-new") })
	close(release)
	r.want(q, "a-new")
}

func TestAJobThatKeepsFailingIsParkedAndFreesItsLane(t *testing.T) {
	for name, fail := range map[string]func() error{
		"error": func() error { return errors.New("broken") },
		"panic": func() error { panic("broken") },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			q, _ := r.start(1, Worker[string]{
				MaxFailures: 3,
				Run: func(ctx context.Context, run *Run, n string) error {
					if n == "a1" {
						return fail()
					}
					return record(ctx, run, n)
				},
				Parked: func(tx *store.Tx, _ *Run, n string) error {
					done.Put(tx, store.K().Int(tx.Next("test.done")), "refund-"+n)
					return nil
				},
			})
			r.add("a1", "a2")
			for _, longest := range []time.Duration{time.Second, 2 * time.Second} {
				wait := r.want(q, "").Sub(r.now())
				if wait < longest*3/4 || wait > longest {
					t.Fatalf("waits %v, want just under %v", wait, longest)
				}
				r.advance(wait)
			}
			r.want(q, "refund-a1 a2")
		})
	}
}

func TestLaterWaitsAsToldAndNeverParks(t *testing.T) {
	r := newRig(t)
	q, _ := r.start(1, Worker[string]{MaxFailures: 2, Run: func(ctx context.Context, run *Run, n string) error {
		if run.Tries() <= 10 {
			return Later(5*time.Minute, errors.New("busy"))
		}
		return record(ctx, run, n)
	}})
	r.add("a")
	for range 10 {
		if wait := r.want(q, "").Sub(r.now()); wait != 5*time.Minute {
			t.Fatalf("waits %v", wait)
		}
		r.advance(5 * time.Minute)
	}
	r.want(q, "a")
}

func TestAJobOutlivesItsProcess(t *testing.T) {
	r := newRig(t)
	r.add("a-crashed", "b-stopped")
	r.update(func(tx *store.Tx) {
		first, _ := ready.First(tx, store.K())
		first.claim(tx, "a process that was killed")
	})
	started := make(chan struct{}, 2)
	_, stop := r.start(2, Worker[string]{Run: func(ctx context.Context, _ *Run, _ string) error {
		started <- struct{}{}
		<-ctx.Done()
		return ctx.Err()
	}})
	<-started
	<-started
	stop()

	var tries []int
	q, _ := r.start(1, Worker[string]{Run: func(ctx context.Context, run *Run, n string) error {
		tries = append(tries, run.Tries())
		return record(ctx, run, n)
	}})
	r.want(q, "a-crashed b-stopped")
	if !slices.Equal(tries, []int{3, 2}) {
		t.Errorf("tries = %v: each job must know that it was begun before", tries)
	}
}

func TestHealthFailsWhileAPoolIsStuck(t *testing.T) {
	r := newRig(t)
	started, release := make(chan struct{}), make(chan struct{})
	q, _ := r.start(1, Worker[string]{Run: func(context.Context, *Run, string) error {
		close(started)
		<-release
		return nil
	}})
	r.add("a")
	<-started
	if err := q.Health(); err != nil {
		t.Errorf("at first: %v", err)
	}
	r.advance(stuckAfter + time.Minute)
	if err := q.Health(); err == nil || !strings.Contains(err.Error(), "stuck") {
		t.Errorf("later: %v", err)
	}
	close(release)
	r.want(q, "")
	if err := q.Health(); err != nil {
		t.Errorf("afterwards: %v", err)
	}
}

func TestCheckFindsAJobThatNothingWouldRun(t *testing.T) {
	r := newRig(t)
	r.add("a")
	err := r.db.Update(t.Context(), func(tx *store.Tx) error {
		ready.DeleteAll(tx, store.K())
		return Check(tx)
	})
	if err == nil {
		t.Error("Check passed")
	}
}
