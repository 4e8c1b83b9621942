package dialogues

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/slash/activities"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/chart"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/cell"
)

const (
	mostNames    = 15
	mostSections = 20
)

var stageNames = []string{
	report.NotStarted: "Not started", report.UnderWay: "Under way", report.Stuck: "Stuck", report.GaveUp: "Gave up", report.Done: "Done",
	report.Scored: "Scored with no attempt", report.Excused: "Excused",
}

// Progress implements activities.Kind. It draws its chart outside the transaction.
func (Kind) Progress(ctx context.Context, c *command.Call, a course.Activity) error {
	var p report.Progress
	err := c.View(ctx, func() (err error) {
		p, err = report.ProgressOf(c.Staff(), a.ID, c.Arg("section"))
		return err
	})
	if err != nil {
		return err
	}
	id := string(a.ID)
	m := view.Title("%s", a.Title)
	if p.Section != "" {
		m = view.Title("%s, section %s", a.Title, p.Section)
	}
	m.Append(activities.Dates(c.Scope, a.Terms()))
	if len(p.Class) == 0 {
		return c.Reply(m.Line("There are no students yet. People join by using any command in the course's channel, or from a roster.").Button("Show", "show "+id))
	}
	stages, cut := byStage(p.Class)
	m.Append(stages)
	if median := medianScore(p.Class); median != "" {
		m.Line("The median score is %s.", median)
	}
	if late := slices.DeleteFunc(slices.Clone(p.Class), func(st report.Student) bool { return st.DaysLate == 0 }); len(late) > 0 {
		m.Line("%s", phrase.Count(len(late), "student was late.", "students were late."))
	}
	m.Append(stalls(p)).Append(sections(p))
	if cut {
		m.File(id+"-progress.csv", progressFile(p.Class))
	}
	if slices.ContainsFunc(p.Class, func(st report.Student) bool { return st.NeedsReview }) {
		m.Primary("Review", "admin review "+id)
	}
	return c.Reply(m.Button("Export", "admin export "+id))
}

// byStage names who is at each stage, and reports whether it had to leave names out.
func byStage(class report.Students) (m *view.Message, cut bool) {
	m = new(view.Message)
	for stage, title := range stageNames {
		var names []string
		for _, st := range class.At(report.Stage(stage)) {
			names = append(names, phrase.Shorten(st.Name, 40))
		}
		switch more := len(names) - mostNames; {
		case more > 0:
			m.Item("*%s, %d:* %s and %d more", title, len(names), strings.Join(names[:mostNames], ", "), more)
			cut = true
		case len(names) > 0:
			m.Item("*%s, %d:* %s", title, len(names), strings.Join(names, ", "))
		}
	}
	return m, cut
}

// stalls shows how many have met each checkpoint, and which holds up the most.
func stalls(p report.Progress) *view.Message {
	m := new(view.Message)
	if p.Judged == 0 {
		return m
	}
	subtitle := phrase.New("Checkpoints met, of %s", phrase.Count(p.Judged, "student who has begun", "students who have begun"))
	bars := chart.Bars{Title: p.Assignment.Title, Section: p.Section, Subtitle: subtitle.String(), Total: p.Judged}
	worst := 0
	for i, step := range p.Steps {
		bars.Rows = append(bars.Rows, chart.Bar{Label: step.Label, Count: step.Met})
		if step.HeldUp >= p.Steps[worst].HeldUp { // of equals, the later has the fewer who have only just begun
			worst = i
		}
	}
	if step := p.Steps[worst]; step.HeldUp > 0 {
		bars.Rows[worst].Highlight = fmt.Sprintf("%d held up here", step.HeldUp)
		m.Line("Most stall at “%s”, which has held up %s.", step.Label, phrase.Count(step.HeldUp, "student", "students"))
	}
	picture := bars.Draw()
	return m.Picture(picture.Name, picture.Data, picture.Alt)
}

// sections compares the sections, if there are several.
func sections(p report.Progress) *view.Message {
	m, groups := new(view.Message), p.Class.BySection()
	if len(groups) < 2 {
		return m
	}
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		done := groups[name].At(report.Done)
		expected := len(groups[name]) - len(groups[name].At(report.Excused))
		rows = append(rows, []string{cmp.Or(name, "(none)"), fmt.Sprintf("%d of %d", len(done), expected), medianScore(groups[name])})
	}
	if len(rows) > mostSections {
		m.Line("These are %d of %s sections. The file has them all.", mostSections, phrase.Number(len(rows)))
		m.File(string(p.Assignment.ID)+"-sections.csv", cell.CSV([]string{"section", "done", "median"}, rows))
		rows = rows[:mostSections]
	}
	for _, row := range rows {
		row[0] = phrase.Shorten(row[0], 40)
	}
	return m.Table([]string{"Section", "Done>", "Median>"}, rows)
}

func progressFile(class report.Students) []byte {
	var rows [][]string
	for _, st := range class {
		rows = append(rows, append(st.Cells(), stageNames[st.Stage], medianScore(report.Students{st})))
	}
	return cell.CSV(append(course.PersonColumns(), "progress", "score"), rows)
}

// medianScore is empty if nobody has a score.
func medianScore(class report.Students) string {
	if median, ok := class.Median(); ok {
		return strconv.FormatFloat(median, 'f', -1, 64)
	}
	return ""
}
