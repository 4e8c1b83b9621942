package calibrate

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
)

func graded(name string, teacher int, passed *bool, scores ...int) Case {
	c := Case{Teacher: transcripts.Override{Score: teacher, Passed: passed}}
	c.Session.Name, c.Session.Brief.Type = name, session.Socratic
	for _, score := range scores {
		c.Grades = append(c.Grades, session.Grade{Score: score, Passed: score >= 60, Model: "openai/x", Feedback: "So-so."})
	}
	return c
}

var worked = Result{Repeats: 2, Unscored: 1, Failures: map[string]int{"It is down.": 3}, Usage: session.Usage{Input: 9, Cached: 4, Output: 2}, Cases: []Case{
	graded("a", 80, new(true), 70, 90),
	graded("b\x1b[2J", 50, new(false), 50, 60),
	graded("c", 20, nil, 40),
	graded("", 100, new(true)),
}}

// The five gradings are off by -10, 10, 0, 10 and 20, whose squares have the
// mean 140. The teacher's scores have mean 56 and variance 504, the judge's 62
// and 296, so pairing them by chance gives 504 + 296 + 6² = 836.
func TestAWorkedExample(t *testing.T) {
	want := Figures{
		Judged: 5, NotJudged: 3, MeanError: 10, Bias: 6, Kappa: 1 - 140.0/836, Rank: 9 / math.Sqrt(9*10),
		PassCompared: 4, PassAgreed: 3, FalsePasses: 1,
		Repeated: 2, MeanSpread: 15, WidestSpread: 20, Flipped: 1,
	}
	if diff := cmp.Diff(want, worked.Figures(), cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Error(diff)
	}
}

func TestItsReport(t *testing.T) {
	want := `Transcript  Type      Teacher   Judge                Off by
a           socratic  80 pass   70-90 pass           +0
b [2J       socratic  50 fail   50-60 passed 1 of 2  +5
c           socratic  20        40 fail              +20
4           socratic  100 pass  not judged           -

Mean error        10.0 points
Bias              +6.0 points (above 0 the judge is the more generous)
Weighted kappa    0.83 (1 is full agreement, 0 is chance)
Rank correlation  0.95 (1 if both put the class in the same order)
Pass agreement    3 of 4 [20% to 97%] (the judge passed 1 that the teacher failed, and failed 0 that the teacher passed)
Spread            15.0 points on average, 20 at most; 1 of 2 transcripts both passed and failed
Intervals         [in brackets] hold the true figure with 95% confidence
Judged            5 of 8 gradings
Not judged        3: It is down.
Left out          1 with no teacher's score or no student turn
Judge             openai/x
Tokens            9 in (4 of them cached), 2 out

Where it disagreed most
  c: the teacher gave 20, and the judge 40
    Judge: So-so.
  a: the teacher gave 80, and the judge 70
    Judge: So-so.
  b [2J: the teacher gave 50, and the judge 60
    Judge: So-so.

The file says: Model-labelled.

Can this judge be trusted? Not yet.
  A file with a "note" is taken to have scores that are not a teacher's. They can rule a judge out but not in.
  With fewer than 30 transcripts, read these figures as a rough guide. Score 27 more, chosen at random.
  Until then, hold its grades for review.
`
	if diff := cmp.Diff(want, worked.Report("Model-labelled.")); diff != "" {
		t.Error(diff)
	}
}

func TestAFlagIsShownAndOnlyWhatWasJudgedCountsAsTheSample(t *testing.T) {
	result := Result{Repeats: 1, Cases: []Case{graded("a", 70, nil, 75)}}
	result.Cases[0].Grades[0].Flagged = true
	for range fewCases {
		result.Cases = append(result.Cases, graded("b", 70, nil))
	}
	for _, want := range []string{"75 pass, flagged", "rough guide"} {
		if report := result.Report(""); !strings.Contains(report, want) {
			t.Errorf("%q is missing from\n%s", want, report)
		}
	}
}

func TestNoFigureIsMadeUp(t *testing.T) {
	report := Result{Repeats: 1, Cases: []Case{graded("a", 70, nil, 70)}}.Report("")
	for _, want := range []string{"every score is the same", `no override says "passed"`, "not measured"} {
		if !strings.Contains(report, want) {
			t.Errorf("%q is missing from\n%s", want, report)
		}
	}
	if report := (Result{Repeats: 1, Cases: []Case{graded("a", 70, nil)}}).Report(""); strings.Contains(report, "Mean error") {
		t.Errorf("nothing was judged, yet:\n%s", report)
	}
}

func TestKappaAtItsLandmarks(t *testing.T) {
	teacher := []float64{0, 50, 100}
	for want, judge := range map[float64][]float64{1: {0, 50, 100}, 0: {80, 80, 80}, -1: {100, 50, 0}} {
		if got := kappa(teacher, judge); math.Abs(got-want) > 1e-9 {
			t.Errorf("kappa with %v = %v, want %v", judge, got, want)
		}
	}
}

func TestKappaMatchesItsDefinitionByTable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var a, b []float64
		for _, cell := range rapid.SliceOfN(rapid.IntRange(0, 101*101-1), 1, 20).Draw(t, "cells") {
			a, b = append(a, float64(cell/101)), append(b, float64(cell%101))
		}
		var observed, expected float64
		for i := range a {
			observed += square((a[i] - b[i]) / 100)
			for j := range b {
				expected += square((a[i]-b[j])/100) / float64(len(a))
			}
		}
		if got, want := kappa(a, b), 1-observed/expected; !cmp.Equal(got, want, cmpopts.EquateApprox(0, 1e-9), cmpopts.EquateNaNs()) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}
