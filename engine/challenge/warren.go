package challenge

import (
	"slices"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/internal/splitmix"
)

var warrenFamily = family{
	name: Warren, first: 1001, last: 1999, cells: 1, references: courierReferences,
	witness: "route_per_world", band: cyclingBand, draw: drawWarren, contestCases: 64,
	worlds: "These are `warren` worlds: tunnels 13 tiles wide, and 2 sparks. The source is on the west side and the beacon lies to the east. " +
		"Junctions are on tiles whose x and y are both even. Time is short: a courier that explores every side tunnel is too slow.",
	hints: [bands]string{
		`The starter wanders, and time is short. The beacon always lies to the east: could a rule that tests "heading east" help?`,
		"Here the way to the beacon goes east and either only north or only south. Could the courier remember which?",
		"Here the beacon is in the middle column, and the tunnels form loops. Could the courier notice that it has gone too far east?",
		"Here the way winds, and an edge on it usually closes during the run. Prefer east with a spark and west without, but keep a way out of dead ends.",
	},
}

// warrenShape is what sets one band of warren apart. Chances are percentages.
type warrenShape struct {
	height  int
	goal    int // the beacon's column
	reach   int // how many junctions the trail may go north or south at once
	flip    int // the chance that it then goes the other way next
	across  int // the chance of each east-west side tunnel
	down    int // the chance of each north-south side tunnel
	closure int // the chance that the way is cut during the run
	spare   int // the range of ticks allowed beyond the least
}

var warrenShapes = [bands]warrenShape{
	{7, 12, 2, 100, 0, 60, 0, 40},
	{9, 12, 1, 0, 25, 45, 0, 60},
	{7, 6, 2, 50, 45, 90, 40, 76},
	{9, 12, 3, 50, 40, 45, 80, 60},
}

type warren struct {
	*grid
	source, beacon habitat.Point
}

// A step is one move of a walk.
type step struct {
	from    habitat.Point
	heading habitat.Heading
}

// drawWarren digs a trail to the east and side tunnels off it. Its witness has this world's route
// written in, and so seldom passes any other world.
func drawWarren(s *splitmix.Stream, band int) (e habitat.Experiment, witness habitat.Program, ok bool) {
	shape := warrenShapes[band-1]
	w := warren{grid: newGrid(13, shape.height)}
	w.digTrail(s, shape)
	w.digTunnels(s, shape)
	way := w.way()
	if s.Chance(shape.closure) {
		cut := way[s.Below(len(way))]
		w.close(cut.from.Edge(cut.heading), len(way)+s.Below(len(way)))
		way = w.way()
	}
	d := len(way)
	if d == 0 || d > 31 {
		return e, witness, false
	}

	e = w.deliveryWorld(w.source, w.beacon, 2)
	e.Ticks = min(128, 3*d+12+s.Below(shape.spare))
	e.Seed = s.Next()
	e.Fuel = 200_000
	e.ActivationFuel = 1024
	// The beacon goes dark as soon as the courier is too far behind to finish.
	e.Beacons[0].InitialCharge = e.Ticks - 2*d - 2
	e.Beacons[0].DrainEvery = 1
	e.Beacons[0].SparkCharge = 2*d + 2
	witness = w.witness(way)
	return e, witness, len(witness.Rules) <= habitat.MaxRules
}

func (w *warren) digTrail(s *splitmix.Stream, shape warrenShape) {
	for p := range w.tiles {
		w.set(p, p.X%2 == 0 && p.Y%2 == 0)
	}
	y := 2 * s.Below(3)
	sign := 1
	if s.Chance(50) {
		y = w.height - 1 - y
		sign = -1
	}
	w.source = habitat.Point{Y: y}
	for x := 0; x <= shape.goal; x += 2 {
		room := y / 2
		if sign == 1 {
			room = (w.height - 1 - y) / 2
		}
		n := s.Below(min(room, shape.reach) + 1)
		for range 2 * n {
			y += sign
			w.set(habitat.Point{X: x, Y: y}, true)
		}
		if n > 0 && s.Chance(shape.flip) {
			sign = -sign
		}
		if x < shape.goal {
			w.set(habitat.Point{X: x + 1, Y: y}, true)
		}
	}
	w.beacon = habitat.Point{X: shape.goal, Y: y}
}

func (w *warren) digTunnels(s *splitmix.Stream, shape warrenShape) {
	for p := range w.tiles {
		across, down := p.X%2 == 1 && p.Y%2 == 0, p.X%2 == 0 && p.Y%2 == 1
		if across && s.Chance(shape.across) || down && s.Chance(shape.down) {
			w.set(p, true)
		}
	}
	for i, distance := range w.distances() {
		w.free[i] = distance >= 0
	}
}

// distances gives each tile's number of steps to the beacon, or -1.
func (w *warren) distances() []int {
	distances := slices.Repeat([]int{-1}, len(w.free))
	distances[w.index(w.beacon)] = 0
	for queue := append(make([]habitat.Point, 0, len(w.free)), w.beacon); len(queue) > 0; queue = queue[1:] {
		p := queue[0]
		for h := range habitat.West + 1 {
			if q := p.Step(h); w.open(p, h) && distances[w.index(q)] < 0 {
				distances[w.index(q)] = distances[w.index(p)] + 1
				queue = append(queue, q)
			}
		}
	}
	return distances
}

// way returns the shortest walk from source to beacon, or nil if there is none.
func (w *warren) way() []step {
	distances := w.distances()
	var way []step
	for p := w.source; distances[w.index(p)] > 0; {
		h := habitat.North
		for !w.open(p, h) || distances[w.index(p.Step(h))] != distances[w.index(p)]-1 {
			h++
		}
		way = append(way, step{p, h})
		p = p.Step(h)
	}
	return way
}

// witness returns a courier that passes this world. It counts the forks of the journey in slot 0, with
// a rule for each, and follows the tunnel in between.
func (w *warren) witness(way []step) habitat.Program {
	journey := slices.Clone(way)
	for _, s := range slices.Backward(way) {
		journey = append(journey, step{s.from.Step(s.heading), s.heading.Turn(habitat.Back)})
	}
	var rules []habitat.Rule
	facing := habitat.East
	for _, s := range append(journey, way[0]) {
		if landmark := w.landmark(s.from, facing); landmark != nil {
			count := habitat.Condition{Kind: habitat.Memory, Number: len(rules)}
			rules = append(rules, habitat.Rule{
				When:     append([]habitat.Condition{count}, landmark...),
				Action:   move(habitat.Direction(4+s.heading-facing) % 4),
				Remember: &habitat.Remember{Value: len(rules) + 1},
			})
		}
		facing = s.heading
	}
	// Reset the count, so that the second trip reuses the first trip's rules.
	rules[len(rules)-1].Remember.Value = 1
	return courier(append(rules, follow(habitat.Right), follow(habitat.Forward), follow(habitat.Left))...)
}

// landmark returns the conditions by which the courier knows that it has a
// choice to make at p, or nil if it has none.
func (w *warren) landmark(p habitat.Point, facing habitat.Heading) []habitat.Condition {
	switch p {
	case w.source:
		return []habitat.Condition{is(habitat.AtSource, true)}
	case w.beacon:
		return []habitat.Condition{is(habitat.AtBeacon, true)}
	}
	var sides []habitat.Condition
	for _, d := range []habitat.Direction{habitat.Forward, habitat.Right, habitat.Left} {
		if w.open(p, facing.Turn(d)) {
			sides = append(sides, blocked(d, false))
		}
	}
	if len(sides) < 2 {
		return nil
	}
	return sides
}
