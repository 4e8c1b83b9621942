package challenge

import (
	"fmt"
	"strings"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/internal/base/spell"
)

// A reference is a well-known entry that a family can be played with.
type reference struct {
	name     string
	programs func() Programs
}

var courierReferences = []reference{
	{"resilient", func() Programs { return Programs{Par()} }},
	{"compact", func() Programs {
		return Programs{courier(
			when(habitat.Action{Kind: habitat.Turn, Direction: habitat.Back}, blocked(habitat.Forward, true)),
			when(move(habitat.Forward)),
		)}
	}},
	{"idle", func() Programs { return Programs{idle()} }},
}

// Reference returns the one-cell program called "resilient", "compact" or "idle".
func Reference(name string) (habitat.Program, error) {
	programs, err := crossingFamily.reference(name)
	if err != nil {
		return habitat.Program{}, err
	}
	return programs[0], nil
}

// Reference returns one of the references of the challenge's family, by name.
func (id ID) Reference(name string) (Programs, error) {
	if err := id.Validate(); err != nil {
		return nil, err
	}
	return id.family().reference(name)
}

func (f *family) reference(name string) (Programs, error) {
	var names []string
	for _, r := range f.references {
		if strings.EqualFold(r.name, name) {
			return r.programs(), nil
		}
		names = append(names, r.name)
	}
	return nil, fmt.Errorf("there is no reference program %.40q for this challenge. %s", name, spell.Hint(name, names))
}

// Par returns the reference whose score is the one to beat, or nil if there is
// no such challenge.
func (id ID) Par() Programs {
	if f := id.family(); f != nil {
		return f.references[0].programs()
	}
	return nil
}

// Par returns the reference "resilient", which follows the wall on its right.
// It is the score to beat in the one-cell families; [ID.Par] serves for all.
func Par() habitat.Program {
	return courier(follow(habitat.Right), follow(habitat.Forward), follow(habitat.Left), follow(habitat.Back))
}

func idle() habitat.Program {
	return habitat.Program{Rules: []habitat.Rule{when(habitat.Action{Kind: habitat.Wait})}}
}

// courier returns a program that loads and unloads wherever it can, and
// otherwise travels by the given rules.
func courier(travel ...habitat.Rule) habitat.Program {
	return habitat.Program{Rules: append([]habitat.Rule{
		when(habitat.Action{Kind: habitat.Drop}, is(habitat.AtReceiver, true), is(habitat.Carrying, true)),
		when(habitat.Action{Kind: habitat.Pickup}, is(habitat.AtSource, true), is(habitat.Carrying, false)),
	}, travel...)}
}

func when(action habitat.Action, conditions ...habitat.Condition) habitat.Rule {
	return habitat.Rule{When: conditions, Action: action}
}

func is(kind habitat.ConditionKind, value bool) habitat.Condition {
	return habitat.Condition{Kind: kind, Value: value}
}

func blocked(d habitat.Direction, value bool) habitat.Condition {
	return habitat.Condition{Kind: habitat.Blocked, Direction: d, Value: value}
}

func move(d habitat.Direction) habitat.Action {
	return habitat.Action{Kind: habitat.Move, Direction: d}
}

// follow is the rule that moves one way if it can.
func follow(d habitat.Direction) habitat.Rule { return when(move(d), blocked(d, false)) }

func facing(h habitat.Heading) habitat.Condition {
	return habitat.Condition{Kind: habitat.Facing, Heading: h}
}

// slotZero is the condition that memory slot 0 holds n.
func slotZero(n int) habitat.Condition { return habitat.Condition{Kind: habitat.Memory, Number: n} }

// remember returns a rule that also sets memory slot 0 to n.
func remember(n int, rule habitat.Rule) habitat.Rule {
	rule.Remember = &habitat.Remember{Value: n}
	return rule
}
