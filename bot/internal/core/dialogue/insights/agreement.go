package insights

import (
	"math"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/session"
)

// An Agreement compares the judge with staff, on the attempts that both have marked.
type Agreement struct {
	Scores     []ScorePair
	SamePasses int // the attempts that both passed or both failed
	// Rows counts, by the id of a rubric's row, where the judge's level lay from staff's.
	Rows map[string]RowAgreement
}

// A ScorePair is the two scores of one attempt, before any penalty for lateness.
type ScorePair struct{ Judge, Staff float64 }

// A RowAgreement counts the attempts on which the judge gave a lower level than staff, the same, or a higher one.
type RowAgreement struct{ Lower, Same, Higher int }

func (a *Agreement) add(at *record.Attempt) {
	g, graded := at.Grade()
	o, marked := at.Override()
	if !graded || !marked || o.Excused {
		return
	}
	earned, _ := at.Earned()
	a.Scores = append(a.Scores, ScorePair{float64(g.Score), earned.Score})
	if earned.Passed == g.Passed {
		a.SamePasses++
	}
	for _, given := range o.Rows {
		i := slices.IndexFunc(g.Rows, func(r session.RowGrade) bool { return r.ID == given.ID })
		if i < 0 {
			continue
		}
		row := a.Rows[given.ID]
		switch {
		case g.Rows[i].Points < given.Points:
			row.Lower++
		case g.Rows[i].Points > given.Points:
			row.Higher++
		default:
			row.Same++
		}
		a.Rows[given.ID] = row
	}
}

// Unchanged counts the attempts to which staff gave the judge's score.
func (a Agreement) Unchanged() (n int) {
	for _, p := range a.Scores {
		if p.Judge == p.Staff {
			n++
		}
	}
	return n
}

// MeanGap returns how far apart the two scores are on average, in either direction.
func (a Agreement) MeanGap() float64 { return a.mean(math.Abs) }

// Bias returns how much higher the judge's score is on average.
func (a Agreement) Bias() float64 { return a.mean(func(gap float64) float64 { return gap }) }

func (a Agreement) mean(of func(gap float64) float64) (mean float64) {
	for _, p := range a.Scores {
		mean += of(p.Judge-p.Staff) / float64(len(a.Scores))
	}
	return mean
}
