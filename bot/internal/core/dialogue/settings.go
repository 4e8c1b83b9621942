package dialogue

import (
	"cmp"
	"maps"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

const (
	defaultAttempts = 3
	mostAttempts    = 100
	longestTheme    = 3000
)

func templateIDs(c *command.Call) []string { return template.IDs(c.Scope) }

func (kind) Keys() []command.Arg {
	return []command.Arg{
		{Name: "template", Type: command.Key, Help: "Such as night-bus or night-bus@2", Complete: templateIDs},
		{Name: "theme", Type: command.Key, Help: "A story for the agent to speak in"},
		activity.OpensKey,
		activity.ClosesKey,
		{Name: "attempts", Type: command.Key, Help: "Default 3; the best counts"},
		{Name: "dimensions", Type: command.Key, Help: "Students see the four dimensions; default yes"},
		{Name: "release", Type: command.Key, Choices: []string{"now", "close", "review"}, Help: "When students see grades; default now"},
		{Name: "budget", Type: command.Key, Help: "Most model tokens; default none"},
		activity.RemindKey,
	}
}

func (k kind) Configure(s *course.Scope, a *course.Activity, isNew bool, settings command.Settings) error {
	if isNew {
		a.Attempts = defaultAttempts
	}
	as := record.Of(s, *a)
	for _, key := range k.Keys() {
		if text, ok := settings[key.Name]; ok || isNew && key.Name == "template" {
			if err := set(s, &as, key.Name, strings.TrimSpace(text)); err != nil {
				return err
			}
		}
	}
	as.Title = as.Version(s).Title
	as.Save(s)
	*a = as.Activity
	return nil
}

// set applies one key, whose empty value is its default.
func set(s *course.Scope, as *record.Assignment, key, text string) (err error) {
	switch key {
	case "template":
		if text == "" {
			return view.Refuse("`%s` needs a `template`.", as.ID).At(key)
		}
		var v template.Version
		v, as.Pinned, err = template.Find(s, text)
		as.Template, as.Number = v.Template, v.Number
	case "theme":
		if n := utf8.RuneCountInString(text); n > longestTheme {
			return view.Refuse("`theme` may have at most %s characters, and this has %s.", view.Number(longestTheme), view.Number(n)).At(key)
		}
		if as.Theme = text; command.Unset(text) {
			as.Theme = ""
		}
	case "attempts":
		as.Attempts, err = command.ParseInt(key, cmp.Or(text, strconv.Itoa(defaultAttempts)), 1, mostAttempts)
	case "dimensions":
		as.Dimensions, err = command.ParseBool(key, cmp.Or(text, "yes"))
	case "release":
		as.Release, err = command.ParseChoice(key, cmp.Or(text, string(record.AtOnce)), record.AtOnce, record.AtClose, record.OnReview)
	case "budget":
		var tokens int
		if !command.Unset(text) {
			tokens, err = command.ParseInt(key, text, 1, math.MaxInt32)
		}
		as.Budget = int64(tokens)
	}
	return err
}

// Settings names the version only where the template's id alone would mean another.
func (kind) Settings(s *course.Scope, a course.Activity) command.Settings {
	as := record.Of(s, a)
	v := as.Version(s)
	settings := command.Settings{
		"template": as.Template, "theme": as.Theme, "attempts": strconv.Itoa(a.Attempts),
		"dimensions": strconv.FormatBool(as.Dimensions), "release": string(as.Release),
	}
	if newest, _ := template.Newest(s, as.Template); as.Pinned || v.Number != newest.Number {
		settings["template"] = v.Name()
	}
	if as.Budget > 0 {
		settings["budget"] = strconv.FormatInt(as.Budget, 10)
	}
	maps.DeleteFunc(settings, func(_, value string) bool { return value == "" })
	return settings
}

func (kind) Advice(s *course.Scope, a course.Activity) *view.Message {
	as, m := record.Of(s, a), new(view.Message)
	if template.HasDraft(s, as.Template) {
		m.Note("It uses `%s`, not the draft.", as.Version(s).Name())
	}
	m.Append(report.OtherCriteria(s, as))
	if as.Release == record.AtClose && a.Closes.IsZero() {
		m.Note("With no closing date, its grades are held until you close it or use `/challenge-admin release`.")
	}
	return m
}

func (k kind) assignCommand() *command.Command {
	return &command.Command{
		Name: "assign", Who: command.Staff, Help: "Set a template for the class", Run: k.assign,
		Args: append([]command.Arg{
			{Name: "template", Required: true, Help: "Such as night-bus or night-bus@2", Complete: templateIDs},
			{Name: "id", Type: command.Key, Help: "Default: the template's"},
		}, k.Keys()[1:]...),
	}
}

func (k kind) assign(c *command.Call) error {
	v, _, err := template.Find(c.Scope, c.Arg("template"))
	if err != nil {
		return err
	}
	id, settings := strings.ToLower(cmp.Or(c.Arg("id"), v.Template)), c.Keys()
	if a, taken := c.Activity(course.ActivityID(id)); taken && a.Kind == course.Assignment {
		return view.Refuse("There is already an assignment `%s`. Change it with `/challenge-admin set`, or give this one another id, as in `id=%s-2`.", id, id).
			At("id").Then("Settings", "admin set "+id)
	}
	delete(settings, "id")
	settings["template"] = c.Arg("template")
	change, err := activity.Configure(c.Scope, k, id, settings)
	if err != nil {
		return err
	}
	if c.Course.Title == course.DefaultTitle {
		change.Report.Note("Students see this course as “%s”. Name it, and say where it is, with `/challenge-admin course set title=… timezone=…`.", c.Course.Title)
	}
	if k.host.Agent == nil {
		change.Report.Note("The bot has no model, so it runs as a worksheet, which you score yourself.")
	}
	return c.Reply(change.Report.Button("Show", "show "+id).Button("Settings", "admin set "+id))
}
