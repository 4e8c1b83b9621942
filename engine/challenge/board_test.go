package challenge

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"testing"
	"testing/fstest"

	check "github.com/agon-chat/agon/engine/internal/enginetest"
)

func TestRanking(t *testing.T) {
	entry := func(id ID, entrant string, passed, work, bytes int, hash string, tokens ...uint64) Verified {
		v := Verified{Challenge: id, Entrant: entrant, Score: Score{passed, 4, work, bytes, hash}}
		for _, n := range tokens {
			v.Agent = &Agent{Tokens: &n}
		}
		return v
	}
	board := NewBoard([]Verified{
		entry(2, "fay", 4, 900, 9, "a", 5),
		entry(2, "ana", 3, 1, 9, "a", math.MaxUint64),
		entry(1, "fay", 3, 10, 9, "a", 7),
		entry(1, "eve", 4, 101, 1, "a"),
		entry(1, "dan", 4, 100, 6, "a"),
		entry(1, "cem", 4, 100, 5, "b"),
		entry(1, "ben", 4, 100, 5, "a"),
		entry(1, "ana", 2, 1, 1, "a", 1000),
		entry(1, "ana", 4, 100, 5, "a", 2),
	})
	var got []string
	for _, c := range board.Challenges {
		for _, row := range c.Rows {
			got = append(got, fmt.Sprintf("%d: %d %s", c.Index, row.Rank, row.Entrant))
		}
	}
	check.Equal(t, got, []string{"1: 1 ana", "1: 2 ben", "1: 3 cem", "1: 4 dan", "1: 5 eve", "1: 6 fay", "2: 1 fay", "2: 2 ana"})
	check.Equal(t, board.Global, []GlobalRow{
		{1, "ana", 1, 2, 100, new(uint64(math.MaxUint64))},
		{2, "ben", 1, 1, 100, nil},
		{3, "cem", 1, 1, 100, nil},
		{4, "dan", 1, 1, 100, nil},
		{5, "eve", 1, 1, 101, nil},
		{6, "fay", 1, 2, 900, new(uint64(12))},
	})
}

func TestReadBoard(t *testing.T) {
	dir := fstest.MapFS{
		"a.json":            {Data: evaluate(1, "compact", &Agent{Name: "ana", Tokens: new(uint64(0))})},
		"week2/B.JSON":      {Data: evaluate(1001, "resilient", nil)},
		"week2/par.json":    {Data: evaluate(1, "resilient", nil)},
		"README.md":         {Data: []byte("Results")},
		"__MACOSX/._a.json": {Data: []byte{0, 5, 22, 7}},
		".git/x.json":       {Data: []byte("{}")},
	}
	var progress []int
	board, err := ReadBoard(t.Context(), dir, func(done, total int) { progress = append(progress, done, total) })
	check.Check(t, err)
	check.Equal(t, progress, []int{1, 3, 2, 3, 3, 3})
	check.Golden(t, "board.golden", string(check.Must(json.MarshalIndent(board, "", "  ")))+"\n")

	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = ReadBoard(cancelled, dir, nil)
	check.Refused(t, err, "canceled")

	dir["a.json"].Data = check.Edit(t, dir["a.json"].Data, `"cases_passed":0`, `"cases_passed":4`)
	dir["z\x1b.json"] = &fstest.MapFile{}
	_, err = ReadBoard(t.Context(), dir, nil)
	check.Refused(t, err, "2 of 4 files did not verify. Mend or remove them:\na.json: line 1, column 125, at cases_passed:")
	check.Refused(t, err, `"z\x1b.json": line 1, column 1: the file is empty`)
}
