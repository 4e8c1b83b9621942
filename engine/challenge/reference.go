package challenge

import (
	"fmt"
	"strings"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/internal/base/spell"
)

// Reference returns the program called "resilient", "compact" or "idle".
func Reference(name string) (habitat.Program, error) {
	switch strings.ToLower(name) {
	case "resilient":
		return Par(), nil
	case "compact":
		return courier(
			when(habitat.Action{Kind: habitat.Turn, Direction: habitat.Back}, blocked(habitat.Forward, true)),
			when(move(habitat.Forward)),
		), nil
	case "idle":
		return idle(), nil
	}
	hint := spell.Hint(name, []string{"resilient", "compact", "idle"})
	return habitat.Program{}, fmt.Errorf("there is no reference program %.40q. %s", name, hint)
}

// Par returns the reference "resilient", which follows the wall on its right.
// It is the score to beat in every family.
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
