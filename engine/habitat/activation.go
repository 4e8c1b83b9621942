package habitat

// idle is what a cell does when none of its rules applies.
var idle Rule

// activate gives the i'th cell its turn, on an allowance of its own.
func (m *machine) activate(i int) {
	if m.refused {
		return
	}
	cell := &m.frame.State.Cells[i]
	from := cell.Position
	fuel := m.left
	allowance := min(fuel, m.ActivationFuel)
	m.left = allowance

	m.charge(&m.Scheduling, 1)
	p := m.programs[i]
	f := m.sense(cell)
	rule := &idle
	chosen := m.choose(p, f)
	if chosen != NoRule {
		rule = &p.program.Rules[chosen]
	}
	failure := m.applyRule(i, rule, f)

	m.left = fuel - (allowance - m.left)
	switch {
	case m.refused && m.left == 0:
		failure = OutOfFuel
	case m.refused:
		failure = OutOfActivationFuel
		m.limited = true
		m.refused = false
	}
	if m.recording {
		m.frame.Activations = append(m.frame.Activations, Activation{
			Cell: cell.ID, Rule: chosen, Action: rule.Action, Error: failure,
			PositionBefore: from, PositionAfter: cell.Position,
			WorkBefore: m.Fuel - fuel, WorkAfter: m.Fuel - m.left,
		})
	}
}

// applyRule carries out a rule for the i'th cell. If the fuel runs out partway the whole rule must be
// undone, so actions run to their end without checking the ledger, and the state is restored
// afterwards. The state is saved only when the allowance may run out.
func (m *machine) applyRule(i int, rule *Rule, f facts) Failure {
	s := &m.frame.State
	logged := len(m.frame.Signals)
	// No rule costs more than a route and a remember, plus a move's closed
	// edges, plus a signal on every link.
	if maxCost := 5 + len(s.ClosedEdges) + 2*len(m.Links); m.left < maxCost {
		m.saved.set(s)
	}
	m.charge(&m.Actions, 1)
	failure := m.act(i, &rule.Action, f)
	if r := rule.Remember; r != nil {
		m.write(&s.Cells[i], r.Slot, uint8(r.Value), Optional[uint32]{})
	}
	if m.refused {
		s.set(&m.saved)
		m.frame.Signals = m.frame.Signals[:logged]
	}
	return failure
}
