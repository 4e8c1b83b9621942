package job

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/agon-chat/agon/store"
)

// A Handler does the jobs of one kind.
type Handler struct {
	kind     string
	patience int
	run      func(context.Context, *Run, json.RawMessage) error
	parked   func(*store.Tx, *Run, json.RawMessage) error
}

// A Worker says how jobs with payloads of type P are done.
type Worker[P any] struct {
	// Run does a job, and records its result with [Run.Finish]; if it returns
	// nil without that, the job ends with no result. After an error the job
	// is tried again, with back-off.
	Run func(ctx context.Context, r *Run, payload P) error
	// Patience is the number of failures that parks a job. The default, 6,
	// takes about half a minute.
	Patience int
	// Parked, if set, runs in the transaction that parks a job, to give back
	// whatever it would otherwise have cost someone.
	Parked func(tx *store.Tx, r *Run, payload P) error
}

const defaultPatience = 6

// Handle makes a Handler for the kind.
func (k Kind[P]) Handle(w Worker[P]) Handler {
	h := Handler{kind: string(k), patience: w.Patience}
	if h.patience == 0 {
		h.patience = defaultPatience
	}
	h.run = func(ctx context.Context, r *Run, data json.RawMessage) error {
		var payload P
		if err := json.Unmarshal(data, &payload); err != nil {
			return err
		}
		return w.Run(ctx, r, payload)
	}
	if w.Parked != nil {
		h.parked = func(tx *store.Tx, r *Run, data json.RawMessage) error {
			var payload P
			if err := json.Unmarshal(data, &payload); err != nil {
				return err
			}
			return w.Parked(tx, r, payload)
		}
	}
	return h
}

// A Run is one try at a job.
type Run struct {
	queue    *Queue
	ticket   ticket
	finished bool
}

// errClaimLost says that a job was cancelled, or taken over, while it ran.
var errClaimLost = errors.New("the job is no longer this process's")

// Now tells the time.
func (r *Run) Now() time.Time { return r.queue.cfg.Now() }

// Lane returns the job's lane.
func (r *Run) Lane() Lane { return r.ticket.Lane }

// Tries counts the tries so far, this one included.
func (r *Run) Tries() int { return r.ticket.Tries }

// Finished reports whether Finish has succeeded.
func (r *Run) Finished() bool { return r.finished }

// View reads the store.
func (r *Run) View(ctx context.Context, fn func(*store.Tx) error) error {
	return r.queue.cfg.DB.View(ctx, fn)
}

// Update changes the store, if the job is still this run's, and leaves the job open.
func (r *Run) Update(ctx context.Context, fn func(*store.Tx) error) error {
	// A result already paid for is worth recording even while shutting down.
	return r.queue.cfg.DB.Update(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		if !r.ticket.held(tx) {
			return errClaimLost
		}
		return fn(tx)
	})
}

// Finish ends the job and records its result, both or neither.
func (r *Run) Finish(ctx context.Context, fn func(*store.Tx) error) error {
	err := r.Update(ctx, func(tx *store.Tx) error {
		r.ticket.end(tx)
		return fn(tx)
	})
	r.finished = r.finished || err == nil
	return err
}

// Later returns an error with which a job waits for something outside to
// mend: at least wait, and longer with each try. That never parks it.
func Later(wait time.Duration, cause error) error { return &later{wait, cause} }

type later struct {
	wait  time.Duration
	cause error
}

func (l *later) Error() string { return l.cause.Error() }
func (l *later) Unwrap() error { return l.cause }
