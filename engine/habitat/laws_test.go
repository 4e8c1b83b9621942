package habitat

import (
	"slices"
	"testing"

	check "github.com/agon-chat/agon/engine/internal/enginetest"
)

// alone is the yard with cell 1 and no other, for one tick.
func alone(p Program) Experiment {
	e := yard(p)
	e.Cells = e.Cells[:1]
	e.Links = nil
	e.Ticks = 1
	return e
}

func lastFrame(e Experiment) Frame {
	frames := receiptOf(e).Result.Frames
	return frames[len(frames)-1]
}

// tickCosts returns what the one tick of e cost, less what it costs whatever
// the cell does: scheduling the tick and the cell, and checking two beacons
// twice, one cell and three sparks.
func tickCosts(e Experiment) Costs {
	frames := receiptOf(e).Result.Frames
	c := frames[1].Costs
	c.Loading, c.Scheduling, c.Checking = 0, c.Scheduling-2, c.Checking-frames[0].Costs.Checking-8
	return c
}

func TestWhatEachActionCosts(t *testing.T) {
	for _, c := range []struct {
		action  Action
		failure Failure
		costs   Costs // besides one check of the rule and one action
	}{
		{Action{Kind: Wait}, "", Costs{}},
		{Action{Kind: Move}, "", Costs{Checking: 1, Transfers: 1}},
		{Action{Kind: Move, Direction: Back}, MovementBlocked, Costs{Checking: 1}},
		{Action{Kind: Turn, Direction: Left}, "", Costs{Transfers: 1}},
		{Action{Kind: Pickup}, "", Costs{Checking: 1, Transfers: 1}},
		{Action{Kind: Drop}, CargoEmpty, Costs{Checking: 1}},
		{Action{Kind: WriteMemory}, "", Costs{MemoryWrites: 1}},
		{Action{Kind: TakeMessage}, NoMessage, Costs{Sensors: 1}},
		{Action{Kind: Send}, NoSignalQueued, Costs{Checking: 1}},
		{Action{Kind: Send, Bit: Bit{Kind: FromMessage}}, NoMessage, Costs{Sensors: 1}},
		{Action{Kind: Route, Valve: 30, Bit: Bit{Kind: FromMemory}}, ValveNotAdjacent, Costs{MemoryReads: 1, Checking: 1}},
	} {
		t.Run(c.action.Kind.String(), func(t *testing.T) {
			e := alone(always(c.action))
			c.costs.Checking++
			c.costs.Actions++
			check.Equal(t, tickCosts(e), c.costs)
			check.Equal(t, lastFrame(e).Activations[0].Error, c.failure)
		})
	}
}

func TestAnActivationLimitFallsOnOneUnit(t *testing.T) {
	e := alone(Program{[]Rule{{
		When:     []Condition{{Kind: Memory}, {Kind: AtSource, Value: true}},
		Action:   Action{Kind: Pickup},
		Remember: &Remember{0, 7},
	}}})
	var want Costs
	// The units after the activation's scheduling, in order. The rule is chosen
	// once the first five are paid.
	units := []*int{
		&want.Checking, &want.Conditions, &want.MemoryReads, &want.Conditions, &want.Sensors,
		&want.Actions, &want.Checking, &want.Transfers, &want.MemoryWrites,
	}
	for paid, unit := range units {
		e.ActivationFuel = 1 + paid
		result := receiptOf(e).Result
		check.Equal(t, tickCosts(e), want)
		check.Equal(t, result.Status, ActivationLimit)
		check.Equal(t, result.Frames[1].Activations[0].Error, OutOfActivationFuel)
		check.Equal(t, result.Frames[1].Activations[0].Rule == 0, paid >= 5)
		result.Frames[1].State.Tick = 0
		check.Equal(t, result.Frames[1].State, result.Frames[0].State)
		*unit++
	}
	e.ActivationFuel++
	check.Equal(t, receiptOf(e).Result.Outcome.Passed, true)
	check.Equal(t, lastFrame(e).State.Cells[0].Memory[0], 7)
}

func TestARefusedSendLeavesNoSignal(t *testing.T) {
	e := yard()
	e.Cells[2].Program = Program{[]Rule{{Action: Action{Kind: Send}, Remember: &Remember{}}}}
	e.Ticks, e.ActivationFuel = 1, 6 // all but the remember
	f := lastFrame(e)
	check.Equal(t, []int{len(f.Signals), len(f.State.Pending), f.State.NextSignal, f.Costs.Messages}, []int{0, 0, 1, 1})
}

func TestAFailedActionStillRemembers(t *testing.T) {
	f := lastFrame(alone(inTurn(Action{Kind: Move, Direction: Back})))
	check.Equal(t, f.State.Cells[0], CellState{ID: 1, Position: Point{0, 1}, Heading: East, Memory: [Slots]uint8{3: 1}})
}

