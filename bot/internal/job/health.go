package job

import (
	"errors"
	"fmt"
	"time"

	"github.com/agon-chat/agon/store"
)

// stuckAfter is longer than the slowest try: a local model's first answer.
const stuckAfter = 20 * time.Minute

// Health says why jobs are not getting done, or returns nil.
func (q *Queue) Health() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	errs := []error{q.fault}
	for pool, since := range q.awaiting {
		if wait := q.cfg.Now().Sub(since); wait > stuckAfter {
			errs = append(errs, fmt.Errorf("jobs are stuck: none in pool %s has ended for %s", pool, wait.Round(time.Minute)))
		}
	}
	return errors.Join(errs...)
}

func (q *Queue) setFault(err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case err != nil && q.fault == nil:
		q.cfg.Log.Error("jobs wait until the store works again", "error", err)
	case err == nil && q.fault != nil:
		q.cfg.Log.Info("the store works again")
	}
	q.fault = nil
	if err != nil {
		q.fault = fmt.Errorf("jobs are stuck: %w", err)
	}
}

func (q *Queue) noteProgress(pool Pool, busy bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if busy {
		q.awaiting[pool] = q.cfg.Now()
	} else {
		delete(q.awaiting, pool)
	}
}

// Backlog counts a pool's jobs, whether running, waiting or not yet due.
func Backlog(tx *store.Tx, pool Pool) int { return tickets.Count(tx, store.K(string(pool))) }

// Check returns an error if the queue's tables contradict one another.
func Check(tx *store.Tx) error {
	var (
		lane         store.Key
		lanes, count int
	)
	for _, t := range tickets.Scan(tx, store.K()) {
		count++
		first := t.Lane.key() != lane
		if lane = t.Lane.key(); first {
			lanes++
		}
		if listed := ready.Has(tx, t.readyKey()) || claimed.Has(tx, t.claimKey()); listed != first {
			return fmt.Errorf("job %d (%s): first in its lane is %t, but ready or claimed is %t", t.ID, t.Kind, first, listed)
		}
	}
	if n := ready.Count(tx, store.K()) + claimed.Count(tx, store.K()); n != lanes {
		return fmt.Errorf("%d jobs are ready or claimed, in %d lanes", n, lanes)
	}
	if n := payloads.Count(tx, store.K()); n != count {
		return fmt.Errorf("%d jobs have %d payloads", count, n)
	}
	return nil
}
