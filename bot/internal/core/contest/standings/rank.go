// Package standings ranks a contest's entrants.
//
// One function, merit, says who is ahead, by turning a row into a key that
// sorts as it ranks. An [Index] stores rows under those keys, so a page of a
// board is a short scan and a rank is a count of keys. [Overall.Rank] sorts by
// the same keys in memory, for standings that are not on show.
package standings

import (
	"cmp"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/store"
)

// All stands in place of a challenge for the overall board.
const All challenge.ID = 0

// Overall says what the overall board counts.
type Overall string

// The things to count.
const (
	Cases  Overall = "cases"  // cases passed, then all the work
	Clears Overall = "clears" // challenges cleared, then the work on those
)

// A Row is a person's line on a board.
type Row struct {
	// Rank is shared by equal scores. It is 0 for someone who has nothing that
	// the overall board counts.
	Rank int `json:"-"`
	Origin
	// Score is summed on the overall board, where it has no bytes and no hash.
	Score     challenge.Score  `json:"score"`
	Cleared   int              `json:"cleared,omitempty"`
	Attempted int              `json:"attempted"`
	Agent     *challenge.Agent `json:"agent,omitempty"`
}

// An Origin says who sent an entry, and when.
type Origin struct {
	User    course.MemberID `json:"user"`
	Entrant string          `json:"entrant"` // their opaque id
	At      time.Time       `json:"at"`
	Arrival int64           `json:"arrival"` // orders those sent at the same moment
	// Tokens is how many model tokens the entrant had spent by then, as measured.
	Tokens int `json:"tokens,omitempty"`
}

// Compare is negative if o was sent before other.
func (o Origin) Compare(other Origin) int {
	return cmp.Or(o.At.Compare(other.At), cmp.Compare(o.Arrival, other.Arrival))
}

// merit returns a key that sorts better rows first, and is the same for those
// that share a rank. On a challenge it is challenge.Compare without the hash,
// which an entrant could grind.
func (o Overall) merit(board challenge.ID, r Row) (key store.Key, ranked bool) {
	counted := r.Score.CasesPassed
	if board == All && o == Clears {
		counted = r.Cleared
	}
	key = store.K().Int(int64(board)).Int(-int64(counted))
	if board == All && counted == 0 {
		// Least work would put whoever does nothing first.
		return key.Int(-int64(r.Score.CasesPassed)), false
	}
	return key.Int(int64(r.Score.TotalWork)).Int(int64(r.Score.ProgramBytes)), true
}

// place orders rows of equal merit too: the earlier entry comes first.
func (o Overall) place(board challenge.ID, r Row) store.Key {
	key, _ := o.merit(board, r)
	return key.Time(r.At).Int(r.Arrival)
}

// Compare is negative if a comes before b on a board.
func (o Overall) Compare(board challenge.ID, a, b Row) int {
	return cmp.Compare(o.place(board, a), o.place(board, b))
}

// Rank returns a whole board.
func (o Overall) Rank(board challenge.ID, sheets []Sheet) []Row {
	type placed struct {
		key store.Key
		row Row
	}
	var all []placed
	for _, sheet := range sheets {
		if r, ok := o.Row(board, sheet); ok {
			all = append(all, placed{o.place(board, r), r})
		}
	}
	slices.SortFunc(all, func(a, b placed) int { return cmp.Compare(a.key, b.key) })
	var rows []Row
	for _, p := range all {
		rows = append(rows, p.row)
	}
	return o.number(board, rows, 0, 1)
}

// number ranks a run of rows, given how many come before it and the first one's rank.
func (o Overall) number(board challenge.ID, rows []Row, offset, rank int) []Row {
	var last store.Key
	for i := range rows {
		merit, ranked := o.merit(board, rows[i])
		if i > 0 && merit != last {
			rank = offset + i + 1
		}
		last = merit
		if ranked {
			rows[i].Rank = rank
		}
	}
	return rows
}
