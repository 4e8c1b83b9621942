package job

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/agon-chat/agon/store"
)

// A dispatcher is the one goroutine that looks in the store for jobs to start,
// with the state that only it touches.
type dispatcher struct {
	*Queue
	waiters []chan<- time.Time // callers of Settle
	renewed time.Time          // when this process's lease was last renewed
}

// Run runs jobs until ctx ends. It then waits for those under way, whose
// contexts have ended too, and leaves the unfinished ones ready for the next process.
func (q *Queue) Run(ctx context.Context) {
	d := &dispatcher{Queue: q}
	q.strayClaims.Store(true)
	q.workers.open(ctx)
	for ctx.Err() == nil {
		err := d.startDueJobs(ctx)
		if ctx.Err() == nil {
			q.setFault(err)
		}
		d.wait(ctx)
	}
	q.workers.close()
	q.onShutdown(ctx, d.releaseAll)
}

// wait returns when there may be something new to start.
func (d *dispatcher) wait(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-d.cfg.DB.Changed():
	case <-d.wake:
	case w := <-d.settle:
		d.waiters = append(d.waiters, w)
	}
}

// startDueJobs starts each job that is due and has a free worker.
func (d *dispatcher) startDueJobs(ctx context.Context) error {
	if err := d.renewAndReclaim(ctx); err != nil {
		return err
	}
	room := d.workers.room()
	var found search
	// Search in a read transaction first, so that an idle bot never takes the write lock.
	err := d.cfg.DB.View(ctx, func(tx *store.Tx) error {
		found = findDue(tx, room, d.cfg.Now())
		return nil
	})
	if err != nil {
		return err
	}
	d.workers.setBacklog(found.backlog)
	if len(found.due) > 0 {
		defer d.wakeDispatcher() // the backlog has changed
		return d.updateAndStart(ctx, func(tx *store.Tx) ([]ticket, error) { return found.due, nil }, d.workers.reserve)
	}
	if room.idle {
		for _, w := range d.waiters {
			w <- found.next
		}
		d.waiters = nil
	}
	return nil
}

// A search is the result of one scan of the ready jobs.
type search struct {
	due     []ticket      // jobs to start, the most urgent first
	backlog map[Pool]bool // pools with a job that is due
	next    time.Time     // when another job can start, or zero
}

// findDue makes one scan through all the pools. It skips the rest of each pool
// that has no more to start, since a scan may cost a round trip.
func findDue(tx *store.Tx, room room, now time.Time) search {
	s := search{backlog: map[Pool]bool{}}
	taken := map[Pool]int{}
	for from, more := store.K(), true; more; {
		more = false
		for _, t := range ready.ScanFrom(tx, store.K(), from) {
			pool := t.Lane.Pool
			free, served := room.free[pool]
			due := !t.Due.After(now)
			s.backlog[pool] = s.backlog[pool] || due
			// Model jobs start in order of age, so every model job whose back-off is over is a
			// candidate.
			retried := pool.callsModel() && !t.Due.IsZero()
			if due && free > 0 && (taken[pool] < free || retried) {
				s.due = append(s.due, t)
				taken[pool]++
				continue
			}
			from = pool.pastReady()
			more = true
			switch {
			case !served:
			case !due:
				s.noteNextStart(t.Due)
			case pool.callsModel() && free > 0:
				from = pool.neverDelayed().Int(maxID)
			case pool.callsModel():
				s.noteNextStart(room.gate.Next)
			}
			break
		}
	}
	slices.SortFunc(s.due, byUrgency)
	if i := slices.IndexFunc(s.due, func(t ticket) bool { return t.Lane.Pool.callsModel() }); i >= 0 && room.gate.Newest {
		if newest, ok := ready.Last(tx, s.due[i].Lane.Pool.neverDelayed()); ok {
			s.due[i] = newest
		}
	}
	return s
}

// noteNextStart lowers s.next to a moment at which a job can start. It ignores the zero time.
func (s *search) noteNextStart(moment time.Time) {
	if !moment.IsZero() && (s.next.IsZero() || moment.Before(s.next)) {
		s.next = moment
	}
}

// byUrgency orders jobs by when they fell due, and then by age. Model jobs go
// by their pool and then by age alone, so that a retried one keeps its place.
func byUrgency(a, b ticket) int {
	due := func(t ticket) time.Time {
		if t.Lane.Pool.callsModel() {
			return time.Time{}
		}
		return t.Due
	}
	return cmp.Or(due(a).Compare(due(b)), cmp.Compare(a.Lane.Pool.rank(), b.Lane.Pool.rank()), cmp.Compare(a.ID, b.ID))
}
