package season

import (
	"fmt"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/internal/jsondoc"
)

const (
	entrySchema  = "agon-season-entry-v1"
	resultSchema = "platonik-season-result-v1"
)

// An Entry records a submission and its score, without receipts. It shows
// nothing of the worlds, and can be verified once the salt is revealed.
type Entry struct {
	Season      string               `json:"season"` // the manifest's ID
	Entrant     string               `json:"entrant"`
	Entry       int                  `json:"entry"` // the entrant's count, from 1
	Submission  challenge.Submission `json:"submission"`
	CasesPassed int                  `json:"cases_passed"`
	TotalWork   int                  `json:"total_work"`
}

// MarshalJSON returns the canonical JSON of e.
func (e Entry) MarshalJSON() ([]byte, error) {
	type fields Entry
	return jsondoc.Marshal(struct {
		Schema string `json:"schema"`
		fields
	}{entrySchema, fields(e)})
}

// Result scores an entry and returns its season result as canonical JSON. The
// receipts in it give away the entry's worlds, so with shared worlds it must
// stay secret until the reveal. An agent is renamed as the entrant.
func (m Manifest) Result(salt Salt, entrant string, entry int, s challenge.Submission) ([]byte, error) {
	cases, err := m.Cases(salt, s.Challenge, entrant, entry)
	if err != nil {
		return nil, err
	}
	if s.Agent != nil {
		s.Agent = &challenge.Agent{Name: entrant, Tokens: s.Agent.Tokens, Notes: s.Agent.Notes}
	}
	result, _, err := cases.Evaluate(s)
	if err != nil {
		return nil, err
	}
	head := fmt.Appendf(nil, `{"schema":"%s","season":%s,"commitment":%s,"entrant":%s,"entry":%d,"result":`,
		resultSchema, quote(m.ID), quote(m.Commitment), quote(entrant), entry)
	return append(append(head, result...), '}'), nil
}
