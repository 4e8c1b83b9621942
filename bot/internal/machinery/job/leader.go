package job

import (
	"context"
	"errors"
	"time"

	"github.com/agon-chat/agon/store"
)

var errLeaseLost = errors.New("the lease was lost")

// Hold runs fn in only one of the processes that share the database: the
// leader for that name. The others stand by. If the leader loses its lease, fn's
// context ends, and Hold stands by again. Hold returns when fn does
// so by itself, or when ctx ends.
func (q *Queue) Hold(ctx context.Context, name string, fn func(context.Context) error) error {
	if !q.cfg.DB.Shared() {
		return fn(ctx)
	}
	key := store.K("seat", name)
	defer q.onShutdown(ctx, func(tx *store.Tx) error {
		if l, _ := leases.Get(tx, key); l.Holder == q.id {
			leases.Delete(tx, key)
		}
		return nil
	})
	for ctx.Err() == nil {
		tick := q.nextTick()
		if held, _ := q.renew(ctx, key); held {
			if err := q.runAsLeader(ctx, key, fn); !errors.Is(err, errLeaseLost) {
				return err
			}
			q.cfg.Log.Warn("standing by: the lease could not be renewed", "seat", name)
		}
		select {
		case <-tick:
		case <-ctx.Done():
		}
	}
	return nil
}

// runAsLeader runs fn for as long as the lease can be renewed.
func (q *Queue) runAsLeader(ctx context.Context, key store.Key, fn func(context.Context) error) error {
	leading, stop := context.WithCancel(ctx)
	defer stop()
	tick := q.nextTick()
	renewed := q.cfg.Now()
	done := make(chan error, 1)
	go func() { done <- fn(leading) }()
	for {
		select {
		case err := <-done:
			return err
		case <-tick:
			tick = q.nextTick()
		}
		now := q.cfg.Now()
		if now.Sub(renewed) < renewEvery {
			continue
		}
		held, err := q.renew(ctx, key)
		if held {
			renewed = now
		} else if err == nil || q.cfg.Now().Sub(renewed) >= leaseLife {
			stop()
			<-done //nolint:errcheck // fn's error only reports the cancellation
			return errLeaseLost
		}
	}
}

func (q *Queue) renew(ctx context.Context, key store.Key) (held bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	err = q.cfg.DB.Update(ctx, func(tx *store.Tx) error {
		held = q.take(tx, key)
		return nil
	})
	return held && err == nil, err
}
