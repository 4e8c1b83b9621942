package standings

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/store"
)

var start = time.Date(2027, 1, 11, 9, 0, 0, 0, time.UTC)

func open(t testing.TB) *store.DB {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "agon.db"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func entry(name string, id challenge.ID, arrival int, sent time.Duration, score challenge.Score) Entry {
	return Entry{Origin: Origin{User: course.MemberID(name), Entrant: name, At: start.Add(sent), Arrival: int64(arrival)}, Challenge: id, Score: score}
}

var challenges = []challenge.ID{1, 2, 1001}

// draw makes entries from so few values that ties are common, and of both one and two digits.
func draw(t *rapid.T, arrival int) Entry {
	return entry(rapid.SampledFrom([]string{"ana", "ben", "cy", "di", "eve", "flo"}).Draw(t, "name"), rapid.SampledFrom(challenges).Draw(t, "challenge"),
		arrival, time.Duration(rapid.IntRange(0, 3).Draw(t, "sent")), challenge.Score{
			CasesPassed: rapid.SampledFrom([]int{0, 9, 10}).Draw(t, "passed"), CasesTotal: 10,
			TotalWork: rapid.IntRange(9, 11).Draw(t, "work"), ProgramBytes: rapid.IntRange(9, 10).Draw(t, "bytes"),
		})
}

func TestTheIndexRanksAsTheEngineDoes(t *testing.T) {
	db, undo := open(t), errors.New("undo")
	rapid.Check(t, func(r *rapid.T) {
		var failure error
		var steps []Entry
		for arrival := range rapid.IntRange(0, 40).Draw(r, "entries") {
			steps = append(steps, draw(r, arrival+1))
		}
		gone, pageSize := draw(r, 0).User, rapid.IntRange(1, 4).Draw(r, "page")
		err := db.Update(t.Context(), func(tx *store.Tx) error {
			failure = play(Index{Tx: tx, Contest: store.K("cup"), Overall: Cases}, steps, gone, pageSize)
			return undo
		})
		if failure != nil || !errors.Is(err, undo) {
			r.Fatal(failure, err)
		}
	})
}

// play enters the entries, takes one person off, and compares every board
// with the engine's, under each way of counting.
func play(x Index, entries []Entry, gone course.MemberID, pageSize int) error {
	for _, e := range entries {
		sheet := x.Sheet(e.User).With(e)
		foretold, _ := x.Find(All, sheet)
		x.Set(e.User, sheet)
		if got, _ := x.Find(All, x.Sheet(e.User)); got.Rank != foretold.Rank {
			return fmt.Errorf("%s was told rank %d, and has %d", e.User, foretold.Rank, got.Rank)
		}
	}
	x.Set(gone, nil)
	entries = slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.User == gone })
	slices.SortFunc(entries, func(a, b Entry) int { return a.Compare(b.Origin) })
	var results []challenge.Verified
	for _, e := range entries {
		results = append(results, challenge.Verified{Challenge: e.Challenge, Entrant: e.Entrant, Score: e.Score})
	}
	plain := challenge.NewBoard(results)

	totals := map[string]challenge.Score{}
	for _, c := range plain.Challenges {
		want := map[string]challenge.Score{}
		for _, row := range c.Rows {
			want[row.Entrant] = row.Score
			totals[row.Entrant] = challenge.Score{CasesPassed: totals[row.Entrant].CasesPassed + row.CasesPassed, TotalWork: totals[row.Entrant].TotalWork + row.TotalWork}
		}
		if err := compare(x, c.Index, want, pageSize); err != nil {
			return err
		}
		for _, row := range x.Page(c.Index, 0, len(want)) {
			first := entries[slices.IndexFunc(entries, func(e Entry) bool { return e.User == row.User && e.Challenge == c.Index && e.Score == row.Score })]
			if row.Arrival != first.Arrival {
				return fmt.Errorf("%s is dated by entry %d, not by the first as good, %d", row.User, row.Arrival, first.Arrival)
			}
		}
	}
	if err := compare(x, All, totals, pageSize); err != nil {
		return err
	}

	x.Overall = Clears
	var all []Sheet
	for _, row := range plain.Global {
		user := course.MemberID(row.Entrant)
		x.Set(user, x.Sheet(user))
		all, totals[row.Entrant] = append(all, x.Sheet(user)), challenge.Score{CasesPassed: row.Cleared, TotalWork: row.TotalWork}
	}
	return cmp.Or(compare(x, All, totals, pageSize), x.Check(challenges, all))
}

// compare holds a board, read page by page, to the scores that it should rank.
// On an overall board, CasesPassed stands for whatever is counted.
func compare(x Index, board challenge.ID, want map[string]challenge.Score, pageSize int) error {
	var rows []Row
	for offset := 0; offset <= len(want); offset += pageSize {
		rows = append(rows, x.Page(board, offset, pageSize)...)
	}
	if len(rows) != len(want) || x.Size(board) != len(want) {
		return fmt.Errorf("board %d has %d rows and says %d, want %d", board, len(rows), x.Size(board), len(want))
	}
	for i, row := range rows {
		mine, rank := want[row.Entrant], 1
		for _, other := range want {
			if challenge.Compare(other, mine) < 0 {
				rank++
			}
		}
		if board == All && mine.CasesPassed == 0 {
			rank = 0
		}
		if own, _ := x.Find(board, x.Sheet(row.User)); row.Rank != rank || own.Rank != rank || row.Score.TotalWork != mine.TotalWork {
			return fmt.Errorf("board %d has %+v, whose own rank is %d; want rank %d for %+v", board, row, own.Rank, rank, mine)
		}
		if i == 0 || rank == 0 {
			continue
		}
		if above := rows[i-1]; above.Rank == 0 || cmp.Or(above.Rank-rank, above.Compare(row.Origin)) > 0 {
			return fmt.Errorf("board %d has %+v above %+v", board, above, row)
		}
	}
	return nil
}

func TestAHashBreaksNoTie(t *testing.T) {
	early := entry("zed", 1, 2, 0, challenge.Score{CasesTotal: 4, SubmissionHash: "sha256:f"})
	late := entry("ana", 1, 1, time.Second, challenge.Score{CasesTotal: 4, SubmissionHash: "sha256:0"})
	if rows := Cases.Rank(1, []Sheet{{late}, {early}}); rows[0].User != "zed" || rows[0].Rank != 1 || rows[1].Rank != 1 {
		t.Errorf("the board is %+v", rows)
	}
}
