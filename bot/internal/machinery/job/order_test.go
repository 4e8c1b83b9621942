package job

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agon-chat/agon/store"
)

func (r *rig) addTo(pool Pool, notes ...string) {
	r.update(func(tx *store.Tx) {
		for _, n := range notes {
			note.Add(tx, Lane{Pool: pool, Name: store.K(n)}, n)
		}
	})
}

func TestModelJobsGoByPoolAndAgeWhateverTheirRetries(t *testing.T) {
	r := newRig(t)
	var room atomic.Int64
	room.Store(1)
	r.gate = func(running int) Admission { return Admission{Room: int(room.Load()) - running} }
	q, _ := r.start(0, Worker[string]{Run: func(ctx context.Context, run *Run, n string) error {
		switch {
		case run.Tries() == 1 && n == "backed-off":
			return errors.New("broken")
		case run.Tries() == 1 && n == "requeued":
			room.Store(0)
			return ErrRequeue
		}
		return record(ctx, run, n)
	}})
	r.addTo(Background, "regrade")
	r.addTo(Grading, "grade")
	r.addTo(Model, "backed-off", "requeued", "third")
	for _, pool := range ModelPools {
		q.SetWorkers(pool, Unlimited)
	}
	r.want(q, "")
	r.addTo(Model, "newest")
	r.update(func(tx *store.Tx) {
		if n, waiting := Ahead(tx, Lane{Pool: Model, Name: store.K("newest")}); n != 2 || !waiting {
			t.Errorf("Ahead() = %d, %t", n, waiting)
		}
	})
	r.advance(time.Second)
	room.Store(1)
	r.want(q, "backed-off requeued third newest grade regrade")
}

func TestAJobIsClaimedInTheCommitThatAddsItUnlessAnotherWaits(t *testing.T) {
	r := newRig(t)
	release := make(chan struct{})
	q, _ := r.start(1, Worker[string]{Run: func(ctx context.Context, run *Run, n string) error {
		<-release
		return record(ctx, run, n)
	}})
	r.want(q, "")
	add := func(n string, outcome error) {
		if err := q.Update(t.Context(), func(tx *store.Tx) error { note.Add(tx, lane(n), n); return outcome }); !errors.Is(err, outcome) {
			t.Fatal(err)
		}
	}
	add("undone", errors.New("refused"))
	add("a", nil)
	if !q.workers.isRunning(ticket{ID: 1, Tries: 1}) {
		t.Error("the job was left to the dispatcher")
	}
	add("b", nil)
	add("c", nil)
	close(release)
	r.want(q, "a b c")
}

func TestAResultWaitsForAFailingStoreAndTheWorkIsNotRepeated(t *testing.T) {
	r := newRig(t)
	var runs, failures atomic.Int64
	failed := make(chan struct{})
	q, _ := r.start(1, Worker[string]{MaxFailures: 1, Run: func(ctx context.Context, run *Run, n string) error {
		runs.Add(1)
		return run.Finish(ctx, func(tx *store.Tx) error {
			if failures.Add(1) <= 10 {
				failed <- struct{}{}
				return store.ErrBackend
			}
			done.Put(tx, store.K(n), n)
			return nil
		})
	}})
	r.add("a")
	for i := range 10 {
		<-failed
		if i == 5 && q.Health() == nil {
			t.Error("the queue is healthy, though the store fails")
		}
		q.Tick()
	}
	r.want(q, "a")
	if runs.Load() != 1 || q.Health() != nil {
		t.Errorf("the work was done %d times, and the queue's health is %v", runs.Load(), q.Health())
	}
}
