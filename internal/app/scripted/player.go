package scripted

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/agon-chat/agon/session"
)

// Stuck makes a student's message meet no checkpoint, wherever in it and in
// whatever letter case it stands.
const Stuck = "dunno"

// The scores of a student who is never stuck, and of one who always is.
const (
	FullScore  = 80
	StuckScore = 20
)

const passMark = 60

// Prompt returns all the text of a request, for a test to search.
func Prompt(req session.Request) string {
	parts := []string{req.System}
	for _, message := range req.Messages {
		parts = append(parts, message.Text)
	}
	return strings.Join(parts, "\n")
}

// Tokens counts text as this model does: a token is four bytes.
func Tokens(text string) int64 { return int64(len(text)+3) / 4 }

// A prompt is what the player makes of a request.
type prompt struct {
	turn   int
	latest string   // the student's last message
	said   []string // all the student's messages
	score  int
	invent bool // quote words that nobody said
}

// readPrompt finds the conversation, which session writes as lines of JSON.
func readPrompt(req session.Request) prompt {
	var p prompt
	var stuck int
	for _, message := range req.Messages {
		for text := range strings.Lines(message.Text) {
			var line session.Line
			if !strings.HasPrefix(text, "{") || json.Unmarshal([]byte(text), &line) != nil || line.Speaker != session.Student {
				continue
			}
			p.turn, p.latest = line.Turn, line.Text
			p.said = append(p.said, line.Text)
			if isStuck(line.Text) {
				stuck++
			}
		}
	}
	p.score = FullScore - (FullScore-StuckScore)*stuck/max(len(p.said), 1)
	return p
}

func isStuck(text string) bool { return strings.Contains(strings.ToLower(text), Stuck) }

func (p prompt) answer(req session.Request) string {
	var fields []string
	switch req.Call {
	case session.CallCheckpoints:
		return `{"checkpoints":[` + strings.Join(p.findings(req.Schema), ",") + `]}`
	case session.CallRubric:
		return p.rubric(req)
	case session.CallMisconceptions:
		return p.misconceptions(req.Schema)
	case session.CallDiscover:
		return p.discover(req)
	case session.CallStudent:
		return p.student(req)
	case session.CallProgram:
		return program(req)
	case session.CallLeak:
		return leak(req)
	case session.CallVerdict:
		return fmt.Sprintf(`{"feedback":"You gave your reasons. Next time, test them against a harder case.","passed":%t,"score":%d}`,
			p.score >= passMark, p.score)
	case session.CallDimensions:
		for _, d := range session.Dimensions() {
			fields = append(fields, fmt.Sprintf(`%q:{"rationale":"%s is in line with the rest of the work.","score":%d}`, d, d.Label(), p.score))
		}
		return "{" + strings.Join(fields, ",") + "}"
	}
	if p.turn == 0 {
		return `{"reply":"Welcome. Where would you begin?","plain":"Asks where the student would begin."}`
	}
	return fmt.Sprintf(`{"reply":"I have weighed your answer %[1]d. What follows from it?","plain":"Asks what follows from answer %[1]d."}`, p.turn)
}

// findings answers for each open checkpoint.
func (p prompt) findings(schema json.RawMessage) []string {
	quote, reason := p.evidence(), "The student does this in the latest turn."
	if quote == "" {
		reason = "The student has not done this yet."
	}
	var findings []string
	for _, id := range ids(schema, "checkpoints") {
		findings = append(findings, fmt.Sprintf(`{"id":%q,"reason":%q,"quote":%s,"met":%t}`, id, reason, asJSON(quote), quote != ""))
	}
	return findings
}

// evidence returns the student's last message, unless they were stuck in it.
func (p prompt) evidence() string {
	if isStuck(p.latest) && !p.invent {
		return ""
	}
	return p.quote(p.latest)
}

func (p prompt) quote(said string) string {
	if p.invent {
		return "These are words that the student never wrote."
	}
	return said
}

// ids returns the ids that a schema allows in the entries of one of its lists.
func ids(schema json.RawMessage, list string) []string {
	var s struct {
		Properties map[string]struct {
			Items struct {
				Properties struct{ ID struct{ Enum []string } }
			}
		}
	}
	_ = json.Unmarshal(schema, &s) // any other schema has no ids
	return s.Properties[list].Items.Properties.ID.Enum
}

func asJSON(text string) []byte {
	data, _ := json.Marshal(text) // a string always encodes
	return data
}
