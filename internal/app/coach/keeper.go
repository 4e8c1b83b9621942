package coach

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/scene"
	"github.com/agon-chat/agon/internal/base/spell"
)

// explainWithKeeper says how a run with a keeper ended and, if it failed, why.
func (s runLog) explainWithKeeper() []string {
	if s.Result.Outcome.Passed {
		return []string{s.ending + ", and both beacons stayed lit."}
	}
	sentences := []string{s.ending + "."}
	dropped := s.firstTick(func(state *habitat.State) bool { return len(state.Depots[0].Sparks) > 0 })
	switch {
	case dropped == 0:
		sentences = append(sentences, s.whyNotBack(), s.wrongForks(), s.lostSignals())
	case dropped > s.end-2: // the bit needs a tick to reach the keeper, and another to come back
		sentences = append(sentences,
			fmt.Sprintf("The courier dropped the spark at tick %d, too late: its bit takes 2 ticks to come back through the keeper.", dropped),
			s.wrongForks(), s.lostSignals())
	default:
		sentences = append(sentences, fmt.Sprintf("The spark was in the depot from tick %d.", dropped), s.whyNotRouted())
	}
	return slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" })
}

// firstTick returns the first tick after which a test holds, or 0 if there is none.
func (s runLog) firstTick(test func(*habitat.State) bool) int {
	for t := 1; t <= s.end; t++ {
		if test(&s.Result.Frames[t].State) {
			return t
		}
	}
	return 0
}

// whyNotBack says where the courier was, in a run whose spark never reached the depot.
func (s runLog) whyNotBack() string {
	depot, source := s.Experiment.Depots[0].Position, s.Experiment.Sources[0].Position
	for t := 1; t <= s.end; t++ {
		switch before := s.courier(t - 1); {
		case before.Position == s.courier(t).Position:
		case before.Cargo.Present && before.Position == depot:
			return fmt.Sprintf("At tick %d the courier was on the depot with the spark, but %s.", t, s.choice(t))
		case !before.Cargo.Present && before.Position == source:
			return fmt.Sprintf("At tick %d the courier was on the source with no spark, but %s.", t, s.choice(t))
		}
	}
	last := s.courier(s.end)
	goal := source
	name := "source"
	if l, ok := s.loopAt(s.end); ok {
		if !last.Cargo.Present {
			return "The courier never fetched the spark. " + s.describeLoop(l)
		}
		return s.describeLoop(l)
	}
	if last.Cargo.Present {
		goal, name = depot, "depot"
	}
	left, _ := s.distance(last.Position, goal, s.end)
	if left == 0 {
		return fmt.Sprintf("The courier reached the %s too late.", name)
	}
	return fmt.Sprintf("The courier was too slow: it was at %s, still %s from the %s.", last.Position, count(left, "step"), name)
}

// wrongForks tells of the forks at which the courier stepped into the wrong arm.
func (s runLog) wrongForks() string {
	var wrong []string
	for i, fork := range scene.Chart(&s.Experiment) {
		arm := fork.At.Step(fork.Way.Turn(habitat.Back))
		if t := s.firstTick(func(state *habitat.State) bool { return state.Cells[scene.Courier].Position == arm }); t > 0 {
			wrong = append(wrong, fmt.Sprintf("fork %d (tick %d)", i+1, t))
		}
	}
	if len(wrong) == 0 {
		return ""
	}
	return fmt.Sprintf("It took the wrong arm at %s.", spell.List(wrong, "and"))
}

// lostSignals tells of the signals that static took, and of a wiped chart,
// while the courier was still on the depot to listen.
func (s runLog) lostSignals() string {
	depot := s.Experiment.Depots[0].Position
	left := cmp.Or(s.firstTick(func(state *habitat.State) bool { return state.Cells[scene.Courier].Position != depot }), s.end)
	var ticks, sentences []string
	for _, signal := range scene.Signals(s.Result.Frames[:left+1]) {
		if signal.Fate == scene.Static && signal.SentTick < left {
			ticks = append(ticks, strconv.Itoa(signal.SentTick))
		}
	}
	switch {
	case len(ticks) == 1:
		sentences = append(sentences, fmt.Sprintf("Static took the keeper's signal of tick %s.", ticks[0]))
	case len(ticks) > 1:
		sentences = append(sentences, fmt.Sprintf("Static took the keeper's signals of ticks %s.", spell.List(ticks, "and")))
	}
	for _, e := range s.Experiment.Events {
		if e.Event.Kind == habitat.ClearMemory && e.Tick < left {
			sentences = append(sentences, fmt.Sprintf("The keeper's memory was wiped at tick %d.", e.Tick))
		}
	}
	return strings.Join(sentences, " ")
}

// whyNotRouted says what the courier did on the one tick when the valve was open.
func (s runLog) whyNotRouted() string {
	a := s.act(s.end)
	at := s.courier(s.end - 1).Position
	bit := scene.Digit(s.Experiment.Sources[0].Sparks[0].Bit)
	switch {
	case at != s.Experiment.Depots[0].Position:
		return fmt.Sprintf("The valve opened at tick %d, but the courier was at %s, and can reach it only from the depot.", s.end, at)
	case a.Action.Kind != habitat.Route:
		return fmt.Sprintf("The valve opened at tick %d, for that tick alone, but the courier did not route: %s.", s.end, s.choice(s.end))
	case a.Error == habitat.NoMessage:
		return fmt.Sprintf("The valve opened at tick %d, but the courier's rule %d found no signal at port %d. A signal lasts for one tick.",
			s.end, a.Rule+1, a.Action.Bit.Port)
	}
	return fmt.Sprintf("Its bit is %s, but the courier's rule %d (%s) sent it to the other beacon. Only the keeper hears the bit, at port 1, on the tick after the drop.",
		bit, a.Rule+1, notation.FormatAction(a.Action))
}

// signalNotes tells of each signal that was sent on tick t, and what became of it.
func (s runLog) signalNotes(signals []scene.Signal, t int) string {
	fates := map[scene.Fate]string{
		scene.OnItsWay: "still on its way", scene.Heard: "heard next tick", scene.Static: "lost to static", scene.OutOfReach: "out of reach",
	}
	var notes []string
	for _, signal := range signals {
		if signal.SentTick == t {
			notes = append(notes, fmt.Sprintf("%s's %s to port %d: %s",
				scene.Sender(&s.Experiment, signal.From), scene.Digit(signal.Bit), signal.ToPort, fates[signal.Fate]))
		}
	}
	return cmp.Or(strings.Join(notes, "; "), "-")
}
