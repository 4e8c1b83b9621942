package classwork

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/lms"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

var (
	classPage      = parse("class.html")
	searchPage     = parse("search.html")
	exceptionsPage = parse("exceptions.html")
)

// A state is a filter of the class.
type state struct {
	name  string
	label phrase.Phrase
	keep  func(report.Student) bool
}

func atStage(stages ...report.Stage) func(report.Student) bool {
	return func(st report.Student) bool { return slices.Contains(stages, st.Stage) }
}

var states = []state{
	{"", phrase.New("Any state"), nil},
	{"not-started", phrase.New("Not started"), atStage(report.NotStarted)},
	{"under-way", phrase.New("Under way"), atStage(report.UnderWay)},
	{"stuck", phrase.New("Stuck"), atStage(report.Stuck)},
	{"gave-up", phrase.New("Gave up"), atStage(report.GaveUp)},
	{"done", phrase.New("Done"), atStage(report.Done, report.Scored)},
	{"excused", phrase.New("Excused"), atStage(report.Excused)},
	{"late", phrase.New("Late"), func(st report.Student) bool { return st.DaysLate > 0 }},
	{"review", phrase.New("Needs review"), func(st report.Student) bool { return st.NeedsReview }},
}

// A cell is what the grid shows of one student's work in one activity.
type cell struct {
	Path  string // empty if the activity is not set for the student
	Score string // empty if there is none
	Label phrase.Phrase
	Tone  string // a class of the stylesheet

	Held, Late, Extended, NeedsReview bool
}

func cellOf(c report.Cell) cell {
	shown := cell{Held: c.Held, Late: c.DaysLate > 0, Extended: c.Extended, NeedsReview: c.NeedsReview}
	switch {
	case c.Score != nil:
		shown.setScore(*c.Score)
	case c.Stage == report.Excused:
		shown.Label, shown.Tone = phrase.New("Excused"), "plain"
	case c.Stage == report.Done:
		shown.Label, shown.Tone = phrase.New("To mark"), "open"
	case c.Stage == report.UnderWay:
		shown.Label, shown.Tone = phrase.New("Under way"), "open"
	case c.Stage == report.Stuck:
		shown.Label, shown.Tone = phrase.New("Stuck"), "warn"
	case c.Stage == report.GaveUp:
		shown.Label, shown.Tone = phrase.New("Gave up"), "warn"
	case c.Missing:
		shown.Label, shown.Tone = phrase.New("Missing"), "bad"
	default:
		shown.Label, shown.Tone = phrase.New("Not started"), "none"
	}
	return shown
}

func (c *cell) setScore(score float64) {
	c.Score, c.Tone = fmt.Sprint(math.Round(score*10)/10), "low"
	if score >= 80 {
		c.Tone = "high"
	} else if score >= 60 {
		c.Tone = "middle"
	}
}

// standingCell shows a standing in a contest or in an assignment.
func standingCell(st activity.Standing) cell {
	switch detail := st.Detail.(type) {
	case contest.Standing:
		if detail.Disqualified {
			return cell{Label: phrase.New("Disqualified"), Tone: "bad"}
		}
		if detail.Entries > 0 {
			return cellOf(report.Cell{Student: report.Student{Score: new(100 * float64(detail.Earned) / float64(detail.Challenges))}})
		}
	case report.Standing:
		return cellOf(report.Cell{Student: progressOf(detail)})
	}
	return cellOf(report.Cell{})
}

func progressOf(st report.Standing) report.Student {
	switch main := st.Main; {
	case main == nil:
		return report.Student{}
	case main.Mark != nil && main.Mark.Excused:
		return report.Student{Stage: report.Excused}
	case main.Mark != nil:
		return report.Student{Score: &main.Mark.Score, DaysLate: main.DaysLate}
	case main.HandedIn:
		return report.Student{Stage: report.Done}
	case st.UnderWay != nil:
		return report.Student{Stage: report.UnderWay}
	}
	return report.Student{Stage: report.GaveUp}
}

