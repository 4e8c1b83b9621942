package cups

import (
	"fmt"
	"net/url"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/face/web/replay"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/coach"
)

// How many of the best take part in the finale, and in a race.
const (
	mostFinishers = 10
	mostRunners   = 4
)

func (p *pages) finale(r *page.Request) error {
	v, err := loadBoard(r)
	if err != nil {
		return err
	}
	v.Board = v.MainBoard()
	finale, err := p.finales.Get(v.id, r.Clock, func() (f contest.Finale, err error) {
		err = p.pool.Do(r, func() error {
			return v.id.read(r, func(s *course.Scope) (err error) {
				f, err = contest.PublicFinale(s, v.id.Contest, mostFinishers)
				return err
			})
		})
		return f, err
	})
	if err != nil {
		return err
	}
	podium := slices.DeleteFunc(slices.Clone(finale.Finishers), func(f contest.Finisher) bool { return f.Rank == 0 })
	return r.Show(finalePage, struct {
		view
		Finale contest.Finale
		Podium []contest.Finisher
	}{v, finale, podium[:min(len(podium), 3)]})
}

type raceView struct {
	contest.Lineup
	Path    string
	World   int   // from 1
	Passers []int // for each world, how many of the runners pass it
	Lanes   []lane
}

type lane struct {
	contest.Row
	Replay     replay.Replay
	Program    string
	Playground string // the path that opens the program there
}

// race shows the leaders of a challenge side by side, in the revealed world that the field "world" names.
func (p *pages) race(r *page.Request) error {
	id, err := boardOf(r)
	if err != nil {
		return err
	}
	v := raceView{Path: id.path(), World: r.Number("world")}
	err = id.read(r, func(s *course.Scope) (err error) {
		v.Lineup, err = contest.PublicLineup(s, id.Target, mostRunners)
		return err
	})
	if err == nil {
		err = p.pool.Do(r, v.run)
	}
	if err != nil {
		return err
	}
	return r.Show(racePage, v)
}

// run runs the leaders in every world. If no world is chosen, it chooses the first that only some of them pass.
func (v *raceView) run() error {
	cases, err := v.Cases()
	if err != nil {
		return err
	}
	if v.World < 0 || v.World > cases.Len() {
		return refusal.NotFound("The worlds are numbered from 1 to %d.", cases.Len())
	}
	v.Passers = make([]int, cases.Len())
	worlds := make([][]habitat.World, len(v.Runners))
	for i, runner := range v.Runners {
		if worlds[i], err = cases.Graft(runner.Program); err != nil {
			return err
		}
		for n, w := range worlds[i] {
			if w.Score().Outcome.Passed {
				v.Passers[n]++
			}
		}
	}
	if v.World == 0 {
		v.World = max(1, 1+slices.IndexFunc(v.Passers, func(n int) bool { return 0 < n && n < len(v.Runners) }))
	}
	for i, runner := range v.Runners {
		program := notation.FormatPrograms(runner.Program)
		v.Lanes = append(v.Lanes, lane{
			Row: runner.Row, Replay: replay.New(coach.Explain(v.Title, v.World, worlds[i][v.World-1]), nil),
			Program: program, Playground: fmt.Sprintf("/play/%d?program=%s", int(v.Challenge), url.QueryEscape(program)),
		})
	}
	return nil
}
