// Package scene finds things in a challenge's world and its frames, for the
// words and pictures that explain a run.
package scene

import (
	"slices"
	"strings"

	"github.com/agon-chat/agon/engine/habitat"
)

// The places of the cells in a world's lists.
const (
	Courier = 0
	Keeper  = 1
)

// HasKeeper reports whether a world has a keeper, and with it a depot, a valve
// and two beacons.
func HasKeeper(w *habitat.Experiment) bool { return len(w.Cells) > Keeper }

// Goal returns the index of the beacon that needs sparks.
func Goal(w *habitat.Experiment) int {
	return max(0, slices.IndexFunc(w.Beacons, func(b habitat.Beacon) bool { return b.RequiredDeliveries > 0 }))
}

// Act returns what the cell at an index did in a frame. Its rule is
// [habitat.NoRule] if the cell had no turn.
func Act(frame *habitat.Frame, cell int) habitat.Activation {
	for _, a := range frame.Activations {
		if a.Cell == frame.State.Cells[cell].ID {
			return a
		}
	}
	return habitat.Activation{Rule: habitat.NoRule}
}

// Digit writes a bit as programs do.
func Digit(bit bool) string {
	if bit {
		return "1"
	}
	return "0"
}

// A Fork is a tile where the courier must choose, and the arm that leads on.
type Fork struct {
	At  habitat.Point
	Way habitat.Heading
}

// Chart reads the forks, from west to east, from the keeper's first memory.
// Each slot has a digit for each of two forks: 1 for north and 2 for south.
func Chart(w *habitat.Experiment) []Fork {
	var forks []Fork
	at := w.Depots[0].Position
	for _, slot := range w.Cells[Keeper].Memory {
		for _, digit := range []uint8{slot / 10, slot % 10} {
			if digit == 0 {
				continue
			}
			way := habitat.South
			if digit == 1 {
				way = habitat.North
			}
			at.X += 2
			forks = append(forks, Fork{at, way})
			at = at.Step(way).Step(way)
		}
	}
	return forks
}

// ChartText gives the way on at each fork: "south, north".
func ChartText(w *habitat.Experiment) string {
	var ways []string
	for _, fork := range Chart(w) {
		ways = append(ways, fork.Way.String())
	}
	return strings.Join(ways, ", ")
}

// A Fate is what became of a signal.
type Fate int

// The fates.
const (
	OnItsWay   Fate = iota
	Heard           // it reached its port
	Static          // its link was off
	OutOfReach      // the two cells were not neighbours
)

// A Signal is one bit that was sent, and its fate.
type Signal struct {
	habitat.Signal
	Fate Fate
}

// Signals lists all that was sent in a run's first frames, oldest first.
func Signals(frames []habitat.Frame) []Signal {
	var signals []Signal
	for i := range frames {
		for _, entry := range frames[i].Signals {
			if entry.Signal.ID > len(signals) { // ids count from 1, with no gaps
				signals = append(signals, Signal{Signal: entry.Signal})
			}
			switch signal := &signals[entry.Signal.ID-1]; entry.Outcome {
			case "delivered":
				signal.Fate = Heard
			case "disabled":
				signal.Fate = Static
			case "not_adjacent":
				signal.Fate = OutOfReach
			}
		}
	}
	return signals
}

// Sender names where a signal starts: "keeper", "courier" or "depot".
func Sender(w *habitat.Experiment, from habitat.Endpoint) string {
	switch {
	case from.Depot:
		return "depot"
	case from.ID == w.Cells[Courier].ID:
		return "courier"
	}
	return "keeper"
}
