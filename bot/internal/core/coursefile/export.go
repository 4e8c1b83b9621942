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
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

// Exported is a course as a file.
type Exported struct {
	YAML []byte
	// Withdrawn and Drafts name the activities, and the templates' drafts, that it leaves out.
	Withdrawn, Drafts []string
	Assignments       []course.Activity
	// Readings are those that the file names. Their files are not in it.
	Readings []template.Reading
}

type exporter struct {
	course.Teacher
	Exported
	kinds  activity.Kinds
	pinned map[string]map[int]template.Version // what assignments name by number
}

// Export writes the course as it now stands.
func Export(by course.Teacher, kinds activity.Kinds) Exported {
	x := exporter{Teacher: by, kinds: kinds, pinned: map[string]map[int]template.Version{}}
	var activities, file writer
	for _, kind := range kinds {
		activities.list(listKey(kind), x.activities(kind))
	}
	file.settings("", classroom.Keys, classroom.Settings(by.Course))
	file.list(templatesKey, x.templates())

	x.YAML = []byte(file.String() + activities.String())
	return x.Exported
}

func (x *exporter) activities(kind activity.Kind) string {
	var w writer
	for _, a := range x.Activities() {
		if a.Kind != kind.Name() || a.Limited { // applying the file would set a follow-up for everyone
			continue
		}
		if a.Withdrawn {
			x.Withdrawn = append(x.Withdrawn, string(a.ID))
			continue
		}
		if a.Kind == course.Assignment {
			x.Assignments = append(x.Assignments, a)
		}
		settings, _ := x.kinds.Settings(x.Teacher, a.ID) // it exists, and is not practice
		if name := settings["template"]; strings.Contains(name, "@") {
			x.pin(name)
		}
		w.entry(string(a.ID), kind.Keys(), settings)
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
			x.Drafts = append(x.Drafts, id)
		}
		newest, ok := template.Newest(x.Scope, id)
		if !ok {
			continue
		}
		x.Readings = append(x.Readings, newest.Readings...)
		settings := setting.Values{}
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
