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
	course.Staff
	Mistakes
	kinds      activity.Kinds
	last, next lastApplied
	rezoned    bool
	broken     []string // templates with mistakes
	changes    []Change
}

// Apply makes the course as the file says. After an error, the transaction must be undone.
func (f *File) Apply(by course.Staff) (Applied, error) {
	s := by.Scope
	a := &applier{Staff: by, kinds: f.kinds, next: lastApplied{f.course.settings, map[string]setting.Values{}, map[string]remembered{}}}
	a.last, _ = memories.Get(s.Tx, s.Key())

	// Numbered versions go first, so that the newest follows them.
	templates := slices.SortedStableFunc(slices.Values(f.templates), func(x, y entry) int { return cmp.Compare(min(y.version, 1), min(x.version, 1)) })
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
	if a.rezoned { // schedules follow the zone
		if err := f.kinds.Refresh(s); err != nil {
			return Applied{}, err
		}
	}
	gone := append(carry(a.last.Templates, a.next.Templates), carry(a.last.Activities, a.next.Activities)...)
	memories.Put(s.Tx, s.Key(), a.next)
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
	_, a.rezoned = settings["timezone"]
	change, err := classroom.Configure(a.Staff, settings)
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
			a.changes = append(a.changes, Change{ID: e.id, Template: &Published{After: template.Version{Template: e.id, Number: e.version}, Restored: true}})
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
	a.changes = append(a.changes, Change{ID: e.id, Template: &Published{Before: before, After: after, HasDraft: template.HasDraft(a.Scope, e.id)}})
	return nil
}

func (a *applier) templateEdits(e entry) setting.Values {
	last := a.last.Templates[e.id]
	// A version that this file has just added is not the base of its newest.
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
		if a.rezoned {
			again := last.rezoned(a.Scope, act)
			maps.Copy(again, settings)
			settings = again
		}
		present, _ := a.kinds.Settings(a.Staff, act.ID) // it has none if the entry is called practice, which Configure refuses
		dropSame(settings, present)
	}
	if !exists || len(settings) > 0 {
		change, err := activity.Configure(a.Staff, e.kind, e.id, settings)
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

// carry remembers the entries that have left the file, so that one which comes
// back does not undo what was changed in chat. It returns their ids.
func carry[V any](last, next map[string]V) (gone []string) {
	for _, id := range slices.Sorted(maps.Keys(last)) {
		if _, ok := next[id]; !ok {
			next[id], gone = last[id], append(gone, id)
		}
	}
	return gone
}
