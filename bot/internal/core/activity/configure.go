package activity

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
)

// A Change is what Configure did.
type Change struct {
	Activity course.Activity
	IsNew    bool
	Keys     []string // those whose values changed, unless it is new
	// Settings are all of them, as they now stand.
	Settings setting.Values
}

// Configure creates an activity or changes its settings. Every way of
// setting one, from any face or a course file, comes through here.
func Configure(by course.Teacher, kind Kind, typedID string, settings setting.Values) (Change, error) {
	s := by.Scope
	a, isNew, err := findOrMake(s, kind, typedID)
	if err != nil {
		return Change{}, err
	}
	if err := checkKeys(kind, settings); err != nil {
		return Change{}, err
	}
	var before setting.Values
	if !isNew {
		before = settingsOf(s, kind, a)
	}
	if err := schedule(s, &a, settings); err != nil {
		return Change{}, err
	}
	if err := setGrading(s, &a, settings); err != nil {
		return Change{}, err
	}
	if err := kind.Configure(s, &a, isNew, settings); err != nil {
		return Change{}, err
	}
	if err := Save(s, kind, &a); err != nil {
		return Change{}, err
	}
	change := Change{Activity: a, IsNew: isNew, Settings: settingsOf(s, kind, a)}
	for _, key := range kind.Keys() {
		if !isNew && before[key] != change.Settings[key] {
			change.Keys = append(change.Keys, key)
		}
	}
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
		return a, false, refusal.Conflict("`%s` is already the id of this course's %s *%s*. Choose another.", id, a.Kind, a.Title).At("id")
	}
	return a, !exists, nil
}

func checkKeys(kind Kind, settings setting.Values) error {
	names := kind.Keys()
	for _, key := range slices.Sorted(maps.Keys(settings)) {
		if !slices.Contains(names, key) {
			return refusal.Invalid("`%s` is no setting of this %s. %s", key, kind.Name(), phrase.Hint(key, names)).At(key)
		}
	}
	return nil
}

// schedule applies the keys that say when.
func schedule(s *course.Scope, a *course.Activity, settings setting.Values) (err error) {
	if text, ok := settings[OpensKey]; ok {
		if a.Opens, err = opening(s, *a, text); err != nil {
			return refusal.OfField(OpensKey, err)
		}
	}
	if text, ok := settings[ClosesKey]; ok {
		present := a.Closes
		if present.IsZero() && a.Opens.After(s.Now) { // so that "+2w" is how long it runs
			present = a.Opens
		}
		if a.Closes, err = closing(s, present, text); err != nil {
			return refusal.OfField(ClosesKey, err)
		}
	}
	if text, ok := settings[RemindKey]; ok && setting.Unset(text) {
		a.Remind = 0
	} else if ok {
		if a.Remind, err = when.Duration(text); err != nil {
			return refusal.OfField(RemindKey, err)
		}
	}
	_, opens := settings[OpensKey]
	_, closes := settings[ClosesKey]
	if (opens || closes) && a.Terms().Closed(a.Opens) {
		r := refusal.Invalid("`%s` would close (%s) before it opens (%s).", a.ID, s.Date(a.Closes), s.Date(a.Opens))
		if closes {
			return r.At(ClosesKey)
		}
		return r.At(OpensKey)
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
	if setting.Unset(text) {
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
func (kinds Kinds) Settings(by course.Teacher, id course.ActivityID) (setting.Values, error) {
	a, err := changeable(by.Staff(), id)
	if err != nil {
		return nil, err
	}
	return settingsOf(by.Scope, kinds.Of(a), a), nil
}

func settingsOf(s *course.Scope, kind Kind, a course.Activity) setting.Values {
	settings := kind.Settings(s, a)
	settings[OpensKey] = when.Exact(a.Opens, s.Course.Zone())
	if !a.Closes.IsZero() {
		settings[ClosesKey] = when.Exact(a.Closes, s.Course.Zone())
	}
	if !a.Due.IsZero() {
		settings[DueKey] = when.Exact(a.Due, s.Course.Zone())
	}
	if a.Late > 0 {
		settings[LateKey] = fmt.Sprintf("%g%% a day", a.Late)
	}
	if a.Points > 0 {
		settings[PointsKey] = fmt.Sprintf("%g", a.Points)
	}
	if a.Remind > 0 {
		settings[RemindKey] = when.FormatDuration(a.Remind)
	}
	return settings
}
