package dialogue

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/insights"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/talk"
)

// kind is the activity.Kind of assignments.
type kind struct{ talk talk.Dialogues }

func (kind) Name() course.Kind { return course.Assignment }

func (kind) Timed(s *course.Scope, a course.Activity) bool {
	timed := func(active record.ActiveSession) bool { return active.TimeLimit > 0 }
	return record.Of(s, a).Version(s).TimeLimit > 0 || slices.ContainsFunc(record.Active(s, a.ID), timed)
}

func (k kind) Changed(s *course.Scope, a course.Activity) error {
	as := record.Of(s, a)
	k.talk.Follow(s, as)
	grade.Replan(s, as)
	return nil
}

// Open settles the version, which publishing another no longer changes.
func (kind) Open(s *course.Scope, a course.Activity) error {
	as := record.Of(s, a)
	as.Opened = false
	v := as.Version(s)
	as.Number, as.Title, as.Opened = v.Number, v.Title, true
	as.Save(s)
	s.SaveActivity(as.Activity)
	if a.Limited {
		insights.Announce(s, as, s.Audience(a.ID))
	} else if !a.Terms().Closed(s.Now) {
		s.Notify(report.OpenedNotice{Card: report.CardOf(s, as, as.Terms())})
	}
	return nil
}

func (kind) Standing(s *course.Scope, a course.Activity, user course.MemberID) activity.Standing {
	return report.StandingOf(s, record.Of(s, a), user)
}

func (kind) Grades(s *course.Scope, a course.Activity) (map[course.MemberID]float64, error) {
	grades := map[course.MemberID]float64{}
	for user, mark := range marks(s, a) {
		if !mark.Excused {
			grades[user] = mark.Score
		}
	}
	return grades, nil
}

func (kind) Excused(s *course.Scope, a course.Activity) (excused []course.MemberID) {
	for user, mark := range marks(s, a) {
		if mark.Excused {
			excused = append(excused, user)
		}
	}
	return excused
}

// Released goes by the best attempt that the student can see, though a better one may be held back.
func (kind) Released(s *course.Scope, a course.Activity) map[course.MemberID]activity.Grade {
	as, grades := record.Of(s, a), map[course.MemberID]activity.Grade{}
	for user, theirs := range record.AllWork(s, a.ID) {
		shown := slices.DeleteFunc(theirs, func(at *record.Attempt) bool { return as.Holds(s, at) })
		if best, ok := shown.Counting(); ok {
			mark, _ := best.Mark()
			grades[user] = activity.Grade{Score: mark.Score, Excused: mark.Excused}
		}
	}
	return grades
}

// marks returns the mark that counts for each person who has one. It leaves out those who were merged into another member.
func marks(s *course.Scope, a course.Activity) map[course.MemberID]record.Mark {
	all := map[course.MemberID]record.Mark{}
	for user, theirs := range record.AllWork(s, a.ID) {
		m, _ := s.Member(user)
		if best, ok := theirs.Counting(); ok && m.MergedInto == "" {
			all[user], _ = best.Mark()
		}
	}
	return all
}

func (kind) StandingForStaff(s *course.Scope, a course.Activity, user course.MemberID) (_ activity.Standing, held, needsReview bool) {
	return report.StandingForStaff(s, record.Of(s, a), user)
}

func (kind) Unsettled(s *course.Scope, a course.Activity) (held, flagged int) {
	as := record.Of(s, a)
	for _, theirs := range record.AllWork(s, a.ID) {
		best, ok := theirs.Counting()
		if ok && as.Holds(s, best) {
			held++
		}
		if ok && best.Flagged() {
			flagged++
		}
	}
	return held, flagged
}
