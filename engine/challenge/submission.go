package challenge

import (
	"math"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/internal/jsondoc"
)

const submissionSchema = "platonik-challenge-submission-v1"

// A Submission is a program for the courier of one challenge.
type Submission struct {
	Challenge ID
	Program   habitat.Program
	Agent     *Agent // nil for none
}

// An Agent is who or what wrote a program, by its own account. It is never
// checked and never ranked on.
type Agent struct {
	Name   string  `json:"name"`
	Tokens *uint64 `json:"tokens,omitempty"`
	Notes  string  `json:"notes,omitempty"`
}

// programs is the map from editable cells to their programs.
type programs struct {
	Courier habitat.Program `json:"1"`
}

// MarshalJSON returns the canonical JSON of s.
func (s Submission) MarshalJSON() ([]byte, error) {
	return jsondoc.Marshal(struct {
		Schema    string   `json:"schema"`
		Challenge string   `json:"challenge"`
		Programs  programs `json:"programs"`
		Agent     *Agent   `json:"agent,omitempty"`
	}{submissionSchema, s.Challenge.String(), programs{s.Program}, s.Agent})
}

// ParseSubmission reads and validates a submission in JSON. An error gives the
// line, column and path of the first mistake.
func ParseSubmission(data []byte) (Submission, error) {
	limit := jsondoc.Limit{What: "a program file", Bytes: habitat.MaxProgramFile}
	return jsondoc.Read(data, limit, func(v jsondoc.Value) Submission {
		v.Schema(submissionSchema)
		f := v.Object("schema", "challenge", "programs", "agent?")
		return Submission{
			Challenge: readID(f["challenge"]),
			Program:   jsondoc.Parse(f["programs"].Object("1")["1"], habitat.ParseProgram),
			Agent:     readAgent(f["agent"]),
		}
	})
}

// UnmarshalJSON is ParseSubmission.
func (s *Submission) UnmarshalJSON(data []byte) (err error) {
	*s, err = ParseSubmission(data)
	return err
}

func readID(v jsondoc.Value) ID {
	id, err := ParseID(v.Text())
	v.Check(err)
	v.OneOf(id.String())
	return id
}

func readAgent(v jsondoc.Value) *Agent {
	if v.Absent() {
		return nil
	}
	f := v.Object("name", "tokens?", "notes?")
	agent := &Agent{Name: f["name"].Text()}
	if !f["tokens"].Absent() {
		agent.Tokens = new(f["tokens"].Uint(math.MaxUint64))
	}
	if !f["notes"].Absent() {
		agent.Notes = f["notes"].Text()
	}
	return agent
}
