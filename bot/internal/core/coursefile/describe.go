package coursefile

import (
	"fmt"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

// Describe says what a file came to in the course that it was just applied to,
// defaults included: as lines of text, and as values under the file's own keys, each a
// text or a list of entries.
func (f *File) Describe(by course.Teacher) (string, map[string]any) {
	s := by.Scope
	values, lists := map[string]any{}, map[string][]setting.Values{}
	var text strings.Builder
	text.WriteString("Read a course file.")
	own := classroom.Settings(s.Course)
	for _, key := range classroom.Keys {
		values[key] = own[key]
		fmt.Fprintf(&text, "\n• %s: %s", key, own[key])
	}
	add := func(list, id string, keys []string, settings setting.Values, dates map[string]string) {
		for _, key := range keys {
			if date := dates[key]; date != "" {
				fmt.Fprintf(&text, "\n• %s: %s", key, date)
			} else if settings[key] != "" {
				fmt.Fprintf(&text, "\n• %s: %s", key, summary(key, settings[key]))
			}
		}
		settings["id"] = id
		lists[list] = append(lists[list], settings)
		values[list] = lists[list]
	}
	for _, e := range f.templates {
		v, ok := template.Get(s, e.id, e.version)
		id := v.Name()
		if !ok {
			v, _ = template.Newest(s, e.id)
			id = e.id
		}
		fmt.Fprintf(&text, "\ntemplate %s", id)
		add(templatesKey, id, template.Keys, v.Settings(), nil)
	}
	for _, e := range f.activities {
		a, _ := s.Activity(course.ActivityID(e.id))
		settings, _ := f.kinds.Settings(by, a.ID) // it has just been applied
		spelled := map[string]string{}
		for key, moment := range dates(a) {
			if e.settings[key] == "" || moment.IsZero() { // "now" is no fact of the file
				delete(settings, key)
			} else {
				spelled[key] = s.Date(moment).String()
			}
		}
		fmt.Fprintf(&text, "\n%s %s", a.Kind, a.ID)
		add(listKey(e.kind), e.id, e.kind.Keys(), settings, spelled)
	}
	notes, _ := f.notes.First()
	for _, note := range notes {
		fmt.Fprintf(&text, "\n• %s", note)
	}
	return text.String(), values
}
