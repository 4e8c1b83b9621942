package postgres

import "github.com/agon-chat/agon/store/internal/kv"

const (
	cacheBytes    = 8 << 20
	entryOverhead = 64
)

// cache holds what the writer has read and written, absent keys too. Every
// commit stores a new random revision, so the cache outlives a transaction for
// as long as no other process writes.
type cache struct {
	revision string
	values   map[string][]byte
	size     int
}

func (c *cache) keepIfAt(revision string) {
	if c.revision != revision || revision == "" {
		*c = cache{revision: revision}
	}
}

func (c *cache) advance(revision string, changes []kv.Pair) {
	c.revision = revision
	for _, change := range changes {
		c.put(change)
	}
}

// put starts afresh when the cache is full: what is hot soon comes back.
func (c *cache) put(p kv.Pair) {
	if c.values == nil || c.size > cacheBytes {
		c.values, c.size = map[string][]byte{}, 0
	}
	c.values[p.Key] = p.Value
	c.size += len(p.Key) + len(p.Value) + entryOverhead
}
