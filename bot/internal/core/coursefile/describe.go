package coursefile

import (
	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// Describe says what a file came to in the course that it was just applied to,
// defaults included: in words, and as values under the file's own keys, each a
// text or a list of entries.
func (f *File) Describe(s *course.Scope) (*view.Message, map[string]any) {
	values, lists := map[string]any{}, map[string][]command.Settings{}
	m, own := view.Say("Read a course file."), classroom.Settings(s.Course)
	for _, key := range names(classroom.Keys) {
		values[key] = own[key]
		m.Item("%s: %s", key, own[key])
	}
	add := func(list, id string, keys []string, settings command.Settings, dates map[string]string) {
		for _, key := range keys {
			if date := dates[key]; date != "" {
				m.Item("%s: %s", key, date)
			} else if settings[key] != "" {
				m.Item("%s: %s", key, view.Shorten(settings[key], 60))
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
		m.Line("template %s", id)
		add(templatesKey, id, template.Keys, v.Settings(), nil)
	}
	for _, e := range f.activities {
		a, _ := s.Activity(course.ActivityID(e.id))
		settings, spelled := activity.Settings(s, e.kind, a), map[string]string{}
		for key, moment := range dates(a) {
			if e.settings[key] == "" || moment.IsZero() { // "now" is no fact of the file
				delete(settings, key)
			} else {
				spelled[key] = s.Date(moment).Text
			}
		}
		m.Line("%s %s", a.Kind, a.ID)
		add(listKey(e.kind), e.id, names(e.kind.Keys()), settings, spelled)
	}
	return m.Append(f.notes.message()), values
}
