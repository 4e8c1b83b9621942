package habitat

// act does one action for the i'th cell, and returns why it failed, if it did.
func (m *machine) act(i int, a *Action, f facts) Failure {
	cell := &m.frame.State.Cells[i]
	switch a.Kind {
	case Move:
		return m.move(cell, a.Direction, m.Cells[i].Mobile && f&(isBlocked<<(a.Direction%4)) == 0)
	case Turn:
		m.charge(&m.Transfers, 1)
		cell.Heading = cell.Heading.Turn(a.Direction)
	case Pickup:
		return m.pickup(cell)
	case Drop:
		return m.drop(cell)
	case WriteMemory:
		m.write(cell, a.Slot, uint8(a.Value), Optional[uint32]{})
	case TakeMessage:
		return m.takeMessage(cell, a.Port, a.Slot)
	case Send:
		return m.send(cell, a.Port, a.Bit)
	case Route:
		return m.route(cell, m.valveIDs.index(a.Valve), a.Bit)
	}
	return ""
}

func (m *machine) move(cell *CellState, d Direction, free bool) Failure {
	m.charge(&m.Checking, 1+len(m.frame.State.ClosedEdges))
	if !free {
		return MovementBlocked
	}
	m.charge(&m.Transfers, 1)
	cell.Heading = cell.Heading.Turn(d)
	cell.Position = cell.Position.Step(cell.Heading)
	return ""
}

func (m *machine) pickup(cell *CellState) Failure {
	m.charge(&m.Checking, 1)
	here := m.tile(cell.Position)
	sources := m.frame.State.Sources
	switch {
	case cell.Cargo.Present:
		return CargoFull
	case here.station != source:
		return NotAtSource
	case len(sources[here.index].Sparks) == 0:
		return SourceEmpty
	}
	m.charge(&m.Transfers, 1)
	cell.Cargo = some(sources[here.index].take())
	return ""
}

func (m *machine) drop(cell *CellState) Failure {
	m.charge(&m.Checking, 1)
	switch here, spark := m.tile(cell.Position), cell.Cargo.Value; {
	case !cell.Cargo.Present:
		return CargoEmpty
	case here.station == depot:
		d := &m.frame.State.Depots[here.index]
		if len(d.Sparks) == m.Depots[here.index].Capacity {
			return DepotFull
		}
		m.charge(&m.Transfers, 1)
		d.Sparks = append(d.Sparks, spark)
		m.emit(Endpoint{Depot: true, ID: d.ID}, reading{spark.Bit, some(spark.ID)})
	case here.station == beacon:
		if spark.Bit != m.Beacons[here.index].Accepts {
			return BeaconRejectsBit
		}
		m.deliver(spark, int(here.index))
	default:
		return NotAtReceiver
	}
	cell.Cargo = Optional[Spark]{}
	return ""
}

// deliver gives a spark to the i'th beacon.
func (m *machine) deliver(spark Spark, i int) {
	m.charge(&m.Transfers, 1)
	s := &m.frame.State
	s.Beacons[i].Charge += m.Beacons[i].SparkCharge
	s.Beacons[i].Delivered++
	s.Delivered = append(s.Delivered, Delivery{s.Tick, spark, s.Beacons[i].ID})
}

func (m *machine) write(cell *CellState, slot int, value uint8, evidence Optional[uint32]) {
	m.charge(&m.MemoryWrites, 1)
	cell.Memory[slot], cell.Evidence[slot] = value, evidence
}

func (m *machine) takeMessage(cell *CellState, port, slot int) Failure {
	r, ok := m.read(cell, Bit{Kind: FromMessage, Port: port})
	if !ok {
		return NoMessage
	}
	var value uint8
	if r.bit {
		value = 1
	}
	m.write(cell, slot, value, r.evidence)
	m.charge(&m.Messages, 1)
	m.empty(&cell.Inbox[port], "consumed")
	return ""
}

func (m *machine) send(cell *CellState, port int, bit Bit) Failure {
	r, ok := m.read(cell, bit)
	if !ok {
		return NoMessage
	}
	if !m.emit(Endpoint{ID: cell.ID, Port: port}, r) {
		return NoSignalQueued
	}
	return ""
}

// route sends a spark through the i'th valve.
func (m *machine) route(cell *CellState, i int, bit Bit) Failure {
	r, ok := m.read(cell, bit)
	if !ok {
		return NoMessage
	}
	m.charge(&m.Checking, 1)
	v := &m.Valves[i]
	s := &m.frame.State
	from := &s.Depots[m.depotIDs.index(v.Depot)]
	target := m.beaconIDs.index(v.BeaconZero)
	if r.bit {
		target = m.beaconIDs.index(v.BeaconOne)
	}
	switch {
	case cell.Position.Distance(v.Position) != 1:
		return ValveNotAdjacent
	case !s.Valves[i].Enabled:
		return ValveDisabled
	case len(from.Sparks) == 0:
		return DepotEmpty
	case from.Sparks[0].Bit != m.Beacons[target].Accepts:
		return BeaconRejectsBit
	}
	m.deliver(from.take(), target)
	return ""
}

// A reading is a bit, with the id of the spark from which it came, if any.
type reading struct {
	bit      bool
	evidence Optional[uint32]
}

// read returns the bit that b names. It fails only if b names a port that has no message.
func (m *machine) read(cell *CellState, b Bit) (r reading, ok bool) {
	switch b.Kind {
	case FromMemory:
		m.charge(&m.MemoryReads, 1)
		return reading{cell.Memory[b.Slot] != 0, cell.Evidence[b.Slot]}, true
	case FromMessage:
		m.charge(&m.Sensors, 1)
		port := &cell.Inbox[b.Port]
		return reading{port.Value.Bit, port.Value.Evidence}, port.Present
	default:
		m.charge(&m.Checking, 1)
		return reading{bit: b.Value}, true
	}
}
