package contest

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
)

// What one message has room for. mydata has the rest.
const (
	mostListed = 20
	mostFiles  = 4
)

func showEntries(c *command.Call) error {
	k, board, err := target(c, contestArg)
	if err != nil {
		return err
	}
	var others []*contest
	if c.Arg(contestArg) == "" {
		if others = entered(c); len(others) > 0 {
			k, others = others[0], others[1:]
		}
	}
	all := slices.DeleteFunc(k.entriesOf(c.User.ID), func(e standings.Entry) bool { return board != standings.All && e.Challenge != board })
	best := standings.Sheet{}.With(all...)

	m := view.Title("Your entries · %s", k.ref(board))
	if len(all) == 0 {
		m.Line("None yet.").Primary("How to enter", "show "+k.ref(board))
	} else {
		listEntries(m, all, best)
	}
	if len(best) == 1 {
		m.Line("The program of entry %d:", best[0].Number).Listing(notation.Format(k.submission(best[0]).Program))
	}
	if n := places.Count(c.Tx, k.key(string(c.User.ID))); n > 0 {
		m.Line("%s still being scored.", phrase.Count(n, "program is", "programs are"))
	}
	if who, _ := k.entrant(c.User.ID); who.Disqualified != "" {
		m.Line("You are disqualified, so these are not on the board.").Quote(who.Disqualified)
	} else if board != standings.All && k.Quota > 0 && !k.Ended {
		m.Line("%s left.", phrase.Count(k.left(c.User.ID, board), "entry", "entries"))
	}
	if err := k.attachResults(m, best); err != nil {
		return err
	}
	m.Button("Board", "board "+k.ref(board))
	if len(best) > 1 {
		k.offerChallenges(m, "entries", challengesOf(best))
	}
	for _, other := range others {
		m.Button(other.Title, "entries "+string(other.ID))
	}
	return c.Reply(m)
}

// entered returns the contests that the caller has entered, the latest first.
func entered(c *command.Call) []*contest {
	last := func(k *contest) entrant {
		who, _ := k.entrant(c.User.ID)
		return who
	}
	all := slices.DeleteFunc(visible(c.Scope), func(k *contest) bool { return last(k).Entries == 0 })
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b *contest) int { return last(b).Latest.Compare(last(a).Latest) })
	return all
}

func challengesOf(sheet standings.Sheet) (ids []challenge.ID) {
	for _, e := range sheet {
		ids = append(ids, e.Challenge)
	}
	return ids
}

// listEntries lists the best entries, and as many of the newest as there is room for.
func listEntries(m *view.Message, all []standings.Entry, best standings.Sheet) {
	var rows [][]string
	room := mostListed - len(best)
	for _, e := range slices.Backward(all) {
		mark := ""
		if b, _ := best.Best(e.Challenge); b.Number == e.Number {
			mark = "best"
		} else if room--; room < 0 {
			continue
		}
		rows = append(rows, []string{strconv.Itoa(e.Number), strconv.Itoa(int(e.Challenge)), casesText(e.Score), phrase.Number(e.Score.TotalWork), mark})
	}
	if m.Table([]string{"Entry>", "Challenge", "Cases>", "Work>", ""}, rows); len(rows) < len(all) {
		m.Note("These are %d of %s. `/challenge mydata` has them all.", len(rows), phrase.Number(len(all)))
	}
}

// attachResults attaches the files of the newest best entries, unless the worlds are secret.
func (k *contest) attachResults(m *view.Message, best standings.Sheet) error {
	if len(best) == 0 {
		return nil
	}
	if k.secret() && !k.Ended {
		m.Note("Result files would show the secret worlds, so they come with the final standings.")
		return nil
	}
	w, err := k.worlds()
	if err != nil {
		return err
	}
	newest := slices.SortedFunc(slices.Values(best), func(a, b standings.Entry) int { return b.Number - a.Number })
	for _, e := range newest[:min(len(newest), mostFiles)] {
		result, err := k.result(w, e)
		if err != nil {
			return err
		}
		m.File(fmt.Sprintf("%s-%d-entry-%d.json", k.ID, e.Challenge, e.Number), result)
	}
	if len(best) > mostFiles {
		m.Note("The files are of your newest best entries. For another, name its challenge: `/challenge entries %s`.", k.ref(newest[mostFiles].Challenge))
	}
	if k.secret() {
		return k.addReveal(m)
	}
	m.Note("`agon challenge verify` checks a result file.")
	return nil
}
