package contest

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/internal/app/coach"
)

// A verdict is how a program did on each challenge for which it had a place.
type verdict struct {
	program  habitat.Program
	outcomes []outcome
	overall  standings.Row // with no Rank if there is none to tell
}

type outcome struct {
	standings.Entry
	repeat bool            // Entry is the one that they sent before
	par    challenge.Score // on the same worlds
	best   standings.Entry // theirs on the boards, with this one counted
	rank   int             // of best; 0 if there is none to tell
}

func (v verdict) entries() (made []standings.Entry) {
	for _, o := range v.outcomes {
		if !o.repeat {
			made = append(made, o.Entry)
		}
	}
	return made
}

// verdictMessage tells an entrant how their program did, once it is stored.
func (k *contest) verdictMessage(sent arrival, v verdict) *view.Message {
	var m *view.Message
	if len(v.outcomes) == 1 {
		m = k.oneOutcome(v.outcomes[0])
	} else {
		m = k.manyOutcomes(v.outcomes)
	}
	if v.overall.Rank > 0 {
		m.Line("Overall: rank %s.", k.rankText(standings.All, v.overall.Rank))
	}
	full := slices.DeleteFunc(slices.Clone(k.within(sent.Board)), func(id challenge.ID) bool { return slices.Contains(sent.Place.Challenges, id) })
	if len(full) > 0 {
		m.Line("Not entered in %s, where you have no entries left.", formatChallenges(full))
	}
	if k.holds(sent.Place.At) {
		m.Note("The board is frozen, so there is no rank until the final standings. Your best entry counts.")
	}
	board := k.ref(sent.Board)
	m.Primary("Board", "board "+board)
	if sent.Board != standings.All || len(k.Challenges) == 1 {
		m.Offer("Try it", chat.Plain, withProgram("try "+board, v.program))
	}
	return m.Button("Your entries", "entries "+board)
}

func (k *contest) oneOutcome(o outcome) *view.Message {
	score := o.Score
	if o.repeat {
		return view.Say("You sent that program to `%s` before, so no entry was used. It passed %d of %d cases, with %s work.",
			k.ref(o.Challenge), score.CasesPassed, score.CasesTotal, phrase.Number(score.TotalWork))
	}
	m := view.Say("`%s`: passed *%d of %d* cases, with %s work and %s bytes.",
		k.ref(o.Challenge), score.CasesPassed, score.CasesTotal, phrase.Number(score.TotalWork), phrase.Number(score.ProgramBytes))
	m.Line("Par passes %d, with %s. %s", o.par.CasesPassed, phrase.Number(o.par.TotalWork), coach.AgainstPar(score, o.par, "case"))
	var standing []string
	switch {
	case o.rank > 0 && o.best.Number == o.Number:
		standing = append(standing, fmt.Sprintf("Rank %s.", k.rankText(o.Challenge, o.rank)))
	case o.rank > 0:
		standing = append(standing, fmt.Sprintf("Your best is still entry %d, at rank %s.", o.best.Number, k.rankText(o.Challenge, o.rank)))
	}
	if k.Quota > 0 {
		standing = append(standing, phrase.Count(k.left(o.User, o.Challenge), "entry", "entries").String()+" left.")
	}
	return m.Line("%s", strings.Join(standing, " "))
}

func (k *contest) manyOutcomes(outcomes []outcome) *view.Message {
	var (
		rows            [][]string
		repeated, ahead []challenge.ID
		bytes           = outcomes[0].Score.ProgramBytes
	)
	for _, o := range outcomes {
		row := []string{strconv.Itoa(int(o.Challenge)), casesText(o.Score), phrase.Number(o.Score.TotalWork), rankCell(o.rank)}
		if k.Quota > 0 {
			row = append(row, strconv.Itoa(k.left(o.User, o.Challenge)))
		}
		rows = append(rows, row)
		if o.repeat {
			repeated = append(repeated, o.Challenge)
		}
		if o.BeatsPar {
			ahead = append(ahead, o.Challenge)
		}
	}
	m := view.Say("Your program of %s bytes, in *%s*:", phrase.Number(bytes), k.Title)
	m.Table([]string{"Challenge", "Cases>", "Work>", "Rank>", "Left>"}[:len(rows[0])], rows)
	if len(ahead) > 0 {
		m.Line("It beats par on %s.", formatChallenges(ahead))
	} else {
		m.Line("It beats par on none of them.")
	}
	if len(repeated) > 0 {
		m.Line("You sent it to %s before, so no entry was used there.", formatChallenges(repeated))
	}
	return m
}

func (k *contest) rankText(board challenge.ID, rank int) string {
	return fmt.Sprintf("%s of %s", phrase.Number(rank), phrase.Number(max(rank, k.index().Size(board))))
}

func rankCell(rank int) string {
	if rank == 0 {
		return "–"
	}
	return strconv.Itoa(rank)
}

func casesText(s challenge.Score) string { return fmt.Sprintf("%d/%d", s.CasesPassed, s.CasesTotal) }
