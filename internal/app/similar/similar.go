// Package similar finds pairs of dialogues, or of programs, that are much
// alike. What it finds is evidence for staff to read, and no proof.
//
// Each work becomes a set of features: runs of three words, or rules. A feature
// weighs less the more works have it. A work is compared in full with only a
// few others, chosen by the features that they share, so the cost grows as n log n.
package similar

import (
	"cmp"
	"math"
	"runtime"
	"slices"
	"sync"
	"time"
)

// An Author says whose a work is. Works of one student or one team are never paired.
type Author struct {
	Student string
	Team    string    // empty for none
	At      time.Time // when the work was sent
}

func (a Author) sameAs(b Author) bool {
	return a.Student == b.Student || a.Team != "" && a.Team == b.Team
}

// A Pair is two works that are much alike.
type Pair struct {
	First, Second int     // indexes of the works; First was sent no later than Second
	Share         float64 // how much of the smaller work is in the other, from 0 to 1, by weight
	Shared        []Match // the longest passages, or the rarest rules
}

// A Match is a passage or a rule, as each of the two works has it.
type Match struct{ First, Second string }

const (
	holdersAsked = 4 // of the works that have a feature, the earliest so many get its vote
	compared     = 8 // the works with most votes, which are compared in full
	pairsKept    = 2 // for each work, so that a group of n copies makes about 2n pairs and not n²
	mostMatches  = 5 // for each pair

	// unseenWorks is added to the size of a class, so that in a small one a
	// feature which two works share still counts as rare.
	unseenWorks = 20
)

// A class is the features of all the works.
type class struct {
	authors  []Author
	features [][]int32             // for each work, sorted
	holders  [][holdersAsked]int32 // for each feature, the earliest works that have it: see earliest
	count    []int32               // for each feature, how many students have it
	weight   []float64             // for each feature
	order    []int                 // the works, the earliest first
	ids      map[uint64]int32
}

// inParallel returns fn(0) to fn(n-1), using all cores.
func inParallel[T any](n int, fn func(int) T) []T {
	results, cores := make([]T, n), runtime.GOMAXPROCS(0)
	var workers sync.WaitGroup
	for first := range cores {
		workers.Go(func() {
			for i := first; i < n; i += cores {
				results[i] = fn(i)
			}
		})
	}
	workers.Wait()
	return results
}

// newClass indexes the hashes of each work's features. It calls hashesOf from several goroutines.
func newClass(authors []Author, hashesOf func(work int) []uint64) *class {
	hashes, total := inParallel(len(authors), hashesOf), 0
	for _, list := range hashes {
		total += len(list)
	}
	c := &class{
		authors: authors, features: make([][]int32, len(authors)),
		holders: make([][holdersAsked]int32, 0, total), count: make([]int32, 0, total), ids: make(map[uint64]int32, total),
	}
	for work := range authors {
		c.order = append(c.order, work)
	}
	slices.SortStableFunc(c.order, func(a, b int) int { return authors[a].At.Compare(authors[b].At) })
	for _, work := range c.order {
		list := hashes[work]
		features := make([]int32, len(list))
		for i, hash := range list {
			features[i] = c.intern(hash)
		}
		slices.Sort(features)
		c.features[work] = slices.Compact(features)
		for _, f := range c.features[work] {
			c.hold(f, work)
		}
	}
	c.weight = make([]float64, len(c.count))
	for f, count := range c.count {
		c.weight[f] = math.Log(float64(len(authors)+unseenWorks) / float64(count))
	}
	return c
}

func (c *class) intern(hash uint64) int32 {
	id, known := c.ids[hash]
	if !known {
		id = int32(len(c.count))
		c.ids[hash] = id
		c.count, c.holders = append(c.count, 0), append(c.holders, [holdersAsked]int32{})
	}
	return id
}

// hold notes that a work has a feature, unless an earlier work by its author is noted.
func (c *class) hold(feature int32, work int) {
	holders := c.earliest(feature)
	if slices.ContainsFunc(holders, func(h int32) bool { return c.authors[h].sameAs(c.authors[work]) }) {
		return
	}
	c.count[feature]++
	if len(holders) < holdersAsked {
		c.holders[feature][len(holders)] = int32(work)
	}
}

// earliest returns the first few works that have a feature.
func (c *class) earliest(feature int32) []int32 {
	return c.holders[feature][:min(holdersAsked, c.count[feature])]
}

// An overlap is what two works have in common.
type overlap struct {
	share    float64
	features []int32
}

func (c *class) overlap(a, b int) overlap {
	var o overlap
	rest := c.features[b]
	for _, f := range c.features[a] {
		for len(rest) > 0 && rest[0] < f {
			rest = rest[1:]
		}
		if len(rest) > 0 && rest[0] == f {
			o.features = append(o.features, f)
		}
	}
	o.share = c.total(o.features) / min(c.total(c.features[a]), c.total(c.features[b]))
	return o
}

func (c *class) total(features []int32) (weight float64) {
	for _, f := range features {
		weight += c.weight[f]
	}
	return weight
}

// rare counts the features that at most 4 students, or a twentieth of the class, have.
func (c *class) rare(features []int32) (n int) {
	for _, f := range features {
		if int(c.count[f]) <= max(4, len(c.authors)/20) {
			n++
		}
	}
	return n
}

// candidates returns the earlier works that are most likely to resemble a work.
func (c *class) candidates(work int) []int {
	votes := map[int]float64{}
	for _, f := range c.features[work] {
		for _, holder := range c.earliest(f) {
			if int(holder) == work {
				break // the rest are later
			}
			votes[int(holder)] += c.weight[f]
		}
	}
	var list []int
	for other := range votes {
		if author := c.authors[other]; !author.sameAs(c.authors[work]) && !author.At.After(c.authors[work].At) {
			list = append(list, other)
		}
	}
	slices.SortFunc(list, func(a, b int) int {
		if order := cmp.Compare(votes[b], votes[a]); order != 0 {
			return order
		}
		return cmp.Or(c.authors[a].At.Compare(c.authors[b].At), cmp.Compare(a, b))
	})
	return list[:min(compared, len(list))]
}

// pairs returns the pairs whose overlap is alike, the most alike first.
func (c *class) pairs(alike func(overlap) bool) []Pair {
	mostAlike := func(a, b Pair) int { return cmp.Compare(b.Share, a.Share) }
	all := slices.Concat(inParallel(len(c.order), func(i int) (found []Pair) {
		work := c.order[i]
		for _, other := range c.candidates(work) {
			if o := c.overlap(other, work); alike(o) {
				found = append(found, Pair{First: other, Second: work, Share: o.share})
			}
		}
		slices.SortStableFunc(found, mostAlike)
		return found[:min(pairsKept, len(found))]
	})...)
	slices.SortStableFunc(all, mostAlike)
	return all
}
