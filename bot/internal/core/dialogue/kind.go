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

func (kind) Grades(s *course.Scope, a course.Activity) (activity.Grades, error) {
	as, grades := record.Of(s, a), activity.Grades{Scores: map[course.MemberID]float64{}}
	holds := as.HoldsFunc(s)
	for user, theirs := range as.AllSummaries(s) {
		best, ok := theirs.Counting()
		if !ok {
			continue
		}
		if mark, _ := best.Mark(); mark.Excused {
			grades.Excused = append(grades.Excused, user)
		} else {
			grades.Scores[user] = mark.Score
		}
		if holds(best) {
			grades.Held++
		}
		if best.Flagged() {
			grades.Flagged++
		}
	}
	return grades, nil
}

// Released goes by the best attempt that the student can see, though a better one may be held back.
func (kind) Released(s *course.Scope, a course.Activity) map[course.MemberID]activity.Grade {
	as, grades := record.Of(s, a), map[course.MemberID]activity.Grade{}
	for user, theirs := range as.AllSummaries(s) {
		shown := slices.DeleteFunc(theirs, func(at *record.Attempt) bool { return as.Holds(s, at) })
		if best, ok := shown.Counting(); ok {
			mark, _ := best.Mark()
			grades[user] = activity.Grade{Score: mark.Score, Excused: mark.Excused}
		}
	}
	return grades
}

func (kind) StandingForStaff(s *course.Scope, a course.Activity, user course.MemberID) (_ activity.Standing, held, needsReview bool) {
	return report.StandingForStaff(s, record.Of(s, a), user)
}
