package challenge

import (
	"cmp"

	"github.com/agon-chat/agon/engine/habitat"
)

// A Score is how a program did on a set of cases.
type Score struct {
	CasesPassed    int    `json:"cases_passed"`
	CasesTotal     int    `json:"cases_total"`
	TotalWork      int    `json:"total_work"`
	ProgramBytes   int    `json:"program_bytes"`
	SubmissionHash string `json:"submission_hash"`
}

// Passed reports whether every case passed.
func (s Score) Passed() bool { return s.CasesTotal > 0 && s.CasesPassed == s.CasesTotal }

// Compare is the one ranking of scores on a challenge. It is negative if a
// ranks before b: by more cases passed, then less work, then fewer bytes, then
// the smaller hash.
func Compare(a, b Score) int {
	return cmp.Or(
		cmp.Compare(b.CasesPassed, a.CasesPassed),
		cmp.Compare(a.TotalWork, b.TotalWork),
		cmp.Compare(a.ProgramBytes, b.ProgramBytes),
		cmp.Compare(a.SubmissionHash, b.SubmissionHash),
	)
}

// Identify returns a program's size and hash, as a Score records them, without running it. Both depend
// only on the rules, and not on how they were written.
func Identify(p habitat.Program) (programBytes int, submissionHash string) {
	return Programs{p}.Identify()
}

func newScore(ps Programs) Score {
	var s Score
	s.ProgramBytes, s.SubmissionHash = ps.Identify()
	return s
}

func (s *Score) add(run habitat.Summary) {
	s.CasesTotal++
	s.TotalWork += run.Costs.Total()
	if run.Outcome.Passed {
		s.CasesPassed++
	}
}

// Score is [Cases.ScorePrograms] for a family with one cell.
func (c *Cases) Score(p habitat.Program) (Score, error) { return c.ScorePrograms(Programs{p}) }

// ScorePrograms runs the programs on every case, without receipts. It fails
// only if they are invalid, or wrong for the family.
func (c *Cases) ScorePrograms(ps Programs) (Score, error) {
	worlds, err := c.Graft(ps)
	if err != nil {
		return Score{}, err
	}
	score := newScore(ps)
	for _, world := range worlds {
		score.add(world.Score())
	}
	return score, nil
}
