package habitat

import "slices"

// A layout is the part of a world that no run and no program changes, in the
// form that is quickest to consult.
type layout struct {
	Experiment
	tiles  []tile // row by row
	sparks int
	start  State
	// bareSize is the length of the canonical experiment without its programs.
	bareSize int

	depotIDs, beaconIDs, valveIDs, cellIDs, linkIDs ids
}

type tile struct {
	station station
	index   uint8 // the station's index in the list of its kind
	shut    sides // the sides that a wall or the edge of the grid closes
}

type station uint8

const (
	none station = iota
	wall
	source
	depot
	beacon
	valve
)

// ids lists the ids of one kind of thing, in the experiment's order. The lists are short, so a search
// is faster than a map.
type ids []uint16

func (s ids) index(id uint16) int { return slices.Index(s, id) }

func newLayout(e Experiment) (*layout, error) {
	b := builder{layout: &layout{Experiment: e}}
	b.sizes(&e)
	if b.err != nil {
		return nil, b.err
	}
	b.tiles = make([]tile, e.Width*e.Height)
	b.build()
	if b.err != nil {
		return nil, b.err
	}
	b.start = initialState(&e)
	scratch := getBuffer()
	defer putBuffer(scratch)
	*scratch = scratch.experiment(&e, func(int) []byte { return nil })
	b.bareSize = len(*scratch)
	return b.layout, nil
}

func (l *layout) onGrid(p Point) bool {
	return p.X >= 0 && p.Y >= 0 && p.X < l.Width && p.Y < l.Height
}

func (l *layout) tile(p Point) *tile { return &l.tiles[p.Y*l.Width+p.X] }

func (l *layout) markSides() {
	for y := range l.Height {
		for x := range l.Width {
			p := Point{x, y}
			for h := range West + 1 {
				if q := p.Step(h); !l.onGrid(q) || l.tile(q).station == wall {
					l.tile(p).shut |= 1 << h
				}
			}
		}
	}
}

func initialState(e *Experiment) State {
	s := State{NextSignal: 1}
	for _, c := range e.Cells {
		s.Cells = append(s.Cells, CellState{ID: c.ID, Position: c.Position, Heading: c.Heading, Memory: c.Memory})
	}
	for _, x := range e.Sources {
		s.Sources = append(s.Sources, Holder{x.ID, x.Sparks})
	}
	for _, d := range e.Depots {
		s.Depots = append(s.Depots, Holder{ID: d.ID})
	}
	for _, b := range e.Beacons {
		s.Beacons = append(s.Beacons, BeaconState{ID: b.ID, Charge: b.InitialCharge})
	}
	for _, v := range e.Valves {
		s.Valves = append(s.Valves, Switch{v.ID, v.Enabled})
	}
	for _, l := range e.Links {
		s.Links = append(s.Links, Switch{l.ID, l.Enabled})
	}
	return s
}
