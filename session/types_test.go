package session

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"
)

// TestEveryTypeAtItsLargest meets each required checkpoint in turn, and
// renders every passage of the type's prompt file.
func TestEveryTypeAtItsLargest(t *testing.T) {
	const words = "What changed: all of it. Why: it was wrong."
	for _, typ := range Types() {
		var settings []string
		if guide := typ.Guide(); guide.SizeKey != "" {
			settings = []string{guide.SizeKey + "=" + strconv.Itoa(guide.MaxSize)}
		}
		p := &player{t: t, now: epoch}
		p.start(append([]string{string(typ)}, settings...))
		system := p.s.Request().System
		p.play("agent opening")
		for _, r := range p.s.rules() {
			if r.optional {
				continue
			}
			if r.question == "" || p.s.exercise().passage(r, "move", "") == p.s.exercise().passage(r, "again", "") {
				t.Errorf("%s: %s lacks a question or a second move", typ, r.id)
			}
			p.student("", words)
			if schema := p.s.Request().Schema; !json.Valid(schema) || !strings.Contains(string(schema), `"`+r.id+`"`) {
				t.Errorf("%s: schema %s", typ, schema)
			}
			p.judge(r.id + ": " + words)
			if p.s.Request().System != system {
				t.Errorf("%s: the system prompt changed, so it cannot be cached", typ)
			}
			p.play("agent")
		}
		p.play("grade")
		p.play("expect status=completed score=75")
	}
}

func TestValidate(t *testing.T) {
	for want, brief := range map[string]Brief{
		`Did you mean "socratic"?`: {Type: "socratc", Scenario: "A choice."},
		"scenario is empty":        {Type: Analogy, Scenario: " "},
		"has no depth":             {Type: Steelman, Scenario: "A choice.", Depth: 2},
		"from 1 to 8, not 9":       {Type: Revision, Scenario: "A choice.", Rounds: 9},
		"from 1 to 6, not -1":      {Type: Counterfactual, Scenario: "A choice.", Depth: -1},
	} {
		if _, err := New(brief, Terms{}, epoch); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