type classRow struct {
	report.GridRow
	Shown []cell
}

type classView struct {
	Activities       []course.Activity
	Rows             []classRow
	Query            query
	Picker           picker
	Sections, States []page.Choice
	Pager            pager
	LMS              *lmsGrades // nil unless a teacher looks at a course that is tied to one
}

// lmsGrades counts a course's released grades by how far they have come on their way to an LMS.
type lmsGrades struct {
	Sent, Waiting, Refused int
	Failing                bool // the last try to send some failed
}

func lmsGradesOf(ties []lms.Status) *lmsGrades {
	if len(ties) == 0 {
		return nil
	}
	var g lmsGrades
	for _, tie := range ties {
		g.Failing = g.Failing || tie.GradeProblem != ""
		for _, column := range tie.Columns {
			g.Sent += column.Sent
			g.Waiting += column.Waiting
			g.Refused += len(column.Refused)
		}
	}
	return &g
}

// classQuery returns the grid's filters. The pages of a student carry them, so as to lead back to the same view.
func classQuery(r *page.Request) query { return queryOf(r, "name", "section", "state", "in", "page") }

func (p pages) showClass(r *page.Request) error {
	v := classView{Query: classQuery(r), Picker: pick(r, course.Assignment)}
	in := report.GridInput{Section: r.Form("section"), Name: r.Form("name"), Assignment: v.Picker.ID, Page: r.Number("page")}
	for _, s := range states {
		v.States = append(v.States, page.Choice{Value: s.name, Label: s.label})
	}
	chosen := slices.IndexFunc(states, func(s state) bool { return s.name == r.Form("state") })
	if chosen < 0 {
		return refusal.Invalid("There is no state %q. Choose one from the menu.", phrase.Shorten(r.Form("state"), 40))
	}
	in.Keep = states[chosen].keep
	grid, err := report.GridOf(r.Staff(), in)
	if err != nil {
		return err
	}
	v.Activities, v.Sections = grid.Activities, sectionChoices(r)
	v.Pager = pagerOf(v.Query, r.Path("class"), grid.Page, grid.Matching)
	if r.Staff().IsTeacher() {
		v.LMS = lmsGradesOf(lms.Statuses(r.Teacher()))
	}
	filters := v.Query.On("")
	for _, student := range grid.Rows {
		row := classRow{GridRow: student}
		for i, a := range grid.Activities {
			c := cellOf(student.Cells[i])
			if a.Kind == course.Contest {
				c = standingCell(p.Kinds.Of(a).Standing(r.Scope, a, student.ID()))
				c.Extended = student.Cells[i].Extended
			}
			if !student.Cells[i].NotSet {
				c.Path = r.Path("class", "students", student.ID(), a.ID) + filters
			}
			row.Shown = append(row.Shown, c)
		}
		v.Rows = append(v.Rows, row)
	}
	return r.Show(classPage, v)
}

func search(r *page.Request) error {
	v := struct {
		report.Found
		Picker   picker
		Sections []page.Choice
		Pager    pager
		Searched bool
	}{Picker: pick(r, course.Assignment), Sections: sectionChoices(r), Searched: strings.TrimSpace(r.Form("text")) != ""}
	if !v.Searched {
		return r.Show(searchPage, v)
	}
	found, err := report.Search(r.Staff(), report.SearchInput{Assignment: v.Picker.ID, Section: r.Form("section"), Text: r.Form("text"), Page: r.Number("page")})
	if err != nil {
		return err
	}
	v.Found, v.Pager = found, pagerOf(queryOf(r, "text", "in", "section"), r.Path("class", "search"), found.Page, found.Matching)
	return r.Show(searchPage, v)
}

func showExceptions(r *page.Request) error {
	return r.Show(exceptionsPage, activity.ListExceptions(r.Teacher()))
}
