package classroom

import (
	"cmp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
)

// Keys are a course's own settings.
var Keys = []command.Arg{
	{Name: "title", Type: command.Key, Help: "The course's name"},
	{Name: "timezone", Type: command.Key, Help: "In which dates are read, e.g. Europe/Berlin; default UTC"},
	{Name: "members", Type: command.Key, Choices: []string{"channel", "anyone", "roster"}, Help: "Who may take part; default channel"},
}

const longestTitle = 100

// Configure changes a course's settings, and returns a line about each that changed.
func Configure(s *course.Scope, settings command.Settings) (*view.Message, error) {
	before := Settings(s.Course)
	if title, ok := settings["title"]; ok {
		if utf8.RuneCountInString(title) > longestTitle {
			return nil, view.Refuse("A title may have at most %d characters.", longestTitle).At("title")
		}
		s.Course.Title = cmp.Or(view.Shorten(title, longestTitle), course.DefaultTitle)
	}
	if name, ok := settings["timezone"]; ok {
		zone, err := findZone(name)
		if err != nil {
			return nil, err
		}
		s.Course.Timezone = zone
	}
	if text, ok := settings["members"]; ok {
		admission, err := command.ParseChoice("members", cmp.Or(text, string(course.ByChannel)), course.ByChannel, course.Anyone, course.ByRoster)
		if err != nil {
			return nil, err
		}
		s.Course.Members = admission
	}
	s.SaveCourse()

	m, after := new(view.Message), Settings(s.Course)
	for _, key := range Keys {
		switch value := after[key.Name]; {
		case value == before[key.Name]:
		case key.Name == "timezone":
			m.Item("timezone: %s, where it is now %s", value, when.Format(s.Now, s.Course.Zone()))
		case value == string(course.ByRoster) && len(s.Students()) == 0:
			m.Item("members: roster. Only staff can take part until you upload one, with `/challenge-admin roster upload`")
		default:
			m.Item("%s: %s", key.Name, value)
		}
	}
	return m, nil
}

// Settings returns a course's settings, as the course file would have them.
func Settings(c course.Course) command.Settings {
	return command.Settings{"title": c.Title, "timezone": cmp.Or(c.Timezone, "UTC"), "members": string(c.Members)}
}

var regions = []string{"", "Europe/", "America/", "Asia/", "Africa/", "Australia/", "Pacific/", "Atlantic/", "Indian/"}

// findZone returns the proper name of a zone that was typed in any letter
// case, with spaces, or as its city alone.
func findZone(typed string) (string, error) {
	name := strings.ReplaceAll(strings.TrimSpace(typed), " ", "_")
	if name == "" || strings.EqualFold(name, "UTC") || strings.EqualFold(name, "GMT") {
		return "", nil
	}
	for _, region := range regions {
		for _, spelling := range []string{capitalise(name), name} {
			// A bare "EST" or "Local" would load, and be an hour out all summer or differ by machine.
			if _, err := time.LoadLocation(region + spelling); err == nil && strings.Contains(region+spelling, "/") {
				return region + spelling, nil
			}
		}
	}
	return "", view.Refuse("%q is no time zone that the bot knows. Name a region and a city, such as `Europe/Berlin` or `America/New_York`, so that daylight saving is followed.", view.Shorten(typed, 60)).At("timezone")
}

func capitalise(name string) string {
	letters := []rune(strings.ToLower(name))
	for i, r := range letters {
		if i == 0 || !unicode.IsLetter(letters[i-1]) {
			letters[i] = unicode.ToUpper(r)
		}
	}
	return strings.NewReplacer("_Es_", "_es_", "_Of_", "_of_", "-Au-", "-au-", "Us/", "US/").Replace(string(letters))
}

func setCourse(c *command.Call) error {
	changes, err := Configure(c.Scope, c.Keys())
	if err != nil {
		return err
	}
	if len(changes.Blocks) > 0 {
		m := view.Say("Changed the course:").Append(changes)
		if c.Has("timezone") && len(c.Activities()) > 0 {
			m.Line("Dates already set stay the same moments.")
		}
		return c.Reply(m.Button("What is open", "list"))
	}
	m, settings := view.Say("Nothing changed. The course's settings are:"), Settings(c.Course)
	for _, key := range Keys {
		m.Item("`%s`: %s", key.Name, settings[key.Name])
	}
	return c.Reply(m.Button("Help", "admin help course set"))
}

func (r classroom) archive(c *command.Call) error {
	if !c.Has("confirmed") {
		m := view.Say("End *%s*? Everything in it closes now, extensions too, and its channel is free for a new course. Its reports and exports stay. This cannot be undone.", c.Course.Title)
		return c.Reply(m.Offer("Archive", chat.Danger, c.Again("confirmed", "yes")))
	}
	if err := r.kinds.End(c.Scope); err != nil {
		return err
	}
	c.Course.Archived = true
	c.SaveCourse()
	m := view.Say("*%s* has ended. `/challenge-admin export` still reaches it, here until the channel has a new course, and in a DM with the bot after that.", c.Course.Title)
	return c.Reply(m.Primary("Export grades", "admin export grades").Button("Export course", "admin export course"))
}
