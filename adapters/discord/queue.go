package discord

import (
	"slices"
	"sync"
	"time"
)

// forgetAfter is how long a queue keeps the place of a delivery that is
// overdue. The bot may have dropped it, as it does a reminder that is too late.
const forgetAfter = 2 * time.Minute

// A queue orders the deliveries that wait for one of Discord's slow limits, so
// that each can be told when to come back. They wait in the bot's store, so
// after a restart the queue forms again. The zero queue is empty.
type queue struct {
	mu      sync.Mutex
	waiting []waiter
}

type waiter struct {
	key string // the delivery's key
	due time.Time
}

// join puts a delivery last, unless it has a place already. It returns the
// delivery's wait, which waitBehind works out from the number ahead of it.
func (q *queue) join(now time.Time, key string, waitBehind func(ahead int) time.Duration) time.Duration {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = slices.DeleteFunc(q.waiting, func(w waiter) bool { return w.key != key && now.Sub(w.due) > forgetAfter })
	ahead := q.indexOf(key)
	if ahead < 0 {
		ahead = len(q.waiting)
		q.waiting = append(q.waiting, waiter{key: key})
	}
	wait := waitBehind(ahead)
	q.waiting[ahead].due = now.Add(wait)
	return wait
}

func (q *queue) has(key string) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.indexOf(key) >= 0
}

func (q *queue) leave(key string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = slices.DeleteFunc(q.waiting, func(w waiter) bool { return w.key == key })
}

// indexOf returns a delivery's index, or -1. The caller holds the lock.
func (q *queue) indexOf(key string) int {
	return slices.IndexFunc(q.waiting, func(w waiter) bool { return w.key == key })
}
