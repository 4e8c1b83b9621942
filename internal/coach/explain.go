package coach

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/spell"
)

// A story is a run, read as far as the tick that decided it.
type story struct {
	habitat.Receipt
	end    int    // the deciding tick
	ending string // what happened on it, in a few words
}

func newStory(receipt habitat.Receipt) story {
	s := story{Receipt: receipt}
	for s.end = range s.Result.Frames {
		if s.ending = s.decision(s.end); s.ending != "" {
			return s
		}
	}
	s.ending = fmt.Sprintf("Time ran out at tick %d", s.end)
	return s
}

// decision says what settled the run at tick t, if anything did.
func (s story) decision(t int) string {
	switch {
	case !s.Result.Frames[t].Complete:
		return fmt.Sprintf("The fuel ran out at tick %d", t)
	case s.act(t).Error == habitat.OutOfActivationFuel:
		return fmt.Sprintf("The rules took too much work at tick %d", t)
	case s.beacon(t).Exhausted:
		return fmt.Sprintf("The beacon went dark at tick %d", t)
	case s.Result.Outcome.Passed && s.done(t):
		return fmt.Sprintf("The last spark arrived at tick %d", t)
	}
	return ""
}

func (s story) courier(t int) habitat.CellState  { return s.Result.Frames[t].State.Cells[0] }
func (s story) beacon(t int) habitat.BeaconState { return s.Result.Frames[t].State.Beacons[0] }
func (s story) done(t int) bool                  { return s.beacon(t).Delivered == s.Result.InitialSparks }

// act returns what the courier did at tick t.
func (s story) act(t int) habitat.Activation {
	if acts := s.Result.Frames[t].Activations; len(acts) > 0 {
		return acts[0]
	}
	return habitat.Activation{Rule: habitat.NoRule}
}

// explain says how the run ended and, if it failed, what led to that.
func (s story) explain() []string {
	if s.Result.Outcome.Passed {
		return []string{fmt.Sprintf("%s of %d, and the beacon stayed lit.", s.ending, s.Experiment.Ticks)}
	}
	sentences := []string{
		fmt.Sprintf("%s, with %d of %d sparks delivered.", s.ending, s.beacon(s.end).Delivered, s.Result.InitialSparks),
	}
	switch {
	case !s.Result.Frames[s.end].Complete:
		return append(sentences, fmt.Sprintf("This world allows %s work in all. Use fewer rules and conditions.", Number(s.Experiment.Fuel)))
	case s.act(s.end).Error == habitat.OutOfActivationFuel:
		return append(sentences, fmt.Sprintf("This world allows %d work in one tick, and each condition tested costs at least 2. Use fewer, and put first those that are most often false.", s.Experiment.ActivationFuel))
	}
	sentences = append(sentences, s.missedChance(), s.closure())
	if l, ok := s.loop(); ok {
		sentences = append(sentences, s.describeLoop(l))
	} else {
		sentences = append(sentences, s.progress(), s.wastedTicks())
	}
	return slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" })
}

// missedChance tells of the first time that the courier left a station with
// its job there undone.
func (s story) missedChance() string {
	everLaden := false
	for t := 1; t <= s.end; t++ {
		everLaden = everLaden || s.courier(t).Cargo.Present
	}
	if !everLaden {
		return fmt.Sprintf("The courier never picked up a spark, though it starts on the source: at tick 1 %s.", s.choice(1))
	}
	for t := 1; t <= s.end; t++ {
		before := s.courier(t - 1)
		switch {
		case before.Position == s.courier(t).Position:
		case before.Cargo.Present && before.Position == s.Experiment.Beacons[0].Position:
			return fmt.Sprintf("At tick %d the courier was on the beacon with a spark, but %s.", t, s.choice(t))
		case !before.Cargo.Present && before.Position == s.Experiment.Sources[0].Position && !s.done(t):
			return fmt.Sprintf("At tick %d the courier was on the source with no spark, but %s.", t, s.choice(t))
		}
	}
	return ""
}

