package course

import (
	"slices"
	"sync"
	"time"

	"github.com/agon-chat/agon/bot/chat"
)

// perMinute is how many requests a student may send in any minute.
const perMinute = 30

// A limiter counts each person's requests of the last minute. It is kept in
// memory: a restart that forgets it does no harm.
type limiter struct {
	mu     sync.Mutex
	recent map[login][]use
	swept  time.Time
}

type login struct {
	platform chat.PlatformName
	user     chat.UserID
}

type use struct {
	request string
	at      time.Time
}

// allow counts a request once, however often its transaction runs.
func (l *limiter) allow(p chat.PlatformName, user chat.UserID, request string, at time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	old := func(u use) bool { return at.Sub(u.at) >= time.Minute }
	if l.recent == nil {
		l.recent = map[login][]use{}
	}
	if at.Sub(l.swept) > time.Minute {
		l.swept = at
		for who, uses := range l.recent {
			if old(uses[len(uses)-1]) {
				delete(l.recent, who)
			}
		}
	}
	who := login{p, user}
	uses := slices.DeleteFunc(l.recent[who], old)
	counted := slices.ContainsFunc(uses, func(u use) bool { return u.request == request })
	if !counted && len(uses) < perMinute {
		uses, counted = append(uses, use{request, at}), true
	}
	l.recent[who] = uses
	return counted
}
