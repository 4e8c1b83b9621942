package e2e

import (
	"context"
	"slices"
	"sync"

	"github.com/agon-chat/agon/bot/chat"
)

// A wholeHost is the bot with its optional interfaces.
type wholeHost interface {
	chat.Host
	chat.Holder
	chat.Alerter
}

// A tap sits between an adapter and the bot, and changes nothing. It lets a
// test wait for what no person can see: that a message has been stored, or
// that the adapter has caught up.
type tap struct {
	wholeHost
	changes signal

	mu     sync.Mutex
	events map[string]bool
	forms  int
	states []chat.State
}

func (t *tap) around(host chat.Host) chat.Host {
	t.wholeHost = host.(wholeHost)
	return t
}

func (t *tap) Handle(ctx context.Context, e chat.Event) (chat.Answer, error) {
	answer, err := t.wholeHost.Handle(ctx, e)
	defer t.changes.notify()
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.events == nil {
		t.events = map[string]bool{}
	}
	if err == nil {
		t.events[e.ID] = true
	}
	if answer.Form != nil {
		t.forms++
	}
	return answer, err
}

func (t *tap) SetState(state chat.State) {
	t.wholeHost.SetState(state)
	defer t.changes.notify()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.states = append(t.states, state)
}

// stored counts the events that the bot has taken, each once.
func (t *tap) stored() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.events)
}

func (t *tap) formsOpened() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.forms
}

// history returns the states that the adapter has reported, oldest first.
func (t *tap) history() []chat.State {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.states)
}

func (t *tap) is(state chat.State) bool {
	states := t.history()
	return len(states) > 0 && states[len(states)-1] == state
}

// A signal wakes those who wait for something to change.
type signal struct {
	mu      sync.Mutex
	changed chan struct{}
}

func (s *signal) notify() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

func (s *signal) next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changed == nil {
		s.changed = make(chan struct{})
	}
	return s.changed
}

func (s *signal) await(ctx context.Context, done func() bool) error {
	for changed := s.next(); !done(); changed = s.next() {
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
