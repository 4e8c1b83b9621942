package session

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// A Speaker is one side of a dialogue.
type Speaker string

// The speakers.
const (
	Student Speaker = "student"
	Agent   Speaker = "agent"
)

// A Line is one message of a transcript.
type Line struct {
	Speaker Speaker   `json:"speaker"`
	Turn    int       `json:"turn"` // the turn that it is part of or follows; 0 for the opening
	Text    string    `json:"text"`
	Plain   string    `json:"plain,omitempty"` // the agent's move with no theme: all that judges read of it
	At      time.Time `json:"at,omitzero"`     // when it was sent or delivered

	// Uncounted marks a student's message that is part of no turn: it is
	// being held, or it came too late. No model reads it.
	Uncounted bool `json:"uncounted,omitempty"`
}

// A quotation is a line as a model reads it.
type quotation struct {
	Turn    int     `json:"turn"`
	Speaker Speaker `json:"speaker"`
	Text    string  `json:"text"`
}

// String returns one line of JSON.
func (q quotation) String() string { return asData(q) }

// asData returns a value as one line of JSON, which no text can break out of.
// With "<" escaped, neither can it spell a chat template's control tokens.
func asData[T string | quotation | Misconception](value T) string {
	var b strings.Builder
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(value) // strings and numbers always encode
	return strings.ReplaceAll(strings.TrimSpace(b.String()), "<", `\u003c`)
}

// asSpoken returns the conversation that the agent remembers.
func asSpoken(transcript []Line) []quotation {
	return quote(transcript, func(l Line) string { return l.Text })
}

// asJudged returns the conversation with each of the agent's replies replaced
// by its plain move. A reply that has none is left out.
func asJudged(transcript []Line) []quotation {
	return quote(transcript, func(l Line) string {
		if l.Speaker == Student {
			return l.Text
		}
		return l.Plain
	})
}

func quote(transcript []Line, words func(Line) string) []quotation {
	var quoted []quotation
	for _, l := range transcript {
		if text := words(l); text != "" && !l.Uncounted {
			quoted = append(quoted, quotation{l.Turn, l.Speaker, text})
		}
	}
	// Sort by turn: a held message comes before the reply that its turn follows.
	slices.SortStableFunc(quoted, func(a, b quotation) int { return cmp.Compare(a.Turn, b.Turn) })
	return quoted
}

// studentTurns returns the student's words, a text for each turn.
func studentTurns(transcript []Line) []string {
	var turns []string
	last := 0
	for _, q := range slices.DeleteFunc(asJudged(transcript), byAgent) {
		if len(turns) > 0 && q.Turn == last {
			turns[len(turns)-1] += "\n" + q.Text
		} else {
			turns = append(turns, q.Text)
		}
		last = q.Turn
	}
	return turns
}

func byStudent(q quotation) bool { return q.Speaker == Student }
func byAgent(q quotation) bool   { return q.Speaker != Student }
