package challenge

import (
	"slices"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/internal/splitmix"
)

var pilotFamily = family{
	name: Pilot, first: 2001, last: 2999, cells: 2, valves: []uint16{pilotValve},
	references: []reference{{"relay", relay}, {"idle", func() Programs { return Programs{idle(), idle()} }}},
	witness:    "route_per_world", band: cyclingBand, draw: drawPilot, contestCases: 256,
	worlds: "These are `pilot` worlds: a row of forks, and 1 spark. The keeper has the chart and cannot move. " +
		"The courier can move and has no chart. Both arms of a fork look alike, and the wrong one costs 6 ticks.",
	hints: [bands]string{
		"The starter tells only the first of 4 forks, and no signal is lost here. The keeper has two ports: could one signal tell two forks?",
		"There are 4 forks, and about a third of the keeper's early signals are lost. Could the courier answer when it has heard one?",
		"There are 8 forks, and no signal is lost, but 32 rules are few. Could the same rules serve for several forks?",
		"There are 6 forks, signals get lost, and the keeper's memory is wiped between ticks 3 and 10. What is worth saying first?",
	},
}

// pilotShape is what sets one band of pilot apart. Chances are percentages.
type pilotShape struct {
	forks  int
	static int // the chance that one of the keeper's links is off on an early tick
	wipe   int // the chance that the keeper loses its memory
	least  int // the fewest ticks allowed beyond the journey
	spare  int // the range of ticks allowed beyond the least
}

var pilotShapes = [bands]pilotShape{
	{4, 0, 0, 2, 6},
	{4, 20, 0, 2, 8},
	{8, 0, 0, 3, 14},
	{6, 15, 100, 3, 12},
}

// The ids of the things in a pilot world.
const (
	keeperID        = 2
	pilotDepot      = 15
	pilotBeaconZero = 20
	pilotBeaconOne  = 21
	pilotValve      = 30
	keeperLinkZero  = 40
	keeperLinkOne   = 41
	courierLink     = 42
	depotLink       = 43
)

// The digits of the chart: which arm of a fork leads on.
const (
	chartNorth = 1
	chartSouth = 2
)

// lastStaticTick is the last tick on which a link may be off.
const lastStaticTick = 16

// drawPilot draws a row of forks and the faults of one run. Its witness has the
// turns and the bit written in.
func drawPilot(s *splitmix.Stream, band int) (habitat.Experiment, habitat.Program, bool) {
	shape := pilotShapes[band-1]
	turns := slices.Repeat([]int{chartSouth}, shape.forks)
	for i := range turns {
		if s.Chance(50) {
			turns[i] = chartNorth
		}
	}
	bit := s.Chance(50)
	ticks := 8*shape.forks + 8 + shape.least + s.Below(shape.spare)
	faults := drawStatic(s, shape.static)
	if s.Chance(shape.wipe) {
		faults = append(faults, habitat.TimedEvent{Tick: 3 + s.Below(8), Event: habitat.Event{Kind: habitat.ClearMemory, ID: keeperID}})
	}
	e := pilotWorld(turns, bit, ticks, faults)
	e.Seed = s.Next()
	return e, pilotWitness(turns, bit), true
}

// drawStatic returns the events that switch the keeper's two links off and on.
func drawStatic(s *splitmix.Stream, percent int) []habitat.TimedEvent {
	var events []habitat.TimedEvent
	wasOn := [2]bool{true, true}
	for tick := 1; tick <= lastStaticTick+1; tick++ {
		for i, link := range [2]uint16{keeperLinkZero, keeperLinkOne} {
			on := tick > lastStaticTick || !s.Chance(percent)
			if on != wasOn[i] {
				events = append(events, habitat.TimedEvent{Tick: tick, Event: habitat.Event{Kind: habitat.LinkEnabled, ID: link, Enabled: on}})
			}
			wasOn[i] = on
		}
	}
	return events
}

// digForks returns the ground, the row of the depot and the source's tile.
func digForks(turns []int) (g *grid, home int, source habitat.Point) {
	rows := make([]int, len(turns)+1) // the row of each fork and then of the source, counted from the depot's row
	for i, turn := range turns {
		rows[i+1] = rows[i] + 2
		if turn == chartNorth {
			rows[i+1] = rows[i] - 2
		}
	}
	forkRows := rows[:len(turns)]
	home = 2 - slices.Min(forkRows)
	g = newGrid(2*len(turns)+4, home+slices.Max(forkRows)+3)
	dig := func(x, row int) { g.set(habitat.Point{X: x, Y: home + row}, true) }
	for _, tile := range [][2]int{{0, -1}, {0, 0}, {0, 1}, {1, -1}, {1, 0}, {2, 0}} {
		dig(tile[0], tile[1])
	}
	for i, row := range forkRows {
		for dy := -2; dy <= 2; dy++ {
			dig(3+2*i, row+dy)
		}
		dig(4+2*i, row-2)
		dig(4+2*i, row+2)
	}
	source = habitat.Point{X: g.width - 1, Y: home + rows[len(turns)]}
	g.set(source, true)
	return g, home, source
}

