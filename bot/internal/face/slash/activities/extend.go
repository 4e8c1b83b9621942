package activities

import (
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

var extendArgs = []command.Arg{
	{Name: "user", Type: command.User, Help: "Who gets it"},
	{Name: "section", Type: command.Key, Help: "A section, in place of one person"},
	{Name: "closes", Type: command.Key, Help: "A later date, or +2d"},
	{Name: "due", Type: command.Key, Help: "The same; either date moves both"},
	{Name: "attempts", Type: command.Key, Help: "A new total, or +1"},
	{Name: "time", Type: command.Key, Help: "Multiplies the time limit, e.g. 1.5x"},
}

func (kinds Kinds) extend(c *command.Call) error {
	a, err := whole(c)
	if err != nil {
		return err
	}
	if (c.Arg("user") == "") == (c.Arg("section") == "") {
		return view.Refuse("Name one person, or one section with `section=B`.").Then("Help", "admin help extend")
	}
	var p course.Person
	if c.Arg("user") != "" {
		if p, err = c.AddMentioned("user"); err != nil {
			return err
		}
	}
	done, err := kinds.Core.Extend(c.Staff(), activity.ExtendInput{ID: a.ID, User: p.ID(), Section: c.Arg("section"), Terms: c.Keys()})
	if err != nil {
		return advise(err, a.ID)
	}
	whom := phrase.New("%s", p.Name)
	if done.Section != "" {
		whom = phrase.New("section %s", done.Section)
	}
	if !c.Has("closes") && !c.Has("due") && !c.Has("attempts") && !c.Has("time") {
		return view.Refuse("Say what %s gets: `closes=+2d`, `attempts=+1` or `time=1.5x`.", whom)
	}
	m := view.Say("In `%s`, %s now has:", a.ID, whom).Append(describe(c.Scope, done.Terms))
	// A date needs an attempt to go with it, and an attempt a date.
	if done.Terms.Closed(c.Now) {
		m.Line("That date has passed. To let them in, extend `closes` too.")
	} else if done.Spent != nil {
		more := view.Action{Line: c.Line, Args: chat.Args{"id": string(a.ID), "user": command.Mention(done.Spent.User), "attempts": "+1"}}
		m.Line("%s has no attempt left, and so cannot start.", done.Spent.Name).Offer("Add an attempt", chat.Primary, more)
	}
	return c.Reply(m.Note("%s", phrase.Count(done.Told, "person was told.", "people were told.")).Button("Progress", "admin progress "+string(a.ID)))
}

func tellTerms(s *course.Scope, n activity.TermsNotice) {
	m := view.Say("Your terms for *%s* have changed:", n.Activity.Title).Append(describe(s, n.Terms))
	send.To(s, s.AddressOf(n.User), outbox.Letter{Message: m.Primary("Show", "show "+string(n.Activity.ID)), Bulk: n.Bulk})
}

func describe(s *course.Scope, t course.Terms) *view.Message {
	m := new(view.Message)
	if !t.Due.IsZero() {
		m.Item("due %s", s.Date(t.Due))
	}
	if t.Closes.IsZero() {
		m.Item("no closing date")
	} else {
		m.Item("until %s", s.Date(t.Closes))
	}
	if t.Attempts > 0 {
		m.Item("%s in all", phrase.Count(t.Attempts, "attempt", "attempts"))
	}
	if t.Time > 1 {
		m.Item("%gx the time limit", t.Time)
	}
	return m
}
