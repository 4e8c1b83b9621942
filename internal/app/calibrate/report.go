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

// Report returns the result as text: a row for each transcript, then the
// figures, and last whether to trust the judge. The note is the file's, on where its scores come from.
func (r Result) Report(note string) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	f, certainty, rows := r.Figures(), r.Certainty(), r.Rows()
	if f.Judged > 0 {
		r.writeCases(w)
		writeRows(w, rows)
		f.write(w, certainty)
	}
	fmt.Fprintf(w, "Judged\t%d of %d gradings\n", f.Judged, f.Judged+f.NotJudged)
	for _, reason := range slices.Sorted(maps.Keys(r.Failures)) {
		fmt.Fprintf(w, "Not judged\t%d: %s\n", r.Failures[reason], reason)
	}
	if r.Unscored > 0 {
		fmt.Fprintf(w, "Left out\t%d with no teacher's score or no student turn\n", r.Unscored)
	}
	if r.Examples > 0 {
		fmt.Fprintf(w, "Left out\t%d that the judge is shown as marked examples\n", r.Examples)
	}
	if judged := slices.IndexFunc(r.Cases, func(c Case) bool { return len(c.Grades) > 0 }); judged >= 0 {
		fmt.Fprintf(w, "Judge\t%s\n", r.Cases[judged].Grades[0].Model)
	}
	fmt.Fprintf(w, "Tokens\t%d in (%d of them cached), %d out\n", r.Usage.Input, r.Usage.Cached, r.Usage.Output)
	if f.Judged > 0 {
		r.writeDisagreements(w)
		if note != "" {
			fmt.Fprintf(w, "\nThe file says: %s\n", printable(note))
		}
		trust, reasons := verdict(f, certainty, rows, note != "")
		fmt.Fprintf(w, "\nCan this judge be trusted? %s.\n  %s\n", trust, strings.Join(reasons, "\n  "))
	}
	_ = w.Flush() // a strings.Builder never fails
	return b.String()
}

func (r Result) writeCases(w io.Writer) {
	fmt.Fprintln(w, "Transcript\tType\tTeacher\tJudge\tOff by")
	for i, c := range r.Cases {
		teacher := strconv.Itoa(c.Teacher.Score)
		if c.Teacher.Passed != nil {
			teacher += " " + passWords[*c.Teacher.Passed]
		}
		judge, off := c.judged()
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\n", r.name(i), c.Session.Brief.Type, teacher, judge, off)
	}
	fmt.Fprintln(w)
}

// name says which transcript a case is.
func (r Result) name(i int) string {
	s := r.Cases[i].Session
	name := cmp.Or(printable(s.Name), strconv.Itoa(i+1))
	if s.Attempt > 1 {
		name += fmt.Sprintf(" (attempt %d)", s.Attempt)
	}
	return name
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

func writeRows(w io.Writer, rows []RowAgreement) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintln(w, "Rubric row\tTranscripts\tSame level\tWithin one\tBias in levels\tWeighted kappa")
	for _, row := range rows {
		fmt.Fprintf(w, "%s %s\t%d\t%s\t%s\t%+.1f\t%s%s\n", printable(row.Materials), row.ID, row.Transcripts,
			percent(row.Same), percent(row.Near), row.Bias, decimal(row.Kappa), row.KappaInterval.text(decimal))
	}
	fmt.Fprintln(w)
}

func tenths(x float64) string  { return fmt.Sprintf("%.1f", math.Round(x*10)/10+0) }
func percent(x float64) string { return fmt.Sprintf("%.0f%%", 100*x) }

// decimal adds 0 so that rounding error never prints a chance result as -0.00.
func decimal(x float64) string {
	if math.IsNaN(x) {
		return "none"
	}
	return fmt.Sprintf("%.2f", math.Round(x*100)/100+0)
}

// text returns the interval to put after its figure, or nothing if there is none.
func (i Interval) text(format func(float64) string) string {
	if math.IsNaN(i.Low) {
		return ""
	}
	return fmt.Sprintf(" [%s to %s]", format(i.Low), format(i.High))
}

func (f Figures) write(w io.Writer, c Certainty) {
	fmt.Fprintf(w, "Mean error\t%.1f points%s\n", f.MeanError, c.MeanError.text(tenths))
	fmt.Fprintf(w, "Bias\t%+.1f points%s (above 0 the judge is the more generous)\n", f.Bias, c.Bias.text(tenths))

	agreement := "none can be given, since every score is the same"
	if !math.IsNaN(f.Kappa) {
		agreement = decimal(f.Kappa) + c.Kappa.text(decimal) + " (1 is full agreement, 0 is chance)"
	}
	fmt.Fprintf(w, "Weighted kappa\t%s\n", agreement)

	order := "none can be given, since the teacher or the judge gave only one score"
	if !math.IsNaN(f.Rank) {
		order = decimal(f.Rank) + c.Rank.text(decimal) + " (1 if both put the class in the same order)"
	}
	fmt.Fprintf(w, "Rank correlation\t%s\n", order)

	if c.Transcripts >= leastForInterval {
		fmt.Fprintf(w, "Counting words\tmean error %.1f, rank correlation %s; the judge's lead over that is %s points%s\n",
			c.WordsError, decimal(c.WordsRank), tenths(c.WordsError-f.MeanError), c.Lead.text(tenths))
	}

	passes := `no override says "passed"`
	if f.PassCompared > 0 {
		passes = fmt.Sprintf("%d of %d%s (the judge passed %d that the teacher failed, and failed %d that the teacher passed)",
			f.PassAgreed, f.PassCompared, c.Passes.text(percent), f.FalsePasses, f.PassCompared-f.PassAgreed-f.FalsePasses)
	}
	fmt.Fprintf(w, "Pass agreement\t%s\n", passes)

	spread := "not measured: no transcript was judged twice (see --repeats)"
	if f.Repeated > 0 {
		spread = fmt.Sprintf("%.1f points on average, %d at most; %d of %d transcripts both passed and failed",
			f.MeanSpread, f.WidestSpread, f.Flipped, f.Repeated)
	}
	fmt.Fprintf(w, "Spread\t%s\n", spread)
	fmt.Fprintln(w, "Intervals\t[in brackets] hold the true figure with 95% confidence")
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
