package activity

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
)

const openJob job.Kind[course.ActivityID] = "activity.open"

// Save stores an activity, opens it if it is due, and moves all its timers.
func Save(s *course.Scope, kind Kind, a *course.Activity) error {
	timer := s.Timer("open", string(a.ID))
	job.Cancel(s.Tx, timer)
	if a.Opens.After(s.Now) {
		a.Opened = false
		openJob.Schedule(s.Tx, timer, a.Opens, a.ID)
	}
	s.SaveActivity(*a)
	if err := OpenIfDue(s, kind, a); err != nil {
		return err
	}
	planReminder(s, *a, false)
	s.NoteGrades(a.ID)
	return kind.Changed(s, *a)
}

// OpenIfDue carries out an opening that is due. A use case that needs an open
// activity calls it, since it may come a moment before the timer.
func OpenIfDue(s *course.Scope, kind Kind, a *course.Activity) error {
	if a.Opened || a.Withdrawn || a.Opens.After(s.Now) {
		return nil
	}
	a.Opened = true
	s.SaveActivity(*a)
	return kind.Open(s, *a)
}

func (kinds Kinds) open(s *course.Scope, id course.ActivityID) error {
	a, _ := s.Activity(id)
	return Save(s, kinds.Of(a), &a)
}

// Refresh moves the timers of all the course's activities, as is needed when
// people change sections.
func (kinds Kinds) Refresh(s *course.Scope) error {
	for _, a := range s.Activities() {
		if err := Save(s, kinds.Of(a), &a); err != nil {
			return err
		}
	}
	return nil
}

// Close closes an activity now, unless it has closed already. Extensions run on.
func Close(s *course.Scope, kind Kind, a *course.Activity) error {
	if a.Terms().Closed(s.Now) {
		return nil
	}
	a.Closes = s.Now
	return Save(s, kind, a)
}

// End closes all the course's activities for everyone, and withdraws those
// that have not opened.
func (kinds Kinds) End(s *course.Scope) error {
	for _, a := range s.Activities() {
		for _, e := range s.Extensions(a.ID) {
			if e.Closes.After(s.Now) {
				e.Due = a.Extended(e).Due
				e.Closes = s.Now
				s.SaveExtension(a.ID, e)
			}
		}
		a.Withdrawn = a.Withdrawn || !a.Opened
		if a.Opened && !a.Terms().Closed(s.Now) {
			a.Closes = s.Now
		}
		if err := Save(s, kinds.Of(a), &a); err != nil {
			return err
		}
	}
	return nil
}
