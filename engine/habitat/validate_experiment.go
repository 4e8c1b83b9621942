package habitat

import (
	"slices"

	"github.com/agon-chat/agon/engine/internal/jsondoc"
)

// Limits of an experiment.
const (
	MaxExperimentFile = 64 << 10 // bytes, as a file and as canonical JSON
	MaxCells          = 16
)

const (
	maxSide     = 32
	maxTicks    = 128
	maxWalls    = 512
	maxStations = 8 // of each kind
	maxLinks    = 32
	maxEvents   = 64
	maxSparks   = 128
	maxPending  = 128
)

func checkVersion(version int) error {
	if version != 1 && version != 2 {
		return jsondoc.Errorf("version", "this experiment is of version %d, and Agon runs only versions 1 and 2", version)
	}
	return nil
}

// sizes checks all that must hold before a grid can be laid out.
func (c *checker) sizes(e *Experiment) {
	c.err = checkVersion(e.Version)
	c.between("width", e.Width, 3, maxSide)
	c.between("height", e.Height, 3, maxSide)
	c.between("ticks", e.Ticks, 1, maxTicks)
	c.between("fuel", e.Fuel, 0, 2_000_000)
	c.between("activation_fuel", e.ActivationFuel, 1, 1024)
	c.count("walls", len(e.Walls), 0, maxWalls)
	c.count("sources", len(e.Sources), 0, maxStations)
	c.count("depots", len(e.Depots), 0, maxStations)
	c.count("beacons", len(e.Beacons), 1, maxStations)
	c.count("valves", len(e.Valves), 0, maxStations)
	c.count("cells", len(e.Cells), 1, MaxCells)
	c.count("links", len(e.Links), 0, maxLinks)
	c.count("events", len(e.Events), 0, maxEvents)
}

// A builder fills in a layout and checks the experiment as it goes.
type builder struct {
	checker
	*layout
}

func (b *builder) build() {
	for _, part := range []func(){b.walls, b.sources, b.receivers, b.valves, b.cells, b.links, b.events} {
		// Each part relies on those before it.
		if b.err == nil {
			part()
		}
	}
}

// free reports whether p is a free tile, and fails if not.
func (b *builder) free(path string, p Point) bool {
	switch {
	case !b.onGrid(p):
		b.fail(path, "%v is off the grid, which is %d by %d", p, b.Width, b.Height)
	case b.tile(p).station == wall:
		b.fail(path, "there is a wall at %v", p)
	}
	return b.err == nil
}

// place puts the current item on the grid.
func (b *builder) place(path string, p Point, s station) {
	if !b.free(path, p) {
		return
	}
	if b.tile(p).station != none {
		b.fail(path, "there is already a station at %v", p)
	}
	b.tile(p).station, b.tile(p).index = s, uint8(b.at[0])
}

// addID adds the current item's id to the ids of its kind, and fails if it is taken.
func (b *builder) addID(path string, kind *ids, id uint16) {
	if slices.Contains(*kind, id) {
		b.fail(path, "the id %d is already taken", id)
	}
	*kind = append(*kind, id)
}

// find reports whether there is an item with the given id, and fails if not.
func (b *builder) find(path, what string, kind ids, id uint16) bool {
	if !slices.Contains(kind, id) {
		b.fail(path, "there is no %s with the id %d", what, id)
	}
	return b.err == nil
}

func (b *builder) nextTo(path string, p, q Point) {
	if p.Distance(q) != 1 {
		b.fail(path, "%v must be next to %v", p, q)
	}
}

func (b *builder) walls() {
	for i, p := range b.Walls {
		b.at[0] = i
		b.place("walls[%d]", p, wall)
	}
	b.markSides()
}

func (b *builder) sources() {
	var sources ids
	var sparks []uint32
	for i, s := range b.Sources {
		b.at[0] = i
		b.addID("sources[%d].id", &sources, s.ID)
		b.place("sources[%d].position", s.Position, source)
		if len(sparks)+len(s.Sparks) > maxSparks {
			b.fail("sources[%d].sparks", "a world may have at most %d sparks", maxSparks)
			return
		}
		for j, spark := range s.Sparks {
			b.at[1] = j
			if slices.Contains(sparks, spark.ID) {
				b.fail("sources[%d].sparks[%d].id", "the id %d is already taken", spark.ID)
			}
			sparks = append(sparks, spark.ID)
		}
	}
	b.sparks = len(sparks)
}

