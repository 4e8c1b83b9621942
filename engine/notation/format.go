package notation

import (
	"fmt"
	"strings"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
)

// Format writes a program as text, a rule to a line. Reading the text of a
// valid program gives the same program.
func Format(p habitat.Program) string {
	var text strings.Builder
	for _, rule := range p.Rules {
		text.WriteString(FormatRule(rule) + "\n")
	}
	return text.String()
}

// FormatPrograms writes one program as [Format] does, and several each under
// its heading.
func FormatPrograms(ps challenge.Programs) string {
	if len(ps) == 1 {
		return Format(ps[0])
	}
	var text strings.Builder
	for i, p := range ps {
		fmt.Fprintf(&text, "[%s]\n%s", challenge.CellNames()[i], Format(p))
	}
	return text.String()
}

// FormatRule writes one rule, with no line end.
func FormatRule(r habitat.Rule) string {
	text := "else"
	if len(r.When) > 0 {
		conditions := make([]string, len(r.When))
		for i, c := range r.When {
			conditions[i] = formatCondition(c)
		}
		text = "if " + strings.Join(conditions, " and ")
	}
	text += ": " + FormatAction(r.Action)
	if r.Remember != nil {
		text += fmt.Sprintf(", remember m%d = %d", r.Remember.Slot, r.Remember.Value)
	}
	return text
}

func formatCondition(c habitat.Condition) string {
	text := c.Kind.String()
	switch c.Kind {
	case habitat.Memory:
		return fmt.Sprintf("m%d = %d", c.Slot, c.Number)
	case habitat.Facing:
		return text + " " + c.Heading.String()
	case habitat.MessageBit:
		return fmt.Sprintf("%s %d = %s", text, c.Port, digit(c.Value))
	case habitat.Blocked:
		text += " " + c.Direction.String()
	case habitat.HasMessage:
		text += fmt.Sprintf(" %d", c.Port)
	}
	if !c.Value {
		return "not " + text
	}
	return text
}

// FormatAction writes one action.
func FormatAction(a habitat.Action) string {
	switch a.Kind {
	case habitat.Move, habitat.Turn:
		return a.Kind.String() + " " + a.Direction.String()
	case habitat.WriteMemory:
		return fmt.Sprintf("write m%d = %d", a.Slot, a.Value)
	case habitat.TakeMessage:
		return fmt.Sprintf("take_message %d m%d", a.Port, a.Slot)
	case habitat.Send:
		return fmt.Sprintf("send %d %s", a.Port, formatBit(a.Bit))
	case habitat.Route:
		return fmt.Sprintf("route %d %s", a.Valve, formatBit(a.Bit))
	}
	return a.Kind.String()
}

func formatBit(b habitat.Bit) string {
	switch b.Kind {
	case habitat.FromMemory:
		return fmt.Sprintf("m%d", b.Slot)
	case habitat.FromMessage:
		return fmt.Sprintf("message %d", b.Port)
	}
	return digit(b.Value)
}

func digit(bit bool) string {
	if bit {
		return "1"
	}
	return "0"
}
