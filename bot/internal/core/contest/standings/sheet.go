package standings

import (
	"cmp"
	"slices"

	"github.com/agon-chat/agon/engine/challenge"
)

// An Entry is a program's score on one challenge.
type Entry struct {
	Origin
	Challenge challenge.ID     `json:"challenge"`
	Number    int              `json:"number"` // the entrant's count across the contest, from 1
	Score     challenge.Score  `json:"score"`
	BeatsPar  bool             `json:"beats_par,omitempty"` // on the same worlds
	Agent     *challenge.Agent `json:"agent,omitempty"`
}

func (e Entry) row() Row {
	r := Row{Origin: e.Origin, Score: e.Score, Attempted: 1, Agent: e.Agent}
	if e.Score.Passed() {
		r.Cleared = 1
	}
	return r
}

// A Sheet is one person's best entry on each challenge that they have
// entered, in the order of the challenges.
type Sheet []Entry

func (s Sheet) search(id challenge.ID) (int, bool) {
	return slices.BinarySearchFunc(s, id, func(e Entry, id challenge.ID) int { return cmp.Compare(e.Challenge, id) })
}

// Best returns the entry that counts on a challenge.
func (s Sheet) Best(id challenge.ID) (Entry, bool) {
	if i, ok := s.search(id); ok {
		return s[i], true
	}
	return Entry{}, false
}

// With returns a copy of the sheet with those of the entries that improve on it.
func (s Sheet) With(entries ...Entry) Sheet {
	s = slices.Clone(s)
	for _, e := range entries {
		switch i, ok := s.search(e.Challenge); {
		case !ok:
			s = slices.Insert(s, i, e)
		case Cases.Compare(e.Challenge, e.row(), s[i].row()) < 0:
			s[i] = e
		}
	}
	return s
}

// Row returns a sheet's row on a board, without its rank, if it has one there.
func (o Overall) Row(board challenge.ID, s Sheet) (Row, bool) {
	if board != All {
		e, ok := s.Best(board)
		return e.row(), ok
	}
	if len(s) == 0 {
		return Row{}, false
	}
	sum, dated := Row{Origin: s[0].Origin, Attempted: len(s)}, false
	for _, e := range s {
		sum.Cleared += e.row().Cleared
		sum.Score.CasesPassed += e.Score.CasesPassed
		sum.Score.CasesTotal += e.Score.CasesTotal
		if o == Clears && !e.Score.Passed() {
			continue
		}
		sum.Score.TotalWork += e.Score.TotalWork
		if !dated || e.Compare(sum.Origin) > 0 { // a total is as old as its newest part
			sum.Origin, dated = e.Origin, true
		}
	}
	return sum, true
}
