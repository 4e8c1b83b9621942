package challenge

import (
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/internal/splitmix"
)

var crossingFamily = family{
	name: Crossing, first: 1, last: 999, cells: 1, references: courierReferences,
	witness: "resilient_courier", band: crossingBand, draw: drawCrossing, contestCases: 4,
	worlds: "These are `crossing` worlds: open ground with scattered walls, and 2 to 5 sparks. Par passes every one of them, so only less work beats it.",
	hints:  [bands]string{crossingHint, crossingHint, crossingHint, crossingHint},
}

const crossingHint = `The starter passes every world, so beat it on work: look for a condition that it can do without. A rule with none begins "else:".`

// crossingPicks is how often a random tile is tried before giving up.
const crossingPicks = 64

var crossingWitness = Par()

func crossingBand(n int) int { return 1 + min(3, n/8) }

// drawCrossing scatters walls on open ground. Its witness is par.
func drawCrossing(s *splitmix.Stream, band int) (e habitat.Experiment, witness habitat.Program, ok bool) {
	width := 7 + s.Below(4+min(band, 2))
	g := newGrid(width, 5+s.Below(3))
	density := 8 + 4*band + s.Below(6)
	free := make([]habitat.Point, 0, len(g.free))
	for p := range g.tiles {
		if !s.Chance(density) {
			g.set(p, true)
			free = append(free, p)
		}
	}
	if len(free) < 4 {
		return e, witness, false
	}
	source, beacon, ok := pickApart(s, free, max(4, (g.width+g.height)/3))
	if !ok {
		return e, witness, false
	}
	sparks := 2 + s.Below(2+min(band, 2))
	ticks := 56 + s.Below(33) + 8*band
	if band >= 2 && s.Chance(40+10*band) {
		if edge, ok := pickEdge(s, g, free); ok {
			g.close(edge, 12+s.Below(ticks-24))
		}
	}

	e = g.deliveryWorld(source, beacon, sparks)
	e.Seed = s.Next()
	e.Beacons[0].InitialCharge = 4 + s.Below(6)
	e.Beacons[0].DrainEvery = 4 + s.Below(5)
	e.Beacons[0].SparkCharge = 3 + s.Below(4)
	e.Ticks = ticks
	e.Fuel = 24_000 + s.Below(24_000)
	e.ActivationFuel = 128
	return e, crossingWitness, true
}

func pickApart(s *splitmix.Stream, free []habitat.Point, distance int) (a, b habitat.Point, ok bool) {
	for range crossingPicks {
		a, b = free[s.Below(len(free))], free[s.Below(len(free))]
		if a.Distance(b) >= distance {
			return a, b, true
		}
	}
	return a, b, false
}

func pickEdge(s *splitmix.Stream, g *grid, free []habitat.Point) (habitat.Edge, bool) {
	for range crossingPicks {
		p := free[s.Below(len(free))]
		for _, h := range []habitat.Heading{habitat.East, habitat.South} {
			if g.open(p, h) {
				return p.Edge(h), true
			}
		}
	}
	return habitat.Edge{}, false
}
