// Package job is the durable queue behind everything slow.
//
// A job is added in the transaction that calls for it, and ended in the
// transaction that records its result, so a crash neither loses nor repeats
// that result. Jobs in one [Lane] run in order; lanes run side by side, as
// far as their [Pool] has workers. A timer is a job that is due later.
//
// Only the first job of each lane is in the index of ready jobs, which is
// ordered by due time. So finding work, or finding that there is none, reads
// at most one row a pool however much is stored.
//
// A process claims a job before running it. Processes that share a database
// each renew a lease, and take back the claims of one whose lease has run out.
package job

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/agon-chat/agon/store"
)

// A Pool is a bounded set of workers.
type Pool string

// The pools that any process serves.
const (
	Model      Pool = "model"            // model calls for a student who waits for a reply
	Grading    Pool = "model/grading"    // model calls for a first grade, or for an entrant's prompt
	Background Pool = "model/background" // all other model calls, such as regrades
	Compute    Pool = "compute"          // scoring and drawing
)

// ModelPools share one [Gate]. A job of an earlier pool starts before any of a later one.
var ModelPools = []Pool{Model, Grading, Background}

// Unlimited is the size of a pool that only the Gate limits.
const Unlimited = math.MaxInt32

func (p Pool) callsModel() bool { return slices.Contains(ModelPools, p) }

// rank is a pool's place in ModelPools, and 0 for any other pool.
func (p Pool) rank() int { return max(0, slices.Index(ModelPools, p)) }

// A Lane is a line of jobs that run one after another.
type Lane struct {
	Pool   Pool      `json:"pool"`
	Name   store.Key `json:"name"`
	Course int64     `json:"course,omitempty"` // the course whose staff are told if a job is parked
}

func (l Lane) key() store.Key { return store.K(string(l.Pool), string(l.Name)) }

// A Kind is a kind of job, with payloads of type P. Its name is stored.
type Kind[P any] string

// Add puts a job at the end of a lane.
func (k Kind[P]) Add(tx *store.Tx, lane Lane, payload P) { k.add(tx, lane, time.Time{}, payload) }

// Schedule makes a job, due at the given time, the only one in a lane.
func (k Kind[P]) Schedule(tx *store.Tx, lane Lane, due time.Time, payload P) {
	Cancel(tx, lane)
	k.add(tx, lane, due, payload)
}

func (k Kind[P]) add(tx *store.Tx, lane Lane, due time.Time, payload P) {
	data, err := json.Marshal(payload)
	if err != nil {
		panic(fmt.Errorf("job %s: %w", string(k), err)) // only a programming error gives a payload that cannot be encoded
	}
	t := ticket{ID: tx.Next("job"), Kind: string(k), Lane: lane, Due: due}
	if _, waiting := tickets.First(tx, lane.key()); !waiting {
		t.makeReady(tx)
	}
	tickets.Put(tx, t.key(), t)
	payloads.Put(tx, t.payloadKey(), data)
}

// Cancel empties a lane. If one of the lane's jobs is running, its result is discarded.
func Cancel(tx *store.Tx, lane Lane) {
	for _, t := range tickets.All(tx, lane.key()) {
		t.remove(tx)
	}
}

// Pending reports whether a lane has a job, running or not.
func Pending(tx *store.Tx, lane Lane) bool {
	_, ok := tickets.First(tx, lane.key())
	return ok
}

// Ahead counts the jobs of a lane's pool that will start before the lane's
// first job. It reports false if that job is not waiting for a worker.
func Ahead(tx *store.Tx, lane Lane) (n int, waiting bool) {
	t, ok := tickets.First(tx, lane.key())
	if !ok || t.Holder != "" || !t.Due.IsZero() {
		return 0, false
	}
	return ready.CountBefore(tx, store.K(string(lane.Pool)), t.readyKey()), true
}
