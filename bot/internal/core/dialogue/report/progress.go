package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/chart"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/session"
)

// A stage is how far a student has come with an assignment.
type stage string

const (
	notStarted stage = "Not started"
	underWay   stage = "Under way"
	stuck      stage = "Stuck"
	gaveUp     stage = "Gave up"
	done       stage = "Done"
)

var stages = []stage{notStarted, underWay, stuck, gaveUp, done}

const (
	stuckAfter   = 3 // turns with no progress, as for the first hint
	mostNames    = 15
	mostSections = 20
)

// A student is one row of a class's progress.
type student struct {
	course.Person
	stage  stage
	score  *int
	judged bool            // some attempt of theirs has had its checkpoints checked
	met    map[string]bool // in any attempt
	doubt  bool
}

func follow(theirs record.Attempts) student {
	st := student{stage: notStarted, met: map[string]bool{}}
	for _, at := range theirs {
		_, appealed := at.Appeal()
		st.doubt = st.doubt || appealed || Doubt(at) != ""
		st.judged = st.judged || at.Session.Turns > 0 && !at.Session.Terms.Worksheet
		for _, m := range at.Session.Milestones {
			st.met[m.ID] = true
		}
		switch {
		case st.stage == done, at.HandedIn(), at.Marked():
			st.stage = done
		case at.UnderWay() && !at.Session.Terms.Worksheet && at.Session.Stalled() >= stuckAfter:
			st.stage = stuck
		case at.UnderWay():
			st.stage = underWay
		case at.Played():
			st.stage = gaveUp
		}
	}
	if best, ok := theirs.Counting(); ok {
		mark, _ := best.Mark()
		st.score = &mark.Score
	}
	return st
}

// Progress is how a class, or one section of it, is doing with an assignment.
type Progress struct {
	as          record.Assignment
	section     string
	dates       *view.Message
	checkpoints []session.Checkpoint // the required ones
	class       []student
}

// ReadProgress reads the progress of those whom a call asks about.
func ReadProgress(c *command.Call, as record.Assignment) (p Progress, err error) {
	p = Progress{as: as, dates: activity.Dates(c.Scope, as.Terms())}
	p.checkpoints = slices.DeleteFunc(as.Version(c.Scope).Brief.Checkpoints(), func(c session.Checkpoint) bool { return c.Optional })
	class, section, err := c.ClassIn(c.Arg("section"))
	if err != nil {
		return p, err
	}
	p.section = section
	begun := map[chat.UserID]student{}
	for theirs := range record.ByPerson(c.Scope, as.ID) {
		begun[theirs[0].User] = follow(theirs)
	}
	for _, person := range class {
		st := begun[person.User]
		st.Person, st.stage = person, cmp.Or(st.stage, notStarted)
		p.class = append(p.class, st)
	}
	return p, nil
}

func (p Progress) where(match func(student) bool) []student {
	return slices.DeleteFunc(slices.Clone(p.class), func(st student) bool { return !match(st) })
}

// Message says it all, and draws the chart.
func (p Progress) Message() *view.Message {
	id := string(p.as.ID)
	m := view.Title("%s", p.as.Title)
	if p.section != "" {
		m = view.Title("%s, section %s", p.as.Title, p.section)
	}
	m.Append(p.dates)
	if len(p.class) == 0 {
		return m.Line("There are no students yet. People join by using any command in the course's channel, or from a roster.").Button("Show", "show "+id)
	}
	cut := false
	for _, stage := range stages {
		var names []string
		for _, st := range p.where(func(st student) bool { return st.stage == stage }) {
			names = append(names, view.Shorten(st.Name, 40))
		}
		switch more := len(names) - mostNames; {
		case more > 0:
			m.Item("*%s, %d:* %s and %d more", stage, len(names), strings.Join(names[:mostNames], ", "), more)
			cut = true
		case len(names) > 0:
			m.Item("*%s, %d:* %s", stage, len(names), strings.Join(names, ", "))
		}
	}
	if median := medianScore(p.class); median != "" {
		m.Line("The median score is %s.", median)
	}
	m.Append(p.stalls()).Append(p.sections())
	if cut {
		m.File(id+"-progress.csv", p.table())
	}
	if slices.ContainsFunc(p.class, func(st student) bool { return st.doubt }) {
		m.Primary("Review", "admin review "+id)
	}
	return m.Button("Export", "admin export "+id)
}

// stalls shows how many have met each checkpoint, and which holds up the most.
func (p Progress) stalls() *view.Message {
	m, judged := new(view.Message), p.where(func(st student) bool { return st.judged })
	if len(judged) == 0 {
		return m
	}
	bars := chart.Bars{Title: p.as.Title, Section: p.section, Subtitle: "Checkpoints met, of " + view.Count(len(judged), "student who has begun", "students who have begun"), Total: len(judged)}
	held := make([]int, len(p.checkpoints))
	for i, c := range p.checkpoints {
		bars.Rows = append(bars.Rows, chart.Bar{Label: c.Label})
		for _, st := range judged {
			if st.met[c.ID] {
				bars.Rows[i].Count++
			} else if !slices.ContainsFunc(p.checkpoints[:i], func(c session.Checkpoint) bool { return !st.met[c.ID] }) {
				held[i]++
			}
		}
	}
	if most := slices.Max(held); most > 0 {
		slices.Reverse(held) // of equals, the later has the fewer who have only just begun
		worst := &bars.Rows[len(held)-1-slices.Index(held, most)]
		worst.Highlight = fmt.Sprintf("%d held up here", most)
		m.Line("Most stall at “%s”, which has held up %s.", worst.Label, view.Count(most, "student", "students"))
	}
	picture := bars.Draw()
	return m.Picture(picture.Name, picture.Data, picture.Alt)
}

// sections compares the sections, if there are several.
func (p Progress) sections() *view.Message {
	var values []string
	for _, st := range p.class {
		values = append(values, st.Section)
	}
	sectionsOf := course.SplitSections(values)
	by := map[string][]student{}
	for _, st := range p.class {
		for _, name := range sectionsOf[st.Section] {
			by[name] = append(by[name], st)
		}
	}
	m := new(view.Message)
	if len(by) < 2 {
		return m
	}
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(by)) {
		finished := Progress{class: by[name]}.where(func(st student) bool { return st.stage == done })
		rows = append(rows, []string{cmp.Or(name, "(none)"), fmt.Sprintf("%d of %d", len(finished), len(by[name])), medianScore(finished)})
	}
	if len(rows) > mostSections {
		m.Line("These are %d of %s sections. The file has them all.", mostSections, view.Number(len(rows)))
		m.File(string(p.as.ID)+"-sections.csv", view.CSV([]string{"section", "done", "median"}, rows))
	}
	rows = rows[:min(len(rows), mostSections)]
	for _, row := range rows {
		row[0] = view.Shorten(row[0], 40)
	}
	return m.Table([]string{"Section", "Done>", "Median>"}, rows)
}

func (p Progress) table() []byte {
	var rows [][]string
	for _, st := range p.class {
		rows = append(rows, append(st.Cells(), string(st.stage), medianScore([]student{st})))
	}
	return view.CSV(append(course.PersonColumns(), "progress", "score"), rows)
}

// medianScore is empty if nobody has a score.
func medianScore(class []student) string {
	var scores []int
	for _, st := range class {
		if st.score != nil {
			scores = append(scores, *st.score)
		}
	}
	if len(scores) == 0 {
		return ""
	}
	slices.Sort(scores)
	return strconv.FormatFloat(float64(scores[len(scores)/2]+scores[(len(scores)-1)/2])/2, 'f', -1, 64)
}
