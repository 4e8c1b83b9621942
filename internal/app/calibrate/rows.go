package calibrate

import (
	"math"
	"slices"

	"github.com/agon-chat/agon/session"
)

// A RowAgreement compares the judge's levels with the teacher's, on one row of one rubric.
type RowAgreement struct {
	Materials, ID string
	Transcripts   int     // those on which the teacher gave a level
	Same, Near    float64 // the shares of gradings at the teacher's level, and at most one from it
	Bias          float64 // in levels: the judge's less the teacher's
	Kappa         float64 // on the levels
	KappaInterval Interval
}

// Rows returns the agreement on each row for which the teacher gave levels.
func (r Result) Rows() []RowAgreement {
	var rows []RowAgreement
	marked := map[[2]string][]Case{}
	for _, c := range r.judged() {
		for _, row := range c.Teacher.Rows {
			key := [2]string{c.Session.Materials, row.ID}
			if marked[key] == nil {
				rows = append(rows, RowAgreement{Materials: key[0], ID: key[1]})
			}
			marked[key] = append(marked[key], c)
		}
	}
	for i := range rows {
		rows[i].measure(marked[[2]string{rows[i].Materials, rows[i].ID}])
	}
	return rows
}

func (a *RowAgreement) measure(cases []Case) {
	teacher, judge := levels(cases, a.ID)
	var same, near float64
	for i := range judge {
		if judge[i] == teacher[i] {
			same++
		}
		if math.Abs(judge[i]-teacher[i]) <= 1 {
			near++
		}
	}
	a.Transcripts = len(cases)
	a.Same, a.Near = same/float64(len(judge)), near/float64(len(judge))
	a.Bias, a.Kappa = mean(judge)-mean(teacher), kappa(teacher, judge)
	a.KappaInterval = bootstrap(cases, func(sample []Case) []float64 { return []float64{kappa(levels(sample, a.ID))} })[0]
}

// levels returns the teacher's and the judge's level on a row, for each grading.
func levels(cases []Case, id string) (teacher, judge []float64) {
	for _, c := range cases {
		theirs, _ := rowOf(c.Teacher.Rows, id)
		for _, g := range c.Grades {
			if given, ok := rowOf(g.Rows, id); ok {
				teacher = append(teacher, float64(theirs.Level))
				judge = append(judge, float64(given.Level))
			}
		}
	}
	return teacher, judge
}

func rowOf(rows []session.RowGrade, id string) (session.RowGrade, bool) {
	if i := slices.IndexFunc(rows, func(r session.RowGrade) bool { return r.ID == id }); i >= 0 {
		return rows[i], true
	}
	return session.RowGrade{}, false
}
