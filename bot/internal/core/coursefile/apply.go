package coursefile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

// versionKey gives the least number under which a template is published, so
// that "night-bus@5" means the same in a course that the file is carried to.
const (
	versionKey  = "version"
	lastVersion = 1_000_000
)

// Applied is what a file did to a course.
type Applied struct {
	Changes []Change
	Gone    []string // the ids that the last file had, and this one has not; they are kept
	Notes   Remarks
}

// A Change is what one entry of a file changed. One of its pointers is set.
type Change struct {
	ID       string
	Course   *classroom.Change
	Template *Published
	Activity *activity.Change
}

// Published is a template's new version.
type Published struct {
	Before, After template.Version // Before has the number 0 if the template is new
	Restored      bool             // the file gave the version's number, and Before is empty
	HasDraft      bool
}

// An applier is one application of a file.
type applier struct {
	course.Teacher
	Mistakes
	kinds       activity.Kinds
	last, next  lastApplied
	zoneChanged bool
	broken      []string // templates with mistakes
	changes     []Change
}

// Apply makes the course as the file says. After an error, the transaction must be undone.
func (f *File) Apply(by course.Teacher) (Applied, error) {
	s := by.Scope
	a := &applier{Teacher: by, kinds: f.kinds}
	a.next = lastApplied{f.course.settings, map[string]setting.Values{}, map[string]appliedActivity{}}
	a.last, _ = appliedFiles.Get(s.Tx, s.Key())

	// Numbered versions go first, so that the newest follows them.
	templates := slices.SortedStableFunc(slices.Values(f.templates), func(x, y entry) int {
		return cmp.Compare(min(y.version, 1), min(x.version, 1))
	})
	for _, part := range []struct {
		entries []entry
		apply   func(entry) error
	}{{[]entry{f.course}, a.course}, {templates, a.template}, {f.activities, a.activity}} {
		for _, e := range part.entries {
			// The rest is tried after a mistake too, so as to report them all.
			if err := s.Tx.Try(func() error { return part.apply(e) }); err != nil {
				if err := a.addRefusal(e, err); err != nil {
					return Applied{}, err
				}
			}
		}
	}
	if err := a.err(); err != nil {
		return Applied{}, err
	}
	if a.zoneChanged { // schedules follow the zone
		if err := f.kinds.Refresh(s); err != nil {
			return Applied{}, err
		}
	}
	gone := append(keepRemoved(a.last.Templates, a.next.Templates), keepRemoved(a.last.Activities, a.next.Activities)...)
	appliedFiles.Put(s.Tx, s.Key(), a.next)
	for _, change := range a.changes {
		by.Audit("%s", change.ID)
	}
	return Applied{a.changes, gone, f.notes}, nil
}

func (a *applier) course(e entry) error {
	if len(e.settings) == 0 { // a file of just some entries asks for no defaults
		a.next.Course = a.last.Course
		return nil
	}
	settings := edits(a.last.Course, e.settings)
	_, a.zoneChanged = settings["timezone"]
	change, err := classroom.Configure(a.Teacher, settings)
	if len(change.Keys) > 0 {
		a.changes = append(a.changes, Change{ID: "course", Course: &change})
	}
	return err
}

func (a *applier) template(e entry) (err error) {
	defer func() {
		if err != nil {
			a.broken = append(a.broken, e.id)
		}
	}()
	if e.version > 0 {
		added, err := template.Restore(a.Scope, e.id, e.version, e.settings)
		if added {
			restored := Published{After: template.Version{Template: e.id, Number: e.version}, Restored: true}
			a.changes = append(a.changes, Change{ID: e.id, Template: &restored})
		}
		return err
	}
	least, err := setting.ParseInt(versionKey, cmp.Or(e.settings[versionKey], "1"), 1, lastVersion)
	if err != nil {
		return err
	}
	a.next.Templates[e.id] = e.settings
	before, after, err := template.Publish(a.Scope, e.id, least, a.templateEdits(e))
	if err != nil || after.Number == before.Number {
		return err
	}
	published := Published{Before: before, After: after, HasDraft: template.HasDraft(a.Scope, e.id)}
	a.changes = append(a.changes, Change{ID: e.id, Template: &published})
	return nil
}

func (a *applier) templateEdits(e entry) setting.Values {
	last := a.last.Templates[e.id]
	// If this file has just added a numbered version, compare with that, so that none of its values are inherited.
	if slices.ContainsFunc(a.changes, func(c Change) bool { return c.ID == e.id }) && last == nil {
		v, _ := template.Newest(a.Scope, e.id)
		last = v.Settings()
	}
	settings := edits(last, e.settings)
	if _, retyped := settings["type"]; retyped { // the size must suit the new type
		for _, key := range []string{"rounds", "depth"} {
			if size, ok := e.settings[key]; ok {
				settings[key] = size
			}
		}
	}
	return settings
}

func (a *applier) activity(e entry) error {
	if id, _, _ := strings.Cut(strings.ToLower(e.settings["template"]), "@"); slices.Contains(a.broken, id) {
		return nil // its template's mistake is the one to mend
	}
	last := a.last.Activities[e.id]
	settings := edits(last.Settings, e.settings)
	act, exists := a.Activity(course.ActivityID(e.id))
	exists = exists && act.Kind == e.kind.Name()
	if exists {
		if a.zoneChanged {
			again := last.datesInNewZone(a.Scope, act)
			maps.Copy(again, settings)
			settings = again
		}
		// This fails only for an entry called practice, which Configure refuses below.
		present, _ := a.kinds.Settings(a.Teacher, act.ID)
		dropSame(settings, present)
	}
	if !exists || len(settings) > 0 {
		change, err := activity.Configure(a.Teacher, e.kind, e.id, settings)
		if err != nil {
			return err
		}
		act = change.Activity
		if change.IsNew || len(change.Keys) > 0 {
			a.changes = append(a.changes, Change{ID: e.id, Activity: &change})
		}
	}
	a.next.Activities[e.id] = last.next(a.Now, act, e.settings, settings)
	return nil
}

// keepRemoved remembers the entries that have left the file, so that an entry which comes
// back does not undo what was changed in chat. It returns their ids.
func keepRemoved[V any](last, next map[string]V) (gone []string) {
	for _, id := range slices.Sorted(maps.Keys(last)) {
		if _, ok := next[id]; !ok {
			next[id] = last[id]
			gone = append(gone, id)
		}
	}
	return gone
}
