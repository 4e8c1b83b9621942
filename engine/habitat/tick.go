package habitat

import (
	"cmp"
	"slices"
	"sync"

	"github.com/agon-chat/agon/engine/internal/splitmix"
)

// A machine is one run in progress.
type machine struct {
	*layout
	programs []*Compiled
	ledger
	// frame is the tick in progress. Its state is the live one, and its logs
	// stay empty unless recording.
	frame     Frame
	recording bool
	limited   bool // some activation met its limit
	// nextDrain is the tick on which each beacon drains next, which spares a
	// division on every tick.
	nextDrain [maxStations]int
	nextEvent int   // no event is due before this tick
	received  bool  // some port may hold a signal
	saved     State // for undoing an activation
	decisions decisions
}

// machines is a pool of machines, so that a run reuses an earlier run's memory.
var machines = sync.Pool{New: func() any { return new(machine) }}

func (w World) run(watch func(*Frame)) Summary {
	m := machines.Get().(*machine)
	defer machines.Put(m)
	return m.run(w, watch)
}

// run applies the laws to w. If watch is not nil it is shown each frame, which
// is only valid until it returns.
func (m *machine) run(w World, watch func(*Frame)) Summary {
	m.layout, m.programs = w.layout, w.programs
	m.ledger = ledger{left: m.Fuel}
	m.recording = watch != nil
	m.limited = false
	m.nextEvent = 1
	m.received = false
	m.frame.State.set(&m.start)
	for i := range m.Beacons {
		m.nextDrain[i] = m.Beacons[i].DrainEvery
	}

	m.charge(&m.Loading, w.size())
	m.charge(&m.Checking, len(m.Walls)+len(m.Cells)+len(m.Sources)+len(m.Depots)+len(m.Beacons)+
		len(m.Valves)+len(m.Links)+len(m.Events)+m.sparks)
	for {
		if f := &m.frame; m.recording {
			f.Tick = f.State.Tick
			f.Complete = !m.refused
			f.Costs = m.Costs
			watch(f)
			f.Events, f.Signals, f.Activations = f.Events[:0], f.Signals[:0], f.Activations[:0]
		}
		if m.refused || m.frame.State.Tick == m.Ticks {
			return m.summary()
		}
		m.tick()
	}
}

// tick advances the world once. Each step pays before it acts, so once the
// fuel is gone the steps that remain do nothing.
func (m *machine) tick() {
	s := &m.frame.State
	s.Tick++
	m.charge(&m.Scheduling, 1)
	if m.received {
		m.expireSignals()
	}
	if s.Tick == m.nextEvent {
		m.applyEvents()
	}
	if len(s.Pending) > 0 {
		m.deliverSignals()
	}
	switch len(m.Cells) {
	case 1:
		m.activate(0)
	case 2: // activateCells does the same, more slowly
		first := 0
		if m.turnKey(1) < m.turnKey(0) {
			first = 1
		}
		m.activate(first)
		m.activate(1 - first)
	default:
		m.activateCells()
	}
	m.drainBeacons()
	m.charge(&m.Checking, len(m.Cells)+len(m.Beacons)+m.sparks+len(s.ClosedEdges))
}

// applyEvents applies this tick's events, and notes when the next one is due.
func (m *machine) applyEvents() {
	now := m.frame.State.Tick
	m.nextEvent = m.Ticks + 1
	for i := range m.Events {
		if e := &m.Events[i]; e.Tick == now {
			m.apply(&e.Event)
		} else if e.Tick > now {
			m.nextEvent = min(m.nextEvent, e.Tick)
		}
	}
}

func (m *machine) apply(e *Event) {
	s := &m.frame.State
	m.charge(&m.Checking, 1)
	if e.Kind == EdgeBlocked {
		m.charge(&m.Checking, len(s.ClosedEdges))
	}
	if e.Kind == ClearMemory {
		m.charge(&m.MemoryWrites, Slots)
	} else {
		m.charge(&m.Actions, 1)
	}
	if m.refused {
		return
	}
	switch e.Kind {
	case LinkEnabled:
		s.Links[m.linkIDs.index(e.ID)].Enabled = e.Enabled
	case ValveEnabled:
		s.Valves[m.valveIDs.index(e.ID)].Enabled = e.Enabled
	case ClearMemory:
		cell := m.cell(e.ID)
		clear(cell.Memory[:])
		clear(cell.Evidence[:])
	case EdgeBlocked:
		i, closed := slices.BinarySearchFunc(s.ClosedEdges, e.Edge, Edge.compare)
		if e.Blocked && !closed {
			s.ClosedEdges = slices.Insert(s.ClosedEdges, i, e.Edge)
		} else if closed && !e.Blocked {
			s.ClosedEdges = slices.Delete(s.ClosedEdges, i, i+1)
		}
	}
	if m.recording {
		m.frame.Events = append(m.frame.Events, *e)
	}
}

func (m *machine) cell(id uint16) *CellState { return &m.frame.State.Cells[m.cellIDs.index(id)] }

// turnKey places the i'th cell in this tick's order: the least key goes first.
func (m *machine) turnKey(i int) uint64 {
	stream := splitmix.Stream(m.Seed ^ uint64(m.frame.State.Tick)<<32 ^ uint64(m.cellIDs[i]))
	return stream.Next()
}

// activateCells gives each cell its turn, in an order drawn from the seed.
func (m *machine) activateCells() {
	type turn struct {
		key  uint64
		cell int
	}
	turns := make([]turn, 0, MaxCells)
	for i := range m.cellIDs {
		turns = append(turns, turn{m.turnKey(i), i})
	}
	// SplitMix64 is one-to-one, so no two keys tie.
	slices.SortFunc(turns, func(a, b turn) int { return cmp.Compare(a.key, b.key) })
	for _, t := range turns {
		m.activate(t.cell)
	}
}

func (m *machine) drainBeacons() {
	s := &m.frame.State
	for i := range s.Beacons {
		m.charge(&m.Checking, 1)
		if s.Tick < m.nextDrain[i] {
			continue
		}
		if paid := m.charge(&m.Draining, 1); !paid {
			continue
		}
		spec := &m.Beacons[i]
		m.nextDrain[i] += spec.DrainEvery
		b := &s.Beacons[i]
		amount := min(b.Charge, spec.DrainAmount)
		b.Charge -= amount
		b.Drained += amount
		b.Exhausted = b.Exhausted || b.Charge == 0
	}
}

func (m *machine) summary() Summary {
	s := &m.frame.State
	sum := Summary{Status: Complete, TicksCompleted: s.Tick, InitialSparks: m.sparks, Costs: m.Costs}
	if m.refused {
		sum.Status = FuelExhausted
		sum.TicksCompleted = max(0, s.Tick-1)
	} else if m.limited {
		sum.Status = ActivationLimit
	}
	o := Outcome{AllBeaconsPositive: true, QuotasMet: true, Conserved: s.sparks() == m.sparks}
	for i, b := range s.Beacons {
		o.AllBeaconsPositive = o.AllBeaconsPositive && b.Charge > 0 && !b.Exhausted
		o.QuotasMet = o.QuotasMet && b.Delivered >= m.Beacons[i].RequiredDeliveries
	}
	o.Passed = o.AllBeaconsPositive && o.QuotasMet && o.Conserved && sum.Status == Complete
	sum.Outcome = o
	return sum
}
