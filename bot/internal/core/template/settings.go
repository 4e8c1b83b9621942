package template

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
	"github.com/agon-chat/agon/internal/base/spell"
	"github.com/agon-chat/agon/session"
)

// Keys are a template's settings, in the order of the course file.
var Keys = []string{
	"title", "type", "description", "scenario", "constraints", "goal", "criteria", "time_limit", "rounds", "depth",
	"readings", "agent", "checkpoints", "rubric", "pass_mark", "misconceptions",
}

// Types lists the types that a template may have.
func Types() []session.Type { return append(session.Types(), session.Custom) }

// The most characters in a title, and in any other text.
const (
	longestTitle = 100
	longestText  = 20_000
)

// Settings returns v as the course file would have it. What is unset is left out.
func (v Version) Settings() setting.Values {
	settings := setting.Values{
		"type": string(v.Brief.Type), "readings": strings.Join(v.readingNames(), "\n"),
		"checkpoints": listSetting(v.Materials.Checkpoints), "rubric": listSetting(v.Materials.Rubric),
		"misconceptions": listSetting(v.Materials.Misconceptions),
	}
	if v.Materials.PassMark > 0 {
		settings["pass_mark"] = strconv.Itoa(v.Materials.PassMark) + "%"
	}
	for key, text := range v.texts() {
		settings[key] = *text
	}
	if v.TimeLimit > 0 {
		settings["time_limit"] = when.FormatDuration(v.TimeLimit)
	}
	if size := cmp.Or(v.Brief.Rounds, v.Brief.Depth); size > 0 {
		settings[v.Brief.Type.Guide().SizeKey] = strconv.Itoa(size)
	}
	maps.DeleteFunc(settings, func(_, value string) bool { return value == "" })
	return settings
}

// texts returns the fields of v that are free text, by key.
func (v *Version) texts() map[string]*string {
	return map[string]*string{
		"title": &v.Title, "description": &v.Description, "scenario": &v.Brief.Scenario,
		"constraints": &v.Brief.Constraints, "goal": &v.Brief.Goal, "criteria": &v.Brief.Criteria,
		"agent": &v.Materials.Agent,
	}
}

// Differences lists the keys whose values are not the same in other, and "examples" if those are not.
func (v Version) Differences(other Version) []string {
	var keys []string
	mine, theirs := v.Settings(), other.Settings()
	for _, key := range Keys {
		if mine[key] != theirs[key] || key == "readings" && !slices.Equal(v.Readings, other.Readings) {
			keys = append(keys, key)
		}
	}
	if !slices.Equal(v.Examples, other.Examples) {
		keys = append(keys, "examples")
	}
	return keys
}

// with returns v with some settings changed. It refuses, at the key, whatever
// could not be played, so that even a draft is always ready to preview.
func (v Version) with(s *course.Scope, settings setting.Values) (Version, error) {
	for _, key := range Keys {
		if text, ok := settings[key]; ok {
			if err := v.set(s, key, strings.TrimSpace(text)); err != nil {
				return v, err
			}
		}
		if err := v.checkRequired(key); err != nil {
			return v, err
		}
	}
	return v, refuseMistakes(v.Exercise(s))
}

func (v *Version) set(s *course.Scope, key, text string) (err error) {
	switch key {
	case "readings":
		return v.setReadings(s, text)
	case "checkpoints":
		v.Materials.Checkpoints, err = parseList[session.CustomCheckpoint](key, text)
	case "rubric":
		v.Materials.Rubric, err = parseList[session.Row](key, text)
	case "misconceptions":
		v.Materials.Misconceptions, err = parseList[session.Misconception](key, text)
	case "pass_mark":
		v.Materials.PassMark, err = parsePassMark(text)
	case "type":
		return v.setType(text)
	case "rounds":
		v.Brief.Rounds, err = v.parseSize(key, text)
	case "depth":
		v.Brief.Depth, err = v.parseSize(key, text)
	case "time_limit":
		if setting.Unset(text) {
			v.TimeLimit = 0
			return nil
		}
		v.TimeLimit, err = when.Duration(text)
		if err != nil {
			return refusal.OfField(key, err)
		}
	default:
		limit := longestText
		if key == "title" {
			limit = longestTitle
			text = strings.Join(strings.Fields(text), " ")
		}
		if n := utf8.RuneCountInString(text); n > limit {
			return refusal.Invalid("`%s` may have at most %s characters, and this has %s.",
				key, phrase.Number(limit), phrase.Number(n)).At(key)
		}
		*v.texts()[key] = text
	}
	return err
}

// setType drops a size that was chosen for another type.
func (v *Version) setType(text string) (err error) {
	var t session.Type
	if text != "" {
		t, err = setting.ParseChoice("type", text, Types()...)
	}
	guide := t.Guide()
	if guide.SizeKey != v.Brief.Type.Guide().SizeKey || max(v.Brief.Rounds, v.Brief.Depth) > guide.MaxSize {
		v.Brief.Rounds, v.Brief.Depth = 0, 0
	}
	v.Brief.Type = t
	return err
}

// parseSize reads a number of rounds or a depth, whichever v's type has.
func (v Version) parseSize(key, text string) (int, error) {
	switch guide := v.Brief.Type.Guide(); {
	case text == "":
		return 0, nil
	case key == guide.SizeKey:
		return setting.ParseInt(key, text, 1, guide.MaxSize)
	case guide.SizeKey != "":
		return 0, refusal.Invalid("The %s type has no `%s`. Did you mean `%s`?", v.Brief.Type, key, guide.SizeKey).At(key)
	}
	return 0, refusal.Invalid("The %s type has no `%s`. Leave it out.", v.Brief.Type, key).At(key)
}

// checkRequired refuses a key that is needed and empty.
func (v Version) checkRequired(key string) error {
	switch {
	case key == "title" && v.Title == "":
		return refusal.Invalid("`%s` needs a `title`.", v.Template).At(key)
	case key == "type" && v.Brief.Type == "":
		return refusal.Invalid("`%s` needs a `type`: %s.", v.Template, spell.List(Types(), "or")).At(key)
	case key == "scenario" && v.Brief.Scenario == "":
		return refusal.Invalid("`%s` needs a `scenario`. %s", v.Template, v.Brief.Type.Guide().Advice).At(key)
	}
	return nil
}
