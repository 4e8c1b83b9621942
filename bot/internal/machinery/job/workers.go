package job

import (
	"context"
	"slices"
	"sync"
	"time"
)

// A Gate limits the jobs of all the [ModelPools] together. It is given the
// number of them that are running.
type Gate func(running int) Admission

// An Admission is a Gate's answer.
type Admission struct {
	Room int       // how many more jobs may start now
	Next time.Time // if there is no room, when there will be some; zero if that depends on a job's end
	// Newest asks for the newest job in place of the oldest, which may be failing for a reason of its own.
	Newest bool
}

// workers keeps count of the jobs that this process runs, and may run.
type workers struct {
	serial bool
	gate   Gate // nil for no limit
	now    func() time.Time
	active sync.WaitGroup

	mu       sync.Mutex
	ctx      context.Context // the jobs' context; nil until the queue runs
	size     map[Pool]int
	busy     map[Pool]int
	running  map[try]int        // a count, since a job's id may be given out again after a failed commit
	backlog  map[Pool]bool      // a job is due, and waits for a worker
	progress map[Pool]time.Time // since when a pool has had jobs running and ended none
}

// A try is one claim on one job.
type try struct {
	job    int64
	number int
}

func (t ticket) try() try { return try{t.ID, t.Tries} }

func (w *workers) open(ctx context.Context) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ctx = ctx
}

func (w *workers) context() context.Context {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.ctx
}

// close waits for the running jobs. Their context has ended, so no more can start.
func (w *workers) close() {
	w.context() // waits for a reservation that began before the context ended
	w.active.Wait()
}

func (w *workers) setSize(pool Pool, n int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.size[pool] = n
}

func (w *workers) setBacklog(backlog map[Pool]bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.backlog = backlog
}

func (w *workers) isRunning(t ticket) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.running[t.try()] > 0
}

// room says how many jobs could start at one moment.
type room struct {
	free map[Pool]int // for each pool that has workers
	gate Admission
	idle bool // no job is running
}

func (w *workers) room() room {
	w.mu.Lock()
	defer w.mu.Unlock()
	r := room{free: map[Pool]int{}, gate: w.admission(), idle: len(w.running) == 0}
	for pool, size := range w.size {
		if size > 0 {
			r.free[pool] = w.freeIn(pool)
		}
	}
	return r
}

func (w *workers) admission() Admission {
	if w.gate == nil {
		return Admission{Room: Unlimited}
	}
	running := 0
	for _, pool := range ModelPools {
		running += w.busy[pool]
	}
	return w.gate(running)
}

func (w *workers) freeIn(pool Pool) int {
	free := w.size[pool] - w.busy[pool]
	if w.serial {
		free = min(free, 1-len(w.running))
	}
	if pool.callsModel() {
		free = min(free, w.admission().Room)
	}
	return max(free, 0)
}

// reserve takes a worker for a job, if one is free.
func (w *workers) reserve(t ticket) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.take(t)
}

// reserveIfFirst takes a worker for a new job, unless another job is already waiting for a worker.
func (w *workers) reserveIfFirst(t ticket) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	pool := t.Lane.Pool
	competing := []Pool{pool}
	if pool.callsModel() {
		competing = ModelPools[:pool.rank()+1]
	}
	if !w.serial && !slices.ContainsFunc(competing, func(p Pool) bool { return w.backlog[p] }) {
		if taken := w.take(t); taken {
			return true
		}
	}
	w.backlog[pool] = true
	return false
}

func (w *workers) take(t ticket) bool {
	pool := t.Lane.Pool
	if w.ctx == nil || w.ctx.Err() != nil || w.freeIn(pool) == 0 {
		return false
	}
	w.active.Add(1)
	w.running[t.try()]++
	w.busy[pool]++
	if w.busy[pool] == 1 {
		w.progress[pool] = w.now()
	}
	return true
}

// free gives back a job's worker.
func (w *workers) free(t ticket) {
	w.mu.Lock()
	defer w.mu.Unlock()
	pool := t.Lane.Pool
	w.running[t.try()]--
	if w.running[t.try()] == 0 {
		delete(w.running, t.try())
	}
	w.busy[pool]--
	w.progress[pool] = w.now()
	if w.busy[pool] == 0 {
		delete(w.progress, pool)
	}
	w.active.Done()
}
