package calibrate

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/agon-chat/agon/session"
)

const (
	mostDisagreements = 3
	leastDisagreement = 10 // points
)

// writeDisagreements gives both sides' reasons for the transcripts on which the judge was furthest off.
func (r Result) writeDisagreements(w io.Writer) {
	type disagreement struct {
		index, points int
		grade         session.Grade
	}
	var list []disagreement
	for i, c := range r.Cases {
		worst := disagreement{index: i}
		for _, g := range c.Grades {
			if points := max(g.Score-c.Teacher.Score, c.Teacher.Score-g.Score); points > worst.points {
				worst = disagreement{i, points, g}
			}
		}
		if worst.points >= leastDisagreement {
			list = append(list, worst)
		}
	}
	if len(list) == 0 {
		return
	}
	slices.SortStableFunc(list, func(a, b disagreement) int { return cmp.Compare(b.points, a.points) })
	fmt.Fprintln(w, "\nWhere it disagreed most")
	for _, d := range list[:min(mostDisagreements, len(list))] {
		teacher := r.Cases[d.index].Teacher
		fmt.Fprintf(w, "  %s: the teacher gave %d, and the judge %d\n", r.name(d.index), teacher.Score, d.grade.Score)
		if teacher.Reason != "" {
			fmt.Fprintf(w, "    Teacher: %s\n", printable(teacher.Reason))
		}
		fmt.Fprintf(w, "    Judge: %s\n", printable(d.grade.Feedback))
		writeRowReasons(w, teacher.Rows, d.grade.Rows)
	}
}

// writeRowReasons leaves out the rows on which the two agree.
func writeRowReasons(w io.Writer, teacher, judge []session.RowGrade) {
	for _, row := range judge {
		theirs, marked := rowOf(teacher, row.ID)
		if marked && theirs.Level == row.Level {
			continue
		}
		fmt.Fprintf(w, "    %s: %v points", row.ID, row.Points)
		if marked {
			fmt.Fprintf(w, ", not %v", theirs.Points)
		}
		fmt.Fprintf(w, ". %s", printable(row.Reason))
		if row.Quote != "" {
			fmt.Fprintf(w, " “%s”", printable(row.Quote))
		}
		fmt.Fprintln(w)
	}
}
