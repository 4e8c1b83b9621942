package postgres

import (
	"sync"

	"github.com/agon-chat/agon/store/internal/kv"
)

const (
	cacheBytes    = 8 << 20
	entryOverhead = 64
)

// cache holds values, and the absence of keys, as of one revision, and serves only transactions that
// see that revision. Every commit stores a new random revision. This process's commits update the
// cache, so it stays valid until another process writes.
type cache struct {
	mu       sync.Mutex
	revision string // if empty, the cache serves no transaction
	values   map[string][]byte
	size     int
}

func (c *cache) get(revision, key string) (value []byte, known bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.at(revision) {
		value, known = c.values[key]
	}
	return value, known
}

// learn keeps what a transaction has read.
func (c *cache) learn(revision string, p kv.Pair) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.at(revision) {
		c.put(p)
	}
}

// keepIfAt empties the cache unless it is at revision. Only the holder of the write lock may call
// keepIfAt or advance, since only it knows that its revision is the newest.
func (c *cache) keepIfAt(revision string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.at(revision) {
		c.revision, c.values = revision, nil
	}
}

func (c *cache) advance(revision string, changes []kv.Pair) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.revision = revision
	for _, change := range changes {
		c.put(change)
	}
}

func (c *cache) at(revision string) bool { return revision == c.revision && revision != "" }

// put stores a pair, first emptying the cache if it is full.
func (c *cache) put(p kv.Pair) {
	if c.values == nil || c.size > cacheBytes {
		c.values, c.size = map[string][]byte{}, 0
	}
	c.values[p.Key] = p.Value
	c.size += len(p.Key) + len(p.Value) + entryOverhead
}
