package contests

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
)

// How many entries and files one message has room for. The command mydata has the rest.
const (
	mostListed = 20
	mostFiles  = 4
)

func showEntries(c *command.Call) error {
	_, t, err := target(c, contestArg)
	if err != nil {
		return err
	}
	var others []contest.Info
	if c.Arg(contestArg) == "" {
		others = contest.Entered(c.Participant())
	}
	if len(others) > 0 {
		t.Contest = others[0].ID
		others = others[1:]
	}
	own, err := contest.Entries(c.Participant(), t)
	if err != nil {
		return err
	}
	best := slices.DeleteFunc(slices.Clone(own.Entries), func(e contest.Entry) bool { return !e.IsBest })

	m := view.Title("Your entries · %s", t)
	if len(own.Entries) == 0 {
		m.Line("None yet.").Primary("How to enter", line("show", t))
	} else {
		listEntries(m, own.Entries, mostListed-len(best))
	}
	if len(best) == 1 {
		m.Line("The program of entry %d:", best[0].Number).Listing(notation.FormatPrograms(best[0].Program))
	}
	addUnscored(m, own.Unscored)
	if own.Unranked {
		m.Note("%s", unranked)
	}
	if own.Disqualified != "" {
		m.Line("You are disqualified, so these are not on the board.").Quote(own.Disqualified)
	} else if t.Challenge != contest.All && own.Quota > 0 && !own.Ended {
		m.Line("%s left.", countEntries(own.Left))
	}
	if err := attachResults(c, m, own, best); err != nil {
		return err
	}
	m.Button("Board", line("board", t))
	if len(best) > 1 {
		offerChallenges(m, "entries", own.Info, challengesOf(best))
	}
	for _, other := range others {
		m.Button(other.Title, "entries "+string(other.ID))
	}
	return c.Reply(m)
}

func addUnscored(m *view.Message, n int) {
	if n == 1 {
		m.Line("1 program is still being scored.")
	} else if n > 1 {
		m.Line("%s programs are still being scored.", phrase.Number(n))
	}
}

// challengesOf returns the entries' challenges, in rising order.
func challengesOf(entries []contest.Entry) (ids []challenge.ID) {
	for _, e := range entries {
		ids = append(ids, e.Challenge)
	}
	slices.Sort(ids)
	return ids
}

// listEntries lists the best entries, and as many of the newest others as there is room for.
func listEntries(m *view.Message, all []contest.Entry, room int) {
	var rows [][]string
	for _, e := range slices.Backward(all) {
		mark := ""
		switch {
		case e.IsBest:
			mark = "best"
		case room > 0:
			room--
		default:
			continue
		}
		rows = append(rows, []string{
			strconv.Itoa(e.Number), strconv.Itoa(int(e.Challenge)),
			casesCell(e.Score.CasesPassed, e.Score.CasesTotal), phrase.Number(e.Score.TotalWork), mark,
		})
	}
	m.Table([]string{"Entry>", "Challenge", "Cases>", "Work>", ""}, rows)
	if len(rows) < len(all) {
		m.Note("These are %d of %s. `/challenge mydata` has them all.", len(rows), phrase.Number(len(all)))
	}
}

// attachResults attaches the files of the newest best entries, or says why they are not out yet.
func attachResults(c *command.Call, m *view.Message, own contest.OwnEntries, best []contest.Entry) error {
	if len(best) == 0 {
		return nil
	}
	newest := slices.Clone(best)
	slices.Reverse(newest)
	for _, e := range newest[:min(len(newest), mostFiles)] {
		result, err := contest.Result(c.Participant(), own.ID, e.Number)
		if r, ok := refusal.As(err); ok && errors.Is(err, contest.ErrNotFinal) {
			m.Note("%s", r.Phrase)
			return nil
		}
		if err != nil {
			return err
		}
		m.File(fmt.Sprintf("%s-%d-entry-%d.json", own.ID, e.Challenge, e.Number), result)
	}
	if len(newest) > mostFiles {
		m.Note("The files are of your newest best entries. For another, name its challenge: `/challenge entries %s`.",
			own.Target(newest[mostFiles].Challenge))
	}
	addReveal(m, own.Reveal)
	if !own.Secret() {
		m.Note("`agon challenge verify` checks a result file.")
	}
	return nil
}
