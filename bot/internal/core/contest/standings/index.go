package standings

import (
	"fmt"
	"iter"
	"reflect"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/store"
)

// A filed sheet remembers under which keys its rows are.
type filed struct {
	Sheet   Sheet   `json:"best"`
	Overall Overall `json:"overall"`
}

var (
	sheets = store.NewTable[filed]("contest.sheet") // by contest and person
	rows   = store.NewTable[Row]("contest.row")     // by contest and place
	sizes  = store.NewTable[int]("contest.size")    // by contest and board
)

// An Index is one contest's boards, in one transaction. After a change of
// Overall, Set every sheet again.
type Index struct {
	Tx      *store.Tx
	Contest store.Key
	Overall Overall
}

func (x Index) board(id challenge.ID) store.Key { return x.Contest.Int(int64(id)) }

// Sheet returns what the boards hold of a person.
func (x Index) Sheet(user course.MemberID) Sheet {
	f, _ := sheets.Get(x.Tx, x.Contest.Str(string(user)))
	return f.Sheet
}

// Set makes a sheet what the boards hold of a person; an empty one takes them
// off. It reports whether any row changed.
func (x Index) Set(user course.MemberID, sheet Sheet) (changed bool) {
	key := x.Contest.Str(string(user))
	old, _ := sheets.Get(x.Tx, key)
	boards := []challenge.ID{All}
	for _, e := range old.Sheet.With(sheet...) {
		boards = append(boards, e.Challenge)
	}
	for _, board := range boards {
		before, had := old.Overall.Row(board, old.Sheet)
		after, has := x.Overall.Row(board, sheet)
		if had == has && before.Arrival == after.Arrival && before.Score == after.Score && (board != All || old.Overall == x.Overall) {
			continue
		}
		changed = changed || had || has
		if had {
			rows.Delete(x.Tx, x.Contest+old.Overall.place(board, before))
		}
		if has {
			rows.Put(x.Tx, x.Contest+x.Overall.place(board, after), after)
		}
		if had && !has {
			sizes.Put(x.Tx, x.board(board), x.Size(board)-1)
		} else if has && !had {
			sizes.Put(x.Tx, x.board(board), x.Size(board)+1)
		}
	}
	if len(sheet) == 0 {
		sheets.Delete(x.Tx, key)
	} else if changed {
		sheets.Put(x.Tx, key, filed{sheet, x.Overall})
	}
	return changed
}

// Size returns how many rows a board has.
func (x Index) Size(board challenge.ID) int {
	n, _ := sizes.Get(x.Tx, x.board(board))
	return n
}

// Page returns up to limit rows of a board, after skipping offset. It reads from the nearer end.
func (x Index) Page(board challenge.ID, offset, limit int) (page []Row) {
	if left := x.Size(board) - offset; left < offset {
		page = rows.PageFromEnd(x.Tx, x.board(board), left-limit, min(limit, left))
		slices.Reverse(page)
	} else {
		page = rows.Page(x.Tx, x.board(board), offset, limit)
	}
	rank := offset + 1
	if offset > 0 && len(page) > 0 {
		rank -= x.tiedAbove(board, page[0])
	}
	return x.Overall.number(board, page, offset, rank)
}

// tiedAbove counts the rows above r that share its rank.
func (x Index) tiedAbove(board challenge.ID, r Row) int {
	merit, ranked := x.Overall.merit(board, r)
	if !ranked {
		return 0
	}
	return rows.CountBefore(x.Tx, x.Contest+merit, x.Contest+x.Overall.place(board, r))
}

// Rows yields a board's rows in order, without their ranks.
func (x Index) Rows(board challenge.ID) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		for _, r := range rows.Scan(x.Tx, x.board(board)) {
			if !yield(r) {
				return
			}
		}
	}
}

// Sheets yields the sheet of everyone who is on the boards.
func (x Index) Sheets() iter.Seq[Sheet] {
	return func(yield func(Sheet) bool) {
		for _, f := range sheets.Scan(x.Tx, x.Contest) {
			if !yield(f.Sheet) {
				return
			}
		}
	}
}

// Find returns the row that a sheet has on a board, or would have once Set.
// It counts all those ahead, so keep it out of a transaction that writes.
func (x Index) Find(board challenge.ID, sheet Sheet) (Row, bool) {
	r, ok := x.Overall.Row(board, sheet)
	merit, ranked := x.Overall.merit(board, r)
	if !ok || !ranked {
		return r, ok
	}
	r.Rank = rows.CountBefore(x.Tx, x.board(board), x.Contest+merit) + 1
	// Work that passes nothing makes a total worse, and nobody is behind themselves.
	if old, had := x.Overall.Row(board, x.Sheet(r.User)); had && x.Overall.place(board, old) < merit {
		r.Rank--
	}
	return r, true
}

// Check returns an error unless the boards hold just those sheets.
func (x Index) Check(challenges []challenge.ID, want []Sheet) error {
	if n := sheets.Count(x.Tx, x.Contest); n != len(want) {
		return fmt.Errorf("the standings have %d sheets, not %d", n, len(want))
	}
	for _, sheet := range want {
		if !reflect.DeepEqual(x.Sheet(sheet[0].User), sheet) {
			return fmt.Errorf("the sheet of %s is not made of their best entries", sheet[0].Entrant)
		}
	}
	for _, board := range append([]challenge.ID{All}, challenges...) {
		ranked := x.Overall.Rank(board, want)
		same := func(a, b Row) bool { return reflect.DeepEqual(a, b) }
		if x.Size(board) != len(ranked) || !slices.EqualFunc(x.Page(board, 0, len(ranked)+1), ranked, same) {
			return fmt.Errorf("board %d does not match its entries", board)
		}
	}
	return nil
}
