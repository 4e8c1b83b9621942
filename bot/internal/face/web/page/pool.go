package page

import (
	"runtime"
	"sync"
	"time"

	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// The most requests that a Pool holds, at work or waiting.
const (
	pooledPerCaller = 16
	pooledInAll     = 64
)

// A Pool does slow work for strangers on a quarter of the cores, or on one, so that a flood of
// them leaves the rest to entries and turns.
type Pool struct {
	workers chan struct{}

	mu       sync.Mutex
	byCaller map[string]int
	held     int
}

// NewPool makes a Pool.
func NewPool() *Pool {
	return &Pool{workers: make(chan struct{}, max(1, runtime.GOMAXPROCS(0)/4)), byCaller: map[string]int{}}
}

// Do waits for a worker and calls fn, or refuses at once if too many are waiting. Call it outside any transaction.
func (p *Pool) Do(r *Request, fn func() error) error {
	who := r.address()
	if r.IsSignedIn() {
		who = r.person()
	}
	if err := p.enter(who); err != nil {
		return err
	}
	defer p.leave(who)
	select {
	case p.workers <- struct{}{}:
		defer func() { <-p.workers }()
		return fn()
	case <-r.HTTP.Context().Done():
		return r.HTTP.Context().Err()
	}
}

func (p *Pool) enter(who string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.byCaller[who] >= pooledPerCaller:
		return refusal.Limit("You have too many requests waiting: the limit is %d. Try again in a moment.", pooledPerCaller)
	case p.held >= pooledInAll:
		return refusal.Limit("Too many people are waiting for this page: the limit is %d. Try again in a moment.", pooledInAll)
	}
	p.byCaller[who]++
	p.held++
	return nil
}

func (p *Pool) leave(who string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.byCaller[who]--
	p.held--
	if p.byCaller[who] == 0 {
		delete(p.byCaller, who)
	}
}

// Clock returns the time as it is now, and not as it was when the transaction began.
func (r *Request) Clock() time.Time { return r.site.Now() }
