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
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

const (
	defaultAttempts = 3
	mostAttempts    = 100
	longestTheme    = 3000
)

func (kind) Keys() []string {
	return []string{
		"template", "theme", activity.OpensKey, activity.ClosesKey, "attempts", "dimensions", "show_rubric", "reply_in", "release", "budget", activity.RemindKey,
		activity.PointsKey, activity.DueKey, activity.LateKey,
	}
}

func (k kind) Configure(s *course.Scope, a *course.Activity, isNew bool, settings setting.Values) error {
	if isNew {
		a.Attempts = defaultAttempts
	}
	as := record.Of(s, *a)
	for _, key := range k.Keys() {
		if text, ok := settings[key]; ok || isNew && key == "template" {
			if err := set(s, &as, key, strings.TrimSpace(text)); err != nil {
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
			return refusal.Invalid("`%s` needs a `template`.", as.ID).At(key)
		}
		var v template.Version
		v, as.Pinned, err = template.Find(s, text)
		as.Template, as.Number = v.Template, v.Number
	case "theme":
		if n := utf8.RuneCountInString(text); n > longestTheme {
			return refusal.Invalid("`theme` may have at most %s characters, and this has %s.", phrase.Number(longestTheme), phrase.Number(n)).At(key)
		}
		as.Theme = text
		if setting.Unset(text) {
			as.Theme = ""
		}
	case "attempts":
		as.Attempts, err = setting.ParseInt(key, cmp.Or(text, strconv.Itoa(defaultAttempts)), 1, mostAttempts)
	case "dimensions":
		as.Dimensions, err = setting.ParseBool(key, cmp.Or(text, "yes"))
	case "show_rubric":
		var show bool
		show, err = setting.ParseBool(key, cmp.Or(text, "yes"))
		as.HideRubric = !show
	case "reply_in":
		var whose string
		whose, err = setting.ParseChoice(key, cmp.Or(text, "scenario"), "scenario", "student")
		as.StudentsLanguage = whose == "student"
	case "release":
		as.Release, err = setting.ParseChoice(key, cmp.Or(text, string(record.AtOnce)), record.AtOnce, record.AtClose, record.OnReview)
	case "budget":
		var tokens int
		if !setting.Unset(text) {
			tokens, err = setting.ParseInt(key, text, 1, math.MaxInt32)
		}
		as.Budget = int64(tokens)
	}
	return err
}

// Settings names the version only where the template's id alone would mean another.
func (kind) Settings(s *course.Scope, a course.Activity) setting.Values {
	as := record.Of(s, a)
	v := as.Version(s)
	settings := setting.Values{
		"template": as.Template, "theme": as.Theme, "attempts": strconv.Itoa(a.Attempts),
		"dimensions": strconv.FormatBool(as.Dimensions), "release": string(as.Release),
	}
	if newest, _ := template.Newest(s, as.Template); as.Pinned || v.Number != newest.Number {
		settings["template"] = v.Name()
	}
	if as.HideRubric {
		settings["show_rubric"] = "false"
	}
	if as.StudentsLanguage {
		settings["reply_in"] = "student"
	}
	if as.Budget > 0 {
		settings["budget"] = strconv.FormatInt(as.Budget, 10)
	}
	maps.DeleteFunc(settings, func(_, value string) bool { return value == "" })
	return settings
}
