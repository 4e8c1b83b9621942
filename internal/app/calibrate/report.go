package calibrate

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/agon-chat/agon/session"
)

// fewCases is the size below which one transcript can move every figure.
const fewCases = 30

// Report returns the result as text: a row for each transcript, then the
// figures. The note is the file's, on where its scores come from.
func (r Result) Report(note string) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	f := r.Figures()
	if f.Judged > 0 {
		r.writeCases(w)
		f.write(w)
	}
	fmt.Fprintf(w, "Judged\t%d of %d gradings\n", f.Judged, f.Judged+f.NotJudged)
	for _, reason := range slices.Sorted(maps.Keys(r.Failures)) {
		fmt.Fprintf(w, "Not judged\t%d: %s\n", r.Failures[reason], reason)
	}
	if r.Unscored > 0 {
		fmt.Fprintf(w, "Left out\t%d with no teacher's score or no student turn\n", r.Unscored)
	}
	if judged := slices.IndexFunc(r.Cases, func(c Case) bool { return len(c.Grades) > 0 }); judged >= 0 {
		fmt.Fprintf(w, "Judge\t%s\n", r.Cases[judged].Grades[0].Model)
	}
	fmt.Fprintf(w, "Tokens\t%d in (%d of them cached), %d out\n", r.Usage.Input, r.Usage.Cached, r.Usage.Output)
	judged := len(slices.DeleteFunc(slices.Clone(r.Cases), func(c Case) bool { return len(c.Grades) == 0 }))
	if judged > 0 && judged < fewCases {
		fmt.Fprintf(w, "\nWith fewer than %d transcripts, read these figures as a rough guide.\n", fewCases)
	}
	if f.Judged > 0 && note != "" {
		fmt.Fprintf(w, "\nThe file says: %s\n", printable(note))
	}
	_ = w.Flush() // a strings.Builder never fails
	return b.String()
}

func (r Result) writeCases(w io.Writer) {
	fmt.Fprintln(w, "Transcript\tType\tTeacher\tJudge\tOff by")
	for i, c := range r.Cases {
		name := cmp.Or(printable(c.Session.Name), strconv.Itoa(i+1))
		if c.Session.Attempt > 1 {
			name += fmt.Sprintf(" (attempt %d)", c.Session.Attempt)
		}
		teacher := strconv.Itoa(c.Teacher.Score)
		if c.Teacher.Passed != nil {
			teacher += " " + passWords[*c.Teacher.Passed]
		}
		judge, off := c.judged()
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\n", name, c.Session.Brief.Type, teacher, judge, off)
	}
	fmt.Fprintln(w)
}

var passWords = map[bool]string{true: "pass", false: "fail"}

// judged gives the range of the judge's scores, and its mean's distance from the teacher's.
func (c Case) judged() (judge, off string) {
	scores := c.scores()
	if len(scores) == 0 {
		return "not judged", "-"
	}
	judge = strconv.Itoa(scores[0])
	if highest := scores[len(scores)-1]; highest > scores[0] {
		judge += "-" + strconv.Itoa(highest)
	}
	if passes := c.passes(); passes == 0 || passes == len(scores) {
		judge += " " + passWords[passes > 0]
	} else {
		judge += fmt.Sprintf(" passed %d of %d", passes, len(scores))
	}
	if slices.ContainsFunc(c.Grades, func(g session.Grade) bool { return g.Flagged }) {
		judge += ", flagged"
	}
	var sum float64
	for _, score := range scores {
		sum += float64(score - c.Teacher.Score)
	}
	return judge, fmt.Sprintf("%+d", int(math.Round(sum/float64(len(scores)))))
}

func (f Figures) write(w io.Writer) {
	fmt.Fprintf(w, "Mean error\t%.1f points (bias %+.1f; above 0 the judge is the more generous)\n", f.MeanError, f.Bias)

	agreement := "none can be given, since every score is the same"
	if !math.IsNaN(f.Kappa) {
		// Rounding error must not print a chance result as -0.00.
		agreement = fmt.Sprintf("%.2f (1 is full agreement, 0 is chance)", math.Round(f.Kappa*100)/100+0)
	}
	fmt.Fprintf(w, "Weighted kappa\t%s\n", agreement)

	passes := `no override says "passed"`
	if f.PassCompared > 0 {
		passes = fmt.Sprintf("%d of %d (the judge passed %d that the teacher failed, and failed %d that the teacher passed)",
			f.PassAgreed, f.PassCompared, f.FalsePasses, f.PassCompared-f.PassAgreed-f.FalsePasses)
	}
	fmt.Fprintf(w, "Pass agreement\t%s\n", passes)

	spread := "not measured: no transcript was judged twice (see --repeats)"
	if f.Repeated > 0 {
		spread = fmt.Sprintf("%.1f points on average, %d at most; %d of %d transcripts both passed and failed",
			f.MeanSpread, f.WidestSpread, f.Flipped, f.Repeated)
	}
	fmt.Fprintf(w, "Spread\t%s\n", spread)
}

// printable keeps a student's name from moving the cursor or the columns.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
