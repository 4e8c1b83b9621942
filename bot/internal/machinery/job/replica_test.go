package job

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/agon-chat/agon/internal/base/pgtest"
	"github.com/agon-chat/agon/store"
)

func twoReplicas(t *testing.T) (a, b *rig) {
	url := pgtest.URL(t)
	r := newRig(t)
	return r.open(url), r.open(url)
}

func TestReplicasDoEachJobOnceAndInOrder(t *testing.T) {
	a, b := twoReplicas(t)
	var want []string
	for n := range 20 {
		for _, lane := range "abcde" {
			want = append(want, fmt.Sprintf("%c%02d", lane, n))
		}
	}
	var left sync.WaitGroup
	left.Add(len(want)) // a job done twice takes it below zero, which panics
	worker := Worker[string]{Run: func(ctx context.Context, run *Run, n string) error {
		defer left.Done()
		return record(ctx, run, n)
	}}
	q, _ := a.start(2, worker)
	b.start(2, worker)
	a.add(want...)
	left.Wait()

	got, _ := a.settled(q)
	slices.SortStableFunc(got, func(x, y string) int { return int(x[0]) - int(y[0]) })
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("done, by lane: %v", got)
	}
}

func TestASilentReplicasJobIsTakenOverAndItsLateResultRefused(t *testing.T) {
	a, b := twoReplicas(t)
	a.add("a")
	frozen := &Run{queue: a.queue(Worker[string]{})}
	a.update(func(tx *store.Tx) {
		frozen.queue.take(tx, processKey(frozen.queue.id))
		first, _ := ready.First(tx, store.K())
		frozen.ticket = first.claim(tx, frozen.queue.id)
	})

	q, _ := b.start(1, Worker[string]{Run: record})
	b.advance(leaseLife - renewEvery)
	b.want(q, "")
	b.advance(renewEvery)
	b.want(q, "a")
	if err := record(t.Context(), frozen, "late"); err == nil {
		t.Error("the frozen replica finished the job too")
	}
	b.want(q, "a")
}

func TestALeaseLeavesHalfTheTakeOverForReconnecting(t *testing.T) {
	const promised = 30 * time.Second
	if leaseLife > promised/2 {
		t.Errorf("a lease lasts %v, and a take-over is promised within %v", leaseLife, promised)
	}
}

func TestOnlyOneProcessLeads(t *testing.T) {
	a, b := twoReplicas(t)
	events := make(chan string)
	hold := func(r *rig, name string) (q *Queue, stop, wait func()) {
		q = r.queue(Worker[string]{})
		ctx, cancel := context.WithCancel(context.Background())
		var holding sync.WaitGroup
		holding.Go(func() {
			err := q.Hold(ctx, "slack", func(ctx context.Context) error {
				events <- name + " leads"
				<-ctx.Done()
				events <- name + " leaves"
				return nil
			})
			if err != nil {
				t.Error(err)
			}
		})
		t.Cleanup(holding.Wait)
		return q, cancel, holding.Wait
	}
	want := func(event string) {
		t.Helper()
		if got := <-events; got != event {
			t.Fatalf("%s, want %s", got, event)
		}
	}

	first, stopFirst, waitFirst := hold(a, "a")
	want("a leads")
	if held, err := b.queue(Worker[string]{}).renew(t.Context(), store.K("seat", "slack")); held || err != nil {
		t.Fatalf("another took the lease: %t, %v", held, err)
	}
	a.advance(leaseLife) // with no tick, as if it were frozen
	_, stopSecond, _ := hold(b, "b")
	want("b leads")
	first.Tick()
	want("a leaves")
	stopFirst()
	waitFirst() // or a renewal under way could take the lease once b gives it up
	stopSecond()
	want("b leaves")
}
