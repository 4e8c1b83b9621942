package contest

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/internal/base/cell"
)

func (chatKind) Export(ctx context.Context, c *command.Call, _ course.Activity) error {
	return c.View(ctx, func() error {
		k, board, err := target(c, idArg)
		if err != nil {
			return err
		}
		if c.Arg("format") == "json" {
			return k.exportSeason(c, board)
		}
		return c.Reply(k.exportTable(board))
	})
}

func (k *contest) exportSeason(c *command.Call, board challenge.ID) error {
	switch table := "admin export " + k.ref(board); {
	case !k.secret():
		return view.Refuse("*%s* has public worlds, so it has no season to export. Each entrant's result files come with `/challenge entries`.", k.Title).Then("Export as CSV", table)
	case !k.Ended:
		m := view.Say("That file holds the salt, so nobody can have it until the standings of *%s* are final.", k.Title)
		return view.RefuseWith(m.Append(k.dates(k.Terms()))).Then("Export as CSV", table)
	}
	m := view.Say("Here is the season of *%s*: its manifest, and each entrant's best entries.", k.Title)
	if err := k.addSeason(m, board); err != nil {
		return err
	}
	if k.Programs == privatePrograms {
		m.Note("It holds their programs, which this contest keeps private.")
	}
	return c.Reply(m.Button("Export as CSV", "admin export "+k.ref(board)))
}

var (
	overallColumns   = []string{"rank", "entrant", "cleared", "cases_passed", "beat_par", "attempted", "total_work"}
	challengeColumns = []string{"rank", "entrant", "passed", "cases_passed", "cases_total", "total_work", "program_bytes", "submission_hash", "agent", "tokens"}
)

// exportTable gives staff a board as it really stands, whatever the freeze.
func (k *contest) exportTable(board challenge.ID) *view.Message {
	everyone := k.everyone()
	var sheets []standings.Sheet
	for _, sent := range everyone {
		sheets = append(sheets, standings.Sheet{}.With(sent...))
	}
	columns, n := challengeColumns, strconv.Itoa
	if board == standings.All {
		columns = overallColumns
	}
	var rows [][]string
	for _, r := range k.overall().Rank(board, sheets) {
		rank, score := "", r.Score
		if r.Rank > 0 {
			rank = n(r.Rank)
		}
		row := append(k.s.Person(r.User).Cells(), rank, r.Entrant)
		if board == standings.All {
			row = append(row, n(r.Cleared), n(score.CasesPassed), n(len(reached(everyone[r.User], beatsPar))), n(r.Attempted), n(score.TotalWork))
		} else {
			row = append(row, strconv.FormatBool(score.Passed()), n(score.CasesPassed), n(score.CasesTotal), n(score.TotalWork),
				n(score.ProgramBytes), score.SubmissionHash, cmp.Or(r.Agent, &challenge.Agent{}).Name, tokensCell(r.Agent))
		}
		rows = append(rows, row)
	}
	m := view.Say("Here are the standings of `%s`: %s.", k.ref(board), phrase.Count(len(rows), "entrant", "entrants"))
	if k.frozen() {
		m.Line("They include entries that the frozen board hides, so keep them from entrants.")
	}
	if board != standings.All {
		m.Note("`agent` and `tokens` are self-reported.")
	}
	if k.Ended && k.secret() {
		m.Button("Export the season", "admin export "+k.ref(board)+" json")
	}
	return m.File(k.fileName(board)+".csv", cell.CSV(slices.Concat(course.PersonColumns(), columns), rows)).Button("Progress", "admin progress "+k.ref(board))
}

func tokensCell(a *challenge.Agent) string {
	if a == nil || a.Tokens == nil {
		return ""
	}
	return strconv.FormatUint(*a.Tokens, 10)
}
