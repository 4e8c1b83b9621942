// Package report turns dialogues' records into what people read: cards, a
// student's standing, reports, the class's progress and the exports. It only
// reads.
//
// The functions that write for a student take an attempt that has been
// through [record.Assignment.Shown], so they cannot tell what it holds back.
package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
	"github.com/agon-chat/agon/session"
)

// Task says what a student is to do.
func Task(brief session.Brief, theme string) *view.Message {
	guide := brief.Type.Guide()
	m := new(view.Message).Markdown(brief.Scenario)
	if brief.Constraints != "" {
		m.Line("*Constraints:* %s", brief.Constraints)
	}
	if theme != "" {
		m.Line("*Setting:* %s", theme)
	}
	return m.Line("*Goal:* %s", cmp.Or(brief.Goal, guide.Goal)).Line("*%s.* %s", guide.Title, guide.Rules)
}

// Limits says how long a session may be.
func Limits(timeLimit time.Duration) string {
	if timeLimit == 0 {
		return fmt.Sprintf("Up to %d turns", session.MaxTurns)
	}
	return fmt.Sprintf("Up to %d turns and %s of your own time", session.MaxTurns, when.FormatDuration(timeLimit))
}

// Allowed returns a version's time limit as it is under a person's terms.
func Allowed(timeLimit time.Duration, terms course.Terms) time.Duration {
	return time.Duration(float64(timeLimit) * terms.Time).Round(time.Second)
}

// longestPost keeps a long scenario from filling the channel.
const longestPost = 1200

// Post is the card that the channel gets at the opening.
func Post(s *course.Scope, as record.Assignment) *view.Message {
	v := as.Version(s)
	short := utf8.RuneCountInString(v.Brief.Scenario+v.Brief.Constraints+v.Brief.Goal+as.Theme) <= longestPost
	m := card(s, as, as.Terms(), short).Primary("Start", "start "+string(as.ID))
	if !short {
		m.Button("Read it first", "show "+string(as.ID))
	}
	return m
}

func card(s *course.Scope, as record.Assignment, terms course.Terms, withTask bool) *view.Message {
	v := as.Version(s)
	m := view.Title("%s", v.Title).Markdown(v.Description)
	if withTask {
		m.Append(Task(v.Brief, as.Theme))
	}
	facts := []string{Limits(Allowed(v.TimeLimit, terms)), view.Count(terms.Attempts, "attempt", "attempts; the best counts")}
	if as.Release != record.AtOnce {
		facts = append(facts, "grades come out "+released(as))
	}
	return m.Append(activity.Dates(s, terms)).Note("`%s` · %s", as.ID, strings.Join(facts, " · "))
}

// released says when held grades are shown.
func released(as record.Assignment) string {
	if as.Release == record.AtClose && !as.Closes.IsZero() {
		return "when it closes"
	}
	return "once staff have looked them over"
}

// Show answers with an assignment's card, and the reader's standing. Only
// staff read the task before it opens.
func Show(c *command.Call, as record.Assignment) error {
	terms, id := c.Terms(as.Activity, c.User.ID), string(as.ID)
	m := card(c.Scope, as, terms, c.IsStaff || !c.Now.Before(terms.Opens))
	mine := as.ShownTo(c.Scope, c.User.ID)
	standing := Standing(c.Scope, as, c.User.ID)
	if mine.Used() > 0 {
		m.Line("You: %s.", standing.Text)
	}
	if standing.Line != "" {
		m.Primary(standing.Label, standing.Line)
	}
	if standing.Done {
		offerAnother(c.Scope, as, mine, m)
	}
	if c.IsStaff {
		m.Note("For staff: this is `%s`.", as.Version(c.Scope).Name())
		m.Button("Progress", "admin progress "+id).Button("Settings", "admin set "+id).Button("Preview", "admin preview "+as.Version(c.Scope).Name())
	}
	return c.Reply(m)
}
