package course

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// perMinute is how many requests a student may send in any minute.
const perMinute = 30

// A Limiter counts each login's recent requests. It is kept in memory: a restart that forgets it does no harm.
type Limiter struct {
	mu     sync.Mutex
	recent map[Login][]use
	swept  time.Time
}

type use struct {
	request string
	at      time.Time
}

// Allow reports whether a request is among the first most in a window of time.
// It counts a request once, however often its transaction runs.
func (l *Limiter) Allow(who Login, request string, at time.Time, most int, window time.Duration) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	old := func(u use) bool { return at.Sub(u.at) >= window }
	if l.recent == nil {
		l.recent = map[Login][]use{}
	}
	if at.Sub(l.swept) > window {
		l.swept = at
		maps.DeleteFunc(l.recent, func(_ Login, uses []use) bool { return old(uses[len(uses)-1]) })
	}
	uses := slices.DeleteFunc(l.recent[who], old)
	counted := slices.ContainsFunc(uses, func(u use) bool { return u.request == request })
	if !counted && len(uses) < most {
		uses, counted = append(uses, use{request, at}), true
	}
	l.recent[who] = uses
	return counted
}
