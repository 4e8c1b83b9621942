package habitat

import (
	"fmt"
	"math"
	"strings"

	"github.com/agon-chat/agon/engine/internal/jsondoc"
)

// A checker keeps the first mistake that it is shown.
type checker struct {
	err error
	// at holds the list indices of the current item, which replace each "%d" in a path. This way a
	// path is built only when there is a mistake.
	at [2]int
}

func (c *checker) fail(path, format string, args ...any) {
	if c.err != nil {
		return
	}
	for _, i := range c.at {
		path = strings.Replace(path, "%d", fmt.Sprint(i), 1)
	}
	c.err = jsondoc.Errorf(path, format, args...)
}

func (c *checker) between(path string, n, least, most int) {
	if n < least || n > most {
		c.fail(path, "expected a number from %d to %d, found %d", least, most, n)
	}
}

func (c *checker) count(path string, n, least, most int) {
	if n < least || n > most {
		c.fail(path, "this list must hold from %d to %d items, and has %d", least, most, n)
	}
}

// Validate reports the first way in which p is outside the limits, with its
// path. Whether a Route's valve exists is for a world to say.
func (p Program) Validate() error {
	var c checker
	c.count("rules", len(p.Rules), 1, MaxRules)
	for i, rule := range p.Rules {
		c.at[0] = i
		c.count("rules[%d].when", len(rule.When), 0, MaxConditions)
		for j, condition := range rule.When {
			c.at[1] = j
			c.condition(condition)
		}
		c.action(rule.Action)
		if r := rule.Remember; r != nil {
			c.between("rules[%d].remember.slot", r.Slot, 0, Slots-1)
			c.between("rules[%d].remember.value", r.Value, 0, math.MaxUint8)
		}
	}
	return c.err
}

func (c *checker) condition(cond Condition) {
	const path = "rules[%d].when[%d]."
	c.between(path+"kind", int(cond.Kind), 0, len(conditionNames)-1)
	c.between(path+"direction", int(cond.Direction), 0, int(Left))
	c.between(path+"direction", int(cond.Heading), 0, int(West))
	c.between(path+"port", cond.Port, 0, Ports-1)
	c.between(path+"slot", cond.Slot, 0, Slots-1)
	c.between(path+"value", cond.Number, 0, math.MaxUint8)
}

func (c *checker) action(a Action) {
	const path = "rules[%d].action."
	c.between(path+"kind", int(a.Kind), 0, len(actionNames)-1)
	c.between(path+"direction", int(a.Direction), 0, int(Left))
	c.between(path+"port", a.Port, 0, Ports-1)
	c.between(path+"slot", a.Slot, 0, Slots-1)
	c.between(path+"value", a.Value, 0, math.MaxUint8)
	c.between(path+"bit.kind", int(a.Bit.Kind), 0, len(bitNames)-1)
	c.between(path+"bit.port", a.Bit.Port, 0, Ports-1)
	c.between(path+"bit.slot", a.Bit.Slot, 0, Slots-1)
}
