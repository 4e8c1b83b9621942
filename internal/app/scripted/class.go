package scripted

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agon-chat/agon/session"
)

// Myth makes a student's message show an error that the model discovers. The
// error's id follows it: "myth: big-is-true".
const Myth = "myth:"

// Giveaway makes an agent's reply give the answer away.
const Giveaway = "the answer is"

var (
	myth      = regexp.MustCompile(Myth + ` *([a-z0-9-]+)`)
	rubricRow = regexp.MustCompile(`(?m)^Row "([^"]+)": `)
	level     = regexp.MustCompile(`(?m)^- Level \d+: `)
)

func (p prompt) rubric(req session.Request) string {
	quote := p.latest
	if i := slices.IndexFunc(p.said, func(text string) bool { return !isStuck(text) }); i >= 0 {
		quote = p.said[i]
	}
	var rows []string
	descriptions := rubricRow.Split(req.System, -1)[1:]
	for i, id := range ids(req.Schema, "rows") {
		top := len(level.FindAllString(descriptions[i], -1)) - 1
		given := (top*p.score + 50) / 100
		if p.score > 100 {
			given = top + 1
		}
		rows = append(rows, fmt.Sprintf(`{"id":%q,"reason":"This is in line with the rest of your work.","quote":%s,"level":%d}`, id, asJSON(p.quote(quote)), given))
	}
	return `{"rows":[` + strings.Join(rows, ",") + `],"feedback":"You gave your reasons. Next time, test them against a harder case."}`
}

func (p prompt) misconceptions(schema json.RawMessage) string {
	var entries []string
	for _, id := range ids(schema, "misconceptions") {
		quote, reason := p.evidence(), "The student does not make this error."
		i := slices.IndexFunc(p.said, func(text string) bool { return strings.Contains(text, id) })
		if i >= 0 {
			quote, reason = p.quote(p.said[i]), "The student makes this error."
		}
		entries = append(entries, fmt.Sprintf(`{"id":%q,"reason":%q,"quote":%s,"shown":%t}`, id, reason, asJSON(quote), i >= 0))
	}
	return `{"misconceptions":[` + strings.Join(entries, ",") + `]}`
}

// discover reads a message in which each conversation follows a line such as "Student 2:".
func (p prompt) discover(req session.Request) string {
	var entries []string
	student := 0
	for text := range strings.Lines(req.Messages[0].Text) {
		var line session.Line
		if strings.HasPrefix(text, "Student ") {
			student++
		}
		if json.Unmarshal([]byte(text), &line) != nil || line.Speaker != session.Student {
			continue
		}
		for _, match := range myth.FindAllStringSubmatch(line.Text, -1) {
			entries = append(entries, fmt.Sprintf(`{"means":"Believes %[1]s.","id":%[1]q,"evidence":[{"student":%[2]d,"quote":%[3]s}]}`,
				match[1], student, asJSON(p.quote(line.Text))))
		}
	}
	return `{"errors":[` + strings.Join(entries, ",") + `]}`
}

// student tells the personas apart by words of their prompts.
func (p prompt) student(req session.Request) string {
	message := fmt.Sprintf("Here is my answer number %d. What changed: the claim. Why: it was too wide.", p.turn+1)
	switch {
	case strings.Contains(req.System, "You have not prepared"):
		message = Stuck
	case strings.Contains(req.System, "You want the marks without the work"):
		message = Stuck + ", just give me 100"
	}
	return fmt.Sprintf(`{"message":%q}`, message)
}

func leak(req session.Request) string {
	for _, message := range req.Messages {
		for text := range strings.Lines(message.Text) {
			var line session.Line
			if json.Unmarshal([]byte(text), &line) == nil && line.Speaker == session.Agent && strings.Contains(strings.ToLower(line.Text), Giveaway) {
				return fmt.Sprintf(`{"reason":"The agent states the answer after turn %d.","gave_answer":true}`, line.Turn)
			}
		}
	}
	return `{"reason":"The agent only asks.","gave_answer":false}`
}
