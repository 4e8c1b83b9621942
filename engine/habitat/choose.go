package habitat

import "iter"

// A decision is the rule that a program chooses for some facts, and the cost of choosing it.
type decision struct {
	program uint64 // the program's serial number
	facts   facts
	bill    price
	rule    int
}

// decisions caches recent decisions. A courier meets the same few situations all the time, so a long
// program runs about as fast as a short program.
type decisions [1 << decisionBits]decision

const decisionBits = 9

func (c *decisions) find(p *Compiled, f facts) *decision {
	f &= p.tested
	const scatter = 0x9e3779b97f4a7c15
	d := &c[(uint64(f)+p.serial<<56)*scatter>>(64-decisionBits)]
	if d.program != p.serial || d.facts != f {
		*d = decide(p, f)
	}
	return d
}

// decide finds the first rule whose conditions all hold.
func decide(p *Compiled, f facts) decision {
	d := decision{program: p.serial, facts: f, rule: NoRule}
	for t := range p.tried(f) {
		d.bill += t.price
		if t.holds(f) {
			d.rule = int(t.rule)
		}
	}
	return d
}

// tried yields the tests that p makes, given the facts, in order.
func (p *Compiled) tried(f facts) iter.Seq[*test] {
	return func(yield func(*test) bool) {
		for i := 0; i < len(p.tests) && yield(&p.tests[i]); {
			switch t := &p.tests[i]; {
			case !t.holds(f):
				i = int(t.otherwise)
			case t.rule == NoRule:
				i++
			default:
				return
			}
		}
	}
}

// choose pays for a decision and returns its rule, or NoRule if it cannot pay.
func (m *machine) choose(p *Compiled, f facts) int {
	d := m.decisions.find(p, f)
	bill := d.bill
	conditions, sensors, reads := bill.count(perCondition), bill.count(perSensor), bill.count(perMemoryRead)
	checking := bill.count(perRule) + bill.count(perSide)*len(m.frame.State.ClosedEdges)
	total := checking + conditions + sensors + reads
	if total > m.left {
		m.exhaust(p, f)
		return NoRule
	}
	m.left -= total
	m.Checking += checking
	m.Conditions += conditions
	m.Sensors += sensors
	m.MemoryReads += reads
	return d.rule
}

// exhaust charges, unit by unit, as much as is left of a decision that costs more than that. Only then
// does the order of the charges matter.
func (m *machine) exhaust(p *Compiled, f facts) {
	for t := range p.tried(f) {
		m.charge(&m.Checking, t.price.count(perRule))
		m.charge(&m.Conditions, t.price.count(perCondition))
		m.charge(&m.Sensors, t.price.count(perSensor))
		m.charge(&m.MemoryReads, t.price.count(perMemoryRead))
		m.charge(&m.Checking, t.price.count(perSide)*len(m.frame.State.ClosedEdges))
	}
}
