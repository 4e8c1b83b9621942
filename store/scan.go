package store

import (
	"iter"

	"github.com/agon-chat/agon/store/internal/kv"
)

// Scans start with a small page, since most stop early. Pages then grow, to save round trips.
const (
	firstPage   = 16
	largestPage = 4096
)

// past returns what is left of r once a scan has passed key.
func past(r kv.Range, key string, reverse bool) kv.Range {
	if reverse {
		return kv.Range{From: r.From, To: key}
	}
	return kv.Range{From: key + "\x00", To: r.To}
}

// pager reads a range of the back end, a page at a time.
type pager struct {
	tx   *Tx
	next kv.Query
	page []kv.Pair
	done bool
}

func (p *pager) peek() *kv.Pair {
	if base := p.tx.reader(); len(p.page) == 0 && !p.done {
		p.page = must(base.Scan(p.next))
		p.done = len(p.page) < p.next.Limit
		if !p.done {
			p.next.Range = past(p.next.Range, p.page[len(p.page)-1].Key, p.next.Reverse)
			p.next.Limit = min(4*p.next.Limit, largestPage)
		}
	}
	if len(p.page) == 0 {
		return nil
	}
	return &p.page[0]
}

// scan merges the back end's pairs with the transaction's writes. It looks at
// the writes afresh at each step, which makes writing during a scan safe.
func (tx *Tx) scan(r kv.Range, reverse bool, pageSize int) iter.Seq[kv.Pair] {
	return func(yield func(kv.Pair) bool) {
		left := r
		base := pager{tx: tx, next: kv.Query{Range: r, Reverse: reverse, Limit: pageSize}}
		for {
			stored := base.peek()
			next := tx.writes.first(left, reverse)
			if next == nil || stored != nil && stored.Key != next.Key && (stored.Key < next.Key) != reverse {
				next = stored
			}
			if next == nil {
				return
			}
			if stored != nil && stored.Key == next.Key {
				base.page = base.page[1:]
			}
			left = past(left, next.Key, reverse)
			if next.Value != nil && !yield(*next) {
				return
			}
		}
	}
}

func (tx *Tx) page(q kv.Query) (pairs []kv.Pair) {
	if q.Limit <= 0 {
		return nil
	}
	q.Offset = max(q.Offset, 0)
	if tx.writes.first(q.Range, false) == nil {
		return must(tx.reader().Scan(q))
	}
	for p := range tx.scan(q.Range, q.Reverse, firstPage) {
		q.Offset--
		if q.Offset < 0 {
			pairs = append(pairs, p)
		}
		if len(pairs) == q.Limit {
			break
		}
	}
	return pairs
}

func (tx *Tx) count(r kv.Range) int {
	n := must(tx.reader().Count(r))
	for w := tx.writes.first(r, false); w != nil; w = tx.writes.first(past(r, w.Key, false), false) {
		if w.Value != nil {
			n++
		}
		if must(tx.base.Get(w.Key)) != nil {
			n--
		}
	}
	return n
}
