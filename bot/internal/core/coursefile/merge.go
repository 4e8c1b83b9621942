package coursefile

import (
	"maps"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
	"github.com/agon-chat/agon/store"
)

// lastApplied holds the settings from the last course file applied.
type lastApplied struct {
	Course     setting.Values             `json:"course,omitempty"`
	Templates  map[string]setting.Values  `json:"templates,omitempty"`
	Activities map[string]appliedActivity `json:"activities,omitempty"`
}

// An appliedActivity is what the last file said of an assignment or a contest.
type appliedActivity struct {
	Settings setting.Values          `json:"settings,omitempty"`
	Dates    map[string]resolvedDate `json:"dates,omitempty"` // by key
}

// A resolvedDate is what one of the file's dates came to, and when, since
// "friday" means another day next week.
type resolvedDate struct {
	At     time.Time `json:"at"`
	Moment time.Time `json:"moment"`
}

var appliedFiles = store.NewTable[lastApplied]("coursefile.applied")

// edits returns the values that differ from those last applied. A key that is
// gone gets the empty value, which asks for its default.
func edits(last, now setting.Values) setting.Values {
	changed := setting.Values{}
	for key, value := range now {
		if last[key] != value {
			changed[key] = value
		}
	}
	for key := range last {
		if now[key] == "" {
			changed[key] = ""
		}
	}
	return changed
}

// dropSame removes the edits that equal the current value. A date is written
// to the minute, so reading it back could move it by seconds.
func dropSame(edits, current setting.Values) {
	maps.DeleteFunc(edits, func(key, value string) bool { return current[key] == value })
}

func dates(a course.Activity) map[string]time.Time {
	return map[string]time.Time{activity.OpensKey: a.Opens, activity.DueKey: a.Due, activity.ClosesKey: a.Closes}
}

// datesInNewZone returns the file's dates as they read in the course's new zone. It
// leaves out those that were since moved in chat, and all of what has closed.
func (r appliedActivity) datesInNewZone(s *course.Scope, a course.Activity) setting.Values {
	settings := setting.Values{}
	for key, moment := range dates(a) {
		was, ok := r.Dates[key]
		if !ok || !was.Moment.Equal(moment) || a.Terms().Closed(s.Now) {
			continue
		}
		read := when.End
		if key == activity.OpensKey {
			read = when.Start
		}
		// What is no date, such as "never" or "+2d", is the same in every zone.
		if t, err := read(r.Settings[key], was.At, s.Course.Zone()); err == nil {
			settings[key] = when.Exact(t, s.Course.Zone())
		}
	}
	return settings
}

// next returns what to remember of an activity after a file. Settings are all that
// the file says of it, and applied are those that were passed to the use case.
func (r appliedActivity) next(now time.Time, a course.Activity, settings, applied setting.Values) appliedActivity {
	next := appliedActivity{Settings: settings, Dates: map[string]resolvedDate{}}
	for key, moment := range dates(a) {
		was := r.Dates[key]
		switch _, moved := applied[key]; {
		case settings[key] == "":
		case settings[key] != r.Settings[key]:
			next.Dates[key] = resolvedDate{now, moment}
		case moved:
			next.Dates[key] = resolvedDate{was.At, moment}
		default:
			next.Dates[key] = was
		}
	}
	return next
}
