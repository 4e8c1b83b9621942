package talk

import (
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/insights"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
)

const wakeJob job.Kind[record.Ref] = "dialogue.wake"

func wakeLane(s *course.Scope, r record.Ref) job.Lane {
	return r.Lane(s, course.Timers(s.Course.Platform), "wake")
}

// change does something to an attempt, if it is still there, and advances it.
func (d Dialogues) change(s *course.Scope, r record.Ref, do func(*record.Attempt)) error {
	if at, ok := record.Get(s, r); ok {
		do(at)
		d.advance(s, at)
	}
	return nil
}

// advance stores an attempt that has changed, and sets going what it needs next.
func (d Dialogues) advance(s *course.Scope, at *record.Attempt) {
	if d.Agent == nil {
		at.Session.DropModel()
	}
	sendReply(s, at)
	if lane := askLane(s, at); needsModel(at) && !job.Pending(s.Tx, lane) {
		askJob.Add(s.Tx, lane, at.Ref)
	}
	setTimer(s, at)
	setWaitTimer(s, at)

	ended := !at.UnderWay() && !at.Link.Ended
	graded := at.Session.Grade != nil && len(at.Grades) == 0
	at.Link.Ended = !at.UnderWay()
	if ended && d.Judge != nil {
		at.Tags = nil // those of an earlier ending, if a late message reopened the session
		insights.Ended(s, at)
	}
	at.Save(s)
	switch {
	case graded:
		takeGrade(s, at)
	case ended && at.Session.Turns == 0 && at.Session.Status != session.Abandoned && at.Link.Conversation != "":
		s.Notify(UnplayedNotice{report.ResultOf(s, record.Find(s, at.Assignment), at), at.Session.Away()})
	}
}

func takeGrade(s *course.Scope, at *record.Attempt) {
	as, overridden := record.Find(s, at.Assignment), at.Marked()
	at.Grades = append(at.Grades, transcripts.Grade{Grade: *at.Session.Grade, Version: at.Version, At: s.Now})
	at.Trouble = record.Trouble{}
	if overridden { // while it was pending, so it changes nothing for the student
		at.Save(s)
		return
	}
	if told := grade.Announce(s, as, at, grade.Finished, false); !told {
		s.Notify(grade.GradeNotice{Result: report.ResultOf(s, as, at)}) // which says that the grade is held
	}
}

func setTimer(s *course.Scope, at *record.Attempt) {
	wake := at.Session.Next().Wake
	if at.Link.Unread > 0 { // what is being downloaded may have been sent in time
		wake = time.Time{}
	}
	switch {
	case wake.Equal(at.Link.Wake):
	case wake.IsZero():
		job.Cancel(s.Tx, wakeLane(s, at.Ref))
	default:
		wakeJob.Schedule(s.Tx, wakeLane(s, at.Ref), wake.Add(course.Grace), at.Ref)
	}
	at.Link.Wake = wake
}

// Follow brings an assignment's sessions into line with its terms, which may have changed.
func (d Dialogues) Follow(s *course.Scope, as record.Assignment) {
	for _, active := range record.Active(s, as.ID) {
		terms := s.Terms(as.Activity, active.User)
		allowed, hidden := record.Allowed(active.TimeLimit, terms), as.Withdrawn && active.Live
		if allowed == active.Allowed && terms.Closes.Equal(active.Closes) && !hidden {
			continue
		}
		at, _ := record.Get(s, active.Ref)
		at.Session.Reschedule(allowed, terms.Closes, s.Now)
		if hidden {
			pause(at, s.Now)
			tell(s, at, Withdrawn)
		}
		d.advance(s, at)
	}
}

func pause(at *record.Attempt, when time.Time) {
	if at.Live() {
		at.Session.Leave(when)
		at.Link.Left = when
	}
}
