package fakechat

import (
	"context"
	"fmt"
	"slices"
	"sync"
)

// A Log is the record that a fake keeps for tests. Embedding one gives a fake
// the Posts, Await and Violations of [Service]. The zero Log is ready, and is
// safe for concurrent use.
type Log struct {
	mu         sync.Mutex
	posts      []Post
	waiters    map[*waiter]struct{}
	violations []string
}

// A waiter is a call of Await. The goroutine that writes a post tests each waiter's match, so that a
// post wakes only the waiters that want it.
type waiter struct {
	from  int
	match func(Post) bool
	found chan struct{} // closed once post and index are set
	post  Post
	index int
}

// Add records a post and returns its index.
func (l *Log) Add(p Post) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.posts = append(l.posts, p)
	index := len(l.posts) - 1
	l.offer(index)
	return index
}

// Update changes a post. Readers share its slices, so change must replace
// them rather than write to them.
func (l *Log) Update(index int, change func(*Post)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change(&l.posts[index])
	l.offer(index)
}

func (l *Log) offer(index int) {
	for w := range l.waiters {
		if index >= w.from && w.match(l.posts[index]) {
			w.post, w.index = l.posts[index], index
			close(w.found)
			delete(l.waiters, w)
		}
	}
}

// Posts returns every post, oldest first.
func (l *Log) Posts() []Post {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.posts)
}

// Count returns how many posts there are, which is the index of the next.
func (l *Log) Count() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.posts)
}

// Await returns the first post, from index from on, that matches now or comes
// to match, by an edit too. The match function must not call the fake.
func (l *Log) Await(ctx context.Context, from int, match func(Post) bool) (Post, int, error) {
	w := &waiter{from: from, match: match, found: make(chan struct{})}
	l.addWaiter(w)
	select {
	case <-w.found:
	case <-ctx.Done():
		if l.removeWaiter(w) {
			return Post{}, 0, fmt.Errorf("no matching post from index %d on: %w", from, ctx.Err())
		}
	}
	return w.post, w.index, nil
}

func (l *Log) addWaiter(w *waiter) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := w.from; i < len(l.posts); i++ {
		if w.match(l.posts[i]) {
			w.post, w.index = l.posts[i], i
			close(w.found)
			return
		}
	}
	if l.waiters == nil {
		l.waiters = map[*waiter]struct{}{}
	}
	l.waiters[w] = struct{}{}
}

// removeWaiter removes w, and reports whether it was still waiting.
func (l *Log) removeWaiter(w *waiter) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, waiting := l.waiters[w]
	delete(l.waiters, w)
	return waiting
}

// Violate records a request that the bot should never have made.
func (l *Log) Violate(format string, args ...any) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.violations = append(l.violations, fmt.Sprintf(format, args...))
}

// Violations returns what Violate recorded.
func (l *Log) Violations() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.violations)
}
