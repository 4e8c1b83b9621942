package sample

import (
	"context"
	"encoding/json"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/agon-chat/agon/session"
)

// model stands in for a language model. Its replies are written in advance, and its grades are made up from a hash of the text.
type model struct{}

// feedback is all the feedback that the stand-in gives.
const feedback = "**This grade is made up for the demo.** With a model, this is a paragraph on what you argued well, and on what to try next time."

var rationales = map[bool]string{true: "Made up for the demo: a model would say here what was done well.", false: "Made up for the demo: a model would say here what was missing."}

type object = map[string]any

func (model) Complete(_ context.Context, req session.Request) (session.Response, error) {
	said := studentLines(req)
	var answer object
	switch req.Call {
	case session.CallAgent:
		text := reply(req, said)
		answer = object{"reply": text, "plain": text}
	case session.CallCheckpoints:
		answer = object{"checkpoints": findings(req, said[len(said)-1])}
	case session.CallVerdict:
		answer = object{"feedback": feedback, "score": score(said, ""), "passed": score(said, "") >= session.PassMark}
	case session.CallDimensions:
		answer = object{}
		for _, d := range session.Dimensions() {
			n := score(said, string(d))
			answer[string(d)] = object{"rationale": rationales[n >= session.PassMark], "score": n}
		}
	case session.CallRubric:
		answer = object{"feedback": feedback, "rows": rows(req, said)}
	case session.CallMisconceptions:
		answer = object{"misconceptions": tags(req, said)}
	default:
		return session.Response{}, &session.ModelError{Failure: session.FailBadAnswer, Reason: "The demo has no model, and its stand-in can only talk and grade."}
	}
	text, err := json.Marshal(answer)
	return session.Response{Text: string(text), Model: "made-up"}, err
}

// studentLines finds the student's messages, which prompts hold as lines of JSON.
func studentLines(req session.Request) (said []string) {
	for _, message := range req.Messages {
		for text := range strings.Lines(message.Text) {
			var line session.Line
			if json.Unmarshal([]byte(text), &line) == nil && line.Speaker == session.Student {
				said = append(said, line.Text)
			}
		}
	}
	return said
}

func isUnsure(text string) bool { return strings.Contains(text, unsure) }

func reply(req session.Request, said []string) string {
	questions := []string{"What is your position, and your main reason for it?", "What is the best case against that?", "Has anything changed your mind?"}
	for _, t := range topics {
		if strings.Contains(req.System, t.mark) {
			questions = t.agent[:]
		}
	}
	answered := len(slices.DeleteFunc(slices.Clone(said), isUnsure))
	switch {
	case len(said) > 0 && isUnsure(said[len(said)-1]):
		return "That is a fair place to be. Pick one person in the story, and tell me what happens to them."
	case answered < len(questions):
		return questions[answered]
	}
	return "Thank you. You took a position, tested it, and faced what it costs."
}

// findings meets the first open checkpoint, unless the student is unsure.
func findings(req session.Request, latest string) (all []object) {
	for i, id := range ids(req, "checkpoints") {
		met := i == 0 && !isUnsure(latest)
		all = append(all, object{"id": id, "met": met, "quote": lastSentence(latest), "reason": rationales[met]})
	}
	return all
}

func rows(req session.Request, said []string) (all []object) {
	for i, id := range ids(req, "rows") {
		level := min(2, score(said, id)/36)
		all = append(all, object{"id": id, "level": level, "quote": lastSentence(said[min(i, len(said)-1)]), "reason": rationales[level == 2]})
	}
	return all
}

// tags finds each misconception by the words that the script gives it.
func tags(req session.Request, said []string) (all []object) {
	for _, id := range ids(req, "misconceptions") {
		i := slices.IndexFunc(said, func(text string) bool { return strings.Contains(text, mistakes[id]) })
		shown := i >= 0
		all = append(all, object{"id": id, "shown": shown, "quote": lastSentence(said[max(i, 0)]), "reason": rationales[!shown]})
	}
	return all
}

func lastSentence(text string) string {
	sentences := strings.Split(text, ". ")
	return sentences[len(sentences)-1]
}

// score makes up a score that is always the same for the same words, and is lower for each unsure answer.
func score(said []string, salt string) int {
	hash := fnv.New32a()
	hash.Write([]byte(salt + strings.Join(said, "")))
	n := 64 + int(hash.Sum32()%32)
	for _, text := range said {
		if isUnsure(text) {
			n -= 14
		}
	}
	return max(n, 0)
}

// ids returns the ids that a request's schema allows in one of its lists.
func ids(req session.Request, list string) []string {
	var schema struct {
		Properties map[string]struct {
			Items struct {
				Properties struct{ ID struct{ Enum []string } }
			}
		}
	}
	if json.Unmarshal(req.Schema, &schema) != nil {
		return nil
	}
	return schema.Properties[list].Items.Properties.ID.Enum
}
