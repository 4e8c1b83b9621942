package coursefile

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
)

type exporter struct {
	*course.Scope
	pinned  map[string]map[int]template.Version // what assignments name by number
	omitted []string
	advice  view.Message
}

// export writes the course as it now stands.
func export(s *course.Scope, kinds activity.Kinds) *view.Message {
	x := exporter{Scope: s, pinned: map[string]map[int]template.Version{}}
	var activities, file writer
	for _, kind := range kinds {
		activities.list(listKey(kind), x.activities(kind))
	}
	file.settings("", names(classroom.Keys), classroom.Settings(s.Course))
	file.list(templatesKey, x.templates())

	m := view.Say("Here is *%s* as it now stands. Edit it and apply it, here or in the channel of a new course.", s.Course.Title)
	if len(x.omitted) > 0 {
		m.Note("Left out: %s.", view.Shorten(spell.List(x.omitted, "and"), 500))
	}
	return m.Append(&x.advice).File("course.yaml", []byte(file.String()+activities.String())).Button("Apply a file", "admin apply")
}

func (x *exporter) activities(kind activity.Kind) string {
	var w writer
	for _, a := range x.Activities() {
		if a.Kind != kind.Name() {
			continue
		}
		if a.Withdrawn {
			x.omitted = append(x.omitted, string(a.ID)+" (withdrawn)")
			continue
		}
		if a.Kind == course.Assignment {
			x.advice.Append(kind.Advice(x.Scope, a))
		}
		settings := activity.Settings(x.Scope, kind, a)
		if name := settings["template"]; strings.Contains(name, "@") {
			x.pin(name)
		}
		w.entry(string(a.ID), names(kind.Keys()), settings)
	}
	return w.String()
}

func (x *exporter) pin(name string) {
	v, _, err := template.Find(x.Scope, name)
	if err != nil { // versions are never deleted
		return
	}
	if x.pinned[v.Template] == nil {
		x.pinned[v.Template] = map[int]template.Version{}
	}
	x.pinned[v.Template][v.Number] = v
}

// templates writes each template's newest version, then any older ones in use.
func (x *exporter) templates() string {
	var w writer
	for _, id := range template.IDs(x.Scope) {
		if template.HasDraft(x.Scope, id) {
			x.omitted = append(x.omitted, "the draft of "+id)
		}
		newest, ok := template.Newest(x.Scope, id)
		if !ok {
			continue
		}
		settings := command.Settings{}
		if newest.Number > 1 {
			settings[versionKey] = strconv.Itoa(newest.Number)
		}
		maps.Copy(settings, newest.Settings())
		w.entry(id, append([]string{versionKey}, template.Keys...), settings)
		for _, number := range slices.Sorted(maps.Keys(x.pinned[id])) {
			if v := x.pinned[id][number]; number != newest.Number {
				w.entry(v.Name(), template.Keys, v.Settings())
			}
		}
	}
	return w.String()
}
