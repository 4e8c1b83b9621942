package fakechat

import (
	"context"
	"sync"
)

// Armed counts the faults that wait for their next chance. The zero value is
// ready, and is safe for concurrent use.
type Armed struct {
	mu     sync.Mutex
	counts map[Fault]int
}

// Arm makes the fault happen once more.
func (a *Armed) Arm(f Fault) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.counts == nil {
		a.counts = map[Fault]int{}
	}
	a.counts[f]++
}

// Take reports whether the fault is to happen now, and uses it up.
func (a *Armed) Take(f Fault) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.counts[f] == 0 {
		return false
	}
	a.counts[f]--
	return true
}

// A Gate is a condition to wait for, such as being connected. The zero Gate
// is shut, and is safe for concurrent use.
type Gate struct {
	mu     sync.Mutex
	open   bool
	opened chan struct{} // nil while nobody waits
}

// Set opens or shuts the gate.
func (g *Gate) Set(open bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.open = open
	if open && g.opened != nil {
		close(g.opened)
		g.opened = nil
	}
}

// Wait returns once the gate is open, or fails when ctx ends.
func (g *Gate) Wait(ctx context.Context) error {
	g.mu.Lock()
	if g.open {
		g.mu.Unlock()
		return nil
	}
	if g.opened == nil {
		g.opened = make(chan struct{})
	}
	opened := g.opened
	g.mu.Unlock()
	select {
	case <-opened:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
