package activities

import (
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// whole returns the activity that a call names, and refuses a part of one.
func whole(c *command.Call) (course.Activity, error) {
	a, err := c.ActivityArg()
	if err == nil && a.ID != course.Practice && c.Ref().Part != "" {
		err = view.Refuse("That applies to all of `%s`, not to one challenge of it.", a.ID)
	}
	return a, err
}

// advise adds the next step to a refusal about an activity.
func advise(err error, id course.ActivityID) error {
	err = view.Advise(err, activity.ErrPractice, view.Also("For a contest of your own, use `/challenge-admin contest`.").Button("Help", "admin help contest"))
	err = view.Advise(err, activity.ErrClosed, view.Next("Progress", "admin progress "+string(id)))
	return view.Advise(err, activity.ErrNotOpened, view.Next("Withdraw", "admin withdraw "+string(id)))
}

func (kinds Kinds) set(c *command.Call) error {
	a, err := whole(c)
	if err != nil {
		return err
	}
	if len(c.Keys()) == 0 {
		return kinds.showSettings(c, a)
	}
	change, err := kinds.Core.Set(c.Teacher(), a.ID, c.Keys())
	if err != nil {
		return advise(err, a.ID)
	}
	m := Report(c.Teacher(), kinds.Of(a), change)
	if a.Withdrawn {
		return c.Reply(m.Append(ifWithdrawn(a)))
	}
	return c.Reply(m.Button("Show", "show "+string(a.ID)))
}

func (kinds Kinds) showSettings(c *command.Call, a course.Activity) error {
	settings, err := kinds.Core.Settings(c.Teacher(), a.ID)
	if err != nil {
		return advise(err, a.ID)
	}
	m := view.Title("Settings of %s", a.ID)
	for _, key := range kinds.Of(a).Keys() {
		if value := settings[key.Name]; value != "" {
			m.Item("`%s`: %s", key.Name, value)
		}
	}
	m.Line("Change one with `/challenge-admin set %s key=value`.", a.ID)
	return c.Reply(m.Append(ifWithdrawn(a)).Button("Help", "admin help set"))
}

// Report tells staff what they have set, with every date spelled out.
func Report(by course.Teacher, kind Kind, change activity.Change) *view.Message {
	a := change.Activity
	switch {
	case change.IsNew && a.Kind == course.Contest:
		return view.Say("New contest %s", name(a)).Append(Dates(by.Scope, a.Terms())).Append(kind.Advice(by, a))
	case change.IsNew:
		return view.Say("New assignment %s", name(a)).Append(Dates(by.Scope, a.Terms())).Append(kind.Advice(by, a))
	case len(change.Keys) == 0:
		return view.Say("Nothing changed in `%s`.", a.ID)
	}
	m := view.Say("Changed `%s`:", a.ID)
	for _, key := range change.Keys {
		switch {
		case change.Settings[key] == "":
			m.Item("%s: none", key)
		case key == activity.OpensKey:
			m.Item("%s: %s", key, by.Date(a.Opens))
		case key == activity.ClosesKey:
			m.Item("%s: %s", key, by.Date(a.Closes))
		case key == activity.DueKey:
			m.Item("%s: %s", key, by.Date(a.Due))
		default:
			m.Item("%s: %s", key, phrase.Shorten(change.Settings[key], 80))
		}
	}
	if adviser, ok := kind.(ChangeAdviser); ok {
		m.Append(adviser.ChangeAdvice(by, change))
	}
	return m
}

func ifWithdrawn(a course.Activity) *view.Message {
	if !a.Withdrawn {
		return new(view.Message)
	}
	return view.Say("It is withdrawn, so only staff see it.").Button("Bring it back", "admin withdraw "+string(a.ID)+" undo=yes")
}

func (kinds Kinds) close(c *command.Call) error {
	a, err := whole(c)
	if err != nil {
		return err
	}
	last, err := kinds.Core.Close(c.Teacher(), a.ID)
	if err != nil {
		return advise(err, a.ID)
	}
	m := view.Say("*%s* is closed. Work under way is being wrapped up, which can take a few minutes for a large class.", a.Title)
	if a.Kind == course.Contest {
		m = view.Say("*%s* is closed. The final standings follow once the last entries are scored.", a.Title)
	}
	if last.After(c.Now) {
		m.Line("Extensions run on, the last until %s.", c.Date(last))
	}
	return c.Reply(m.Primary("Progress", "admin progress "+string(a.ID)).Button("Export", "admin export "+string(a.ID)))
}

func (kinds Kinds) withdraw(c *command.Call) error {
	a, err := whole(c)
	if err != nil {
		return err
	}
	if err := kinds.Core.SetWithdrawn(c.Teacher(), a.ID, !c.Has("undo")); err != nil {
		return advise(err, a.ID)
	}
	if c.Has("undo") {
		return c.Reply(view.Say("*%s* is back.", a.Title).Button("Show", "show "+string(a.ID)))
	}
	m := view.Say("*%s* is hidden from students and left out of the gradebook. Any work on it is kept.", a.Title)
	if a.Kind == course.Contest {
		m = view.Say("*%s* is hidden from entrants, and counts for nothing. Its entries are kept.", a.Title)
	}
	return c.Reply(m.Offer("Undo", chat.Plain, c.Again("undo", "yes")))
}
