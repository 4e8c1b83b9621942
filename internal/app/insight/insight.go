// Package insight counts what a class understood and misunderstood. It counts
// only tags that carry a quote which package session found in a student's words.
package insight

import (
	"cmp"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/agon-chat/agon/session"
)

// A Work is what is known of one student's counting attempt.
type Work struct {
	Student string             // any id; it is never sent to a model
	Tags    []session.Tag      // none if the attempt has not been read for misconceptions
	Rows    []session.RowGrade // the levels that stand, from staff or else from the judge
}

// tag returns the zero Tag if the work has not been read for that misconception.
func (w Work) tag(id string) session.Tag {
	for _, t := range w.Tags {
		if t.ID == id {
			return t
		}
	}
	return session.Tag{}
}

// A Count says how a class stands on one misconception. Each student is in exactly one of its groups.
type Count struct {
	session.Misconception
	Mistaken    []string // the students who make the error, whom a follow-up is for
	Sound       int      // get the point right
	Silent      int      // show neither
	Unsupported int      // the judge saw the error, but gave no quote that was found
	Unread      int      // not yet read for this misconception

	Quotes []string // up to three different ones, in an order that does not tell whose they are
}

// Misconceptions counts each misconception, the commonest first.
func Misconceptions(list []session.Misconception, class []Work) []Count {
	var counts []Count
	for _, m := range list {
		c := Count{Misconception: m}
		var quotes []string
		for _, w := range class {
			switch tag := w.tag(m.ID); tag.Stance {
			case session.StanceMistaken:
				c.Mistaken = append(c.Mistaken, w.Student)
				quotes = append(quotes, tag.Quote)
			case session.StanceSound:
				c.Sound++
			case session.StanceSilent:
				c.Silent++
			case session.StanceUnsupported:
				c.Unsupported++
			default:
				c.Unread++
			}
		}
		c.Quotes = sample(quotes, func(quote string) string { return quote })
		counts = append(counts, c)
	}
	slices.SortStableFunc(counts, func(a, b Count) int { return cmp.Compare(len(b.Mistaken), len(a.Mistaken)) })
	return counts
}

const (
	sampleSize = 3

	// A quote of this many bytes can be understood alone, and fits on a slide.
	shortestGoodQuote = 30
	longestGoodQuote  = 300
)

// sample picks a few items with different quotes. It prefers quotes of a good
// length, and else goes by a hash, so the items' order makes no difference.
func sample[T any](items []T, quote func(T) string) []T {
	type ranked struct {
		item   T
		folded string
		rank   uint64
	}
	all := make([]ranked, len(items))
	for i, item := range items {
		folded := strings.ToLower(quote(item))
		all[i] = ranked{item, folded, uint64(crc32.ChecksumIEEE([]byte(folded)))}
		if len(folded) < shortestGoodQuote || len(folded) > longestGoodQuote {
			all[i].rank += 1 << 32
		}
	}
	slices.SortFunc(all, func(a, b ranked) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), strings.Compare(quote(a.item), quote(b.item)))
	})
	all = slices.CompactFunc(all, func(a, b ranked) bool { return a.folded == b.folded })
	var picked []T
	for _, r := range all[:min(sampleSize, len(all))] {
		picked = append(picked, r.item)
	}
	return picked
}

// A Spread says how a class did on one row of a rubric.
type Spread struct {
	Row      session.Row
	Students []int   // how many got each level of Row.Rising
	Marked   int     // their sum
	Mean     float64 // in points; 0 if nobody is marked
}

// Spreads counts the levels of each row. Work that was marked by another
// version of the rubric counts on the rows that still have a level of its points.
func Spreads(rubric session.Rubric, class []Work) []Spread {
	var spreads []Spread
	for _, row := range rubric {
		levels := row.Rising()
		s := Spread{Row: row, Students: make([]int, len(levels))}
		for _, w := range class {
			for _, given := range w.Rows {
				level := slices.IndexFunc(levels, func(l session.Level) bool { return l.Points == given.Points })
				if given.ID == row.ID && level >= 0 {
					s.Students[level]++
					s.Marked++
					s.Mean += given.Points
				}
			}
		}
		s.Mean /= float64(max(1, s.Marked))
		spreads = append(spreads, s)
	}
	return spreads
}
