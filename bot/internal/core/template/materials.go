package template

import (
	"encoding/json"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/session"
)

// ItemKeys gives, for each key whose value is a list of items, the keys of an item.
// In setting.Values such a list is JSON: that of its field in session.Materials.
var ItemKeys = map[string][]string{
	"checkpoints":    {"id", "title", "met_when", "ask", "after", "optional"},
	"rubric":         {"id", "title", "about", "levels"},
	"levels":         {"points", "means"},
	"misconceptions": {"id", "means"},
}

// Exercise returns all of a version that models read, with its readings' text and its marked examples.
// It leaves out readings that are still awaited.
func (v Version) Exercise(s *course.Scope) session.Exercise {
	e := v.Outline()
	e.Materials.Readings = v.readingTexts(s)
	for _, x := range v.markedExamples(s) {
		e.Materials.Examples = append(e.Materials.Examples, x.Example)
	}
	return e
}

// Outline is like [Version.Exercise], but leaves out the readings and examples, and so reads nothing from the store.
func (v Version) Outline() session.Exercise {
	return session.Exercise{Brief: v.Brief, Materials: v.Materials}
}

// Mistakes are all that is wrong with an exercise. They are the cause of a refusal that words the first.
type Mistakes []session.Mistake

func (m Mistakes) Error() string { return m[0].Message }

func refuseMistakes(e session.Exercise) error {
	found := Mistakes(e.Mistakes())
	if len(found) == 0 {
		return nil
	}
	key, _, _ := strings.Cut(found[0].Path, "[")
	return refusal.Invalid("%s", found[0].Message).At(key).Because(found)
}

// listSetting returns a list as a setting, which is empty if the list is.
func listSetting[T any](list []T) string {
	if len(list) == 0 {
		return ""
	}
	data, _ := json.Marshal(list) // fails only for points that are not finite, which JSON cannot have given
	return string(data)
}

func parseList[T any](key, text string) (list []T, err error) {
	if text == "" {
		return nil, nil
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&list); err != nil {
		return nil, refusal.Invalid("`%s` is not a list of the right shape (%s). Write it in the course file.", key, err).At(key)
	}
	return list, nil
}

func parsePassMark(text string) (int, error) {
	if text == "" {
		return 0, nil
	}
	return setting.ParseInt("pass_mark", strings.TrimSuffix(text, "%"), 1, 100)
}
