package challenge

import (
	"math"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/internal/jsondoc"
)

const submissionSchema = "platonik-challenge-submission-v1"

// A Submission is what an entrant sends for one challenge.
type Submission struct {
	Challenge ID
	Program   habitat.Program   // the courier's program
	Agent     *Agent            // nil for none
	Others    []habitat.Program // the programs of the cells after the courier, if any
}

// NewSubmission returns the submission of one or more programs.
func NewSubmission(id ID, ps Programs, agent *Agent) Submission {
	s := Submission{Challenge: id, Agent: agent}
	if len(ps) > 0 {
		s.Program = ps[0]
		s.Others = append(s.Others, ps[1:]...)
	}
	return s
}

// Programs returns all of the submission's programs.
func (s Submission) Programs() Programs { return append(Programs{s.Program}, s.Others...) }

// An Agent is who or what wrote a program, as the entrant reports it. It is never checked and never
// ranked on.
type Agent struct {
	Name   string  `json:"name"`
	Tokens *uint64 `json:"tokens,omitempty"`
	Notes  string  `json:"notes,omitempty"`
}

// MarshalJSON returns the canonical JSON of s.
func (s Submission) MarshalJSON() ([]byte, error) {
	return jsondoc.Marshal(struct {
		Schema    string   `json:"schema"`
		Challenge string   `json:"challenge"`
		Programs  Programs `json:"programs"`
		Agent     *Agent   `json:"agent,omitempty"`
	}{submissionSchema, s.Challenge.String(), s.Programs(), s.Agent})
}

// ParseSubmission reads and validates a submission in JSON. An error gives the
// line, column and path of the first mistake.
func ParseSubmission(data []byte) (Submission, error) {
	return jsondoc.Read(data, programLimit, func(v jsondoc.Value) Submission {
		v.Schema(submissionSchema)
		f := v.Object("schema", "challenge", "programs", "agent?")
		id := readID(f["challenge"])
		if !v.OK() {
			return Submission{}
		}
		programs := readPrograms(f["programs"], id.family().cells)
		if len(programs) < id.family().cells {
			f["programs"].Check(programs.Check(id))
		}
		return NewSubmission(id, programs, readAgent(f["agent"]))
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
