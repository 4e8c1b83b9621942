package job

import (
	"context"
	"errors"
	"time"

	"github.com/agon-chat/agon/store"
)

// A Run is one try at a job.
type Run struct {
	queue    *Queue
	ticket   ticket
	finished bool
}

// errClaimLost says that a job was cancelled, or taken over, while it ran.
var errClaimLost = errors.New("the job is no longer this process's")

// Now returns the current time, from Config.Now.
func (r *Run) Now() time.Time { return r.queue.cfg.Now() }

// Shared returns Config.Shared.
func (r *Run) Shared() any { return r.queue.cfg.Shared }

// ID returns the job's id, which is the same in each try.
func (r *Run) ID() int64 { return r.ticket.ID }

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

// Update changes the store without ending the job. It fails if the job was cancelled or taken over.
func (r *Run) Update(ctx context.Context, fn func(*store.Tx) error) error {
	return r.UpdateOrFinish(ctx, func(tx *store.Tx) (bool, error) { return false, fn(tx) })
}

// UpdateOrFinish is like Update, but ends the job too if fn reports that it is done.
func (r *Run) UpdateOrFinish(ctx context.Context, fn func(*store.Tx) (done bool, err error)) error {
	var done bool
	err := r.commit(ctx, func(tx *store.Tx) (err error) {
		done, err = fn(tx)
		if done && r.ticket.held(tx) {
			r.ticket.end(tx)
		}
		return err
	})
	r.finished = r.finished || done && err == nil
	return err
}

// Finish ends the job and records its result, both or neither. The job has
// left its lane when fn runs.
func (r *Run) Finish(ctx context.Context, fn func(*store.Tx) error) error {
	return r.UpdateOrFinish(ctx, func(tx *store.Tx) (bool, error) {
		r.ticket.end(tx)
		return true, fn(tx)
	})
}

// commit runs fn in a transaction, if the job is still this run's. While the
// store fails it tries again at each tick, so that work which is done is not repeated.
func (r *Run) commit(ctx context.Context, fn func(*store.Tx) error) error {
	defer r.queue.setUnsaved(r, nil)
	for {
		tick := r.queue.nextTick()
		// Ignore cancellation, so that finished work is saved even during shutdown.
		err := r.queue.Update(context.WithoutCancel(ctx), func(tx *store.Tx) error {
			if !r.ticket.held(tx) {
				return errClaimLost
			}
			return fn(tx)
		})
		if !errors.Is(err, store.ErrBackend) {
			return err
		}
		r.queue.setUnsaved(r, err)
		select {
		case <-tick:
		case <-ctx.Done():
			return err
		}
	}
}

// Later returns an error that postpones a job during an outage: for at least wait, and longer with
// each try. Such tries do not count toward parking the job.
func Later(wait time.Duration, cause error) error { return &later{wait, cause} }

type later struct {
	wait  time.Duration
	cause error
}

func (l *later) Error() string { return l.cause.Error() }
func (l *later) Unwrap() error { return l.cause }

// ErrRequeue in a job's error sends the job back to its place in the pool
// with no wait and no failure. It is for a job that the [Gate] will hold back.
var ErrRequeue = errors.New("the job has to wait for its turn again")
