package calibrate

import (
	"math"
	"slices"
)

// Figures sum up a result. They are taken over single gradings, not over each
// transcript's mean, because a student is graded once: averaging the repeats
// would flatter the judge.
type Figures struct {
	Judged, NotJudged int // gradings

	MeanError float64 // in points, either way
	Bias      float64 // the judge's score less the teacher's
	Kappa     float64 // NaN if all scores, the teacher's and the judge's, are the same
	Rank      float64 // Spearman's correlation; NaN if either gave only one score

	PassCompared, PassAgreed int // gradings for which the teacher said pass or fail
	FalsePasses              int // the judge passed what the teacher failed

	Repeated     int     // transcripts judged more than once
	MeanSpread   float64 // their highest score less their lowest
	WidestSpread int
	Flipped      int // those that both passed and failed
}

// Figures works out the agreement.
func (r Result) Figures() Figures {
	var f Figures
	var teacher, judge []float64
	for _, c := range r.Cases {
		for _, g := range c.Grades {
			teacher, judge = append(teacher, float64(c.Teacher.Score)), append(judge, float64(g.Score))
			f.MeanError += math.Abs(float64(g.Score - c.Teacher.Score))
			f.addPass(c.Teacher.Passed, g.Passed)
		}
		f.addSpread(c)
	}
	f.Judged = len(judge)
	f.NotJudged = len(r.Cases)*r.Repeats - f.Judged
	f.MeanError /= float64(f.Judged)
	f.MeanSpread /= float64(f.Repeated)
	f.Bias = mean(judge) - mean(teacher)
	f.Kappa = kappa(teacher, judge)
	f.Rank = spearman(teacher, judge)
	return f
}

func (f *Figures) addPass(teacher *bool, judge bool) {
	if teacher == nil {
		return
	}
	f.PassCompared++
	if judge == *teacher {
		f.PassAgreed++
	} else if judge {
		f.FalsePasses++
	}
}

func (f *Figures) addSpread(c Case) {
	if len(c.Grades) < 2 {
		return
	}
	scores := c.scores()
	spread := scores[len(scores)-1] - scores[0]
	f.Repeated++
	f.MeanSpread += float64(spread)
	f.WidestSpread = max(f.WidestSpread, spread)
	if passes := c.passes(); passes > 0 && passes < len(c.Grades) {
		f.Flipped++
	}
}

// scores returns the judge's, lowest first.
func (c Case) scores() []int {
	var scores []int
	for _, g := range c.Grades {
		scores = append(scores, g.Score)
	}
	slices.Sort(scores)
	return scores
}

func (c Case) passes() (n int) {
	for _, g := range c.Grades {
		if g.Passed {
			n++
		}
	}
	return n
}
