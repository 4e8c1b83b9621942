// Package memo keeps values that are costly to make and can always be made again.
package memo

import "sync"

// A Cache holds a bounded number of values. It is safe for concurrent use.
type Cache[K comparable, V any] struct {
	limit int
	mu    sync.Mutex
	kept  map[K]func() (V, error)
}

// New returns a Cache of at most limit values. When it is full, a random value is dropped.
func New[K comparable, V any](limit int) *Cache[K, V] {
	return &Cache[K, V]{limit: limit, kept: map[K]func() (V, error){}}
}

// Get returns a key's value, calling derive if the key is not cached. Concurrent callers share one
// call. Errors are cached too.
func (c *Cache[K, V]) Get(key K, derive func() (V, error)) (V, error) {
	c.mu.Lock()
	get := c.kept[key]
	if get == nil {
		for other := range c.kept {
			if len(c.kept) < c.limit {
				break
			}
			delete(c.kept, other)
		}
		get = sync.OnceValues(derive)
		c.kept[key] = get
	}
	c.mu.Unlock()
	return get()
}
