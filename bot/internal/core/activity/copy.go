package activity

import (
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
)

// CopyAll sets another course's activities in the caller's, with each date moved by shift, and returns them.
// It leaves out those that are withdrawn or were for some students only. The templates must be there already.
func (kinds Kinds) CopyAll(by course.Teacher, from course.Teacher, shift func(time.Time) time.Time) (copies []course.Activity, err error) {
	for _, a := range from.Activities() {
		if a.Withdrawn || a.Limited {
			continue
		}
		settings := settingsOf(from.Scope, kinds.Of(a), a)
		for key, date := range map[string]time.Time{OpensKey: a.Opens, ClosesKey: a.Closes, DueKey: a.Due} {
			if !date.IsZero() {
				settings[key] = when.Exact(shift(date), by.Course.Zone())
			}
		}
		if !a.Due.IsZero() && a.Terms().Closed(a.Due) { // it was closed before it was due
			settings[ClosesKey] = settings[DueKey]
		}
		change, err := Configure(by, kinds.Of(a), string(a.ID), settings)
		if r, refused := refusal.As(err); refused {
			return nil, refusal.Conflict("Nothing was copied, because of `%s`. %s", a.ID, r.Phrase)
		}
		if err != nil {
			return nil, err
		}
		copies = append(copies, change.Activity)
	}
	return copies, nil
}
