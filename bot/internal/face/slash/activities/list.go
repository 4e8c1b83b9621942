package activities

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
)

// mostButtons keeps a long list from ending in a wall of buttons.
const mostButtons = 9

func (kinds Kinds) list(c *command.Call) error {
	l := kinds.Core.List(c.Participant())
	m := view.Title("%s", c.Course.Title)
	switch {
	case l.Ended != "":
		m.Line("*%s* has ended. `/challenge report` and `/challenge mydata` still have your work.", l.Ended)
	case c.Course.IsCommons():
		m.Line("You are in no course yet. To join one, use any command in its channel.")
	case len(l.Open) == 0:
		m.Line("Nothing is open just now.")
	default:
		m.Line("*Open*")
	}
	for _, a := range l.Open {
		standing, _ := kinds.Of(a.Activity).Standing(a.ID, a.Standing)
		switch deadline := a.Terms().Deadline(); {
		case deadline.IsZero():
			m.Item("%s · %s", name(a.Activity), standing)
		case deadline.After(c.Now):
			m.Item("%s · %s · due %s", name(a.Activity), standing, c.Date(deadline))
		case a.Closes.IsZero():
			m.Item("%s · %s · was due %s", name(a.Activity), standing, c.Date(deadline))
		default:
			m.Item("%s · %s · was due %s, closes %s", name(a.Activity), standing, c.Date(deadline), c.Date(a.Closes))
		}
	}
	if len(l.Coming) > 0 {
		m.Line("*Coming*")
	}
	for _, a := range l.Coming {
		m.Item("%s · opens %s", name(a.Activity), c.Date(a.Opens))
	}
	if len(l.Closed) > 0 {
		m.Line("*Closed*")
	}
	for _, a := range l.Closed {
		standing, _ := kinds.Of(a.Activity).Standing(a.ID, a.Standing)
		m.Item("%s · %s", name(a.Activity), standing)
	}
	if len(l.Withdrawn) > 0 {
		m.Note("For staff, withdrawn: %s. `/challenge-admin set ID` offers to bring one back.", spell.List(l.Withdrawn, "and"))
	}
	for _, a := range l.Open[:min(len(l.Open), mostButtons)] {
		label := a.Title
		if slices.ContainsFunc(l.Open, func(b activity.Listed) bool { return b.Title == a.Title && b.ID != a.ID }) {
			label = phrase.Shorten(label, 25) + " (" + string(a.ID) + ")"
		}
		m.Button(label, "show "+string(a.ID))
	}
	m.Line("`practice` is always open: write a small program, and see how it scores.")
	return c.Reply(m.Button("Practice", "show practice"))
}

// name is an activity's id, and its title unless that would only repeat the id.
func name(a course.Activity) phrase.Phrase {
	if a.Title == string(a.ID) {
		return phrase.New("`%s`", a.ID)
	}
	return phrase.New("`%s` · %s", a.ID, a.Title)
}

// Dates says in a line when something opens, closes and is due.
func Dates(s *course.Scope, t course.Terms) *view.Message {
	m := opensAndCloses(s, t)
	switch {
	case t.Due.IsZero(), t.Closed(s.Now):
		return m
	case t.Due.After(s.Now):
		return m.Also("It is due %s.", s.Date(t.Due))
	}
	return m.Also("It was due %s.", s.Date(t.Due))
}

// LateRule says what lateness costs. It is empty if that is nothing.
func LateRule(percent float64) *view.Message {
	if percent == 0 {
		return new(view.Message)
	}
	return view.Say("Late work loses %g%% of the full marks for each day or part of one.", percent)
}

func opensAndCloses(s *course.Scope, t course.Terms) *view.Message {
	switch early := s.Now.Before(t.Opens); {
	case t.Closed(s.Now):
		return view.Say("Closed %s.", s.Date(t.Closes))
	case early && t.Closes.IsZero():
		return view.Say("Opens %s.", s.Date(t.Opens))
	case early:
		return view.Say("Opens %s, closes %s.", s.Date(t.Opens), s.Date(t.Closes))
	case t.Closes.IsZero():
		return view.Say("Open, with no closing date.")
	}
	return view.Say("Open until %s.", s.Date(t.Closes))
}

func (kinds Kinds) remind(s *course.Scope, n activity.ReminderNotice) {
	standing, next := kinds.Of(n.Activity).Standing(n.Activity.ID, n.Standing)
	deadline := n.Terms.Deadline()
	m := view.Say("A reminder: *%s* closes %s.", n.Activity.Title, s.Date(deadline))
	if !deadline.Equal(n.Terms.Closes) {
		m = view.Say("A reminder: *%s* is due %s.", n.Activity.Title, s.Date(deadline)).Append(LateRule(n.Activity.Late))
	}
	m.Note("%s · %s", s.Course.Title, standing)
	send.To(s, s.AddressOf(n.User), outbox.Letter{Message: m.Append(next), Bulk: true, Expires: deadline})
}
