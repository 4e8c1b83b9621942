package similar

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
)

// A Program is one entry to a contest.
type Program struct {
	Author
	Program habitat.Program
}

// Honest programs for one task have much in common, so two are alike only if
// they share most of their rules, and several that few others have.
const (
	leastProgramShare = 0.7
	leastRareRules    = 3
)

// Programs compares programs rule by rule, whatever the order of the rules and
// of their conditions, and whichever memory slots they use. It discounts the
// rules of the given programs, such as the starter and those of the tutorial.
func Programs(programs []Program, given ...habitat.Program) []Pair {
	discounted := map[uint64]bool{}
	for _, p := range given {
		for _, rule := range p.Rules {
			discounted[shape(rule)] = true
		}
	}
	authors := make([]Author, len(programs))
	shapes := make([][]uint64, len(programs))
	for i, p := range programs {
		authors[i] = p.Author
		for _, rule := range p.Program.Rules {
			shapes[i] = append(shapes[i], shape(rule))
		}
	}
	c := newClass(authors, func(work int) []uint64 {
		return slices.DeleteFunc(slices.Clone(shapes[work]), func(hash uint64) bool { return discounted[hash] })
	})
	pairs := c.pairs(func(o overlap) bool { return o.share >= leastProgramShare && c.rare(o.features) >= leastRareRules })
	for i, p := range pairs {
		shared := c.overlap(p.First, p.Second).features
		slices.SortStableFunc(shared, func(a, b int32) int { return cmp.Compare(c.count[a], c.count[b]) })
		written := func(work int, feature int32) string {
			rule := slices.IndexFunc(shapes[work], func(hash uint64) bool { return !discounted[hash] && c.ids[hash] == feature })
			return notation.FormatRule(programs[work].Program.Rules[rule])
		}
		for _, f := range shared[:min(mostMatches, len(shared))] {
			pairs[i].Shared = append(pairs[i].Shared, Match{written(p.First, f), written(p.Second, f)})
		}
	}
	return pairs
}

// shape hashes what is left of a rule when its slots have no names and its
// conditions no order. Each slot is described by what the rule does with it.
func shape(rule habitat.Rule) uint64 {
	var parts []string
	uses := map[int][]string{}
	for _, c := range rule.When {
		if c.Kind == habitat.Memory {
			uses[c.Slot] = append(uses[c.Slot], fmt.Sprint("holds ", c.Number))
		} else {
			parts = append(parts, fmt.Sprint(c))
		}
	}
	action := rule.Action
	if action.Kind == habitat.WriteMemory {
		uses[action.Slot] = append(uses[action.Slot], "is written")
		action.Slot = 0
	}
	if r := rule.Remember; r != nil {
		uses[r.Slot] = append(uses[r.Slot], fmt.Sprint("becomes ", r.Value))
	}
	for _, list := range uses {
		slices.Sort(list)
		parts = append(parts, strings.Join(list, ","))
	}
	slices.Sort(parts)
	return maphash.String(seed, strings.Join(parts, ";")+":"+notation.FormatAction(action))
}
