package main

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/agon-chat/agon/engine/challenge"
)

// boardArgs is what "challenge board" and "season board" share.
type boardArgs struct {
	Dir   string `arg:"" help:"A folder or a zip of .json files."`
	JSON  bool   `xor:"form" help:"Print JSON, even on a terminal."`
	Table bool   `xor:"form" help:"Print tables, even into a file or a pipe."`

	byCases bool // the overall board counts cases, not clears
}

type boardReader func(ctx context.Context, dir fs.FS, progress func(done, total int)) (challenge.Board, error)

func (a boardArgs) print(ctx context.Context, t *terminal, read boardReader) error {
	info, err := os.Stat(a.Dir)
	if err != nil {
		return err
	}
	dir := os.DirFS(a.Dir)
	if !info.IsDir() {
		archive, err := zip.OpenReader(a.Dir)
		if err != nil {
			return fmt.Errorf("%s is neither a folder nor a zip: %w", a.Dir, err)
		}
		defer archive.Close()
		dir = archive
	}

	var progress func(done, total int)
	if isTerminal(t.err) {
		progress = showProgress(t.err)
	}
	board, err := read(ctx, dir, progress)
	if err != nil {
		return fmt.Errorf("%s: %w", a.Dir, err)
	}
	if len(board.Global) == 0 {
		fmt.Fprintf(t.err, "%s has no results. Only files whose names end in .json are read.\n", a.Dir)
	}
	switch tables := a.Table || isTerminal(t.out) && !a.JSON; {
	case tables && a.byCases:
		return errors.Join(writeTables(t.out, challenge.Board{Challenges: board.Challenges}), writeByCases(t.out, rankByCases(board)))
	case tables:
		return writeTables(t.out, board)
	case a.byCases:
		return t.printRecord(struct {
			challenge.Board
			Global []casesRow `json:"global"`
		}{board, rankByCases(board)})
	}
	return t.printRecord(board)
}

// showProgress keeps a count on one line, and wipes it at the end.
func showProgress(w io.Writer) func(done, total int) {
	var shown time.Time
	return func(done, total int) {
		line := fmt.Sprintf("Verified %d of %d files", done, total)
		if done == total {
			fmt.Fprintf(w, "\r%*s\r", len(line), "")
		} else if time.Since(shown) > 100*time.Millisecond {
			fmt.Fprint(w, "\r", line)
			shown = time.Now()
		}
	}
}

// writeTables prints a board as tables. Names go last, where their widths cannot upset the columns.
func writeTables(out io.Writer, board challenge.Board) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	for _, c := range board.Challenges {
		fmt.Fprintf(w, "%s (%s, band %d)\nRank\tCases\tWork\tBytes\t  Entrant\n", c.Challenge, c.Index.Family(), c.Band)
		for _, r := range c.Rows {
			fmt.Fprintf(w, "%d\t%d/%d\t%d\t%d\t  %s\n",
				r.Rank, r.CasesPassed, r.CasesTotal, r.TotalWork, r.ProgramBytes, entrantLabel(r.Entrant, r.Tokens))
		}
		fmt.Fprintln(w)
	}
	if len(board.Global) > 0 {
		fmt.Fprint(w, "Overall (work is on cleared challenges only)\nRank\tCleared\tWork\t  Entrant\n")
	}
	for _, r := range board.Global {
		fmt.Fprintf(w, "%d\t%d/%d\t%d\t  %s\n", r.Rank, r.Cleared, r.Attempted, r.TotalWork, entrantLabel(r.Entrant, r.Tokens))
	}
	return w.Flush()
}

// entrantLabel returns an entrant's name for a table. It quotes a name with control characters, which
// could control the terminal or forge a row.
func entrantLabel(name string, tokens *uint64) string {
	const widest = 60
	if runes := []rune(name); len(runes) > widest {
		name = string(runes[:widest]) + "…"
	}
	if strings.ContainsFunc(name, func(r rune) bool { return !strconv.IsPrint(r) }) {
		name = strconv.Quote(name)
	}
	if tokens != nil {
		return fmt.Sprintf("%s (%d tokens, self-reported)", name, *tokens)
	}
	return name
}
