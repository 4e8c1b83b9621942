package challenge

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"math"
	"slices"

	"github.com/agon-chat/agon/engine/internal/folder"
)

// A Board ranks entrants on each challenge and over all of them.
type Board struct {
	Schema     string      `json:"schema"`
	Generator  int         `json:"generator"`
	Challenges []Standings `json:"challenges"`
	Global     []GlobalRow `json:"global"`
}

// Standings are the rows of one challenge, best first.
type Standings struct {
	Challenge string `json:"challenge"`
	Index     ID     `json:"index"`
	Band      int    `json:"band"`
	Rows      []Row  `json:"rows"`
}

// A Row is an entrant's best score on a challenge.
type Row struct {
	Rank    int    `json:"rank"`
	Entrant string `json:"entrant"`
	Passed  bool   `json:"passed"`
	Score
	Tokens *uint64 `json:"tokens,omitempty"`
}

// A GlobalRow sums an entrant's rows.
type GlobalRow struct {
	Rank      int     `json:"rank"`
	Entrant   string  `json:"entrant"`
	Cleared   int     `json:"cleared"`
	Attempted int     `json:"attempted"`
	TotalWork int     `json:"total_work"` // on cleared challenges only
	Tokens    *uint64 `json:"tokens,omitempty"`
}

// ReadBoard verifies every .json file in and under dir, on all cores, and
// ranks them. If any fails there is no board, and the error names the files.
// Progress, unless nil, is called after each file, one call at a time.
func ReadBoard(ctx context.Context, dir fs.FS, progress func(done, total int)) (Board, error) {
	cases := folder.Memo(Eval)
	results, err := folder.Read(ctx, dir, progress, func(_ string, data []byte) (Verified, error) {
		return VerifyOn(data, cases)
	})
	if err != nil {
		return Board{}, err
	}
	return NewBoard(results), nil
}

// NewBoard ranks results by [Compare], and full ties by name. An entrant keeps
// one row on each challenge: their best, or the first of equals.
func NewBoard(results []Verified) Board {
	byChallenge := map[ID][]Verified{}
	for _, r := range results {
		byChallenge[r.Challenge] = append(byChallenge[r.Challenge], r)
	}
	b := Board{Schema: "platonik-challenge-board-v1", Generator: generator, Challenges: []Standings{}}
	for _, id := range slices.Sorted(maps.Keys(byChallenge)) {
		b.Challenges = append(b.Challenges, Standings{id.String(), id, id.Band(), rank(byChallenge[id])})
	}
	b.Global = rankGlobally(b.Challenges)
	return b
}

func rank(results []Verified) []Row {
	slices.SortStableFunc(results, func(a, b Verified) int {
		return cmp.Or(Compare(a.Score, b.Score), cmp.Compare(a.Entrant, b.Entrant))
	})
	var rows []Row
	ranked := map[string]bool{}
	for _, r := range results {
		if ranked[r.Entrant] {
			continue
		}
		ranked[r.Entrant] = true
		row := Row{Rank: len(rows) + 1, Entrant: r.Entrant, Passed: r.Score.Passed(), Score: r.Score}
		if r.Agent != nil {
			row.Tokens = r.Agent.Tokens
		}
		rows = append(rows, row)
	}
	return rows
}

func rankGlobally(challenges []Standings) []GlobalRow {
	sums := map[string]GlobalRow{}
	for _, c := range challenges {
		for _, row := range c.Rows {
			sums[row.Entrant] = sums[row.Entrant].with(row)
		}
	}
	rows := slices.AppendSeq([]GlobalRow{}, maps.Values(sums))
	slices.SortFunc(rows, func(a, b GlobalRow) int {
		return cmp.Or(cmp.Compare(b.Cleared, a.Cleared), cmp.Compare(a.TotalWork, b.TotalWork), cmp.Compare(a.Entrant, b.Entrant))
	})
	for i := range rows {
		rows[i].Rank = i + 1
	}
	return rows
}

func (g GlobalRow) with(row Row) GlobalRow {
	g.Entrant = row.Entrant
	g.Attempted++
	if row.Passed {
		g.Cleared++
		g.TotalWork += row.TotalWork
	}
	if row.Tokens != nil {
		sum := *cmp.Or(g.Tokens, new(uint64))
		// Cap the sum: entrants choose these numbers, and an overflow would look small.
		g.Tokens = new(sum + min(*row.Tokens, math.MaxUint64-sum))
	}
	return g
}
