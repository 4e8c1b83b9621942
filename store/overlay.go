package store

import (
	"hash/maphash"

	"github.com/agon-chat/agon/store/internal/kv"
)

// overlay holds the writes of a transaction in key order; a nil value is a
// deletion. It is a treap that is never changed, only copied along one path,
// so a savepoint is a pointer to an earlier root. The nil overlay is empty.
type overlay struct {
	kv.Pair
	priority    uint64
	left, right *overlay
}

var prioritySeed = maphash.MakeSeed()

func (o *overlay) with(p kv.Pair) *overlay {
	if o == nil {
		return &overlay{Pair: p, priority: maphash.String(prioritySeed, p.Key)}
	}
	root := *o
	switch {
	case p.Key < o.Key:
		root.left = o.left.with(p)
		if child := root.left; child.priority > root.priority {
			root.left, child.right = child.right, &root
			return child
		}
	case p.Key > o.Key:
		root.right = o.right.with(p)
		if child := root.right; child.priority > root.priority {
			root.right, child.left = child.left, &root
			return child
		}
	default:
		root.Value = p.Value
	}
	return &root
}

// first returns the first write in r, or with reverse the last, or nil.
func (o *overlay) first(r kv.Range, reverse bool) (found *kv.Pair) {
	for o != nil {
		switch {
		case o.Key < r.From:
			o = o.right
		case o.Key >= r.To:
			o = o.left
		case reverse:
			found, o = &o.Pair, o.right
		default:
			found, o = &o.Pair, o.left
		}
	}
	return found
}

func (o *overlay) get(key string) *kv.Pair {
	for o != nil {
		switch {
		case key < o.Key:
			o = o.left
		case key > o.Key:
			o = o.right
		default:
			return &o.Pair
		}
	}
	return nil
}

func (o *overlay) appendTo(pairs []kv.Pair) []kv.Pair {
	if o == nil {
		return pairs
	}
	return o.right.appendTo(append(o.left.appendTo(pairs), o.Pair))
}