func (s story) choice(t int) string {
	a := s.act(t)
	if a.Rule == habitat.NoRule {
		return "no rule matched"
	}
	return fmt.Sprintf("the first rule to match was rule %d (%s)", a.Rule+1, notation.FormatAction(a.Action))
}

func (s story) closure() string {
	for _, e := range s.Experiment.Events {
		if e.Tick <= s.end {
			return fmt.Sprintf("The edge between %s and %s closed at tick %d.", e.Event.Edge.A, e.Event.Edge.B, e.Tick)
		}
	}
	return ""
}

// progress describes the leg of the journey on which the run was lost.
func (s story) progress() string {
	last := s.courier(s.end)
	since, steps := s.end, 0
	for ; since > 0 && s.courier(since-1).Cargo == last.Cargo; since-- {
		if s.courier(since-1).Position != s.courier(since).Position {
			steps++
		}
	}
	leg, goal, name := "It set off back", s.Experiment.Sources[0].Position, "source"
	if last.Cargo.Present {
		leg, goal, name = "It picked up a spark", s.Experiment.Beacons[0].Position, "beacon"
	}
	left, open := s.distance(last.Position, goal, s.end)
	if since == 0 {
		return ""
	}
	if !open {
		return fmt.Sprintf("That cut the courier off from the %s.", name)
	}
	text := fmt.Sprintf("The courier was too slow. %s at tick %d, walked %s, and ended at %s, %s from the %s.",
		leg, since, count(steps, "step"), last.Position, count(left, "step"), name)
	if shortest, ok := s.distance(s.Experiment.Sources[0].Position, s.Experiment.Beacons[0].Position, s.end); ok {
		text += fmt.Sprintf(" The shortest way between source and beacon is %s.", count(shortest, "step"))
	}
	return text
}

// distance returns the steps of the shortest walk, as the world is at tick t.
func (s story) distance(from, to habitat.Point, t int) (int, bool) {
	steps := map[habitat.Point]int{from: 0}
	for queue := []habitat.Point{from}; len(queue) > 0; queue = queue[1:] {
		for h := habitat.North; h <= habitat.West; h++ {
			next := queue[0].Step(h)
			if _, seen := steps[next]; !seen && s.obstacle(queue[0], h, t) == "" {
				steps[next] = steps[queue[0]] + 1
				queue = append(queue, next)
			}
		}
	}
	n, ok := steps[to]
	return n, ok
}

// obstacle names what stops a step at tick t, if anything does.
func (s story) obstacle(from habitat.Point, h habitat.Heading, t int) string {
	to, w := from.Step(h), &s.Experiment
	switch {
	case to.X < 0 || to.Y < 0 || to.X >= w.Width || to.Y >= w.Height || slices.Contains(w.Walls, to):
		return "a wall"
	case slices.Contains(s.Result.Frames[t].State.ClosedEdges, from.Edge(h)):
		return "the closed edge"
	}
	return ""
}

// wastedTicks tells of the ticks on which the courier got nowhere.
func (s story) wastedTicks() string {
	var ticks []int
	for t := 1; t <= s.end; t++ {
		if before, after := s.courier(t-1), s.courier(t); before.Position == after.Position && before.Cargo == after.Cargo {
			ticks = append(ticks, t)
		}
	}
	if len(ticks) == 0 {
		return ""
	}
	return fmt.Sprintf("It lost %s standing still, first at tick %d, when %s.", count(len(ticks), "tick"), ticks[0], s.choice(ticks[0]))
}

// ruleList writes rule numbers, counted from 1: "rule 3", "rules 3 and 5".
func ruleList(numbers []int) string {
	words := make([]string, len(numbers))
	for i, n := range numbers {
		words[i] = strconv.Itoa(n)
	}
	if len(words) == 1 {
		return "rule " + words[0]
	}
	return "rules " + spell.List(words, "and")
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// Number writes a count with commas between its thousands.
func Number(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Number(n/1000), n%1000)
}
