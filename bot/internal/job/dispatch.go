package job

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/agon-chat/agon/store"
)

// A dispatcher is the one goroutine that claims jobs and starts their
// workers, with the state that only it touches.
type dispatcher struct {
	*Queue
	running  map[attempt]bool
	busy     map[Pool]int
	results  chan result
	waiters  []chan<- time.Time
	renewed  time.Time // when this process's lease was last renewed
	doubtful bool      // the store may hold claims of this process that are not running
}

// An attempt is one claim on one job.
type attempt struct {
	job   int64
	tries int
}

func (t ticket) attempt() attempt { return attempt{t.ID, t.Tries} }

type result struct {
	ticket  ticket
	outcome Outcome
	err     error
}

// Run runs jobs until ctx ends. It then waits for those under way, whose
// contexts have ended too, and leaves the unfinished ones ready for the next process.
func (q *Queue) Run(ctx context.Context) {
	d := &dispatcher{Queue: q, running: map[attempt]bool{}, busy: map[Pool]int{}, results: make(chan result), doubtful: true}
	for ctx.Err() == nil {
		err := d.pass(ctx)
		if ctx.Err() == nil {
			q.setFault(err)
		}
		d.wait(ctx)
	}
	for len(d.running) > 0 {
		d.collect(<-d.results)
	}
	q.parting(ctx, d.resign)
}

// wait returns when there may be something new to start.
func (d *dispatcher) wait(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-d.cfg.DB.Changed():
	case <-d.wake:
	case w := <-d.settle:
		d.waiters = append(d.waiters, w)
	case r := <-d.results:
		d.collect(r)
	}
	for {
		select {
		case r := <-d.results:
			d.collect(r)
		default:
			return
		}
	}
}

// pass starts whatever is due and has a worker free.
func (d *dispatcher) pass(ctx context.Context) error {
	if err := d.keepHouse(ctx); err != nil {
		return err
	}
	now, free := d.cfg.Now(), d.free()
	var (
		due  []ticket
		next time.Time
	)
	// Looking first spares an idle bot the writer's lock.
	err := d.cfg.DB.View(ctx, func(tx *store.Tx) error {
		due, next = d.due(tx, free, now)
		return nil
	})
	if err != nil {
		return err
	}
	if len(due) > 0 {
		return d.start(ctx, due)
	}
	if len(d.running) == 0 {
		for _, w := range d.waiters {
			w <- next
		}
		d.waiters = nil
	}
	return nil
}

// free counts the idle workers of each pool that has any.
func (d *dispatcher) free() map[Pool]int {
	if d.cfg.Serial && len(d.running) > 0 {
		return nil
	}
	free := d.pools()
	for pool := range free {
		if free[pool] -= d.busy[pool]; free[pool] <= 0 {
			delete(free, pool)
		}
	}
	return free
}

// due returns the jobs to start, oldest first, and when the next falls due. It
// uses up free. One scan runs through all the pools, and skips the rest of each
// that has no more to start, since a scan may cost a round trip.
func (d *dispatcher) due(tx *store.Tx, free map[Pool]int, now time.Time) (due []ticket, next time.Time) {
	for from, more := store.K(), len(free) > 0; more; {
		more = false
		for _, t := range ready.ScanFrom(tx, store.K(), from) {
			pool := t.Lane.Pool
			if free[pool] > 0 && !t.Due.After(now) {
				due = append(due, t)
				if free[pool]--; d.cfg.Serial {
					free[pool] = 0
				}
				continue
			}
			if free[pool] > 0 && (next.IsZero() || t.Due.Before(next)) {
				next = t.Due
			}
			from, more = pool.pastReady(), true
			break
		}
	}
	slices.SortFunc(due, func(a, b ticket) int { return cmp.Or(a.Due.Compare(b.Due), cmp.Compare(a.ID, b.ID)) })
	if d.cfg.Serial && len(due) > 1 {
		due = due[:1]
	}
	return due, next
}

// start claims those of the jobs that are still ready, and runs them.
func (d *dispatcher) start(ctx context.Context, due []ticket) error {
	var claims []claim
	err := d.cfg.DB.Update(ctx, func(tx *store.Tx) error {
		claims = nil
		for _, seen := range due {
			if t, ok := ready.Get(tx, seen.readyKey()); ok {
				payload, _ := payloads.Get(tx, t.payloadKey())
				claims = append(claims, claim{t.claim(tx, d.id), payload})
			}
		}
		return nil
	})
	if err != nil {
		d.doubtful = true
		return err
	}
	for _, c := range claims {
		pool := c.ticket.Lane.Pool
		d.running[c.ticket.attempt()] = true
		if d.busy[pool]++; d.busy[pool] == 1 {
			d.noteProgress(pool, true)
		}
		go func() {
			outcome, err := d.work(ctx, c)
			d.results <- result{c.ticket, outcome, err}
		}()
	}
	if len(claims) < len(due) {
		d.nudge()
	}
	return nil
}

func (d *dispatcher) collect(r result) {
	pool := r.ticket.Lane.Pool
	delete(d.running, r.ticket.attempt())
	d.busy[pool]--
	d.noteProgress(pool, d.busy[pool] > 0)
	d.doubtful = d.doubtful || r.err != nil
	if d.cfg.Tried != nil {
		d.cfg.Tried(r.ticket.Kind, r.outcome)
	}
}
