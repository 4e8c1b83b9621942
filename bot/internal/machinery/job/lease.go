package job

import (
	"context"
	"time"

	"github.com/agon-chat/agon/store"
)

// A dead process's work is taken over within leaseLife + renewEvery.
const (
	renewEvery = 3 * time.Second
	leaseLife  = 12 * time.Second
)

// A lease says that a process is alive, or that it is the leader for some name. Leases are
// used only where processes share the database.
type lease struct {
	Holder string    `json:"holder"`
	Until  time.Time `json:"until"`
}

var leases = store.NewTable[lease]("job.lease")

func processKey(id string) store.Key { return store.K("process", id) }

// take takes or renews a lease, unless another process holds it.
func (q *Queue) take(tx *store.Tx, key store.Key) bool {
	now := q.cfg.Now()
	if l, ok := leases.Get(tx, key); ok && l.Holder != q.id && l.Until.After(now) {
		return false
	}
	leases.Put(tx, key, lease{Holder: q.id, Until: now.Add(leaseLife)})
	return true
}

// renewAndReclaim renews this process's lease, and readies each claimed job that
// no living process is running.
func (d *dispatcher) renewAndReclaim(ctx context.Context) error {
	now := d.cfg.Now()
	shared := d.cfg.DB.Shared()
	stray := d.strayClaims.Swap(false)
	if !stray && (!shared || now.Sub(d.renewed) < renewEvery) {
		return nil
	}
	err := d.cfg.DB.Update(ctx, func(tx *store.Tx) error {
		alive := map[string]bool{}
		if shared {
			d.take(tx, processKey(d.id))
			for key, l := range leases.Scan(tx, store.K("process")) {
				alive[l.Holder] = l.Until.After(now)
				if !alive[l.Holder] {
					leases.Delete(tx, key)
				}
			}
		}
		for _, t := range claimed.All(tx, store.K()) {
			if mine := t.Holder == d.id; mine && !d.workers.isRunning(t) || !mine && !alive[t.Holder] {
				t.release(tx)
			}
		}
		return nil
	})
	if err != nil {
		d.strayClaims.Store(true)
		return err
	}
	d.renewed = now
	return nil
}

// releaseAll gives up this process's claims and its lease.
func (q *Queue) releaseAll(tx *store.Tx) error {
	for _, t := range claimed.All(tx, store.K(q.id)) {
		t.release(tx)
	}
	if q.cfg.DB.Shared() {
		leases.Delete(tx, processKey(q.id))
	}
	return nil
}

// onShutdown runs fn in a last transaction. A failure is only logged: other processes then take over
// when the lease runs out.
func (q *Queue) onShutdown(ctx context.Context, fn func(*store.Tx) error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), renewEvery)
	defer cancel()
	if err := q.cfg.DB.Update(ctx, fn); err != nil {
		q.cfg.Log.Warn("could not hand over work", "error", err)
	}
}
