// Package recent keeps values that many readers want at once, and that may be a second old.
package recent

import (
	"sync"
	"time"
)

const (
	// A value is kept for at least life, and at most longestLife.
	life        = time.Second
	longestLife = 5 * time.Second
	// restFactor keeps a slow value for that many times as long as it took to make, so that making it takes a small share of a core.
	restFactor = 10
	// grace is for how long after its life a value may still be read, while another reader makes the next.
	grace = 5 * time.Second
	// mostKeys bounds a Cache. When it is full, a random value is dropped.
	mostKeys = 512
)

// A Cache is safe for concurrent use. Its zero value is empty.
type Cache[K comparable, V any] struct {
	mu    sync.Mutex
	slots map[K]*slot[V]
}

type slot[V any] struct {
	value   V
	expires time.Time     // zero until there is a value
	making  chan struct{} // nil unless a reader is making the next value; closed when they have finished
}

// Get returns a key's value, and calls derive if there is no recent one. Only one reader at a time derives a key's value.
// An error goes to that reader alone, and drops the old value.
func (c *Cache[K, V]) Get(key K, now func() time.Time, derive func() (V, error)) (V, error) {
	for {
		started := now()
		c.mu.Lock()
		s := c.slot(key)
		value, making := s.value, s.making
		switch {
		case started.Before(s.expires), making != nil && started.Before(s.expires.Add(grace)):
			c.mu.Unlock()
			return value, nil
		case making == nil:
			s.making = make(chan struct{})
			c.mu.Unlock()
			return c.renew(key, s, now, derive)
		}
		c.mu.Unlock()
		<-making
	}
}

func (c *Cache[K, V]) renew(key K, s *slot[V], now func() time.Time, derive func() (V, error)) (value V, err error) {
	var expires time.Time // stays zero after an error or a panic
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		close(s.making)
		*s = slot[V]{value: value, expires: expires}
		if expires.IsZero() {
			delete(c.slots, key)
		}
	}()
	started := now()
	value, err = derive()
	if finished := now(); err == nil {
		expires = finished.Add(min(max(life, restFactor*finished.Sub(started)), longestLife))
	}
	return value, err
}

// slot returns a key's slot, which it adds if need be. Hold the lock.
func (c *Cache[K, V]) slot(key K) *slot[V] {
	if s, ok := c.slots[key]; ok {
		return s
	}
	if c.slots == nil {
		c.slots = map[K]*slot[V]{}
	}
	for other := range c.slots {
		if len(c.slots) < mostKeys {
			break
		}
		delete(c.slots, other)
	}
	c.slots[key] = new(slot[V])
	return c.slots[key]
}
