package calibrate

import (
	"fmt"
	"math"
)

// Trust says whether a judge's grades can count.
type Trust string

// The answers.
const (
	Trusted    Trust = "Yes"
	NotYet     Trust = "Not yet" // the evidence is too thin either way
	NotTrusted Trust = "No"
)

// What a judge must show. These are Agon's own choices, and docs/models.md gives them.
const (
	fewCases      = 30 // below this, one transcript can move every figure
	fewestToFault = 10 // below this, an interval is too rough even to rule a judge out
	leastKappa    = 0.7
	leastRowKappa = 0.5
	mostBias      = 5.0 // points
	leastPasses   = 0.85
	leastJudged   = 0.9 // the share of gradings that succeed
)

// verdict says whether to trust the judge, and gives the reasons as sentences.
// A file with a note has scores that are not a teacher's.
func verdict(f Figures, c Certainty, rows []RowAgreement, noted bool) (Trust, []string) {
	if faults := faults(f, c, rows); len(faults) > 0 && c.Transcripts >= fewestToFault {
		return NotTrusted, append(faults, "Mark by hand or hold its grades for review. Try clearer levels, marked examples or another model.")
	}
	var doubts []string
	if noted {
		doubts = append(doubts, "A file with a \"note\" is taken to have scores that are not a teacher's. They can rule a judge out but not in.")
	}
	if c.Transcripts < fewCases {
		doubts = append(doubts, fmt.Sprintf("With fewer than %d transcripts, read these figures as a rough guide. Score %d more, chosen at random.", fewCases, fewCases-c.Transcripts))
	} else {
		doubts = append(doubts, uncertainties(f, c, rows)...)
	}
	if len(doubts) > 0 {
		return NotYet, append(doubts, "Until then, hold its grades for review.")
	}
	return Trusted, []string{fmt.Sprintf("On work like this it agrees with you well, and is %.1f points off on average. Still read flagged grades and appeals.", f.MeanError)}
}

// faults lists what the judge is shown to do badly: the whole interval is on the wrong side.
func faults(f Figures, c Certainty, rows []RowAgreement) (found []string) {
	if c.Kappa.High < leastKappa {
		found = append(found, fmt.Sprintf("It agrees with you too little: its kappa is at most %s, and should be at least %.2f.", decimal(c.Kappa.High), leastKappa))
	}
	if c.Bias.Low > mostBias {
		found = append(found, fmt.Sprintf("It is %.0f points more generous than you.", f.Bias))
	}
	if c.Bias.High < -mostBias {
		found = append(found, fmt.Sprintf("It is %.0f points harsher than you.", -f.Bias))
	}
	if c.Lead.High < 0 {
		found = append(found, "Counting the student's words comes closer to your scores than it does.")
	}
	if c.Passes.High < leastPasses {
		found = append(found, "It too often passes what you fail, or fails what you pass.")
	}
	for _, row := range rows {
		if row.KappaInterval.High < leastRowKappa && row.Transcripts >= fewestToFault {
			found = append(found, fmt.Sprintf("It does not read the row %q as you do.", row.ID))
		}
	}
	return found
}

// uncertainties lists what the judge is not yet shown to do well.
func uncertainties(f Figures, c Certainty, rows []RowAgreement) (found []string) {
	if math.IsNaN(c.Kappa.Low) {
		return []string{"The scores are too much alike to measure agreement. Score some weaker and some stronger work."}
	}
	if c.Kappa.Low < leastKappa {
		found = append(found, fmt.Sprintf("Its kappa could be as low as %s, and should be at least %.2f.", decimal(c.Kappa.Low), leastKappa))
	}
	if c.Bias.Low < -mostBias || c.Bias.High > mostBias {
		found = append(found, fmt.Sprintf("It could be more than %.0f points harsher or more generous than you.", mostBias))
	}
	if c.Lead.Low <= 0 {
		found = append(found, "It has not clearly beaten counting the student's words.")
	}
	if float64(f.PassAgreed) < leastPasses*float64(f.PassCompared) {
		found = append(found, fmt.Sprintf("It agrees with fewer than %.0f%% of your passes and fails.", 100*leastPasses))
	}
	if float64(f.Judged) < leastJudged*float64(f.Judged+f.NotJudged) {
		found = append(found, "More than a tenth of the gradings failed, and those may be the hard ones.")
	}
	for _, row := range rows {
		if row.Kappa < leastRowKappa {
			found = append(found, fmt.Sprintf("It may not read the row %q as you do.", row.ID))
		}
	}
	if len(found) > 0 {
		found = append(found, "Score more transcripts, or improve the rubric, and measure again.")
	}
	return found
}
