package session

import "encoding/json"

// CallProgram asks the agent's model to write a contest program from an entrant's words.
const CallProgram Call = "program"

// A ProgramTask is the question of [CallProgram].
type ProgramTask struct {
	Rules  string // of the game
	Prompt string // the entrant's words
	// Rejected holds the earlier answers that could not be used, oldest first.
	Rejected []RejectedProgram
}

// A RejectedProgram is a model's program, with what was wrong with it.
type RejectedProgram struct {
	Program string `json:"program"`
	Mistake string `json:"mistake"`
}

const programInstructions = `You write a program for an entrant in a contest. The rules of the game follow, and the entrant's message says how the program should behave.
Do what the entrant describes, even where you know a better way, and add no strategy of your own. Where they leave something open, choose the simplest thing that works.
Answer with JSON whose field "program" holds the whole program as text, in the language of the rules, with no comments and no code fence.

`

const programSchema = `{"type":"object","properties":{"program":{"type":"string"}},"required":["program"],"additionalProperties":false}`

type programAnswer struct {
	Program string `json:"program"`
}

// Request returns the prompt, which holds nothing but the task.
func (t ProgramTask) Request() Request {
	messages := []Message{{RoleUser, t.Prompt}}
	for _, r := range t.Rejected {
		answer, _ := json.Marshal(programAnswer{r.Program}) // a string always marshals
		messages = append(messages, Message{RoleAssistant, string(answer)},
			Message{RoleUser, "That program cannot be used. " + r.Mistake + "\nMend that, and send the whole program again."})
	}
	return Request{Call: CallProgram, System: programInstructions + t.Rules, Messages: messages, Schema: json.RawMessage(programSchema)}
}

// Read returns the program's text in an answer, or a *ModelError.
func (ProgramTask) Read(resp Response) (string, error) {
	answer, err := decode[programAnswer](resp.Text)
	return answer.Program, err
}
