package job

import (
	"encoding/json"
	"math"
	"time"

	"github.com/agon-chat/agon/store"
)

// A ticket is a job without its payload, which may be large and is written once.
type ticket struct {
	ID       int64     `json:"id"`
	Kind     string    `json:"kind"`
	Lane     Lane      `json:"lane"`
	Due      time.Time `json:"due,omitzero"`
	Holder   string    `json:"holder,omitempty"`   // the process that has claimed it
	Tries    int       `json:"tries,omitempty"`    // claims, including those cut short by a crash
	Failures int       `json:"failures,omitempty"` // tries that count toward parking it
	Requeues int       `json:"requeues,omitempty"` // tries that do not lengthen its back-off
}

// The first ticket of each lane is also in either ready or claimed.
var (
	tickets  = store.NewTable[ticket]("job")
	ready    = store.NewTable[ticket]("job.ready")
	claimed  = store.NewTable[ticket]("job.claimed")
	payloads = store.NewTable[json.RawMessage]("job.payload")
)

func (t ticket) key() store.Key        { return t.Lane.key().Int(t.ID) }
func (t ticket) readyKey() store.Key   { return store.K(string(t.Lane.Pool)).Time(t.Due).Int(t.ID) }
func (t ticket) claimKey() store.Key   { return store.K(t.Holder).Int(t.ID) }
func (t ticket) payloadKey() store.Key { return store.K().Int(t.ID) }

const maxID = math.MaxInt64

// pastReady returns a key that sorts after all of the pool's keys in the ready table.
func (p Pool) pastReady() store.Key { return store.K(string(p)).Int(maxID) }

// neverDelayed is the prefix of the ready keys of a pool's jobs that have no due time.
func (p Pool) neverDelayed() store.Key { return store.K(string(p)).Time(time.Time{}) }

// makeReady lists the first job of a lane as ready.
func (t ticket) makeReady(tx *store.Tx) {
	ready.Put(tx, t.readyKey(), t)
	if added, watched := readied.Load(tx); watched && t.Due.IsZero() {
		list := added.(*[]ticket)
		*list = append(*list, t)
	}
}

// claimedBy returns the ticket as a claim would leave it.
func (t ticket) claimedBy(holder string) ticket {
	t.Holder = holder
	t.Tries++
	return t
}

func (t ticket) claim(tx *store.Tx, holder string) ticket {
	ready.Delete(tx, t.readyKey())
	t = t.claimedBy(holder)
	tickets.Put(tx, t.key(), t)
	claimed.Put(tx, t.claimKey(), t)
	return t
}

// held reports whether the claim that this ticket describes is still the job's current claim.
func (t ticket) held(tx *store.Tx) bool {
	current, ok := claimed.Get(tx, t.claimKey())
	return ok && current.Tries == t.Tries
}

// release makes a claimed job ready again.
func (t ticket) release(tx *store.Tx) {
	claimed.Delete(tx, t.claimKey())
	t.Holder = ""
	tickets.Put(tx, t.key(), t)
	ready.Put(tx, t.readyKey(), t)
}

// end removes a claimed job, and readies the next in its lane.
func (t ticket) end(tx *store.Tx) {
	t.remove(tx)
	if next, ok := tickets.First(tx, t.Lane.key()); ok {
		next.makeReady(tx)
	}
}

func (t ticket) remove(tx *store.Tx) {
	if t.Holder != "" {
		claimed.Delete(tx, t.claimKey())
	} else {
		ready.Delete(tx, t.readyKey())
	}
	tickets.Delete(tx, t.key())
	payloads.Delete(tx, t.payloadKey())
}
