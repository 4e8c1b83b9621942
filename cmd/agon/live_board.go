package main

import (
	"context"
	"errors"
	"fmt"
	"text/tabwriter"
)

// liveBoardCmd is "agon board". The boards of "challenge board" and "season board" come from files.
type liveBoardCmd struct {
	Contest string `arg:"" help:"A contest, or one of its challenges: cup or cup/1001."`
	Rows    int    `default:"1000" placeholder:"N" help:"Print at most N rows (default: 1000)."`
	formFlags
	remoteFlags
}

func (c *liveBoardCmd) Run(ctx context.Context, t *terminal) error {
	if c.Rows < 1 {
		return errors.New("--rows takes a number from 1")
	}
	client, err := c.client()
	if err != nil {
		return err
	}
	of, err := findBoard(ctx, client, c.Contest)
	if err != nil {
		return err
	}
	board, err := client.Board(ctx, of.contest, of.challenge, c.Rows)
	if err != nil {
		return err
	}
	if !c.forPerson(t) {
		return t.printRecord(board)
	}
	w := tabwriter.NewWriter(t.out, 0, 0, 2, ' ', tabwriter.AlignRight)
	if len(board.Rows) == 0 {
		fmt.Fprintf(w, "Nobody is on the board of %s yet.\n", of)
	} else {
		fmt.Fprint(w, "Rank\tCases\tWork\t  Entrant\n")
	}
	for _, r := range board.Rows {
		rank := "-"
		if r.Rank > 0 {
			rank = fmt.Sprint(r.Rank)
		}
		fmt.Fprintf(w, "%s\t%d\t%d\t  %s\n", rank, r.CasesPassed, r.TotalWork, entrantLabel(r.Name, nil))
	}
	if board.Frozen {
		fmt.Fprintln(w, "The board is frozen: newer entries count, but show only when the contest ends.")
	}
	return w.Flush()
}