func (b *builder) receivers() {
	for i, d := range b.Depots {
		b.at[0] = i
		b.addID("depots[%d].id", &b.depotIDs, d.ID)
		b.place("depots[%d].position", d.Position, depot)
		b.between("depots[%d].capacity", d.Capacity, 1, maxSparks)
	}
	for i, x := range b.Beacons {
		b.at[0] = i
		b.addID("beacons[%d].id", &b.beaconIDs, x.ID)
		b.place("beacons[%d].position", x.Position, beacon)
		b.between("beacons[%d].initial_charge", x.InitialCharge, 1, 10_000)
		b.between("beacons[%d].drain_every", x.DrainEvery, 1, maxTicks)
		b.between("beacons[%d].drain_amount", x.DrainAmount, 1, 1024)
		b.between("beacons[%d].spark_charge", x.SparkCharge, 1, 64)
		b.between("beacons[%d].required_deliveries", x.RequiredDeliveries, 0, maxSparks)
	}
}

func (b *builder) valves() {
	for i, v := range b.Valves {
		b.at[0] = i
		b.addID("valves[%d].id", &b.valveIDs, v.ID)
		b.place("valves[%d].position", v.Position, valve)
		if b.find("valves[%d].depot", "depot", b.depotIDs, v.Depot) {
			b.nextTo("valves[%d].depot", b.Depots[b.depotIDs.index(v.Depot)].Position, v.Position)
		}
		b.outlet("valves[%d].beacon_zero", v.Position, v.BeaconZero, false)
		b.outlet("valves[%d].beacon_one", v.Position, v.BeaconOne, true)
	}
}

func (b *builder) outlet(path string, valve Point, id uint16, bit bool) {
	if !b.find(path, "beacon", b.beaconIDs, id) {
		return
	}
	target := b.Beacons[b.beaconIDs.index(id)]
	b.nextTo(path, target.Position, valve)
	if target.Accepts != bit {
		b.fail(path, "beacon %d must accept %t", id, bit)
	}
}

func (b *builder) cells() {
	for i, c := range b.Cells {
		b.at[0] = i
		b.addID("cells[%d].id", &b.cellIDs, c.ID)
		b.free("cells[%d].position", c.Position)
		b.between("cells[%d].heading", int(c.Heading), 0, int(West))
		if slices.ContainsFunc(b.Cells[:i], func(other Cell) bool { return other.Position == c.Position }) {
			b.fail("cells[%d].position", "there is already a cell at %v", c.Position)
		}
	}
}

func (b *builder) links() {
	for i, l := range b.Links {
		b.at[0] = i
		b.addID("links[%d].id", &b.linkIDs, l.ID)
		b.between("links[%d].to_port", l.ToPort, 0, Ports-1)
		b.between("links[%d].delay", l.Delay, 1, 16)
		var from Point
		if l.From.Depot && b.find("links[%d].from.id", "depot", b.depotIDs, l.From.ID) {
			b.between("links[%d].from.port", l.From.Port, 0, 0)
			from = b.Depots[b.depotIDs.index(l.From.ID)].Position
		} else if b.find("links[%d].from.id", "cell", b.cellIDs, l.From.ID) {
			b.between("links[%d].from.port", l.From.Port, 0, Ports-1)
			from = b.Cells[b.cellIDs.index(l.From.ID)].Position
		}
		if b.find("links[%d].to_cell", "cell", b.cellIDs, l.ToCell) {
			b.nextTo("links[%d].to_cell", b.Cells[b.cellIDs.index(l.ToCell)].Position, from)
		}
	}
}

func (b *builder) events() {
	for i, timed := range b.Events {
		b.at[0] = i
		b.between("events[%d].tick", timed.Tick, 1, b.Ticks)
		b.between("events[%d].event.kind", int(timed.Event.Kind), 0, len(eventNames)-1)
		switch e := timed.Event; e.Kind {
		case LinkEnabled:
			b.find("events[%d].event.id", "link", b.linkIDs, e.ID)
		case ValveEnabled:
			b.find("events[%d].event.id", "valve", b.valveIDs, e.ID)
		case ClearMemory:
			b.find("events[%d].event.cell", "cell", b.cellIDs, e.ID)
		case EdgeBlocked:
			b.edge(e.Edge)
		}
	}
}

func (b *builder) edge(e Edge) {
	if b.Version < 2 {
		b.fail("events[%d].event.kind", "edge_blocked needs an experiment of version 2")
	}
	b.free("events[%d].event.edge.a", e.A)
	b.free("events[%d].event.edge.b", e.B)
	b.nextTo("events[%d].event.edge.b", e.B, e.A)
	if e.A.compare(e.B) > 0 {
		b.fail("events[%d].event.edge", "a must be the western or northern tile. Swap a and b.")
	}
}
