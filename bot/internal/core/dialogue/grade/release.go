// Package grade is what happens to a grade once it is given: its release to
// the student, and the teacher's last word through review, appeal, override
// and regrade. No grade is ever replaced; a later one is added.
package grade

import (
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
)

const (
	releaseJob job.Kind[record.Ref]        = "dialogue.release"
	closeJob   job.Kind[course.ActivityID] = "dialogue.close"
)

// A GradeNotice tells a student how an attempt has come out.
type GradeNotice struct {
	report.Result
	Occasion Occasion
	Bulk     bool // it is one of many
}

// An Occasion is why a student hears of a result.
type Occasion int

// The occasions.
const (
	Finished Occasion = iota // the attempt has just been graded
	Released
	Scored // by staff
	Regraded
	AppealAnswered
)

// Announce saves an attempt that has a new score, and tells its student now
// or when the score is released. It reports whether that was now.
func Announce(s *course.Scope, as record.Assignment, at *record.Attempt, why Occasion, bulk bool) bool {
	at.Untold = as.Holds(s, at)
	at.Save(s)
	if at.Untold {
		plan(s, as, at.Ref)
		return false
	}
	if s.Person(at.User).ID().IsRow() { // nobody has claimed the row, so there is nobody to tell
		return true
	}
	s.Notify(GradeNotice{report.ResultOf(s, as, at), why, bulk})
	return true
}

func releaseTimer(s *course.Scope, r record.Ref) job.Lane {
	if r.Direct() { // its ID is of another sequence than the attempts'
		return r.Lane(s, course.Timers(s.Course.Platform), "release-direct")
	}
	return r.Lane(s, course.Timers(s.Course.Platform), "release")
}

func plan(s *course.Scope, as record.Assignment, r record.Ref) {
	timer := releaseTimer(s, r)
	if due, ok := as.Due(s, r.User); ok && !as.Withdrawn {
		releaseJob.Schedule(s.Tx, timer, due, r)
	} else {
		job.Cancel(s.Tx, timer)
	}
}

// Replan follows a change in when an assignment's held grades are due.
func Replan(s *course.Scope, as record.Assignment) {
	for _, r := range record.Untold(s, as.ID) {
		plan(s, as, r)
	}
	planClose(s, as)
}

// planClose sets a timer for the next close that releases grades. A grade that its student has
// already heard of has no timer of its own, though an extension holds it back again until then.
func planClose(s *course.Scope, as record.Assignment) {
	timer := s.Timer("close", string(as.ID))
	job.Cancel(s.Tx, timer)
	if as.Release != record.AtClose || as.Withdrawn {
		return
	}
	var coming []time.Time
	for _, terms := range s.AllTerms(as.Activity) {
		if terms.Closes.After(s.Now) {
			coming = append(coming, terms.Closes)
		}
	}
	if len(coming) > 0 {
		closeJob.Schedule(s.Tx, timer, slices.MinFunc(coming, time.Time.Compare), as.ID)
	}
}

func noteClose(s *course.Scope, id course.ActivityID) error {
	s.NoteGrades(id)
	planClose(s, record.Find(s, id))
	return nil
}

func releaseWhenDue(s *course.Scope, r record.Ref) error {
	if at, ok := record.Get(s, r); ok && at.Untold {
		Announce(s, record.Find(s, r.Assignment), at, Released, true)
	}
	return nil
}

// A Release counts the grades that were shown, those of them that are flagged, and the sessions that have no score yet.
type Release struct {
	Shown, Flagged, Unscored int
	HoldsAgain               bool   // later grades will be held back
	Section                  string // as the roster spells it
}

// ReleaseAll shows the class or, if one is named, a section the grades that there are now.
// A later one has not been looked over, and is held again.
func ReleaseAll(by course.Teacher, id course.ActivityID, section string) (r Release, err error) {
	as, err := record.Named(by.Scope, by.FindActivity, id)
	if err != nil {
		return r, err
	}
	included, section, err := inSection(by.Staff(), section)
	if err != nil {
		return r, err
	}
	r.Section = section
	var held record.Attempts
	for user, theirs := range record.AllWork(by.Scope, id) {
		if !included(user) {
			continue
		}
		for _, at := range theirs {
			if at.Marked() && as.Holds(by.Scope, at) {
				held = append(held, at)
			} else if at.HandedIn() && !at.Marked() {
				r.Unscored++
			}
		}
	}
	for _, at := range held {
		r.Shown++
		if at.Flagged() {
			r.Flagged++
		}
		at.Released = true
		Announce(by.Scope, as, at, Released, true)
	}
	r.HoldsAgain = as.Release == record.OnReview || as.Release == record.AtClose && !as.Terms().Closed(by.Now)
	return r, nil
}
