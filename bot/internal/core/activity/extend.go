package activity

import (
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

var extendArgs = []command.Arg{
	{Name: "user", Type: command.User, Help: "Who gets it"},
	{Name: "section", Type: command.Key, Help: "A section, in place of one person"},
	{Name: "closes", Type: command.Key, Help: "A later date, or +2d"},
	{Name: "attempts", Type: command.Key, Help: "A new total, or +1"},
	{Name: "time", Type: command.Key, Help: "Multiplies the time limit, e.g. 1.5x"},
}

func (kinds Kinds) extend(c *command.Call) error {
	a, err := own(c)
	if err != nil {
		return err
	}
	e, whom, people, err := extended(c, a)
	if err != nil {
		return err
	}
	if !c.Has("closes") && !c.Has("attempts") && !c.Has("time") {
		return view.Refuse("Say what %s gets: `closes=+2d`, `attempts=+1` or `time=1.5x`.", whom)
	}
	for _, grant := range []func(*command.Call, course.Activity, *course.Extension) error{laterClose, moreAttempts, kinds.extraTime} {
		if err := grant(c, a, &e); err != nil {
			return err
		}
	}
	c.SaveExtension(a.ID, e)
	if err := Save(c.Scope, kinds.Of(a), &a); err != nil {
		return err
	}
	for _, p := range people {
		m := view.Say("Your terms for *%s* have changed:", a.Title).Append(describe(c.Scope, c.Terms(a, p.User)))
		c.Send(outbox.Letter{To: chat.Address{User: p.User}, Message: m.Primary("Show", "show "+string(a.ID)), Bulk: e.Section != ""})
	}
	terms := a.Extended(e)
	if e.User != "" {
		terms = c.Terms(a, e.User)
	}
	m := view.Say("In `%s`, %s now has:", a.ID, whom).Append(describe(c.Scope, terms)).Append(kinds.stillBarred(c, a, terms, people))
	return c.Reply(m.Note("%s told.", view.Count(len(people), "person was", "people were")).Button("Progress", "admin progress "+string(a.ID)))
}

// stillBarred says why an extension is of no use as it stands, if it is not:
// a date needs an attempt to go with it, and an attempt a date.
func (kinds Kinds) stillBarred(c *command.Call, a course.Activity, terms course.Terms, people []course.Person) *view.Message {
	if terms.Closed(c.Now) {
		return view.Say("That date has passed. To let them in, extend `closes` too.")
	}
	if len(people) == 1 && kinds.Of(a).Standing(c.Scope, a, people[0].User).Spent {
		more := view.Action{Line: c.Line, Args: chat.Args{"id": string(a.ID), "user": people[0].Mention(), "attempts": "+1"}}
		return view.Say("%s has no attempt left, and so cannot start.", people[0].Name).Offer("Add an attempt", chat.Primary, more)
	}
	return new(view.Message)
}

// extended returns the present extension of whoever the call names, what to
// call them, and the people to tell.
func extended(c *command.Call, a course.Activity) (e course.Extension, whom string, people []course.Person, err error) {
	if (c.Arg("user") == "") == (c.Arg("section") == "") {
		return e, "", nil, view.Refuse("Name one person, or one section with `section=B`.").Then("Help", "admin help extend")
	}
	if c.Arg("user") != "" {
		p, err := c.MeetMentioned("user")
		return c.Extension(a.ID, course.Extension{User: p.User}), p.Name, []course.Person{p}, err
	}
	class, section, err := c.ClassIn(c.Arg("section"))
	people = slices.DeleteFunc(class, func(p course.Person) bool { return p.User == "" })
	return c.Extension(a.ID, course.Extension{Section: section}), "section " + section, people, err
}

func laterClose(c *command.Call, a course.Activity, e *course.Extension) (err error) {
	if !c.Has("closes") {
		return nil
	}
	if a.Closes.IsZero() {
		return view.Refuse("`%s` has no closing date to extend.", a.ID).At("closes")
	}
	present := a.Extended(*e).Closes
	if e.User != "" {
		present = c.Terms(a, e.User).Closes
	}
	if strings.EqualFold(c.Arg("closes"), "never") {
		return view.Refuse("An extension needs a date. To take one back, use `closes=none`.").At("closes")
	}
	switch e.Closes, err = closing(c.Scope, present, c.Arg("closes")); {
	case err != nil:
		return command.Invalid("closes", err)
	case e.Closes.IsZero():
	case !e.Closes.After(a.Closes):
		return view.Refuse("%s is no later than everyone's date, %s. To take an extension back, use `closes=none`.", c.Date(e.Closes), c.Date(a.Closes)).At("closes")
	case !e.Closes.After(c.Now):
		return view.Refuse("That makes %s, which has passed.", c.Date(e.Closes)).At("closes")
	}
	return nil
}

const mostAttempts = 100

func moreAttempts(c *command.Call, a course.Activity, e *course.Extension) error {
	if !c.Has("attempts") {
		return nil
	}
	if a.Attempts == 0 {
		return view.Refuse("A %s can be extended only by `closes`.", a.Kind).At("attempts")
	}
	if command.Unset(c.Arg("attempts")) {
		e.Attempts = 0
		return nil
	}
	text, more := strings.CutPrefix(c.Arg("attempts"), "+")
	n, err := command.ParseInt("attempts", text, 1, mostAttempts)
	switch {
	case err != nil:
		return err
	case more && e.User != "":
		e.Attempts = c.Terms(a, e.User).Attempts - a.Attempts + n
	case more:
		e.Attempts += n
	case n <= a.Attempts:
		return view.Refuse("Everyone has %s already. Give a higher total, or `attempts=+%d` for that many more.", view.Count(a.Attempts, "attempt", "attempts"), n).At("attempts")
	default:
		e.Attempts = n - a.Attempts
	}
	return nil
}

func (kinds Kinds) extraTime(c *command.Call, a course.Activity, e *course.Extension) error {
	if !c.Has("time") {
		return nil
	}
	if a.Attempts == 0 {
		return view.Refuse("A %s can be extended only by `closes`.", a.Kind).At("time")
	}
	if command.Unset(c.Arg("time")) {
		e.Time = 0
		return nil
	}
	number := strings.ReplaceAll(strings.Trim(c.Arg("time"), "xX× "), ",", ".")
	factor, err := strconv.ParseFloat(number, 64)
	if inRange := factor >= 1 && factor <= 10; err != nil || !inRange {
		return view.Refuse("`time` multiplies the time limit, by 1x to 10x, as in `time=1.5x`. It cannot be %q.", view.Shorten(c.Arg("time"), 40)).At("time")
	}
	if !kinds.Of(a).Timed(c.Scope, a) {
		return view.Refuse("`%s` has no time limit, so there is none to multiply. For a later date, use `closes=+2d`.", a.ID).At("time")
	}
	e.Time = factor
	return nil
}

func describe(s *course.Scope, t course.Terms) *view.Message {
	m := new(view.Message)
	if t.Closes.IsZero() {
		m.Item("no closing date")
	} else {
		m.Item("until %s", s.Date(t.Closes))
	}
	if t.Attempts > 0 {
		m.Item("%s in all", view.Count(t.Attempts, "attempt", "attempts"))
	}
	if t.Time > 1 {
		m.Item("%gx the time limit", t.Time)
	}
	return m
}
