package activity

import (
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

// The causes of this package's refusals.
const (
	ErrPractice  refusal.Cause = "the practice contest cannot be changed"
	ErrClosed    refusal.Cause = "closed already"
	ErrNotOpened refusal.Cause = "not yet open"
)

// changeable returns an activity, if it is one that staff can change.
func changeable(by course.Staff, id course.ActivityID) (course.Activity, error) {
	if id == course.Practice {
		return course.Activity{}, refusal.Invalid("`practice` is always open, and has no settings.").Because(ErrPractice)
	}
	return by.FindActivity(id, "")
}

// Set changes the settings of an activity that exists.
func (kinds Kinds) Set(by course.Teacher, id course.ActivityID, settings setting.Values) (Change, error) {
	a, err := changeable(by.Staff(), id)
	if err != nil {
		return Change{}, err
	}
	return Configure(by, kinds.Of(a), string(id), settings)
}

// Close closes an activity now. Extensions run on, and it returns when the last of them ends.
func (kinds Kinds) Close(by course.Teacher, id course.ActivityID) (lastClose time.Time, err error) {
	a, err := changeable(by.Staff(), id)
	switch {
	case err != nil:
		return lastClose, err
	case a.Terms().Closed(by.Now):
		return lastClose, refusal.Conflict("`%s` closed already, %s.", a.ID, by.Date(a.Closes)).Because(ErrClosed)
	case a.Opens.After(by.Now):
		return lastClose, refusal.Conflict("`%s` has not opened yet. To call it off, withdraw it.", a.ID).Because(ErrNotOpened)
	}
	err = Close(by.Scope, kinds.Of(a), &a)
	return by.LastClose(a), err
}

// SetWithdrawn hides an activity from students and the gradebook, or brings it back. Any work on it is kept.
func (kinds Kinds) SetWithdrawn(by course.Teacher, id course.ActivityID, withdrawn bool) error {
	a, err := changeable(by.Staff(), id)
	if err != nil {
		return err
	}
	a.Withdrawn = withdrawn
	return Save(by.Scope, kinds.Of(a), &a)
}
