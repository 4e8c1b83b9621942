package notation

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/agon-chat/agon/engine/habitat"
)

// A parser reads a program's text from the top down.
type parser struct{ scanner }

// swallowedRule finds a rule in a comment, in a text of one line. That is what
// becomes of a program pasted into a box that drops its line breaks.
var swallowedRule = regexp.MustCompile(`(?i)#.*\s(if\s[\w\s=]+|else\s*):\s*(` + strings.Join(actions, "|") + `)\b`)

func parse(text string) (habitat.Program, error) {
	if !strings.Contains(strings.TrimSpace(text), "\n") && swallowedRule.MatchString(text) {
		return habitat.Program{}, errorAt(text, strings.Index(text, "#"),
			"The program is all on one line, so this comment hides the rules after it. Remove the comments, or send the program with its line breaks.")
	}
	p := parser{scanner{text: text}}
	var program habitat.Program
	for p.next(); p.token != ""; {
		if p.take("\n") || p.take(";") {
			continue
		}
		if len(program.Rules) == habitat.MaxRules {
			p.fail("A program may have at most %d rules, and this is one more.", habitat.MaxRules)
		}
		program.Rules = append(program.Rules, p.rule())
	}
	switch {
	case p.err != nil:
		return habitat.Program{}, p.err
	case len(program.Rules) == 0:
		return program, errNoRules
	}
	return program, nil
}

func (p *parser) rule() habitat.Rule {
	rule := habitat.Rule{When: p.conditions()}
	if !p.take(":") {
		p.expected(`":" and an action`, p.adviceAfterCondition())
	}
	rule.Action = p.action()
	if p.take(",") || p.token == "remember" {
		if !p.take("remember") {
			p.expected(`"remember"`, p.adviceAfterAction())
		}
		slot, value := p.assignment()
		rule.Remember = &habitat.Remember{Slot: slot, Value: value}
	}
	p.take(".") // a phone's double space
	// A rule's first word ends the rule before, so lost line breaks do no harm.
	if !p.atRuleEnd() && !slices.Contains(openers, p.token) {
		p.expected("the end of the rule", p.adviceAfterAction())
	}
	return rule
}

// conditions reads a rule as far as its colon.
func (p *parser) conditions() []habitat.Condition {
	if !slices.Contains(openers, p.token) {
		p.expected(`"if" or "else"`, p.adviceOnOpener())
	}
	if p.next() == "else" && !p.take("if") {
		return nil
	}
	all := []habitat.Condition{p.condition()}
	for p.take("and") {
		if len(all) == habitat.MaxConditions {
			p.fail("A rule may have at most %d conditions, and this is one more.", habitat.MaxConditions)
		}
		all = append(all, p.condition())
	}
	return all
}

func (p *parser) condition() habitat.Condition {
	negated := p.take("not")
	if negated && (isSlot(p.token) || p.token == "heading" || p.token == "message_bit") {
		p.fail(`"not" cannot stand before %q. %s`, p.token, noNegation)
	}
	if isSlot(p.token) {
		slot, value := p.assignment()
		return habitat.Condition{Kind: habitat.Memory, Slot: slot, Number: value}
	}
	c := habitat.Condition{Kind: habitat.ConditionKind(p.word("a condition", conditions)), Value: !negated}
	switch c.Kind {
	case habitat.Blocked:
		c.Direction = habitat.Direction(p.word("a direction", directions))
	case habitat.HasMessage:
		c.Port = p.port()
	case habitat.MessageBit:
		c.Port = p.port()
		p.equals()
		c.Value = p.number("a bit", "", 1) == 1
	case habitat.Facing:
		c.Heading, c.Value = habitat.Heading(p.word("a point of the compass", headings)), false
	}
	return c
}

func (p *parser) action() habitat.Action {
	if p.token == "\n" {
		p.expected("an action", "Put it on the same line as its colon.")
	}
	a := habitat.Action{Kind: habitat.ActionKind(p.word("an action", actions))}
	switch a.Kind {
	case habitat.Move, habitat.Turn:
		a.Direction = habitat.Direction(p.word("a direction", directions))
	case habitat.WriteMemory:
		a.Slot, a.Value = p.assignment()
	case habitat.TakeMessage:
		a.Port, a.Slot = p.port(), p.slot()
	case habitat.Send:
		a.Port, a.Bit = p.port(), p.bit()
	case habitat.Route:
		a.Valve, a.Bit = uint16(p.number("a valve's id", "", math.MaxUint16)), p.bit()
	}
	return a
}

func (p *parser) bit() habitat.Bit {
	switch {
	case p.token == "0" || p.token == "1":
		return habitat.Bit{Kind: habitat.FromConstant, Value: p.next() == "1"}
	case isSlot(p.token):
		return habitat.Bit{Kind: habitat.FromMemory, Slot: p.slot()}
	case p.take("message"):
		return habitat.Bit{Kind: habitat.FromMessage, Port: p.port()}
	}
	p.expected("a bit", `Use 0, 1, a slot such as "m0", or "message" and a port.`)
	return habitat.Bit{}
}

// assignment reads "m0 = 1".
func (p *parser) assignment() (slot, value int) {
	slot = p.slot()
	p.equals()
	return slot, p.number("a value", "", math.MaxUint8)
}

func (p *parser) equals() {
	switch {
	case p.take("="):
		p.take("=")
	case strings.ContainsAny(p.token, "!≠<>"):
		p.expected(`"="`, noNegation)
	default:
		p.expected(`"=" and a number`, "")
	}
}

func (p *parser) slot() int { return p.number("a memory slot", "m", habitat.Slots-1) }
func (p *parser) port() int { return p.number("a port", "", habitat.Ports-1) }

func isSlot(token string) bool {
	return len(token) > 1 && token[0] == 'm' && strings.Trim(token[1:], "0123456789") == ""
}

// word reads one of the known words, and returns its place among them.
func (p *parser) word(what string, known []string) int {
	i := slices.Index(known, p.token)
	if i < 0 {
		p.expected(what, p.adviceOnWord(known))
		return 0
	}
	p.next()
	return i
}
