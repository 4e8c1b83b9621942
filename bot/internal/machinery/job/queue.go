package job

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agon-chat/agon/store"
)

// Config configures a Queue.
type Config struct {
	DB  *store.DB
	Now func() time.Time
	Log *slog.Logger
	// Shared is what every job can reach through Run.Shared.
	Shared   any
	Handlers []Handler
	// Serial runs one job at a time, oldest first, so that their effects
	// always come in the same order.
	Serial bool
	// Gate, if set, limits the jobs that call a model.
	Gate Gate
	// Parked, if set, runs in the transaction that parks any job.
	Parked func(tx *store.Tx, kind string, lane Lane)
	// Tried, if set, is told of each try.
	Tried func(kind string, outcome Outcome)
}

// A Queue runs jobs.
type Queue struct {
	cfg      Config
	id       string // names this process in claims and leases
	handlers map[string]Handler
	wake     chan struct{}
	settle   chan chan<- time.Time
	workers  *workers
	// strayClaims says that the store may hold claims of this process that are not running.
	strayClaims atomic.Bool

	mu      sync.Mutex
	tick    chan struct{}  // closed, and replaced, by each Tick
	fault   error          // why the dispatcher cannot use the store, if it cannot
	unsaved map[*Run]error // the runs that wait to store a result, and why
}

// New makes a Queue whose pools all have no workers yet.
func New(cfg Config) *Queue {
	q := &Queue{
		cfg:      cfg,
		id:       rand.Text(),
		handlers: map[string]Handler{},
		wake:     make(chan struct{}, 1),
		settle:   make(chan chan<- time.Time),
		tick:     make(chan struct{}),
		unsaved:  map[*Run]error{},
		workers: &workers{
			serial: cfg.Serial, gate: cfg.Gate, now: cfg.Now, size: map[Pool]int{}, busy: map[Pool]int{},
			running: map[try]int{}, backlog: map[Pool]bool{}, progress: map[Pool]time.Time{},
		},
	}
	for _, h := range cfg.Handlers {
		if _, taken := q.handlers[h.kind]; taken {
			panic("job: two handlers for " + h.kind)
		}
		q.handlers[h.kind] = h
	}
	return q
}

// SetWorkers sets how many of a pool's jobs this process runs at once.
// With none, its jobs wait.
func (q *Queue) SetWorkers(pool Pool, n int) {
	q.workers.setSize(pool, n)
	q.wakeDispatcher()
}

// Tick tells the queue that time has passed. Call it every second: a new job
// wakes the queue by itself, but one that falls due does not.
func (q *Queue) Tick() {
	q.mu.Lock()
	close(q.tick)
	q.tick = make(chan struct{})
	q.mu.Unlock()
	q.wakeDispatcher()
}

func (q *Queue) nextTick() <-chan struct{} {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.tick
}

func (q *Queue) wakeDispatcher() {
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

// Settle waits until no job is running or due in this process, and returns
// when the next one falls due, or zero if there is none.
func (q *Queue) Settle(ctx context.Context) (time.Time, error) {
	next := make(chan time.Time, 1)
	select {
	case q.settle <- next:
	case <-ctx.Done():
		return time.Time{}, ctx.Err()
	}
	select {
	case due := <-next:
		return due, nil
	case <-ctx.Done():
		return time.Time{}, ctx.Err()
	}
}
