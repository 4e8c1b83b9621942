package habitat

func (m *machine) log(signal *Signal, outcome string) {
	if m.recording {
		m.frame.Signals = append(m.frame.Signals, LogEntry{*signal, outcome})
	}
}

// empty takes the signal out of a port.
func (m *machine) empty(port *Optional[Signal], outcome string) {
	m.log(&port.Value, outcome)
	*port = Optional[Signal]{}
}

// expireSignals clears the ports of what arrived on the tick before.
func (m *machine) expireSignals() {
	m.received = false
	for i := range m.frame.State.Cells {
		inbox := &m.frame.State.Cells[i].Inbox
		for p := range inbox {
			if !inbox[p].Present {
				continue
			}
			if paid := m.charge(&m.Messages, 1); paid {
				m.empty(&inbox[p], "expired")
			}
		}
	}
}

// deliverSignals moves the signals that are due into their ports.
func (m *machine) deliverSignals() {
	s := &m.frame.State
	waiting := s.Pending[:0]
	for i := range s.Pending {
		signal := &s.Pending[i]
		paid := false
		if signal.DeliverTick <= s.Tick {
			paid = m.paySignal()
		}
		if !paid {
			waiting = append(waiting, *signal)
			continue
		}
		port := &m.cell(signal.ToCell).Inbox[signal.ToPort]
		outcome := m.obstacle(m.linkIDs.index(signal.Link), port.Present)
		if outcome == "" {
			port.Value, port.Present = *signal, true
			outcome = "delivered"
			m.received = true
		}
		m.log(signal, outcome)
	}
	s.Pending = waiting
}

// emit puts a bit on each link from an endpoint, and reports whether any took it.
func (m *machine) emit(from Endpoint, r reading) (queued bool) {
	s := &m.frame.State
	for i := range m.Links {
		link := &m.Links[i]
		if link.From != from {
			continue
		}
		m.paySignal()
		outcome := m.obstacle(i, len(s.Pending) == maxPending)
		id := s.NextSignal
		s.NextSignal++
		if outcome != "" && !m.recording {
			continue
		}
		signal := Signal{
			ID: id, Link: link.ID, From: from, ToCell: link.ToCell, ToPort: link.ToPort,
			Bit: r.bit, SentTick: s.Tick, DeliverTick: s.Tick + link.Delay, Evidence: r.evidence,
		}
		if outcome == "" {
			s.Pending = append(s.Pending, signal)
			outcome = "queued"
			queued = true
		}
		m.log(&signal, outcome)
	}
	return queued
}

// paySignal pays for one signal to enter or leave a link.
func (m *machine) paySignal() bool {
	m.charge(&m.Messages, 1)
	return m.charge(&m.Checking, 1)
}

// obstacle names what stops a signal on the i'th link, if anything does.
func (m *machine) obstacle(i int, full bool) string {
	link := &m.Links[i]
	switch {
	case !m.frame.State.Links[i].Enabled:
		return "disabled"
	case m.position(link.From).Distance(m.cell(link.ToCell).Position) != 1:
		return "not_adjacent"
	case full:
		return "full"
	}
	return ""
}

func (m *machine) position(e Endpoint) Point {
	if e.Depot {
		return m.Depots[m.depotIDs.index(e.ID)].Position
	}
	return m.cell(e.ID).Position
}
