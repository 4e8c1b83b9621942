package activity

import (
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// own returns the activity that a call names, if it is one that staff can change.
func own(c *command.Call) (course.Activity, error) {
	a, err := c.ActivityArg()
	switch {
	case err != nil:
		return a, err
	case a.ID == course.Practice:
		return a, view.Refuse("`practice` is always open, and has no settings. For a contest of your own, use `/challenge-admin contest`.").Then("Help", "admin help contest")
	case c.Ref().Part != "":
		return a, view.Refuse("That applies to all of `%s`, not to one challenge of it.", a.ID)
	}
	return a, nil
}

func (kinds Kinds) set(c *command.Call) error {
	a, err := own(c)
	if err != nil {
		return err
	}
	kind := kinds.Of(a)
	if len(c.Keys()) == 0 {
		m, settings := view.Title("Settings of %s", a.ID), Settings(c.Scope, kind, a)
		for _, key := range kind.Keys() {
			if value := settings[key.Name]; value != "" {
				m.Item("`%s`: %s", key.Name, value)
			}
		}
		return c.Reply(m.Line("Change one with `/challenge-admin set %s key=value`.", a.ID).Append(ifWithdrawn(a)).Button("Help", "admin help set"))
	}
	change, err := Configure(c.Scope, kind, string(a.ID), c.Keys())
	if err != nil {
		return err
	}
	if a.Withdrawn {
		return c.Reply(change.Report.Append(ifWithdrawn(a)))
	}
	return c.Reply(change.Report.Button("Show", "show "+string(a.ID)))
}

func ifWithdrawn(a course.Activity) *view.Message {
	if !a.Withdrawn {
		return new(view.Message)
	}
	return view.Say("It is withdrawn, so students do not see it.").Button("Bring it back", "admin withdraw "+string(a.ID)+" undo=yes")
}

func (kinds Kinds) close(c *command.Call) error {
	a, err := own(c)
	switch {
	case err != nil:
		return err
	case a.Terms().Closed(c.Now):
		return view.Refuse("`%s` closed already, %s.", a.ID, c.Date(a.Closes)).Then("Progress", "admin progress "+string(a.ID))
	case a.Opens.After(c.Now):
		return view.Refuse("`%s` has not opened yet. To call it off, withdraw it.", a.ID).Then("Withdraw", "admin withdraw "+string(a.ID))
	}
	if err := Close(c.Scope, kinds.Of(a), &a); err != nil {
		return err
	}
	m := view.Say("*%s* is closed. Work under way is being wrapped up, which can take a few minutes for a large class.", a.Title)
	if last := c.LastClose(a); last.After(c.Now) {
		m.Line("Extensions run on, the last until %s.", c.Date(last))
	}
	return c.Reply(m.Primary("Progress", "admin progress "+string(a.ID)).Button("Export", "admin export "+string(a.ID)))
}

func (kinds Kinds) withdraw(c *command.Call) error {
	a, err := own(c)
	if err != nil {
		return err
	}
	a.Withdrawn = !c.Has("undo")
	if err := Save(c.Scope, kinds.Of(a), &a); err != nil {
		return err
	}
	if !a.Withdrawn {
		return c.Reply(view.Say("*%s* is back.", a.Title).Button("Show", "show "+string(a.ID)))
	}
	m := view.Say("*%s* is hidden from students and left out of the gradebook. Any work on it is kept.", a.Title)
	return c.Reply(m.Offer("Undo", chat.Plain, c.Again("undo", "yes")))
}
