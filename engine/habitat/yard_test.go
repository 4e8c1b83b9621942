package habitat

import "github.com/agon-chat/agon/engine/internal/splitmix"

// yard is a small world with one of everything. Cell 1 stands on the source S,
// and the fixed cell 2 on beacon 0, beside the valve V. Links run from the
// depot D to cell 3, and from port 0 of cell 3 to cell 2.
//
//	. 3 0 #
//	S D V 1
//	. . . .
func yard(programs ...Program) Experiment {
	e := Experiment{
		Version: 2, Seed: 1<<64 - 1, Width: 4, Height: 3,
		Walls:   []Point{{3, 0}},
		Sources: []Source{{10, Point{0, 1}, []Spark{{1, true}, {2, false}, {1<<32 - 1, false}}}},
		Depots:  []Depot{{11, Point{1, 1}, 1}},
		Beacons: []Beacon{{20, Point{2, 0}, false, 9, 4, 1, 3, 0}, {21, Point{3, 1}, true, 9, 5, 2, 4, 0}},
		Valves:  []Valve{{30, Point{2, 1}, 11, 20, 21, true}},
		Cells: []Cell{
			{ID: 1, Position: Point{0, 1}, Heading: East, Mobile: true},
			{ID: 2, Position: Point{2, 0}, Heading: South},
			{ID: 3, Position: Point{1, 0}, Mobile: true},
		},
		Links: []Link{{40, Endpoint{Depot: true, ID: 11}, 3, 1, 1, true}, {41, Endpoint{ID: 3}, 2, 2, 2, true}},
		Ticks: 8, Fuel: 100_000, ActivationFuel: 128,
	}
	for i := range e.Cells {
		e.Cells[i].Program = always(Action{Kind: Wait})
	}
	for i, p := range programs {
		e.Cells[i].Program = p
	}
	return e
}

func always(a Action) Program { return Program{[]Rule{{Action: a}}} }

// inTurn does each action on one tick, counting in slot 3, and then waits.
func inTurn(actions ...Action) (p Program) {
	for i, a := range actions {
		p.Rules = append(p.Rules, Rule{[]Condition{{Kind: Memory, Slot: 3, Number: i}}, a, &Remember{3, i + 1}})
	}
	return p
}

// randomYard is a yard with any programs, events and budgets.
func randomYard(seed uint64) Experiment {
	s := splitmix.Stream(seed)
	e := yard(randomProgram(&s), randomProgram(&s), randomProgram(&s))
	e.Seed = s.Next()
	e.Ticks = 1 + s.Below(40)
	e.Sources[0].Sparks = e.Sources[0].Sparks[:s.Below(4)]
	if s.Chance(50) {
		e.Cells[0].Program.Rules = append([]Rule{
			{When: []Condition{{Kind: AtSource, Value: true}, {Kind: Carrying}}, Action: Action{Kind: Pickup}},
			{When: []Condition{{Kind: AtReceiver, Value: true}, {Kind: Carrying, Value: true}}, Action: Action{Kind: Drop}},
		}, e.Cells[0].Program.Rules...)
		e.Cells[0].Program.Rules[2] = Rule{Action: Action{Kind: Move}, When: []Condition{{Kind: Blocked}}}
	}
	for i := range s.Below(12) {
		e.Links = append(e.Links, Link{uint16(50 + i), Endpoint{ID: 3, Port: s.Below(2)}, 2, s.Below(2), 1 + s.Below(16), true})
	}
	for range s.Below(8) {
		e.Events = append(e.Events, TimedEvent{1 + s.Below(e.Ticks), []Event{
			{Kind: LinkEnabled, ID: uint16(40 + s.Below(2)), Enabled: s.Chance(50)},
			{Kind: ValveEnabled, ID: 30, Enabled: s.Chance(50)},
			{Kind: ClearMemory, ID: uint16(1 + s.Below(3))},
			{Kind: EdgeBlocked, Edge: Point{s.Below(2), s.Below(2)}.Edge(East + Heading(s.Below(2))), Blocked: s.Chance(70)},
		}[s.Below(4)]})
	}
	if s.Chance(40) {
		e.ActivationFuel = 1 + s.Below(30)
	}
	if s.Chance(30) {
		e.Fuel = 2500 + s.Below(4000)
	}
	return e
}

func randomProgram(s *splitmix.Stream) (p Program) {
	for range 1 + s.Below(5) {
		rule := Rule{Action: randomAction(s)}
		for range s.Below(3) {
			rule.When = append(rule.When, randomCondition(s))
		}
		if s.Chance(40) {
			rule.Remember = &Remember{s.Below(Slots), s.Below(2) * 255}
		}
		p.Rules = append(p.Rules, rule)
	}
	return p
}

func randomCondition(s *splitmix.Stream) Condition {
	switch kind := ConditionKind(s.Below(len(conditionNames))); kind {
	case Blocked:
		return Condition{Kind: kind, Direction: Direction(s.Below(4)), Value: s.Chance(50)}
	case HasMessage, MessageBit:
		return Condition{Kind: kind, Port: s.Below(Ports), Value: s.Chance(50)}
	case Memory:
		return Condition{Kind: kind, Slot: s.Below(Slots), Number: s.Below(2) * 255}
	case Facing:
		return Condition{Kind: kind, Heading: Heading(s.Below(4))}
	default:
		return Condition{Kind: kind, Value: s.Chance(50)}
	}
}

func randomAction(s *splitmix.Stream) Action {
	bit := []Bit{{Value: s.Chance(50)}, {Kind: FromMemory, Slot: s.Below(Slots)}, {Kind: FromMessage, Port: s.Below(Ports)}}[s.Below(3)]
	switch kind := ActionKind(s.Below(len(actionNames))); kind {
	case Move, Turn:
		return Action{Kind: kind, Direction: Direction(s.Below(4))}
	case WriteMemory:
		return Action{Kind: kind, Slot: s.Below(Slots), Value: s.Below(2) * 255}
	case TakeMessage:
		return Action{Kind: kind, Port: s.Below(Ports), Slot: s.Below(Slots)}
	case Send:
		return Action{Kind: kind, Port: s.Below(2), Bit: bit}
	case Route:
		return Action{Kind: kind, Valve: 30, Bit: bit}
	default:
		return Action{Kind: kind}
	}
}
