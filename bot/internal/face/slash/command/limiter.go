package command

import (
	"slices"
	"sync"
	"time"

	"github.com/agon-chat/agon/bot/chat"
)

// perMinute is how many commands a student may send in any minute.
const perMinute = 30

// A limiter counts each person's commands of the last minute. It is kept in
// memory: a restart that forgets it does no harm.
type limiter struct {
	mu     sync.Mutex
	recent map[person][]use
	swept  time.Time
}

type person struct {
	platform chat.PlatformName
	user     chat.UserID
}

type use struct {
	event string
	at    time.Time
}

// allow counts an event once, however often its transaction runs.
func (l *limiter) allow(p chat.PlatformName, user chat.UserID, event string, at time.Time) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	old := func(u use) bool { return at.Sub(u.at) >= time.Minute }
	if l.recent == nil {
		l.recent = map[person][]use{}
	}
	if at.Sub(l.swept) > time.Minute {
		l.swept = at
		for who, uses := range l.recent {
			if old(uses[len(uses)-1]) {
				delete(l.recent, who)
			}
		}
	}
	who := person{p, user}
	uses := slices.DeleteFunc(l.recent[who], old)
	counted := slices.ContainsFunc(uses, func(u use) bool { return u.event == event })
	if !counted && len(uses) < perMinute {
		uses, counted = append(uses, use{event, at}), true
	}
	l.recent[who] = uses
	return counted
}
