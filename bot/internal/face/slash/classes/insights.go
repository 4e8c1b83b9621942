package classes

import (
	"context"
	"fmt"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/insights"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/templates"
	"github.com/agon-chat/agon/bot/internal/machinery/chart"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/app/insight"
	"github.com/agon-chat/agon/internal/base/cell"
)

// mostShown is how many misconceptions have their quotes and a button in one message.
const mostShown = 5

const longestQuote = 300

func insightsLine(id course.ActivityID) string { return "admin class insights " + string(id) }
func discoverLine(id course.ActivityID) string { return "admin class discover " + string(id) }

func showInsights(ctx context.Context, c *command.Call) error {
	var r insights.Report
	err := c.View(ctx, func() error {
		a, err := c.ActivityArg()
		if err != nil {
			return err
		}
		r, err = insights.Of(c.Staff(), a.ID, c.Arg("section"))
		return err
	})
	if err != nil {
		return err
	}
	id, mayAct := r.Assignment.ID, c.IsTeacher && !c.Course.Archived
	m := view.Title("Insights: %s", r.Assignment.Title)
	if r.Section == "" {
		m.Line("%d of %d students have finished.", r.Finished, r.Class)
	} else {
		m.Line("%d of %d students in section %s have finished.", r.Finished, r.Class, r.Section)
	}
	if r.Follows != "" {
		m.Also("This follows up `%s`.", r.Follows).Button("Insights of "+string(r.Follows), insightsLine(r.Follows))
	}
	if r.Finished == 0 {
		return c.Reply(m.Button("Progress", "admin progress "+string(id)))
	}
	m.Append(unread(r, mayAct))
	for i, one := range r.Misconceptions {
		m.Append(misconception(one, r.Finished, i < mostShown))
		if mayAct && i < mostShown && one.NotFollowedUp > 0 {
			m.Button("Follow up "+one.ID, fmt.Sprintf("admin class followup %s %s", id, one.ID))
		}
	}
	if len(r.Misconceptions) == 0 {
		m.Line("Its template lists no misconceptions, and none has been discovered and kept.")
	} else {
		m.Files = append(m.Files, picture(r).Draw())
		m.File(string(id)+"-misconceptions.csv", whoMadeWhich(r))
	}
	m.Append(spreads(r.Rubric))
	if len(r.Misconceptions) > 0 {
		m.Note("A model judged each student's words, and only a quote that is in their transcript counts. The file says who made which error.")
	}
	if mayAct {
		m.Button("Discover more", discoverLine(id))
	}
	return c.Reply(m.Button("Progress", "admin progress "+string(id)))
}

// unread says why some work is not in the counts.
func unread(r insights.Report, mayAct bool) *view.Message {
	m, students := new(view.Message), phrase.Count(r.Unread, "student", "students")
	switch {
	case r.Unread == 0:
	case r.OverBudget:
		m.Line("The work of %s has not been read, because the budget is used up. Raise it with `/challenge-admin set %s budget=…`.", students, r.Assignment.ID)
	case r.Reading:
		m.Line("The model is still reading the work of %s, so the counts may rise.", students).Button("Refresh", insightsLine(r.Assignment.ID))
	default:
		m.Line("The work of %s has not been read for every misconception.", students)
		if mayAct {
			m.Primary("Read the rest", discoverLine(r.Assignment.ID)+" do=count")
		}
	}
	return m
}

func misconception(one insights.Misconception, finished int, quotes bool) *view.Message {
	read := finished - one.Unread
	m := view.Say("*%d of %d* · %s (`%s`)", len(one.Students), read, one.Means, one.ID)
	if read == 0 {
		m = view.Say("*Not counted yet* · %s (`%s`)", one.Means, one.ID)
	}
	if quotes {
		for _, quote := range one.Quotes {
			m.Item("“%s”", phrase.Shorten(quote, longestQuote))
		}
	}
	if one.Unsupported > 0 {
		m.Note("Not counted: %d more, for whom the judge gave no quote that could be found.", one.Unsupported)
	}
	for _, later := range one.FollowUps {
		m.Append(outcome(later))
	}
	if len(one.FollowUps) > 0 && one.NotFollowedUp > 0 {
		m.Note("Not yet set a follow-up: %d.", one.NotFollowedUp)
	}
	return m
}

func outcome(f insights.FollowUp) *view.Message {
	if len(f.Waiting) == f.Set() {
		return view.Say("The follow-up `%s` is set for %s, and no result is in yet.", f.Assignment.ID, phrase.Count(f.Set(), "student", "students"))
	}
	m := view.Say("After the follow-up `%s`, *%d of %d changed their minds*. Still making the error: %d.", f.Assignment.ID, len(f.Changed), f.Set(), len(f.Still))
	if len(f.Unclear) > 0 {
		m.Also("Showed neither: %d.", len(f.Unclear))
	}
	if len(f.Waiting) > 0 {
		m.Also("Yet to finish, or to be read: %d.", len(f.Waiting))
	}
	for _, t := range f.Turnarounds {
		m.Item("Before: “%s” After: “%s”", phrase.Shorten(t.Before, longestQuote), phrase.Shorten(t.After, longestQuote))
	}
	return m
}

func picture(r insights.Report) chart.Stacks {
	stacks := chart.Stacks{Title: r.Assignment.Title, Subtitle: fmt.Sprintf("Misconceptions among the %d who have finished", r.Finished)}
	if r.Section != "" {
		stacks.Title = "Section " + r.Section + " · " + stacks.Title
	}
	for _, m := range r.Misconceptions {
		stacks.Rows = append(stacks.Rows, chart.Stack{Label: m.Means, Wrong: len(m.Students), Right: m.Sound, Neither: m.Silent + m.Unsupported, Unknown: m.Unread})
		for _, f := range m.FollowUps {
			stacks.Rows = append(stacks.Rows, chart.Stack{
				Label: "After " + string(f.Assignment.ID), Later: true,
				Wrong: len(f.Still), Right: len(f.Changed), Neither: len(f.Unclear), Unknown: len(f.Waiting),
			})
		}
	}
	return stacks
}

// whoMadeWhich has a row for each student and error, with what came of their latest follow-up.
func whoMadeWhich(r insights.Report) []byte {
	var rows [][]string
	for _, m := range r.Misconceptions {
		after := map[string][]string{}
		for _, f := range m.FollowUps {
			for state, students := range map[string][]string{"changed": f.Changed, "still": f.Still, "unclear": f.Unclear, "waiting": f.Waiting} {
				for _, student := range students {
					after[student] = []string{string(f.Assignment.ID), state}
				}
			}
		}
		for _, p := range m.Students {
			later := make([]string, 2)
			copy(later, after[string(p.User)])
			rows = append(rows, slices.Concat(p.Cells(), []string{m.ID}, later))
		}
	}
	return cell.CSV(append(course.PersonColumns(), "misconception", "followup", "outcome"), rows)
}

func spreads(rubric []insight.Spread) *view.Message {
	m := new(view.Message)
	for _, spread := range rubric {
		if spread.Marked == 0 {
			continue
		}
		var levels []phrase.Phrase
		rising := spread.Row.Rising()
		for i, level := range slices.Backward(rising) {
			levels = append(levels, phrase.New("%d got %s", spread.Students[i], templates.Points(level.Points)))
		}
		m.Item("%s: a mean of %.1f out of %s (%s)", spread.Row.Title, spread.Mean, templates.Points(rising[len(rising)-1].Points), phrase.Join(", ", levels...))
	}
	if len(m.Blocks) == 0 {
		return m
	}
	return view.Say("*Rubric*").Append(m)
}
