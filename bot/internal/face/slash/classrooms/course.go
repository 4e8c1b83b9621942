package classrooms

import (
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// keys describe classroom.Keys.
var keys = []command.Arg{
	{Name: "title", Type: command.Key, Help: "The course's name"},
	{Name: "timezone", Type: command.Key, Help: "In which dates are read, e.g. Europe/Berlin; default UTC"},
	{Name: "language", Type: command.Key, Help: "Of what students read, such as es; default en"},
	{Name: "members", Type: command.Key, Choices: []string{"channel", "anyone", "roster"}, Help: "Who may take part; default channel"},
}

func setCourse(c *command.Call) error {
	change, err := classroom.Configure(c.Teacher(), c.Keys())
	if err != nil {
		return err
	}
	if len(change.Keys) > 0 {
		m := view.Say("Changed the course:").Append(Changes(c.Scope, change))
		if c.Has("timezone") && len(c.Activities()) > 0 {
			m.Line("Dates already set stay the same moments.")
		}
		return c.Reply(m.Button("What is open", "list"))
	}
	m := view.Say("Nothing changed. The course's settings are:")
	for _, key := range classroom.Keys {
		m.Item("`%s`: %s", key, change.Settings[key])
	}
	return c.Reply(m.Button("Help", "admin help course set"))
}

// Changes has a line about each of the course's settings that changed.
func Changes(s *course.Scope, change classroom.Change) *view.Message {
	m := new(view.Message)
	for _, key := range change.Keys {
		switch value := change.Settings[key]; {
		case key == "timezone":
			m.Item("timezone: %s, where it is now %s", value, s.Date(s.Now).String())
		case key == "members" && change.NoRoster:
			m.Item("members: roster. Only staff can take part until you upload one, with `/challenge-admin roster upload`")
		default:
			m.Item("%s: %s", key, value)
		}
	}
	return m
}

func (r commands) archive(c *command.Call) error {
	if !c.Has("confirmed") {
		m := view.Say("End *%s*? Everything in it closes now, extensions too, and its channel is free for a new course. Its reports and exports stay. This cannot be undone.", c.Course.Title)
		return c.Reply(m.Offer("Archive", chat.Danger, c.Again("confirmed", "yes")))
	}
	if err := r.core.Archive(c.Teacher()); err != nil {
		return err
	}
	m := view.Say("*%s* has ended. `/challenge-admin export` still reaches it, here until the channel has a new course, and in a DM with the bot after that.", c.Course.Title)
	return c.Reply(m.Primary("Export grades", "admin export grades").Button("Export course", "admin export course"))
}

// auditShown is how many entries the reply itself lists.
const auditShown = 10

func showAudit(c *command.Call) error {
	m := view.Title("Audit record of %s", c.Course.Title)
	all := classroom.Actions(c.Teacher())
	for _, a := range all[:min(len(all), auditShown)] {
		m.Item("%s · %s · `%s` %s", c.Date(a.At), a.ByName, a.Command, phrase.Shorten(a.AboutName+" "+a.Detail, 80))
	}
	m.Note("Newest first. The file has all %s.", phrase.Count(len(all), "entry", "entries"))
	return c.Reply(m.File("audit.csv", classroom.ActionsCSV(all, c.Course.Zone())))
}
