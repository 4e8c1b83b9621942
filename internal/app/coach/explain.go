package coach

import (
	"fmt"
	"slices"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/scene"
)

// explain says how the run ended and, if it failed, what led to that.
func (s runLog) explain() []string {
	if scene.HasKeeper(&s.Experiment) {
		return s.explainWithKeeper()
	}
	if s.isWalk() {
		return s.explainWalk()
	}
	if s.Result.Outcome.Passed {
		return []string{fmt.Sprintf("%s of %d, and the beacon stayed lit.", s.ending, s.Experiment.Ticks)}
	}
	sentences := []string{
		fmt.Sprintf("%s, with %d of %s delivered.", s.ending, s.beacon(s.end).Delivered, count(s.Result.InitialSparks, "spark")),
	}
	switch {
	case !s.Result.Frames[s.end].Complete:
		return append(sentences, fmt.Sprintf("This world allows %s work in all. Use fewer rules and conditions.", Number(s.Experiment.Fuel)))
	case s.act(s.end).Error == habitat.OutOfActivationFuel:
		return append(sentences, fmt.Sprintf("This world allows %d work in one tick, and each condition tested costs at least 2. Use fewer, and put first those that are most often false.", s.Experiment.ActivationFuel))
	}
	sentences = append(sentences, s.missedChance())
	if l, ok := s.fatalLoop(); ok {
		sentences = append(sentences, s.closure(l.start), s.describeLoop(l))
	} else {
		sentences = append(sentences, s.closure(s.end), s.progress(), s.wastedTicks())
	}
	return slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" })
}

// explainWalk is explain for a world with no sparks.
func (s runLog) explainWalk() []string {
	if s.passed() {
		return []string{s.ending + "."}
	}
	if l, ok := s.loopAt(s.end); ok {
		return []string{s.ending + ".", s.describeLoop(l)}
	}
	at := s.courier(s.end).Position
	left, _ := s.distance(at, s.goal().Position, s.end)
	return []string{s.ending + ".", fmt.Sprintf("The courier was at %s, still %s from the beacon.", at, count(left, "step"))}
}

// missedChance describes the first time that the courier left a station without picking up or dropping
// a spark when it could.
func (s runLog) missedChance() string {
	everCarried := false
	for t := 1; t <= s.end; t++ {
		everCarried = everCarried || s.courier(t).Cargo.Present
	}
	if !everCarried {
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

func (s runLog) choice(t int) string {
	a := s.act(t)
	if a.Rule == habitat.NoRule {
		return "no rule matched"
	}
	return fmt.Sprintf("the first rule to match was rule %d (%s)", a.Rule+1, notation.FormatAction(a.Action))
}

// closure tells of an edge that had closed by tick t.
func (s runLog) closure(t int) string {
	for _, e := range s.Experiment.Events {
		if e.Tick <= t {
			return fmt.Sprintf("The edge between %s and %s closed at tick %d.", e.Event.Edge.A, e.Event.Edge.B, e.Tick)
		}
	}
	return ""
}

// progress describes the leg of the journey on which the run was lost.
func (s runLog) progress() string {
	last := s.courier(s.end)
	since := s.end
	steps := 0
	for ; since > 0 && s.courier(since-1).Cargo == last.Cargo; since-- {
		if s.courier(since-1).Position != s.courier(since).Position {
			steps++
		}
	}
	if since == 0 {
		return "" // the courier never picked up a spark
	}
	leg, goal, name := "It delivered a spark", s.Experiment.Sources[0].Position, "source"
	if last.Cargo.Present {
		leg, goal, name = "It picked up a spark", s.Experiment.Beacons[0].Position, "beacon"
	}
	left, open := s.distance(last.Position, goal, s.end)
	if !open {
		return fmt.Sprintf("That cut the courier off from the %s.", name)
	}
	place := fmt.Sprintf("was at %s, still %s from the %s", last.Position, count(left, "step"), name)
	if left == 0 {
		place = "reached the " + name + " too late"
	}
	text := fmt.Sprintf("The courier was too slow. %s at tick %d, then walked %s and %s.", leg, since, count(steps, "step"), place)
	if shortest, ok := s.distance(s.Experiment.Sources[0].Position, s.Experiment.Beacons[0].Position, s.end); ok {
		text += fmt.Sprintf(" The shortest way between source and beacon is %s.", count(shortest, "step"))
	}
	return text
}

// wastedTicks tells of the ticks on which the courier got nowhere.
func (s runLog) wastedTicks() string {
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