func TestAClosedEdgeBlocksAndCosts(t *testing.T) {
	e := alone(Program{[]Rule{{When: []Condition{{Kind: Blocked, Value: true}}, Action: Action{Kind: Move}}}})
	ahead, afar := Point{0, 1}.Edge(East), Point{0, 0}.Edge(East)
	e.Events = []TimedEvent{
		{1, Event{Kind: EdgeBlocked, Edge: ahead, Blocked: true}},
		{1, Event{Kind: EdgeBlocked, Edge: afar, Blocked: true}},
	}
	check.Equal(t, lastFrame(e).State.ClosedEdges, []Edge{afar, ahead})
	check.Equal(t, lastFrame(e).Activations[0].Error, MovementBlocked)
	// The events check 1 and 2, the rule 1, its condition 2, the move 3 and the tick 2.
	check.Equal(t, tickCosts(e), Costs{Checking: 11, Conditions: 1, Sensors: 1, Actions: 3})
}

func TestABitCarriesItsEvidenceToTheValve(t *testing.T) {
	wait := Action{Kind: Wait}
	e := yard(
		inTurn(Action{Kind: Pickup}, Action{Kind: Move}, Action{Kind: Drop}),
		inTurn(wait, wait, wait, wait, wait, Action{Kind: TakeMessage, Port: 2}, Action{Kind: Route, Valve: 30, Bit: Bit{Kind: FromMemory}}),
		inTurn(wait, wait, wait, Action{Kind: Send, Bit: Bit{Kind: FromMessage, Port: 1}}),
	)
	var log []string
	for _, f := range receiptOf(e).Result.Frames {
		for _, entry := range f.Signals {
			log = append(log, entry.Outcome)
		}
	}
	check.Equal(t, log, []string{"queued", "delivered", "queued", "expired", "delivered", "consumed"})
	end := lastFrame(e).State
	check.Equal(t, end.Cells[1].Evidence[0], some[uint32](1))
	check.Equal(t, end.Delivered, []Delivery{{7, Spark{1, true}, 21}})
	check.Equal(t, end.Beacons[1], BeaconState{ID: 21, Charge: 9 - 2 + 4, Delivered: 1, Drained: 2})
}

func TestAtMost128SignalsArePending(t *testing.T) {
	e := yard()
	e.Cells[2].Program = always(Action{Kind: Send})
	e.Links = nil
	e.Ticks = 5
	for id := range uint16(maxLinks) {
		e.Links = append(e.Links, Link{id, Endpoint{ID: 3}, 2, 0, 16, true})
	}
	f := lastFrame(e)
	sender := slices.IndexFunc(f.Activations, func(a Activation) bool { return a.Cell == 3 })
	check.Equal(t, f.Activations[sender].Error, NoSignalQueued)
	check.Equal(t, f.Signals[0].Outcome, "full")
	check.Equal(t, []int{len(f.State.Pending), f.State.NextSignal}, []int{128, 161})
}

func TestABeaconThatTouchedZeroStaysExhausted(t *testing.T) {
	move := Action{Kind: Move}
	e := alone(inTurn(Action{Kind: Pickup}, move, move, move, Action{Kind: Drop}))
	e.Ticks = 5
	e.Beacons[1].DrainEvery = 4
	e.Beacons[1].DrainAmount = 100
	check.Equal(t, lastFrame(e).State.Beacons[1], BeaconState{ID: 21, Charge: 4, Delivered: 1, Drained: 9, Exhausted: true})
	check.Equal(t, receiptOf(e).Result.Outcome, Outcome{QuotasMet: true, Conserved: true})
}

func TestGraftLeavesTheOriginal(t *testing.T) {
	world := check.Must(NewWorld(yard()))
	mover := always(Action{Kind: Move})
	grafted := check.Must(world.Graft(1, check.Must(Compile(mover))))
	check.Equal(t, grafted.Receipt(), receiptOf(yard(mover)))
	check.Equal(t, world.Receipt(), receiptOf(yard()))
	_, err := world.Graft(9, check.Must(Compile(mover)))
	check.Refused(t, err, "no cell with the id 9")
}

func TestWhereADropFails(t *testing.T) {
	pickup, move, drop := Action{Kind: Pickup}, Action{Kind: Move}, Action{Kind: Drop}
	for want, actions := range map[Failure][]Action{
		NotAtReceiver:    {pickup, drop},
		BeaconRejectsBit: {pickup, move, move, {Kind: Move, Direction: Left}, drop},
	} {
		e := alone(inTurn(actions...))
		e.Ticks = len(actions)
		check.Equal(t, lastFrame(e).Activations[0].Error, want)
		check.Equal(t, lastFrame(e).State.Cells[0].Cargo, some(Spark{1, true}))
	}
}

func TestALinkNeedsNeighboursWhenSentAndWhenDue(t *testing.T) {
	e := yard()
	e.Cells[2].Program = inTurn(Action{Kind: Send}, Action{Kind: Move, Direction: Left}, Action{Kind: Send})
	e.Ticks = 3
	log := lastFrame(e).Signals
	check.Equal(t, len(log), 2)
	for i, entry := range log {
		check.Equal(t, entry.Signal.ID, i+1)
		check.Equal(t, entry.Outcome, "not_adjacent")
	}
}
