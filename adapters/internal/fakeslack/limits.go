package fakeslack

import (
	"context"
	"sync"
	"time"
)

// perMinute is the least that each method's tier promises. For chat.postMessage
// Slack publishes no figure for the workspace, so 300 is this fake's own choice.
var perMinute = map[string]int{
	"chat.postMessage":             300,
	"chat.update":                  50,
	"conversations.history":        50,
	"conversations.join":           50,
	"conversations.open":           50,
	"conversations.replies":        50,
	"files.completeUploadExternal": 100,
	"files.getUploadURLExternal":   100,
	"files.info":                   100,
	"users.info":                   100,
	"users.list":                   20,
	"views.open":                   100,
}

// A window counts a method's calls in one minute.
type window struct {
	ends  time.Time
	calls int
}

// EnforceRateLimits refuses calls past each method's allowance for a minute.
// It is stricter than Slack, which tolerates bursts of an unpublished size.
func (s *Server) EnforceRateLimits() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.windows = map[string]*window{}
}

// overLimit counts a call, and returns how long to wait if it is refused.
func (s *Server) overLimit(r *request) time.Duration {
	allowed, limited := perMinute[r.method]
	if s.windows == nil || !limited {
		return 0
	}
	now := s.now()
	w := s.windows[r.method]
	if w == nil || !now.Before(w.ends) {
		w = &window{ends: now.Add(time.Minute)}
		s.windows[r.method] = w
	}
	w.calls++
	if w.calls <= allowed {
		return 0
	}
	return w.ends.Sub(now)
}

// Stall leaves a method's calls unanswered until resume is called.
func (s *Server) Stall(method string) (resume func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	gate := make(chan struct{})
	s.stalled[method] = gate
	return sync.OnceFunc(func() { close(gate) })
}

// awaitUnstalled waits while a method is stalled. It takes the lock.
func (s *Server) awaitUnstalled(ctx context.Context, method string) {
	s.mu.Lock()
	gate := s.stalled[method]
	s.mu.Unlock()
	if gate != nil {
		select {
		case <-gate:
		case <-ctx.Done():
		}
	}
}
