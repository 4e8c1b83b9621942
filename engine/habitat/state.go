package habitat

// State is all that can change in a world. Its lists are in the order of the
// experiment's.
type State struct {
	Tick        int
	Cells       []CellState
	Sources     []Holder
	Depots      []Holder
	Beacons     []BeaconState
	Valves      []Switch
	Links       []Switch
	Pending     []Signal // oldest first
	Delivered   []Delivery
	NextSignal  int
	ClosedEdges []Edge // sorted
}

// CellState is a cell at one moment.
type CellState struct {
	ID       uint16
	Position Point
	Heading  Heading
	Memory   [Slots]uint8
	Evidence [Slots]Optional[uint32] // the spark that each slot's value came from
	Cargo    Optional[Spark]
	Inbox    [Ports]Optional[Signal]
}

// A Holder is a source or a depot at one moment.
type Holder struct {
	ID     uint16
	Sparks []Spark // in the order in which they leave
}

// BeaconState is a beacon at one moment.
type BeaconState struct {
	ID        uint16
	Charge    int
	Delivered int
	Drained   int
	Exhausted bool // it has reached zero, and the run cannot pass
}

// A Switch is a valve or a link at one moment.
type Switch struct {
	ID      uint16
	Enabled bool
}

// A Delivery is a spark given to a beacon.
type Delivery struct {
	Tick   int
	Spark  Spark
	Beacon uint16
}

// set makes s a copy of from that shares no memory with it, reusing the
// memory that s has.
func (s *State) set(from *State) {
	s.Tick = from.Tick
	s.NextSignal = from.NextSignal
	s.Cells = append(s.Cells[:0], from.Cells...)
	s.Sources = setHolders(s.Sources, from.Sources)
	s.Depots = setHolders(s.Depots, from.Depots)
	s.Beacons = append(s.Beacons[:0], from.Beacons...)
	s.Valves = append(s.Valves[:0], from.Valves...)
	s.Links = append(s.Links[:0], from.Links...)
	s.Pending = append(s.Pending[:0], from.Pending...)
	s.Delivered = append(s.Delivered[:0], from.Delivered...)
	s.ClosedEdges = append(s.ClosedEdges[:0], from.ClosedEdges...)
}

func setHolders(to, from []Holder) []Holder {
	if cap(to) < len(from) {
		to = make([]Holder, len(from))
	}
	to = to[:len(from)]
	for i, h := range from {
		to[i] = Holder{h.ID, append(to[i].Sparks[:0], h.Sparks...)}
	}
	return to
}

// sparks counts the sparks, wherever they are.
func (s *State) sparks() int {
	n := len(s.Delivered)
	for _, h := range s.Sources {
		n += len(h.Sparks)
	}
	for _, h := range s.Depots {
		n += len(h.Sparks)
	}
	for i := range s.Cells {
		if s.Cells[i].Cargo.Present {
			n++
		}
	}
	return n
}

// take removes the holder's first spark. It moves the rest up, so that the
// list keeps its memory for the next run.
func (h *Holder) take() Spark {
	first := h.Sparks[0]
	h.Sparks = append(h.Sparks[:0], h.Sparks[1:]...)
	return first
}
