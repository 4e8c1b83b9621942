package notation

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/internal/jsondoc"
)

// A parser reads a file's text from the top down.
type parser struct {
	scanner
	programs challenge.Programs // by cell; a cell that the text omits has no rules
	cell     int                // the index of the program being read
	headed   bool               // a heading has been read
	// offsets holds where each heading and action starts, by its path in the
	// programs' JSON. The empty path is the start of the first program.
	offsets map[string]int

	ruleColumn int  // the column at which the previous rule starts
	afterBare  bool // the previous rule is an action with no "if" or "else"
}

// ruleInComment finds a rule in a comment, in a text of one line. That is what
// becomes of a program pasted into a box that drops its line breaks.
var ruleInComment = regexp.MustCompile(`(?i)#.*\s(if\s[\w\s=]+|else\s*):\s*(` + strings.Join(actions, "|") + `)\b`)

func parse(text string) (File, error) {
	if !strings.Contains(strings.TrimSpace(text), "\n") && ruleInComment.MatchString(text) {
		return File{}, errorAt(text, strings.Index(text, "#"),
			"The program is all on one line, so this comment hides the rules after it. Remove the comments, or send the program with its line breaks.")
	}
	p := parser{scanner: scanner{text: text}, programs: challenge.Programs{{}}, offsets: map[string]int{}}
	for p.next(); p.token != ""; {
		if p.take("\n") || p.take(";") {
			continue
		}
		if len(p.offsets) == 0 {
			p.offsets[""] = p.start
		}
		if p.token == "[" {
			p.heading()
			continue
		}
		program := &p.programs[p.cell]
		if len(program.Rules) == habitat.MaxRules {
			p.fail("A program may have at most %d rules, and this is one more.", habitat.MaxRules)
		}
		program.Rules = append(program.Rules, p.rule())
	}
	if p.err != nil {
		return File{}, p.err
	}
	if err := p.missingRules(); err != nil {
		return File{}, err
	}
	return newFile(p.programs, func(mistake *jsondoc.Error) error {
		return errorAt(text, p.offsets[mistake.Path], mistake.Message)
	}), nil
}

// heading reads "[keeper]", which begins that cell's program.
func (p *parser) heading() {
	names := challenge.CellNames()
	start := p.start
	p.next()
	cell := p.word("the name of a cell", names)
	if !p.take("]") {
		p.expected(`"]"`, "")
	}
	key := strconv.Itoa(cell + 1)
	if _, seen := p.offsets[key]; seen {
		p.failAt(start, "There is a [%s] heading already. Put all of its rules under one.", names[cell])
	}
	if !p.headed && len(p.programs[0].Rules) > 0 {
		p.failAt(p.offsets[""], "This rule comes before the first heading. Put [%s] or another heading above it.", names[0])
	}
	p.take(":")
	for len(p.programs) <= cell {
		p.programs = append(p.programs, habitat.Program{})
	}
	p.offsets[key] = start
	p.cell = cell
	p.headed = true
	p.afterBare = false
}

// missingRules reports the first program that has no rules.
func (p *parser) missingRules() error {
	for i, program := range p.programs {
		name := challenge.CellNames()[i]
		start, hasHeading := p.offsets[strconv.Itoa(i+1)]
		switch {
		case len(program.Rules) > 0:
		case !p.headed:
			return errNoRules
		case hasHeading:
			return errorAt(p.text, start, fmt.Sprintf(`[%s] has no rules. For a cell that does nothing, write "else: wait".`, name))
		default:
			return errorAt(p.text, p.offsets[""], fmt.Sprintf("There are rules for [%s], but none for [%s]. Each heading needs its own.",
				challenge.CellNames()[len(p.programs)-1], name))
		}
	}
	return nil
}

// atAction reports whether an action starts at the token.
func (p *parser) atAction() bool {
	_, ok := p.twoWords(actions)
	return ok || slices.Contains(actions, p.token)
}

// checkBareAction refuses an action with no "if" or "else" wherever its author
// may have meant it as a second step of the rule before.
func (p *parser) checkBareAction() {
	switch {
	case len(p.programs[p.cell].Rules) == 0:
	case p.afterBare:
		p.fail(`Lines are not steps. Each tick follows only the first rule that fits, and the rule above always fits. Begin it with a condition, as in "if at_source: pickup".`)
	case strings.TrimSpace(p.lineSoFar()) != "" || len(p.lineSoFar()) > p.ruleColumn:
		p.expected(`"if" or "else"`, `Each rule has one action. For a rule with no conditions, put "else:" before it.`)
	}
}

func (p *parser) rule() habitat.Rule {
	var rule habitat.Rule
	bare := p.atAction()
	if bare {
		p.checkBareAction()
	}
	p.ruleColumn = len(p.lineSoFar())
	p.afterBare = bare
	if !bare {
		rule.When = p.conditions()
		if !p.take(":") && !p.take("then") && !p.atAction() {
			p.expected(`":" and an action`, p.adviceAfterCondition())
		}
	}
	p.offsets[actionPath(p.cell, len(p.programs[p.cell].Rules))] = p.start
	rule.Action = p.action()
	if p.take(",") || p.token == "remember" {
		if !p.take("remember") {
			p.expected(`"remember"`, p.adviceAfterAction())
		}
		slot, value := p.assignment()
		rule.Remember = &habitat.Remember{Slot: slot, Value: value}
	}
	p.take(".") // a phone types a full stop for a double space
	// A rule's first word ends the rule before, so lost line breaks do no harm.
	if !p.atRuleEnd() && p.token != "[" && !slices.Contains(openers, p.token) {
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
		c.Heading = habitat.Heading(p.word("a point of the compass", headings))
		c.Value = false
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
		a.Port = p.port()
		a.Slot = p.slot()
	case habitat.Send:
		a.Port = p.port()
		a.Bit = p.bit()
	case habitat.Route:
		a.Valve = uint16(p.number("a valve's id", "", math.MaxUint16))
		a.Bit = p.bit()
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
	if i, ok := p.twoWords(known); ok {
		p.next()
		p.next()
		return i
	}
	i := slices.Index(known, p.token)
	if i < 0 {
		p.expected(what, p.adviceOnWord(known))
		return 0
	}
	p.next()
	return i
}

// twoWords finds a known word that is written as this token and the next, as
// "pickup" is in "pick up" and "at_source" in "at source".
func (p *parser) twoWords(known []string) (int, bool) {
	next := p.peek()
	i := slices.IndexFunc(known, func(word string) bool { return word == p.token+next || word == p.token+"_"+next })
	return i, i >= 0 && next != ""
}
