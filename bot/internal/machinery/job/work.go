package job

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"time"

	"github.com/agon-chat/agon/store"
)

// A claim is a job that this process is to run.
type claim struct {
	ticket  ticket
	payload json.RawMessage
}

// An Outcome says how a try ended.
type Outcome string

// The outcomes.
const (
	Done      Outcome = "done"
	Retried   Outcome = "retried"
	Parked    Outcome = "parked"
	Withdrawn Outcome = "withdrawn" // cancelled, taken over, or cut short by a shutdown
)

// work tries a job once. An error means that the outcome could not be
// recorded, so the claim may be left standing.
func (q *Queue) work(ctx context.Context, c claim) (Outcome, error) {
	r := &Run{queue: q, ticket: c.ticket}
	h := q.handlers[c.ticket.Kind]
	err := runHandler(ctx, h, r, c.payload)
	if err == nil && !r.finished {
		err = r.Finish(ctx, func(*store.Tx) error { return nil })
	}
	switch {
	case r.finished:
		return Done, nil
	case errors.Is(err, errClaimLost), ctx.Err() != nil:
		return Withdrawn, nil //nolint:nilerr // a withdrawn job has no failure to record
	}

	t := c.ticket
	wait := backoff(t.Tries - t.Requeues)
	l, waits := errors.AsType[*later](err)
	switch {
	case errors.Is(err, ErrRequeue):
		t.Requeues++
		t.Due = time.Time{}
		return Retried, r.release(ctx, t)
	case waits:
		wait = max(wait, l.wait)
	case !errors.Is(err, store.ErrBackend): // a failure of the store does not count against the job
		t.Failures++
	}
	if t.Failures > c.ticket.Failures && t.Failures >= h.maxFailures {
		q.cfg.Log.Error("job parked", "kind", t.Kind, "job", t.ID, "course", t.Lane.Course, "error", err)
		return Parked, r.Finish(ctx, func(tx *store.Tx) error { return q.park(tx, h, r, c.payload) })
	}
	q.cfg.Log.Warn("job will be tried again", "kind", t.Kind, "job", t.ID, "in", wait.Round(time.Millisecond), "error", err)
	t.Due = r.Now().Add(wait)
	return Retried, r.release(ctx, t)
}

// release makes the run's job ready again, as t describes it.
func (r *Run) release(ctx context.Context, t ticket) error {
	return r.Update(ctx, func(tx *store.Tx) error {
		t.release(tx)
		return nil
	})
}

func runHandler(ctx context.Context, h Handler, r *Run, payload json.RawMessage) (err error) {
	if h.run == nil {
		return fmt.Errorf("no handler for jobs of kind %q", r.ticket.Kind)
	}
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v\n%s", p, debug.Stack())
		}
	}()
	return h.run(ctx, r, payload)
}

// park runs the Parked hooks of a job that is given up. The job goes even if
// they fail too, since it must not hold up its lane.
func (q *Queue) park(tx *store.Tx, h Handler, r *Run, payload json.RawMessage) error {
	if h.parked != nil {
		if err := tx.Try(func() error { return h.parked(tx, r, payload) }); err != nil {
			q.cfg.Log.Error("could not make amends for a parked job", "kind", r.ticket.Kind, "error", err)
		}
	}
	if q.cfg.Parked != nil {
		q.cfg.Parked(tx, r.ticket.Kind, r.ticket.Lane)
	}
	return nil
}

// backoff doubles from a second to a minute, less a random quarter.
func backoff(tries int) time.Duration {
	wait := min(time.Second<<min(tries-1, 6), time.Minute)
	return wait - rand.N(wait/4)
}
