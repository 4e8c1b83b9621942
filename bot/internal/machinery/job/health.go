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
	var errs []error
	q.mu.Lock()
	if err := q.storeFault(); err != nil {
		errs = append(errs, fmt.Errorf("jobs are stuck: %w", err))
	}
	q.mu.Unlock()

	q.workers.mu.Lock()
	defer q.workers.mu.Unlock()
	for pool, since := range q.workers.progress {
		if wait := q.cfg.Now().Sub(since); wait > stuckAfter {
			errs = append(errs, fmt.Errorf("jobs are stuck: none in pool %s has ended for %s", pool, wait.Round(time.Minute)))
		}
	}
	return errors.Join(errs...)
}

// storeFault returns a failure of the store that holds up jobs, or nil. The caller holds q.mu.
func (q *Queue) storeFault() error {
	for _, err := range q.unsaved {
		return err
	}
	return q.fault
}

// setFault records how the dispatcher's latest use of the store went.
func (q *Queue) setFault(err error) { q.changeFault(func() { q.fault = err }) }

// setUnsaved records why a run cannot store its result. A nil err clears the record.
func (q *Queue) setUnsaved(r *Run, err error) {
	q.changeFault(func() {
		delete(q.unsaved, r)
		if err != nil {
			q.unsaved[r] = err
		}
	})
}

// changeFault calls change under the lock, and logs if the store has begun or ceased to fail.
func (q *Queue) changeFault(change func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	before := q.storeFault()
	change()
	switch after := q.storeFault(); {
	case before == nil && after != nil:
		q.cfg.Log.Error("jobs wait until the store works again", "error", after)
	case before != nil && after == nil:
		q.cfg.Log.Info("the store works again")
	}
}

// Waiting counts the lanes of a pool whose first job has not started.
func Waiting(tx *store.Tx, pool Pool) int { return ready.Count(tx, store.K(string(pool))) }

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
		lane = t.Lane.key()
		if first {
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
