package season

import (
	"fmt"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/internal/folder"
	"github.com/agon-chat/agon/engine/internal/jsondoc"
)

// Verified is the entrant and score of an entry that has been checked.
type Verified struct {
	challenge.Verified
	Season string
	Entry  int
	// Revealed is true if the worlds were derived again from the salt. If not,
	// the receipts are true, but they may be of any worlds at all.
	Revealed bool
}

// MarshalJSON returns the report of a verified entry.
func (v Verified) MarshalJSON() ([]byte, error) {
	derivation := "withheld"
	if v.Revealed {
		derivation = "revealed"
	}
	return jsondoc.Marshal(struct {
		Schema         string `json:"schema"`
		Verified       bool   `json:"verified"`
		Season         string `json:"season"`
		Entrant        string `json:"entrant"`
		Entry          int    `json:"entry"`
		Passed         bool   `json:"passed"`
		CasesPassed    int    `json:"cases_passed"`
		TotalWork      int    `json:"total_work"`
		SubmissionHash string `json:"submission_hash"`
		Derivation     string `json:"derivation"`
	}{
		"platonik-season-verify-v1", true, v.Season, v.Entrant, v.Entry,
		v.Score.Passed(), v.Score.CasesPassed, v.Score.TotalWork, v.Score.SubmissionHash, derivation,
	})
}

var recordLimit = jsondoc.Limit{What: "a result file", Bytes: habitat.MaxRecordFile}

// Verify checks a season result or, if m is revealed, an entry record. An
// error names the first thing that differs.
func (m Manifest) Verify(record []byte) (Verified, error) {
	return jsondoc.Read(record, recordLimit, newVerifier(m).verify)
}

// A verifier checks a season's records, deriving shared worlds only once.
type verifier struct {
	Manifest
	shared func(challenge.ID) (*challenge.Cases, error)
}

func newVerifier(m Manifest) verifier {
	return verifier{m, folder.Memo(func(id challenge.ID) (*challenge.Cases, error) { return m.Cases(*m.Salt, id, "", 0) })}
}

// cases returns the worlds of an entry. Call it only if the season is revealed.
func (r verifier) cases(id challenge.ID, of Verified) (*challenge.Cases, error) {
	if r.SharedCases > 0 {
		return r.shared(id)
	}
	return r.Cases(*r.Salt, id, of.Entrant, of.Entry)
}

func (r verifier) verify(v jsondoc.Value) Verified {
	if v.Schema(resultSchema, entrySchema) == 0 {
		return r.result(v.Object("schema", "season", "commitment", "entrant", "entry", "result"))
	}
	return r.entry(v.Object("schema", "season", "entrant", "entry", "submission", "cases_passed", "total_work"))
}

// heading reads the fields that both kinds of record have.
func (r verifier) heading(f jsondoc.Object) Verified {
	f["season"].Match([]byte(quote(r.ID)))
	record := Verified{Season: r.ID, Entry: f["entry"].Int(), Revealed: r.Salt != nil}
	record.Entrant = f["entrant"].Text()
	if record.Entrant == "" {
		f["entrant"].Failf("an entrant must have a name")
	}
	if record.Entry < 1 {
		f["entry"].Failf("entries are numbered from 1")
	}
	return record
}

func (r verifier) result(f jsondoc.Object) Verified {
	record := r.heading(f)
	f["commitment"].Match([]byte(quote(r.Commitment)))
	result := jsondoc.Parse(f["result"], func(data []byte) (challenge.Verified, error) {
		if !record.Revealed {
			return r.replay(data)
		}
		return challenge.VerifyOn(data, func(id challenge.ID) (*challenge.Cases, error) { return r.cases(id, record) })
	})
	if result.Agent != nil && result.Agent.Name != record.Entrant {
		f["result"].Check(jsondoc.Errorf("agent.name", "the agent must be named as the entrant, %.40q", record.Entrant))
	}
	result.Entrant = record.Entrant
	record.Verified = result
	return record
}

func (r verifier) replay(data []byte) (challenge.Verified, error) {
	result, err := challenge.Replay(data)
	if err != nil {
		return result, err
	}
	if n := result.Score.CasesTotal; n != r.caseCount() {
		return result, fmt.Errorf("this result has %d cases, and an entry of %s has %d", n, r.ID, r.caseCount())
	}
	return result, r.has(result.Challenge)
}

func (r verifier) entry(f jsondoc.Object) Verified {
	record := r.heading(f)
	if !record.Revealed {
		f["schema"].Failf("an entry record has no receipts, so it needs the manifest with the salt, and this one is still %s", r.Status)
	}
	s := jsondoc.Parse(f["submission"], challenge.ParseSubmission)
	if !f["submission"].OK() {
		return Verified{}
	}
	record.Challenge, record.Agent = s.Challenge, s.Agent
	cases, err := r.cases(s.Challenge, record)
	if err == nil {
		record.Score, err = cases.ScorePrograms(s.Programs())
	}
	f["submission"].Check(jsondoc.Under("programs", err))
	f["cases_passed"].Exactly(record.Score.CasesPassed)
	f["total_work"].Exactly(record.Score.TotalWork)
	return record
}
