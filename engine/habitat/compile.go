package habitat

import (
	"math"
	"slices"
	"sync/atomic"
)

// Compiled is a valid program, ready to be grafted into any number of worlds.
type Compiled struct {
	serial    uint64 // identifies the program in the decision cache, without keeping it in memory
	program   Program
	canonical []byte
	tests     []test
	tested    facts // the facts that any of its tests reads
	routes    bool  // the program names a valve, which a world may lack
}

// compilations counts the programs compiled so far.
var compilations atomic.Uint64

// Compile validates p, which must not be changed afterwards.
func Compile(p Program) (*Compiled, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	c := &Compiled{
		serial:    compilations.Add(1),
		program:   p,
		canonical: p.canonical(),
		tests:     compileRules(p.Rules),
		routes:    slices.ContainsFunc(p.Rules, func(r Rule) bool { return r.Action.Kind == Route }),
	}
	for _, t := range c.tests {
		c.tested |= t.mask
	}
	return c, nil
}

// A test is a compiled condition. A program's tests are in one list, rule after rule. A rule with no
// conditions has one test that always holds.
type test struct {
	mask, want facts
	price      price
	rule       int16 // the rule chosen if the test holds; NoRule unless this is the rule's last test
	otherwise  int16 // the first test of the next rule
}

func (t *test) holds(f facts) bool { return f&t.mask == t.want }

// A price counts what tests cost, in five 12-bit fields of one word, so that one addition sums all
// five.
type price uint64

const (
	perRule price = 1 << (iota * laneBits)
	perCondition
	perSensor
	perMemoryRead
	perSide // a look at one side, which must check each closed edge

	laneBits = 12
)

func (p price) count(lane price) int { return int(p / lane % (1 << laneBits)) }

func compileRules(rules []Rule) []test {
	tests := make([]test, 0, 2*len(rules))
	for i, rule := range rules {
		first := len(tests)
		for _, c := range rule.When {
			tests = append(tests, compileCondition(c))
		}
		if len(rule.When) == 0 {
			tests = append(tests, test{})
		}
		for j := first; j < len(tests); j++ {
			tests[j].rule = NoRule
			tests[j].otherwise = int16(len(tests))
		}
		tests[first].price += perRule
		tests[len(tests)-1].rule = int16(i)
	}
	return tests
}

func compileCondition(c Condition) test {
	t := test{price: perCondition + perSensor}
	switch c.Kind {
	case Memory:
		t.price = perCondition + perMemoryRead
		t.mask, t.want = math.MaxUint8<<(8*c.Slot), facts(c.Number)<<(8*c.Slot)
		return t
	case Facing:
		t.mask, t.want = isFacing<<c.Heading, isFacing<<c.Heading
		return t
	case Carrying:
		t.mask = isCarrying
	case AtSource:
		t.mask = isAtSource
	case AtDepot:
		t.mask = isAtDepot
	case AtBeacon:
		t.mask = isAtBeacon
	case AtReceiver:
		t.mask = isAtReceiver
	case Blocked:
		t.price += perSide
		t.mask = isBlocked << c.Direction
	case HasMessage:
		t.mask = hasMessage << c.Port
	case MessageBit:
		t.mask, t.want = (hasMessage|hasTrueBit)<<c.Port, hasMessage<<c.Port
	}
	if c.Value {
		t.want = t.mask
	}
	return t
}
