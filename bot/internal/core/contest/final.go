package contest

import (
	"context"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/contest/standings"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/chart"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
)

const finalJob job.Kind[course.ActivityID] = "contest.final"

// postFinal posts the final standings and the salt, in one message.
func postFinal(ctx context.Context, r *job.Run, id course.ActivityID) error {
	var m *view.Message
	err := course.View(ctx, r, func(s *course.Scope) (err error) {
		if k := loadID(s, id); k.Ended && !k.Withdrawn {
			m, err = k.finalMessage()
		}
		return err
	})
	if err != nil || m == nil {
		return err
	}
	return course.Finish(ctx, r, func(s *course.Scope) error {
		send.Post(s, m)
		return nil
	})
}

func (k *contest) finalMessage() (*view.Message, error) {
	top, err := k.topOf(standings.All)
	if err != nil {
		return nil, err
	}
	m := k.boardMessage(top)
	leaders := slices.DeleteFunc(k.index().Page(top.board, 0, chart.MaxLines), func(r standings.Row) bool { return r.Rank == 0 })
	if len(leaders) > 0 {
		m.Blocks = slices.Insert(m.Blocks, 1, k.congratulate(top, leaders).Blocks...)
		m.Files = append(m.Files, k.race(top, leaders).Draw())
	}
	if k.secret() {
		if err := k.addReveal(m); err != nil {
			return nil, err
		}
	}
	m.Primary("Where am I?", "board "+string(k.ID)).Button("Your entries", "entries "+string(k.ID))
	if k.programsOut() {
		m.Button("Programs", "board "+string(k.ID)+" programs=yes")
	}
	return m, nil
}

func (k *contest) congratulate(top page, leaders []standings.Row) *view.Message {
	var winners []string
	for _, r := range leaders {
		if r.Rank == 1 {
			winners = append(winners, k.name(r.User))
		}
	}
	switch score := k.scoreText(top.board, leaders[0]); len(winners) {
	case 1:
		return view.Say("*%s* wins, with %s.", winners[0], score)
	case chart.MaxLines: // there may be more
		return view.Say("Many share first place, with %s. *%s* got there first.", score, winners[0])
	default:
		return view.Say("*%s* share first place, with %s.", spell.List(winners, "and"), score)
	}
}

// addReveal adds the salt of a secret contest that has ended.
func (k *contest) addReveal(m *view.Message) error {
	w, err := k.worlds()
	if err != nil {
		return err
	}
	manifest, err := w.manifest.MarshalJSON()
	m.Note("The worlds came from the salt `%s`. With the manifest, `agon season verify` checks it against the commitment, and checks any entry.", w.manifest.Salt.Hex())
	m.File(manifestFile, manifest)
	return err
}

// race charts how the leaders got there.
func (k *contest) race(top page, leaders []standings.Row) chart.Race {
	race := chart.Race{Title: k.Title + ": the race", From: k.Opens, To: k.Closes, Zone: k.s.Course.Zone()}
	merit := func(r standings.Row) int { return r.Score.CasesPassed }
	if k.countsClears(top.board) {
		merit = func(r standings.Row) int { return r.Cleared }
	}
	best := merit(leaders[0])
	var measure func(standings.Row) (score int, counts bool)
	switch {
	case len(leaders) > 1 && merit(leaders[1]) == best: // only work told the first two apart
		race.Measure, race.LowerIsBetter = "work with "+phrase.Count(best, "case", "cases").String()+" passed", true
		if leaders[0].Cleared == len(k.within(top.board)) {
			race.Measure = "work with every case passed"
		} else if k.countsClears(top.board) {
			race.Measure = "work with " + phrase.Count(best, "challenge", "challenges").String() + " cleared"
		}
		measure = func(r standings.Row) (int, bool) { return r.Score.TotalWork, merit(r) == best }
	case k.countsClears(top.board):
		race.Measure = "challenges cleared"
		measure = func(r standings.Row) (int, bool) { return r.Cleared, true }
	default:
		race.Measure = "cases passed"
		measure = func(r standings.Row) (int, bool) { return r.Score.CasesPassed, true }
	}
	scoreOf := func(sheet standings.Sheet) (int, bool) {
		r, onBoard := k.overall().Row(top.board, sheet)
		score, counts := measure(r)
		return score, onBoard && counts
	}
	if par, ok := scoreOf(top.par); ok {
		race.Par = &par
	}
	for _, leader := range leaders {
		line := chart.Line{Rank: leader.Rank, Name: k.name(leader.User)}
		sent := k.entriesOf(leader.User)
		slices.SortStableFunc(sent, func(a, b standings.Entry) int { return a.Compare(b.Origin) })
		var sheet standings.Sheet
		for i, e := range sent {
			if sheet = sheet.With(e); i+1 < len(sent) && sent[i+1].Arrival == e.Arrival {
				continue // one program sent to several challenges is one step
			}
			if score, ok := scoreOf(sheet); ok {
				line.Points = append(line.Points, chart.Point{At: e.At, Score: score})
			}
		}
		race.Lines = append(race.Lines, line)
	}
	return race
}
