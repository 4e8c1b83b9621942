package layout

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/agon-chat/agon/bot/chat"
)

// Split cuts blocks into parts whose measure is at most limit.
//
// It cuts between blocks where it can. A block too large for any part is cut
// at a line, else a sentence, else a word, else a character, and both pieces
// keep its kind and styles; a table is cut between rows, and repeats its
// titles. All text survives except the line break at a cut. A part is over the
// limit only if a single character, date or channel link is.
func Split(blocks []chat.Block, limit int, measure func([]chat.Block) int) [][]chat.Block {
	fits := func(part []chat.Block) bool { return measure(part) <= limit }
	var parts [][]chat.Block
	for len(blocks) > 0 {
		var part []chat.Block
		part, blocks = firstPart(blocks, fits)
		parts = append(parts, part)
	}
	return parts
}

func firstPart(blocks []chat.Block, fits func([]chat.Block) bool) (part, rest []chat.Block) {
	n := largestOK(len(blocks), func(n int) bool { return fits(blocks[:n]) })
	if n == len(blocks) {
		return blocks, nil
	}
	// Keep a heading with the block after it, even if that block then has to be cut.
	if n > 1 && blocks[n-1].Kind == chat.Heading {
		return blocks[: n-1 : n-1], blocks[n-1:]
	}
	part = blocks[:n:n]
	next := blocks[n]
	if n > 0 && blocks[n-1].Kind != chat.Heading && fits(blocks[n:n+1]) {
		return part, blocks[n:]
	}
	cut := cutText
	if next.Table != nil {
		cut = cutTable
	}
	head, tail, ok := cut(next, n == 0, func(b chat.Block) bool { return fits(append(part, b)) })
	if !ok {
		return part, blocks[n:]
	}
	return append(part, head), slices.Concat(tail, blocks[n+1:])
}

// largestOK returns the largest n up to limit for which ok is true, or 0. It searches by doubling, so
// its cost depends on the answer and not on the limit.
func largestOK(limit int, ok func(n int) bool) int {
	low, high := 0, 1
	for high <= limit && ok(high) {
		low, high = high, 2*high
	}
	high = min(high, limit+1)
	return low + sort.Search(high-low-1, func(i int) bool { return !ok(low + i + 1) })
}

// cutTable cuts a table between rows, into a head that fits and the rest. If there is no good cut it
// reports false, unless must is set. cutText does the same for text.
func cutTable(b chat.Block, must bool, fits func(chat.Block) bool) (head chat.Block, tail []chat.Block, ok bool) {
	with := func(rows [][]string) chat.Block {
		return chat.Block{Kind: b.Kind, Table: &chat.Table{Columns: b.Table.Columns, Rows: rows}}
	}
	rows := b.Table.Rows
	if n := largestOK(len(rows)-1, func(n int) bool { return fits(with(rows[:n])) }); n > 0 {
		return with(rows[:n]), []chat.Block{with(rows[n:])}, true
	}
	if !must {
		return head, nil, false
	}
	return cutText(Flat(b), must, fits)
}

// Tick begins a milestone, so that it reads as something achieved.
const Tick = "✅ "

// Flat returns a block as spans alone: a table as fixed-width text for a phone,
// and a milestone with its Tick.
func Flat(b chat.Block) chat.Block {
	switch {
	case b.Table != nil:
		return chat.Block{Kind: chat.Listing, Spans: []chat.Span{{Text: strings.Join(Table(*b.Table, Phone), "\n")}}}
	case b.Kind == chat.Milestone:
		b.Spans = append([]chat.Span{{Text: Tick}}, b.Spans...)
	}
	return b
}

func cutText(b chat.Block, must bool, fits func(chat.Block) bool) (head chat.Block, tail []chat.Block, ok bool) {
	text := outline(b.Spans)
	upTo := func(at int) chat.Block { return slice(b, 0, len(strings.TrimSuffix(text[:at], "\n"))) }
	room := runeStart(text, largestOK(len(text), func(n int) bool { return fits(slice(b, 0, runeStart(text, n))) }))
	at := len(text)
	if room < len(text) {
		at = breakBefore(text, room, must, b.Kind == chat.Listing)
	}
	if at == 0 && !must {
		return head, nil, false
	}
	// Check again: because of markup, a shorter text can measure more.
	if at == 0 || !fits(upTo(at)) {
		_, first := utf8.DecodeRuneInString(text)
		at = max(room, first)
		head = slice(b, 0, at)
	} else {
		head = upTo(at)
	}
	if at < len(text) {
		tail = []chat.Block{slice(b, at, len(text))}
	}
	return head, tail, true
}

func runeStart(text string, at int) int {
	for back := at; back > at-utf8.UTFMax && back >= 0 && back < len(text); back-- {
		if utf8.RuneStart(text[back]) {
			return back
		}
	}
	return at
}

var breaks = [][]string{{"\n\n"}, {"\n"}, {". ", "! ", "? ", "。", "！", "？"}, {" "}}

// breakBefore finds where best to cut text so that at most room bytes come
// first, or returns 0.
func breakBefore(text string, room int, must, listing bool) int {
	if room > 0 && text[room] == '\n' {
		return room + 1
	}
	if at := strings.LastIndexByte(text[:room], '\n'); listing && (at > 0 || !must) {
		return at + 1
	}
	for _, marks := range breaks {
		best := 0
		for _, mark := range marks {
			if at := strings.LastIndex(text[:room], mark); at > 0 {
				best = max(best, at+len(mark))
			}
		}
		if best > room/2 {
			return best
		}
	}
	at := 0
	for must {
		character, _, _, _ := uniseg.FirstGraphemeClusterInString(text[at:], -1)
		if at+len(character) > room {
			break
		}
		at += len(character)
	}
	return at
}

// outline is the text of spans, with one byte for each that cannot be cut.
func outline(spans []chat.Span) string {
	var text strings.Builder
	for _, s := range spans {
		if whole(s) {
			s.Text = "#"
		}
		text.WriteString(s.Text)
	}
	return text.String()
}

func whole(s chat.Span) bool { return !s.Time.IsZero() || s.Channel != "" }

// slice returns the part of b between two offsets in its outline.
func slice(b chat.Block, from, to int) chat.Block {
	piece := chat.Block{Kind: b.Kind}
	for _, s := range b.Spans {
		size := len(s.Text)
		if whole(s) {
			size = 1
		}
		if start, end := max(from, 0), min(to, size); start < end {
			if !whole(s) {
				s.Text = s.Text[start:end]
			}
			piece.Spans = append(piece.Spans, s)
		}
		from, to = from-size, to-size
	}
	return piece
}
