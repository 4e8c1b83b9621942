package activity

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
)

// mostButtons keeps a long list from ending in a wall of buttons.
const mostButtons = 9

func (kinds Kinds) list(c *command.Call) error {
	var open, coming, closed []course.Activity
	var withdrawn []course.ActivityID
	for _, a := range c.Activities() {
		terms := c.Terms(a, c.User.ID)
		a.Closes = terms.Closes // as it is for this person
		switch {
		case a.Withdrawn:
			withdrawn = append(withdrawn, a.ID)
		case terms.Open(c.Now):
			open = append(open, a)
		case terms.Closed(c.Now):
			closed = append(closed, a)
		default:
			coming = append(coming, a)
		}
	}
	slices.SortStableFunc(open, soonestDue)

	m := view.Title("%s", c.Course.Title)
	switch {
	case c.Course.IsCommons():
		m.Append(noCourse(c))
	case len(open) == 0:
		m.Line("Nothing is open just now.")
	default:
		m.Line("*Open*")
	}
	for _, a := range open {
		if standing := kinds.Of(a).Standing(c.Scope, a, c.User.ID).Text; a.Closes.IsZero() {
			m.Item("`%s`%s · %s", a.ID, titleOf(a), standing)
		} else {
			m.Item("`%s`%s · %s · due %s", a.ID, titleOf(a), standing, c.Date(a.Closes))
		}
	}
	if len(coming) > 0 {
		m.Line("*Coming*")
	}
	for _, a := range coming {
		m.Item("`%s`%s · opens %s", a.ID, titleOf(a), c.Date(a.Opens))
	}
	if len(closed) > 0 {
		m.Line("*Closed*")
	}
	for _, a := range slices.Backward(closed) {
		m.Item("`%s`%s · %s", a.ID, titleOf(a), kinds.Of(a).Standing(c.Scope, a, c.User.ID).Text)
	}
	if c.IsStaff && len(withdrawn) > 0 {
		m.Note("For staff, withdrawn: %s. `/challenge-admin set ID` offers to bring one back.", spell.List(withdrawn, "and"))
	}
	for _, a := range open[:min(len(open), mostButtons)] {
		label := a.Title
		if slices.ContainsFunc(open, func(b course.Activity) bool { return b.Title == a.Title && b.ID != a.ID }) {
			label = view.Shorten(label, 25) + " (" + string(a.ID) + ")"
		}
		m.Button(label, "show "+string(a.ID))
	}
	m.Line("`practice` is always open: write a small program, and see how it scores.")
	return c.Reply(m.Button("Practice", "show practice"))
}

// titleOf is what follows an id, unless it would only repeat it.
func titleOf(a course.Activity) string {
	if a.Title == string(a.ID) {
		return ""
	}
	return " · " + a.Title
}

// noCourse is for someone who is in none that is running.
func noCourse(c *command.Call) *view.Message {
	for _, past := range slices.Backward(course.Knowing(c.Tx, c.Course.Platform, c.User.ID)) {
		if past.Archived && past.Space == c.Course.Space {
			return view.Say("*%s* has ended. `/challenge report` and `/challenge mydata` still have your work.", past.Title)
		}
	}
	return view.Say("You are in no course yet. To join one, use any command in its channel.")
}

func soonestDue(a, b course.Activity) int {
	if a.Closes.IsZero() != b.Closes.IsZero() {
		return b.Closes.Compare(a.Closes) // never is last
	}
	return a.Closes.Compare(b.Closes)
}
