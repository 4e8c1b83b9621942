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
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
)

// versionKey gives the least number under which a template is published, so
// that "night-bus@5" means the same in a course that the file is carried to.
const (
	versionKey  = "version"
	lastVersion = 1_000_000
)

// An applier is one application of a file.
type applier struct {
	*course.Scope
	mistakes
	last, next memory
	rezoned    bool
	broken     []string // templates with mistakes
	changed    []string // ids
	report     view.Message
}

// Apply makes the course as the file says. It returns a report for staff, and
// the ids of what changed. After an error, the transaction must be undone.
func (f *File) Apply(s *course.Scope) (report *view.Message, changed string, err error) {
	a := &applier{Scope: s, next: memory{f.course.settings, map[string]command.Settings{}, map[string]remembered{}}}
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
				if err := a.place(e, err); err != nil {
					return nil, "", err
				}
			}
		}
	}
	if err := a.err(); err != nil {
		return nil, "", err
	}
	if a.rezoned { // schedules follow the zone
		if err := f.kinds.Refresh(s); err != nil {
			return nil, "", err
		}
	}
	gone := append(carry(a.last.Templates, a.next.Templates), carry(a.last.Activities, a.next.Activities)...)
	memories.Put(s.Tx, s.Key(), a.next)
	return a.conclude(gone).Append(f.notes.message()), strings.Join(a.changed, " "), nil
}

func (a *applier) course(e entry) error {
	if len(e.settings) == 0 { // a file of just some entries asks for no defaults
		a.next.Course = a.last.Course
		return nil
	}
	settings := edits(a.last.Course, e.settings)
	_, a.rezoned = settings["timezone"]
	m, err := classroom.Configure(a.Scope, settings)
	if err == nil && len(m.Blocks) > 0 {
		a.tell("course", m)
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
			a.tell(e.id, view.Say("Added version %d of template `%s`.", e.version, e.id))
		}
		return err
	}
	least, err := command.ParseInt(versionKey, cmp.Or(e.settings[versionKey], "1"), 1, lastVersion)
	if err != nil {
		return err
	}
	a.next.Templates[e.id] = e.settings
	before, after, err := template.Publish(a.Scope, e.id, least, a.templateEdits(e))
	if err != nil || after.Number == before.Number {
		return err
	}
	m := view.Say("New template `%s`, *%s* (%s).", e.id, after.Title, after.Brief.Type)
	if before.Number > 0 {
		m = view.Say("Published version %d of `%s`, with a new %s. Assignments that have opened keep theirs.",
			after.Number, e.id, cmp.Or(spell.List(before.Differences(after), "and"), "number"))
	}
	if template.HasDraft(a.Scope, e.id) {
		m.Note("Its draft from chat is kept.")
	}
	a.tell(e.id, m)
	return nil
}

func (a *applier) templateEdits(e entry) command.Settings {
	last := a.last.Templates[e.id]
	// A version that this file has just added is not the base of its newest.
	if slices.Contains(a.changed, e.id) && last == nil {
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
	if exists = exists && act.Kind == e.kind.Name(); exists {
		if a.rezoned {
			again := last.rezoned(a.Scope, act)
			maps.Copy(again, settings)
			settings = again
		}
		dropSame(settings, activity.Settings(a.Scope, e.kind, act))
	}
	if !exists || len(settings) > 0 {
		change, err := activity.Configure(a.Scope, e.kind, e.id, settings)
		if err != nil {
			return err
		}
		if act = change.Activity; change.IsNew || len(change.Keys) > 0 {
			a.tell(e.id, change.Report)
		}
	}
	a.next.Activities[e.id] = last.next(a.Now, act, e.settings, settings)
	return nil
}

func (a *applier) tell(id string, m *view.Message) {
	a.changed = append(a.changed, id)
	a.report.Blocks = append(a.report.Blocks, m.Blocks...)
}

func (a *applier) conclude(gone []string) *view.Message {
	m := view.Say("Nothing changed: *%s* has all that this file says, or was changed in chat since.", a.Course.Title)
	if len(a.changed) > 0 {
		m = view.Say("Applied the course file to *%s*.", a.Course.Title).Append(&a.report)
	}
	if len(gone) > 0 {
		m.Line("No longer in the file, but kept: %s. `/challenge-admin withdraw` hides an assignment or a contest.", view.Shorten(spell.List(gone, "and"), 300))
	}
	return m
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
