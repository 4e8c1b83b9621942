package challenge

import "github.com/agon-chat/agon/engine/habitat"

// courierID is the id of the cell that carries sparks.
const courierID = 1

// A grid is the ground of a world that is being drawn. It starts as all walls.
type grid struct {
	width, height int
	free          []bool // row by row
	closure       *habitat.TimedEvent
}

func newGrid(width, height int) *grid {
	return &grid{width: width, height: height, free: make([]bool, width*height)}
}

func (g *grid) index(p habitat.Point) int { return p.Y*g.width + p.X }

// tiles yields every tile, row by row.
func (g *grid) tiles(yield func(habitat.Point) bool) {
	for y := range g.height {
		for x := range g.width {
			if !yield(habitat.Point{X: x, Y: y}) {
				return
			}
		}
	}
}

func (g *grid) set(p habitat.Point, free bool) { g.free[g.index(p)] = free }

func (g *grid) isFree(p habitat.Point) bool {
	return p.X >= 0 && p.Y >= 0 && p.X < g.width && p.Y < g.height && g.free[g.index(p)]
}

// open reports whether a step from p is possible once the closure has happened.
func (g *grid) open(p habitat.Point, h habitat.Heading) bool {
	return g.isFree(p.Step(h)) && (g.closure == nil || g.closure.Event.Edge != p.Edge(h))
}

func (g *grid) close(edge habitat.Edge, tick int) {
	g.closure = &habitat.TimedEvent{Tick: tick, Event: habitat.Event{Kind: habitat.EdgeBlocked, Edge: edge, Blocked: true}}
}

// walls lists the tiles that are not free, row by row.
func (g *grid) walls() []habitat.Point {
	walls := make([]habitat.Point, 0, len(g.free))
	for p := range g.tiles {
		if !g.isFree(p) {
			walls = append(walls, p)
		}
	}
	return walls
}

// deliveryWorld returns a world on g in which an idle courier stands on a source of sparks, all of
// which a beacon needs. The family sets the budgets and the beacon's charges.
func (g *grid) deliveryWorld(source, beacon habitat.Point, sparks int) habitat.Experiment {
	e := habitat.Experiment{
		Version: 1, Width: g.width, Height: g.height,
		Walls:   g.walls(),
		Sources: []habitat.Source{{ID: 10, Position: source, Sparks: make([]habitat.Spark, sparks)}},
		Beacons: []habitat.Beacon{{ID: 20, Position: beacon, DrainAmount: 1, RequiredDeliveries: sparks}},
		Cells:   []habitat.Cell{{ID: courierID, Position: source, Heading: habitat.East, Mobile: true, Program: idle()}},
	}
	for i := range sparks {
		e.Sources[0].Sparks[i].ID = uint32(i + 1)
	}
	if g.closure != nil {
		e.Version = 2
		e.Events = []habitat.TimedEvent{*g.closure}
	}
	return e
}
