package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/agon-chat/agon/engine/challenge"
)

// A casesRow is a row of an overall board that counts cases. Its work is on all challenges.
type casesRow struct {
	challenge.GlobalRow
	CasesPassed int `json:"cases_passed"`
}

// rankByCases ranks as a contest with "overall: cases" does: by cases passed,
// then by work. Equals share a rank, and whoever passed no case has rank 0.
func rankByCases(board challenge.Board) []casesRow {
	rows := make([]casesRow, len(board.Global))
	index := map[string]int{}
	for i, r := range board.Global {
		r.Rank, r.TotalWork = 0, 0
		rows[i].GlobalRow = r
		index[r.Entrant] = i
	}
	for _, c := range board.Challenges {
		for _, r := range c.Rows {
			rows[index[r.Entrant]].CasesPassed += r.CasesPassed
			rows[index[r.Entrant]].TotalWork += r.TotalWork
		}
	}
	compare := func(a, b casesRow) int { return cmp.Or(b.CasesPassed-a.CasesPassed, a.TotalWork-b.TotalWork) }
	slices.SortStableFunc(rows, compare)
	for i, r := range rows {
		switch {
		case r.CasesPassed == 0:
		case i > 0 && compare(rows[i-1], r) == 0:
			rows[i].Rank = rows[i-1].Rank
		default:
			rows[i].Rank = i + 1
		}
	}
	return rows
}

func writeByCases(out io.Writer, rows []casesRow) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(w, "Overall, by cases\nRank\tCases\tWork\t  Entrant\n")
	for _, r := range rows {
		rank := "-"
		if r.Rank > 0 {
			rank = fmt.Sprint(r.Rank)
		}
		fmt.Fprintf(w, "%s\t%d\t%d\t  %s\n", rank, r.CasesPassed, r.TotalWork, entrantLabel(r.Entrant, r.Tokens))
	}
	return w.Flush()
}