func pilotWorld(turns []int, bit bool, ticks int, faults []habitat.TimedEvent) habitat.Experiment {
	g, home, source := digForks(turns)
	depot, valve := habitat.Point{X: 1, Y: home}, habitat.Point{Y: home}
	beacon := func(id uint16, side habitat.Heading, accepts bool) habitat.Beacon {
		b := habitat.Beacon{
			ID: id, Position: valve.Step(side), Accepts: accepts,
			InitialCharge: ticks + 1, DrainEvery: 1, DrainAmount: 1, SparkCharge: 64,
		}
		if accepts == bit { // without the spark, it goes dark on the last tick
			b.InitialCharge, b.RequiredDeliveries = ticks, 1
		}
		return b
	}
	link := func(id uint16, from habitat.Endpoint, cell uint16, port int) habitat.Link {
		return habitat.Link{ID: id, From: from, ToCell: cell, ToPort: port, Delay: 1, Enabled: true}
	}
	keeper := habitat.Cell{ID: keeperID, Position: depot.Step(habitat.North), Heading: habitat.South, Program: idle()}
	for slot := range len(turns) / 2 {
		keeper.Memory[slot] = uint8(10*turns[2*slot] + turns[2*slot+1])
	}
	fence := habitat.TimedEvent{Tick: 1, Event: habitat.Event{Kind: habitat.EdgeBlocked, Edge: valve.Edge(habitat.East), Blocked: true}}
	opening := habitat.TimedEvent{Tick: ticks, Event: habitat.Event{Kind: habitat.ValveEnabled, ID: pilotValve, Enabled: true}}
	return habitat.Experiment{
		Version: 2, Width: g.width, Height: g.height, Walls: g.walls(),
		Sources: []habitat.Source{{ID: 10, Position: source, Sparks: []habitat.Spark{{ID: 1, Bit: bit}}}},
		Depots:  []habitat.Depot{{ID: pilotDepot, Position: depot, Capacity: 1}},
		Beacons: []habitat.Beacon{beacon(pilotBeaconZero, habitat.North, false), beacon(pilotBeaconOne, habitat.South, true)},
		Valves:  []habitat.Valve{{ID: pilotValve, Position: valve, Depot: pilotDepot, BeaconZero: pilotBeaconZero, BeaconOne: pilotBeaconOne}},
		Cells:   []habitat.Cell{{ID: courierID, Position: depot, Heading: habitat.East, Mobile: true, Program: idle()}, keeper},
		Links: []habitat.Link{
			link(keeperLinkZero, habitat.Endpoint{ID: keeperID, Port: 0}, courierID, 0),
			link(keeperLinkOne, habitat.Endpoint{ID: keeperID, Port: 1}, courierID, 1),
			link(courierLink, habitat.Endpoint{ID: courierID, Port: 0}, keeperID, 0),
			link(depotLink, habitat.Endpoint{Depot: true, ID: pilotDepot}, keeperID, 1),
		},
		Events: slices.Concat([]habitat.TimedEvent{fence}, faults, []habitat.TimedEvent{opening}),
		Ticks:  ticks, Fuel: 200_000, ActivationFuel: 1024,
	}
}

// pilotWitness returns a courier that passes one world. It counts the forks in slot 0, with a rule for
// each. On the way back it turns west wherever it can.
func pilotWitness(turns []int, bit bool) habitat.Program {
	rules := []habitat.Rule{
		when(habitat.Action{Kind: habitat.Drop}, is(habitat.AtDepot, true), is(habitat.Carrying, true)),
		when(route(habitat.Bit{Value: bit}), is(habitat.AtDepot, true), facing(habitat.West)),
		when(habitat.Action{Kind: habitat.Pickup}, is(habitat.AtSource, true), is(habitat.Carrying, false)),
	}
	for i, turn := range turns {
		way := habitat.Right
		if turn == chartNorth {
			way = habitat.Left
		}
		rules = append(rules, remember(i+1, when(move(way), slotZero(i), blocked(habitat.Left, false), blocked(habitat.Right, false))))
	}
	return habitat.Program{Rules: append(rules, follow(habitat.Right), follow(habitat.Left), follow(habitat.Forward), follow(habitat.Back))}
}

// relay returns pilot's par. Its keeper signals the way at the first fork, and passes on the spark's
// bit.
func relay() Programs {
	heard := func(port int, bit bool) habitat.Condition {
		return habitat.Condition{Kind: habitat.MessageBit, Port: port, Value: bit}
	}
	send := func(bit bool) habitat.Action { return habitat.Action{Kind: habitat.Send, Bit: habitat.Bit{Value: bit}} }
	atDepot := is(habitat.AtDepot, true)
	empty := is(habitat.Carrying, false)
	return Programs{
		{Rules: []habitat.Rule{
			when(habitat.Action{Kind: habitat.Drop}, atDepot, is(habitat.Carrying, true)),
			when(route(habitat.Bit{Kind: habitat.FromMessage}), atDepot, facing(habitat.West)),
			remember(1, when(move(habitat.Forward), heard(0, true))),
			when(habitat.Action{Kind: habitat.Wait}, atDepot, is(habitat.HasMessage, false)),
			remember(0, when(move(habitat.Left), slotZero(1), blocked(habitat.Left, false), blocked(habitat.Right, false))),
			when(habitat.Action{Kind: habitat.Pickup}, is(habitat.AtSource, true), empty),
			when(move(habitat.Forward), empty, blocked(habitat.Forward, false)),
			follow(habitat.Right), follow(habitat.Left), follow(habitat.Forward),
			when(move(habitat.Back)),
		}},
		{Rules: []habitat.Rule{
			remember(100, when(send(false), heard(1, false))),
			remember(101, when(send(true), heard(1, true))),
			when(send(false), slotZero(100)),
			when(send(true), slotZero(101)),
			when(send(true), slotZero(11)),
			when(send(true), slotZero(12)),
			when(send(false)),
		}},
	}
}

func route(bit habitat.Bit) habitat.Action {
	return habitat.Action{Kind: habitat.Route, Valve: pilotValve, Bit: bit}
}
