package similar

import (
	"cmp"
	"hash/maphash"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/agon-chat/agon/session"
)

// A Dialogue is one student's attempt.
type Dialogue struct {
	Author
	Transcript []session.Line
}

const (
	runLength = 3   // words in a feature
	usualRuns = 400 // about how many runs the agent says in one dialogue

	// Two dialogues are alike if they share a good part of the shorter,
	// or a long stretch that few others have.
	leastShare    = 0.3
	leastRuns     = 15
	leastRareRuns = 50

	longestGap     = 4   // words that may differ within one passage
	longestPassage = 600 // bytes shown
)

// Dialogues compares the students' own words. It discounts what they share with
// the given texts, such as the scenario and the readings, and with what the agent said to them.
func Dialogues(dialogues []Dialogue, given ...string) []Pair {
	discounted := map[uint64]bool{}
	for _, text := range given {
		for _, r := range runs(nil, text) {
			discounted[r.hash] = true
		}
	}
	authors := make([]Author, len(dialogues))
	for i, d := range dialogues {
		authors[i] = d.Author
	}
	c := newClass(authors, func(work int) []uint64 {
		var hashes []uint64
		for r := range ownRuns(dialogues[work].Transcript, discounted) {
			hashes = append(hashes, r.hash)
		}
		return hashes
	})
	pairs := c.pairs(func(o overlap) bool {
		return o.share >= leastShare && len(o.features) >= leastRuns || c.rare(o.features) >= leastRareRuns && o.share >= leastShare/3
	})
	for i, p := range pairs {
		first, second := dialogues[p.First].Transcript, dialogues[p.Second].Transcript
		pairs[i].Shared = passages(first, second, ownRuns(first, discounted), ownRuns(second, discounted))
	}
	return pairs
}

// A run is a few words in a row, and where they are in a transcript.
type run struct {
	hash       uint64
	line, word int // word is the number of its first word in the line
	start, end int // in bytes
}

// ownRuns returns the student's runs, less those that are discounted or that the agent said first.
func ownRuns(transcript []session.Line, discounted map[uint64]bool) iter.Seq[run] {
	return func(yield func(run) bool) {
		heard := make(map[uint64]bool, usualRuns)
		var list []run
		for i, line := range transcript {
			list = runs(list, line.Text)
			for _, r := range list {
				r.line = i
				switch {
				case line.Speaker != session.Student:
					heard[r.hash] = true
				case line.Uncounted || heard[r.hash] || discounted[r.hash]:
				case !yield(r):
					return
				}
			}
		}
	}
}

// seed varies between processes, but only the equality of hashes is ever used.
var seed = maphash.MakeSeed()

// runs returns a text's runs, in the memory of a list that is no longer needed.
func runs(spare []run, text string) []run {
	list := appendWords(spare[:0], text)
	for i := range len(list) - runLength + 1 {
		for _, next := range list[i+1 : i+runLength] {
			list[i].hash = list[i].hash*31 + next.hash
			list[i].end = next.end
		}
	}
	return list[:max(0, len(list)-runLength+1)]
}

// appendWords adds a run for each word. Where a script puts no spaces between
// words, a word is taken to start at every character, and is two characters long.
func appendWords(list []run, text string) []run {
	for start := 0; start < len(text); {
		first, size := utf8.DecodeRuneInString(text[start:])
		if !inWord(first) {
			start += size
			continue
		}
		end, next := start+size, start+size
		if unspaced(first) {
			if second, size := utf8.DecodeRuneInString(text[end:]); unspaced(second) {
				end += size
			}
		} else {
			rest := strings.TrimLeftFunc(text[end:], func(r rune) bool { return inWord(r) && !unspaced(r) })
			end = len(text) - len(rest)
			next = end
		}
		folded := strings.ToLower(norm.NFKC.String(text[start:end]))
		list = append(list, run{hash: maphash.String(seed, folded), word: len(list), start: start, end: end})
		start = next
	}
	return list
}

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

func unspaced(r rune) bool {
	return r >= '\u0e00' && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// passages joins the shared runs that follow one another in both transcripts, and returns the longest results.
func passages(first, second []session.Line, firstRuns, secondRuns iter.Seq[run]) []Match {
	places := map[uint64][]run{}
	for r := range firstRuns {
		if len(places[r.hash]) < holdersAsked {
			places[r.hash] = append(places[r.hash], r)
		}
	}
	type passage struct{ first, second run }
	var list []passage
	for r := range secondRuns {
		matches := places[r.hash]
		if len(matches) == 0 {
			continue
		}
		if n := len(list) - 1; n >= 0 && list[n].second.leadsTo(r) {
			if i := slices.IndexFunc(matches, list[n].first.leadsTo); i >= 0 {
				list[n] = passage{list[n].first.through(matches[i]), list[n].second.through(r)}
				continue
			}
		}
		list = append(list, passage{matches[0], r})
	}
	slices.SortStableFunc(list, func(a, b passage) int { return cmp.Compare(b.second.end-b.second.start, a.second.end-a.second.start) })
	var shared []Match
	for _, p := range list[:min(mostMatches, len(list))] {
		shared = append(shared, Match{p.first.text(first), p.second.text(second)})
	}
	return shared
}

func (r run) leadsTo(next run) bool {
	return next.line == r.line && next.word > r.word && next.word-r.word <= runLength+longestGap
}

// through returns r stretched to the end of last, and with last's number, so that it can be stretched again.
func (r run) through(last run) run {
	r.word, r.end = last.word, last.end
	return r
}

func (r run) text(transcript []session.Line) string {
	text := transcript[r.line].Text[r.start:r.end]
	if len(text) > longestPassage {
		return strings.ToValidUTF8(text[:longestPassage], "") + "…"
	}
	return text
}
