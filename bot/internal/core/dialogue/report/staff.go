package report

import (
	"fmt"
	"strconv"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/session"
)

// Named returns the assignment and the person that a staff command names, and
// their attempts, of which there is at least one.
func Named(c *command.Call) (as record.Assignment, p course.Person, theirs record.Attempts, err error) {
	a, err := c.ActivityArg()
	if err != nil {
		return as, p, nil, err
	}
	if p, err = c.PersonArg("user"); err != nil {
		return as, p, nil, err
	}
	if theirs = record.AttemptsOf(c.Scope, a.ID, p.User); len(theirs) == 0 {
		err = view.Refuse("%s has not started *%s*.", p.Name, a.Title).Then("Progress", "admin progress "+string(a.ID))
	}
	return record.Of(c.Scope, a), p, theirs, err
}

// StaffLine returns a staff command about one attempt.
func StaffLine(command string, r record.Ref) string {
	return fmt.Sprintf("admin %s %s @%s attempt=%d", command, r.Assignment, r.User, r.Number)
}

// ForStaff answers with all there is to know of a student's attempt.
func ForStaff(c *command.Call) error {
	as, p, theirs, err := Named(c)
	if err != nil {
		return err
	}
	at, err := Chosen(c, theirs)
	if err != nil {
		return err
	}
	m := view.Title("%s: %s", p.Name, at.Title).Append(details(c.Scope, as, at)).Append(history(c.Scope, at))
	if doubt := Doubt(at); doubt != "" {
		m.Line("*To review:* %s", doubt)
	}
	if at.Marked() && as.Holds(c.Scope, at) {
		m.Note("The student cannot see this grade yet.")
	}
	if at.Played() && !c.Course.Archived {
		m.Offer("Give a score", chat.Primary, scoreForm(at))
		m.Button("Regrade", fmt.Sprintf("admin regrade %s @%s", as.ID, p.User))
	}
	m.Append(others(at, theirs, func(other *record.Attempt) string { return StaffLine("report", other.Ref) }))
	m.Note("Played under `%s@%d`.", at.Template, at.Version).File(transcript(c.Scope, at, "Student"))
	return c.Reply(m.Button("Review", "admin review "+string(as.ID)))
}

// history lists every grade, override and appeal.
func history(s *course.Scope, at *record.Attempt) *view.Message {
	m := new(view.Message)
	for _, g := range at.Grades {
		m.Item("%s: %s, by %s (judge %d, criteria of version %d, prompts %s)", s.Date(g.At), record.Mark{Score: g.Score, Passed: g.Passed}, g.Model, g.JudgeScore, g.Version, g.Prompts)
	}
	for _, o := range at.Overrides {
		m.Item("%s: %d, by staff: %s", s.Date(o.At), o.Score, view.Shorten(o.Reason, 200))
	}
	for _, a := range at.Appeals {
		if a.Settled.IsZero() {
			m.Item("%s: appealed, and not yet answered:", s.Date(a.At)).Quote(a.Text)
		} else {
			m.Item("%s: appealed: %s", s.Date(a.At), view.Shorten(a.Text, 200))
		}
	}
	if len(m.Blocks) == 0 {
		return m
	}
	return view.Say("*History*").Append(m)
}

// Doubt says why an attempt's grade, or its lack of one, needs staff. It is
// empty if nothing does.
func Doubt(at *record.Attempt) string {
	g, _ := at.Grade()
	switch t := at.Trouble; {
	case at.Flagged() && at.Session.Unearned(g.Grade):
		return fmt.Sprintf("flagged. The judge gave %s, though no required checkpoint was met.", record.Mark{Score: g.Score, Passed: g.Passed})
	case at.Flagged():
		sum := 0
		for _, r := range g.Dimensions {
			sum += r.Score
		}
		return fmt.Sprintf("flagged. The judge gave %s; the dimensions average %.0f.", record.Mark{Score: g.JudgeScore, Passed: g.Passed}, float64(sum)/float64(len(g.Dimensions)))
	case at.Pending() && t.GaveUp:
		return "pending, and no longer tried: " + t.Reason
	case at.Pending() && t.Reason != "":
		return "pending: " + t.Reason
	case at.Pending():
		return "pending, being graded."
	case at.Status() == session.AwaitingReview:
		return "a worksheet with no score."
	case at.UnderWay() && t.Reason != "":
		return "waiting for the model: " + t.Reason
	}
	return ""
}

// OtherCriteria points out grades that were given by another version's
// criteria than the assignment names. It is empty if there are none.
func OtherCriteria(s *course.Scope, as record.Assignment) *view.Message {
	named := as.Version(s)
	for theirs := range record.ByPerson(s, as.ID) {
		for _, at := range theirs {
			if g, ok := at.Grade(); ok && at.Template == named.Template && g.Version != at.Version && g.Version != named.Number {
				return view.Say("`%s` was regraded by the criteria of version %d, but still names version %d, by which new sessions are graded. To change that, use `/challenge-admin set %s template=%s@%d`.",
					as.ID, g.Version, named.Number, as.ID, named.Template, g.Version)
			}
		}
	}
	return new(view.Message)
}

// scoreForm is the way to override without typing a command.
func scoreForm(at *record.Attempt) view.Action {
	score := chat.Field{Name: "score", Label: "Score, 0 to 100", Required: true}
	if mark, ok := at.Mark(); ok {
		score.Value, score.Hint = strconv.Itoa(mark.Score), "Leave it as it is to confirm it."
	}
	return view.Action{Line: StaffLine("override", at.Ref), Form: &chat.Form{Title: "Give a score", Fields: []chat.Field{
		score,
		{Name: "passed", Label: "Passed", Kind: chat.FieldChoice, Hint: fmt.Sprintf("If empty, a new score passes from %d.", session.PassMark),
			Choices: []chat.Choice{{Label: "Yes", Value: "yes"}, {Label: "No", Value: "no"}}},
		{Name: "reason", Label: "Reason", Kind: chat.FieldParagraph, Required: true, Hint: "The student reads this."},
	}}}
}

// Usage answers with the tokens that each assignment has used.
func Usage(c *command.Call) error {
	var (
		rows  [][]string
		total session.Usage
	)
	for _, as := range append(record.Assignments(c.Scope), record.Assignment{}) {
		u, name, budget := record.UsageOf(c.Scope, as.ID), string(as.ID), "none"
		if as.Budget > 0 {
			budget = view.Number(as.Budget)
		}
		if name == "" {
			name = "(previews)"
		}
		if u.Total() > 0 || as.Budget > 0 {
			rows = append(rows, []string{name, view.Number(u.Total()), budget})
		}
		total.Input, total.Cached, total.Output = total.Input+u.Input, total.Cached+u.Cached, total.Output+u.Output
	}
	if len(rows) == 0 {
		return c.Reply(view.Say("*%s* has used no model tokens.", c.Course.Title).Button("What is open", "list"))
	}
	m := view.Title("Model tokens").Table([]string{"Assignment", "Used>", "Budget>"}, rows)
	m.Line("In all: %s in, of which %s cached, and %s out.", view.Number(total.Input), view.Number(total.Cached), view.Number(total.Output))
	return c.Reply(m.Note("Cap one with `/challenge-admin set ID budget=2000000`.").Button("What is open", "list"))
}
