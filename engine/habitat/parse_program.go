package habitat

import (
	"github.com/agon-chat/agon/engine/internal/jsondoc"
)

// ParseProgram reads and validates a program in JSON: {"rules": […]}. An
// error gives the line, column and path of the first mistake.
func ParseProgram(data []byte) (Program, error) {
	limit := jsondoc.Limit{What: "a program file", Bytes: MaxProgramFile}
	return jsondoc.Read(data, limit, func(v jsondoc.Value) Program {
		p := readProgram(v)
		v.Check(p.Validate())
		return p
	})
}

// UnmarshalJSON is ParseProgram.
func (p *Program) UnmarshalJSON(data []byte) (err error) {
	*p, err = ParseProgram(data)
	return err
}

func readProgram(v jsondoc.Value) Program {
	return Program{jsondoc.List(v.Object("rules")["rules"], MaxRules, readRule)}
}

func readRule(v jsondoc.Value) Rule {
	f := v.Object("when", "action", "remember?")
	rule := Rule{When: jsondoc.List(f["when"], MaxConditions, readCondition), Action: readAction(f["action"])}
	if !f["remember"].Absent() {
		f := f["remember"].Object("slot", "value")
		rule.Remember = &Remember{f["slot"].Int(), f["value"].Int()}
	}
	return rule
}

func readDirection(v jsondoc.Value) Direction { return Direction(v.OneOf(directionNames...)) }

func readHeading(v jsondoc.Value) Heading { return Heading(v.OneOf(headingNames...)) }

func readCondition(v jsondoc.Value) Condition {
	c := Condition{Kind: ConditionKind(v.Field("kind").OneOf(conditionNames...))}
	switch c.Kind {
	case Blocked:
		f := v.Object("kind", "direction", "value")
		c.Direction, c.Value = readDirection(f["direction"]), f["value"].Bool()
	case HasMessage, MessageBit:
		f := v.Object("kind", "port", "value")
		c.Port, c.Value = f["port"].Int(), f["value"].Bool()
	case Memory:
		f := v.Object("kind", "slot", "value")
		c.Slot, c.Number = f["slot"].Int(), f["value"].Int()
	case Facing:
		c.Heading = readHeading(v.Object("kind", "direction")["direction"])
	default:
		c.Value = v.Object("kind", "value")["value"].Bool()
	}
	return c
}

func readAction(v jsondoc.Value) Action {
	a := Action{Kind: ActionKind(v.Field("kind").OneOf(actionNames...))}
	switch a.Kind {
	case Move, Turn:
		a.Direction = readDirection(v.Object("kind", "direction")["direction"])
	case WriteMemory:
		f := v.Object("kind", "slot", "value")
		a.Slot, a.Value = f["slot"].Int(), f["value"].Int()
	case TakeMessage:
		f := v.Object("kind", "port", "slot")
		a.Port, a.Slot = f["port"].Int(), f["slot"].Int()
	case Send:
		f := v.Object("kind", "port", "bit")
		a.Port, a.Bit = f["port"].Int(), readBit(f["bit"])
	case Route:
		f := v.Object("kind", "valve", "bit")
		a.Valve, a.Bit = readID(f["valve"]), readBit(f["bit"])
	default:
		v.Object("kind")
	}
	return a
}

func readBit(v jsondoc.Value) Bit {
	b := Bit{Kind: BitKind(v.Field("kind").OneOf(bitNames...))}
	switch b.Kind {
	case FromConstant:
		b.Value = v.Object("kind", "value")["value"].Bool()
	case FromMemory:
		b.Slot = v.Object("kind", "slot")["slot"].Int()
	case FromMessage:
		b.Port = v.Object("kind", "port")["port"].Int()
	}
	return b
}
