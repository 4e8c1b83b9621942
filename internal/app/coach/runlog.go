package coach

import (
	"fmt"
	"slices"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/internal/app/scene"
)

// A runLog is a run's receipt, with the tick that decided the run.
type runLog struct {
	habitat.Receipt
	end    int    // the deciding tick
	ending string // what happened on the deciding tick, in a few words
}

func newRunLog(receipt habitat.Receipt) runLog {
	s := runLog{Receipt: receipt}
	for s.end = range s.Result.Frames {
		s.ending = s.decision(s.end)
		if s.ending != "" {
			return s
		}
	}
	s.ending = fmt.Sprintf("Time ran out at tick %d", s.end)
	return s
}

// decision says what settled the run at tick t, if anything did.
func (s runLog) decision(t int) string {
	switch {
	case !s.Result.Frames[t].Complete:
		return fmt.Sprintf("The fuel ran out at tick %d", t)
	case s.act(t).Error == habitat.OutOfActivationFuel:
		return fmt.Sprintf("The rules took too much work at tick %d", t)
	case s.isWalk() && s.courier(t).Position == s.goal().Position:
		return fmt.Sprintf("The courier reached the beacon at tick %d", t)
	case scene.HasKeeper(&s.Experiment) && s.beacon(t).Exhausted:
		return fmt.Sprintf("Beacon %s went dark at tick %d", scene.Digit(s.goal().Accepts), t)
	case scene.HasKeeper(&s.Experiment) && s.done(t):
		return fmt.Sprintf("The spark reached beacon %s at tick %d", scene.Digit(s.goal().Accepts), t)
	case s.beacon(t).Exhausted:
		return fmt.Sprintf("The beacon went dark at tick %d", t)
	case !s.isWalk() && s.Result.Outcome.Passed && s.done(t):
		return fmt.Sprintf("The last spark arrived at tick %d", t)
	}
	return ""
}

func (s runLog) courier(t int) habitat.CellState { return s.Result.Frames[t].State.Cells[0] }
func (s runLog) beacon(t int) habitat.BeaconState {
	return s.Result.Frames[t].State.Beacons[scene.Goal(&s.Experiment)]
}
func (s runLog) done(t int) bool { return s.beacon(t).Delivered == s.Result.InitialSparks }

// act returns what the courier did at tick t.
func (s runLog) act(t int) habitat.Activation { return scene.Act(&s.Result.Frames[t], scene.Courier) }

// isWalk reports whether the world has no sparks, as in a first lesson. The task
// is then only to reach the beacon.
func (s runLog) isWalk() bool { return s.Result.InitialSparks == 0 }

func (s runLog) passed() bool {
	return s.Result.Outcome.Passed && (!s.isWalk() || s.courier(s.end).Position == s.goal().Position)
}

// goal returns the beacon that needs the sparks.
func (s runLog) goal() habitat.Beacon { return s.Experiment.Beacons[scene.Goal(&s.Experiment)] }

// distance returns the steps of the shortest walk, as the world is at tick t.
func (s runLog) distance(from, to habitat.Point, t int) (int, bool) {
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
func (s runLog) obstacle(from habitat.Point, h habitat.Heading, t int) string {
	to := from.Step(h)
	w := &s.Experiment
	switch {
	case to.X < 0 || to.Y < 0 || to.X >= w.Width || to.Y >= w.Height || slices.Contains(w.Walls, to):
		return "a wall"
	case slices.Contains(s.Result.Frames[t].State.ClosedEdges, from.Edge(h)):
		return "the closed edge"
	case scene.HasKeeper(w) && to == w.Cells[scene.Keeper].Position:
		return "the keeper"
	}
	return ""
}
