package job

import (
	"context"
	"sync"

	"github.com/agon-chat/agon/store"
)

// readied holds, for each transaction of [Queue.Update] that is running, a
// *[]ticket of the jobs that it has made ready to start at once.
var readied sync.Map

// Update changes the store. A job that fn adds is claimed in the same commit
// if a worker is free and no other job waits for it, which saves the job a commit.
func (q *Queue) Update(ctx context.Context, fn func(*store.Tx) error) error {
	return q.updateAndStart(ctx, func(tx *store.Tx) (added []ticket, err error) {
		readied.Store(tx, &added)
		defer readied.Delete(tx)
		err = fn(tx)
		return added, err
	}, q.workers.reserveIfFirst)
}

// updateAndStart runs fn, claims those of the jobs that it returns which are
// still ready and get a worker from reserve, and starts them after the commit.
func (q *Queue) updateAndStart(ctx context.Context, fn func(*store.Tx) ([]ticket, error), reserve func(ticket) bool) error {
	var claims []claim
	undo := func() {
		for _, c := range claims {
			q.workers.free(c.ticket)
		}
		claims = nil
	}
	err := q.cfg.DB.Update(ctx, func(tx *store.Tx) error {
		undo() // the store may run this function twice: free the workers that the first run reserved
		candidates, err := fn(tx)
		if err != nil {
			return err
		}
		for _, seen := range candidates {
			t, ok := ready.Get(tx, seen.readyKey())
			if !ok {
				continue
			}
			payload, _ := payloads.Get(tx, t.payloadKey())
			if mine := t.claimedBy(q.id); reserve(mine) {
				claims = append(claims, claim{mine, payload})
				t.claim(tx, q.id)
			}
		}
		return nil
	})
	if err != nil && len(claims) > 0 {
		undo()
		q.strayClaims.Store(true) // the commit may have succeeded despite the error
	}
	for _, c := range claims {
		go q.runClaim(c)
	}
	return err
}

func (q *Queue) runClaim(c claim) {
	outcome, err := q.work(q.workers.context(), c)
	if q.cfg.Tried != nil {
		q.cfg.Tried(c.ticket.Kind, outcome)
	}
	q.workers.free(c.ticket)
	if err != nil {
		q.strayClaims.Store(true)
	}
	q.wakeDispatcher()
}
