package habitat

import "slices"

// idle is what a cell does when none of its rules applies.
var idle Rule

// activate gives the i'th cell its turn, on an allowance of its own.
func (m *machine) activate(i int) {
	if m.refused {
		return
	}
	cell := &m.frame.State.Cells[i]
	from, fuel := cell.Position, m.left
	allowance := min(fuel, m.ActivationFuel)
	m.left = allowance

	m.charge(&m.Scheduling, 1)
	rules, rule := m.programs[i].program.Rules, &idle
	chosen := m.choose(cell, rules)
	if chosen != NoRule {
		rule = &rules[chosen]
	}
	failure := m.follow(i, rule)

	m.left = fuel - (allowance - m.left)
	switch {
	case m.refused && m.left == 0:
		failure = OutOfFuel
	case m.refused:
		failure, m.limited, m.refused = OutOfActivationFuel, true, false
	}
	if m.recording {
		m.frame.Activations = append(m.frame.Activations, Activation{
			Cell: cell.ID, Rule: chosen, Action: rule.Action, Error: failure,
			PositionBefore: from, PositionAfter: cell.Position,
			WorkBefore: m.Fuel - fuel, WorkAfter: m.Fuel - m.left,
		})
	}
}

// choose returns the index of the first rule whose conditions all hold.
func (m *machine) choose(cell *CellState, rules []Rule) int {
rules:
	for i := range rules {
		m.charge(&m.Checking, 1)
		for j := range rules[i].When {
			if !m.holds(cell, &rules[i].When[j]) {
				continue rules
			}
		}
		if m.refused {
			break
		}
		return i
	}
	return NoRule
}

func (m *machine) holds(cell *CellState, c *Condition) bool {
	m.charge(&m.Conditions, 1)
	if c.Kind == Memory {
		m.charge(&m.MemoryReads, 1)
		return int(cell.Memory[c.Slot]) == c.Number
	}
	m.charge(&m.Sensors, 1)
	switch c.Kind {
	case Carrying:
		return cell.Cargo.Present == c.Value
	case AtSource:
		return (m.tile(cell.Position).station == source) == c.Value
	case AtDepot:
		return (m.tile(cell.Position).station == depot) == c.Value
	case AtBeacon:
		return (m.tile(cell.Position).station == beacon) == c.Value
	case AtReceiver:
		here := m.tile(cell.Position).station
		return (here == depot || here == beacon) == c.Value
	case Blocked:
		m.charge(&m.Checking, len(m.frame.State.ClosedEdges))
		return m.blocked(cell.Position, cell.Heading.Turn(c.Direction)) == c.Value
	case HasMessage:
		return cell.Inbox[c.Port].Present == c.Value
	case MessageBit:
		return cell.Inbox[c.Port].Present && cell.Inbox[c.Port].Value.Bit == c.Value
	default:
		return cell.Heading == c.Heading
	}
}

// blocked reports whether anything stands in the way of a step from p.
func (m *machine) blocked(p Point, h Heading) bool {
	if m.tile(p).shut>>h&1 != 0 {
		return true
	}
	s, to := &m.frame.State, p.Step(h)
	for i := range s.Cells {
		if s.Cells[i].Position == to {
			return true
		}
	}
	return len(s.ClosedEdges) > 0 && slices.Contains(s.ClosedEdges, p.Edge(h))
}

// follow carries out a rule for the i'th cell. A refused unit must undo all of
// it, so actions do not look at the ledger: they run to their end, and the
// state is put back afterwards. It is saved only if the allowance may run out.
func (m *machine) follow(i int, rule *Rule) Failure {
	s, logged := &m.frame.State, len(m.frame.Signals)
	// No rule costs more than a route and a remember, plus a move's closed
	// edges, plus a signal on every link.
	if dearest := 5 + len(s.ClosedEdges) + 2*len(m.Links); m.left < dearest {
		m.saved.set(s)
	}
	m.charge(&m.Actions, 1)
	failure := m.act(i, &rule.Action)
	if r := rule.Remember; r != nil {
		m.write(&s.Cells[i], r.Slot, uint8(r.Value), Optional[uint32]{})
	}
	if m.refused {
		s.set(&m.saved)
		m.frame.Signals = m.frame.Signals[:logged]
	}
	return failure
}
