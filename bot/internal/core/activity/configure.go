package activity

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
	"github.com/agon-chat/agon/internal/base/spell"
)

// A Change is what Configure did.
type Change struct {
	Activity course.Activity
	IsNew    bool
	Keys     []string // those whose values changed, unless it is new
	// Report says so to staff, with every date spelled out.
	Report *view.Message
}

// Configure creates an activity or changes its settings. Every way of
// setting one, by command or by course file, comes through here.
func Configure(s *course.Scope, kind Kind, typedID string, settings command.Settings) (Change, error) {
	a, isNew, err := findOrMake(s, kind, typedID)
	if err != nil {
		return Change{}, err
	}
	if err := checkKeys(kind, settings); err != nil {
		return Change{}, err
	}
	var before command.Settings
	if !isNew {
		before = Settings(s, kind, a)
	}
	if err := schedule(s, &a, settings); err != nil {
		return Change{}, err
	}
	if err := kind.Configure(s, &a, isNew, settings); err != nil {
		return Change{}, err
	}
	if err := Save(s, kind, &a); err != nil {
		return Change{}, err
	}
	change, after := Change{Activity: a, IsNew: isNew}, Settings(s, kind, a)
	for _, key := range kind.Keys() {
		if !isNew && before[key.Name] != after[key.Name] {
			change.Keys = append(change.Keys, key.Name)
		}
	}
	change.Report = report(s, kind, change, after)
	return change, nil
}

func findOrMake(s *course.Scope, kind Kind, typedID string) (a course.Activity, isNew bool, err error) {
	id, err := course.ParseID(typedID)
	if err != nil {
		return a, false, err
	}
	a, exists := s.Activity(course.ActivityID(id))
	switch {
	case !exists:
		a = course.Activity{ID: course.ActivityID(id), Kind: kind.Name(), Title: id, Order: s.Tx.Next("course.activity"), Opens: s.Now.Truncate(time.Minute)}
	case a.Kind != kind.Name():
		return a, false, view.Refuse("`%s` is already the id of this course's %s *%s*. Choose another.", id, a.Kind, a.Title).At("id")
	}
	return a, !exists, nil
}

func checkKeys(kind Kind, settings command.Settings) error {
	var names []string
	for _, key := range kind.Keys() {
		names = append(names, key.Name)
	}
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if !slices.Contains(names, key) {
			return view.Refuse("`%s` is no setting of this %s. %s", key, kind.Name(), spell.Hint(key, names)).At(key)
		}
	}
	return nil
}

// schedule applies the keys that say when.
func schedule(s *course.Scope, a *course.Activity, settings command.Settings) (err error) {
	if text, ok := settings[OpensKey.Name]; ok {
		if a.Opens, err = opening(s, *a, text); err != nil {
			return command.Invalid(OpensKey.Name, err)
		}
	}
	if text, ok := settings[ClosesKey.Name]; ok {
		present := a.Closes
		if present.IsZero() && a.Opens.After(s.Now) { // so that "+2w" is how long it runs
			present = a.Opens
		}
		if a.Closes, err = closing(s, present, text); err != nil {
			return command.Invalid(ClosesKey.Name, err)
		}
	}
	if text, ok := settings[RemindKey.Name]; ok && command.Unset(text) {
		a.Remind = 0
	} else if ok {
		if a.Remind, err = when.Duration(text); err != nil {
			return command.Invalid(RemindKey.Name, err)
		}
	}
	_, opens := settings[OpensKey.Name]
	_, closes := settings[ClosesKey.Name]
	if (opens || closes) && a.Terms().Closed(a.Opens) {
		r := view.Refuse("`%s` would close (%s) before it opens (%s).", a.ID, s.Date(a.Closes), s.Date(a.Opens))
		if closes {
			return r.At(ClosesKey.Name)
		}
		return r.At(OpensKey.Name)
	}
	return nil
}

// opening reads an opening date. "+1d" counts from the present one.
func opening(s *course.Scope, a course.Activity, text string) (time.Time, error) {
	if t, ok := when.Shift(text, a.Opens, s.Course.Zone()); ok {
		return t, nil
	}
	switch {
	case text != "" && !strings.EqualFold(text, "now"):
		return when.Start(text, s.Now, s.Course.Zone())
	case a.Opened:
		return a.Opens, nil
	}
	return s.Now.Truncate(time.Minute), nil
}

// closing reads a closing date, which may be relative to the present one, as "+2d" is.
func closing(s *course.Scope, present time.Time, text string) (time.Time, error) {
	if command.Unset(text) {
		return time.Time{}, nil
	}
	if present.IsZero() {
		present = s.Now
	}
	if t, ok := when.Shift(text, present, s.Course.Zone()); ok {
		return t, nil
	}
	return when.End(text, s.Now, s.Course.Zone())
}

// Settings returns all of an activity's settings, as the course file would have them.
func Settings(s *course.Scope, kind Kind, a course.Activity) command.Settings {
	settings := kind.Settings(s, a)
	settings[OpensKey.Name] = when.Exact(a.Opens, s.Course.Zone())
	if !a.Closes.IsZero() {
		settings[ClosesKey.Name] = when.Exact(a.Closes, s.Course.Zone())
	}
	if a.Remind > 0 {
		settings[RemindKey.Name] = when.FormatDuration(a.Remind)
	}
	return settings
}

func report(s *course.Scope, kind Kind, change Change, now command.Settings) *view.Message {
	a := change.Activity
	switch {
	case change.IsNew:
		return view.Say("New %s `%s`%s", a.Kind, a.ID, titleOf(a)).Append(Dates(s, a.Terms())).Append(kind.Advice(s, a))
	case len(change.Keys) == 0:
		return view.Say("Nothing changed in `%s`.", a.ID)
	}
	m := view.Say("Changed `%s`:", a.ID)
	for _, key := range change.Keys {
		switch {
		case now[key] == "":
			m.Item("%s: none", key)
		case key == OpensKey.Name:
			m.Item("%s: %s", key, s.Date(a.Opens))
		case key == ClosesKey.Name:
			m.Item("%s: %s", key, s.Date(a.Closes))
		default:
			m.Item("%s: %s", key, view.Shorten(now[key], 80))
		}
	}
	return m
}

// Dates says in a line when something opens and closes.
func Dates(s *course.Scope, t course.Terms) *view.Message {
	switch early := s.Now.Before(t.Opens); {
	case t.Closed(s.Now):
		return view.Say("Closed %s.", s.Date(t.Closes))
	case early && t.Closes.IsZero():
		return view.Say("Opens %s.", s.Date(t.Opens))
	case early:
		return view.Say("Opens %s, closes %s.", s.Date(t.Opens), s.Date(t.Closes))
	case t.Closes.IsZero():
		return view.Say("Open, with no closing date.")
	}
	return view.Say("Open until %s.", s.Date(t.Closes))
}
