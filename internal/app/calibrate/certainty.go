package calibrate

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/agon-chat/agon/session"
)

// Certainty says how far the figures can be relied on, and sets them beside a
// baseline that reads nothing and only counts the student's words.
type Certainty struct {
	Transcripts int // those that were judged

	MeanError, Bias, Kappa, Rank Interval
	Passes                       Interval // the share of passes and fails that agree

	WordsError float64  // the mean error of a score fitted to the length, from the other transcripts
	WordsRank  float64  // the rank correlation of the length with the teacher's score
	Lead       Interval // how much lower the judge's mean error is than the baseline's
}

// judged returns the cases that have a grade.
func (r Result) judged() []Case {
	return slices.DeleteFunc(slices.Clone(r.Cases), func(c Case) bool { return len(c.Grades) == 0 })
}

// Certainty works out the intervals and the baseline.
func (r Result) Certainty() Certainty {
	cases := r.judged()
	var lengths, scores []float64
	withPass := 0
	for _, c := range cases {
		lengths = append(lengths, math.Log1p(countWords(c.Session.Transcript)))
		scores = append(scores, float64(c.Teacher.Score))
		if c.Teacher.Passed != nil {
			withPass++
		}
	}
	for i, predicted := range predictEach(lengths, scores) {
		cases[i].wordsError = math.Abs(predicted - scores[i])
	}
	intervals := bootstrap(cases, func(sample []Case) []float64 {
		f := Result{Cases: sample}.Figures()
		return []float64{f.MeanError, f.Bias, f.Kappa, f.Rank, wordsError(sample) - f.MeanError}
	})
	f := r.Figures()
	return Certainty{
		Transcripts: len(cases),
		MeanError:   intervals[0], Bias: intervals[1], Kappa: intervals[2], Rank: intervals[3], Lead: intervals[4],
		Passes:     wilson(float64(f.PassAgreed)/float64(f.PassCompared), withPass),
		WordsError: wordsError(cases), WordsRank: spearman(lengths, scores),
	}
}

// wordsError counts each case once for each of its grades, as the judge's mean error does.
func wordsError(cases []Case) float64 {
	var sum, gradings float64
	for _, c := range cases {
		sum += c.wordsError * float64(len(c.Grades))
		gradings += float64(len(c.Grades))
	}
	return sum / gradings
}

// countWords counts the student's words. A Chinese or Japanese character is half a word.
func countWords(transcript []session.Line) (words float64) {
	for _, line := range transcript {
		if line.Speaker != session.Student || line.Uncounted {
			continue
		}
		words += float64(len(strings.Fields(line.Text)))
		for _, r := range line.Text {
			if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
				words += 0.5
			}
		}
	}
	return words
}
