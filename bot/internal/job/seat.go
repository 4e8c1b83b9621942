package job

import (
	"context"
	"errors"
	"time"

	"github.com/agon-chat/agon/store"
)

var errUnseated = errors.New("the seat was lost")

// Hold runs fn in only one of the processes that share the database: the one
// that holds the named seat. The others wait for it. If the seat is lost, fn's
// context ends, and Hold waits for the seat again. Hold returns when fn does
// so by itself, or when ctx ends.
func (q *Queue) Hold(ctx context.Context, seat string, fn func(context.Context) error) error {
	if !q.cfg.DB.Shared() {
		return fn(ctx)
	}
	key := store.K("seat", seat)
	defer q.parting(ctx, func(tx *store.Tx) error {
		if l, _ := leases.Get(tx, key); l.Holder == q.id {
			leases.Delete(tx, key)
		}
		return nil
	})
	for ctx.Err() == nil {
		tick := q.nextTick()
		if held, _ := q.renew(ctx, key); held {
			if err := q.sit(ctx, key, fn); !errors.Is(err, errUnseated) {
				return err
			}
			q.cfg.Log.Warn("standing by: the lease could not be renewed", "seat", seat)
		}
		select {
		case <-tick:
		case <-ctx.Done():
		}
	}
	return nil
}

// sit runs fn for as long as the lease can be renewed.
func (q *Queue) sit(ctx context.Context, key store.Key, fn func(context.Context) error) error {
	seated, unseat := context.WithCancel(ctx)
	defer unseat()
	tick, renewed := q.nextTick(), q.cfg.Now()
	done := make(chan error, 1)
	go func() { done <- fn(seated) }()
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
			unseat()
			<-done //nolint:errcheck // it ended because it was told to
			return errUnseated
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
