package habitat

// facts is all that a cell's conditions can ask about, packed into one word, so
// that any condition is a mask and a comparison.
type facts uint64

// Where each fact lies. The low 32 bits are the four slots of memory.
const (
	isCarrying   facts = 1 << 32
	isAtSource   facts = 1 << 33
	isAtDepot    facts = 1 << 34
	isAtBeacon   facts = 1 << 35
	isAtReceiver facts = 1 << 36
	isFacing     facts = 1 << 40 // the first of four bits, one for each heading
	isBlocked    facts = 1 << 44 // the first of four bits, one for each direction
	hasMessage   facts = 1 << 48 // the first of four bits, one for each port
	hasTrueBit   facts = 1 << 52 // the first of four bits, one for each port
)

var stationFacts = [...]facts{source: isAtSource, depot: isAtDepot | isAtReceiver, beacon: isAtBeacon | isAtReceiver, valve: 0}

// sense gathers the facts about a cell. It is free: a program pays only for
// the ones that it tests.
func (m *machine) sense(cell *CellState) facts {
	here := m.tile(cell.Position)
	slots := &cell.Memory
	f := facts(slots[0]) | facts(slots[1])<<8 | facts(slots[2])<<16 | facts(slots[3])<<24
	f |= stationFacts[here.station] | isFacing<<(cell.Heading%4)
	if cell.Cargo.Present {
		f |= isCarrying
	}
	shut := here.shut
	for _, e := range m.frame.State.ClosedEdges {
		if e.A == cell.Position {
			shut |= sideOf(e.A, e.B)
		} else if e.B == cell.Position {
			shut |= sideOf(e.B, e.A)
		}
	}
	for i := 0; len(m.Cells) > 1 && i < len(m.Cells); i++ {
		if other := m.frame.State.Cells[i].Position; other.Distance(cell.Position) == 1 {
			shut |= sideOf(cell.Position, other)
		}
	}
	// Rotate the four sides by the heading, to turn compass headings into relative directions.
	f |= facts((shut|shut<<4)>>(cell.Heading%4)&0b1111) * isBlocked
	for p := 0; m.received && p < Ports; p++ {
		if port := &cell.Inbox[p]; port.Present && port.Value.Bit {
			f |= (hasMessage | hasTrueBit) << p
		} else if port.Present {
			f |= hasMessage << p
		}
	}
	return f
}

// sides is a set of a tile's sides: bit h stands for heading h.
type sides uint8

// sideOf returns the side of p on which q lies, or none if they are not neighbours.
func sideOf(p, q Point) sides {
	switch (Point{q.X - p.X, q.Y - p.Y}) {
	case Point{0, -1}:
		return 1 << North
	case Point{1, 0}:
		return 1 << East
	case Point{0, 1}:
		return 1 << South
	case Point{-1, 0}:
		return 1 << West
	}
	return 0
}
