package talk

import (
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
)

const wakeJob job.Kind[record.Ref] = "dialogue.wake"

func wakeLane(s *course.Scope, r record.Ref) job.Lane {
	return r.Lane(s, course.Timers(s.Course.Platform), "wake")
}

// change does something to an attempt, if it is still there, and advances it.
func (h Host) change(s *course.Scope, r record.Ref, do func(*record.Attempt)) error {
	if at, ok := record.Get(s, r); ok {
		do(at)
		h.advance(s, at)
	}
	return nil
}

// advance stores an attempt that has changed, and sets going what it needs next.
func (h Host) advance(s *course.Scope, at *record.Attempt) {
	if h.Agent == nil {
		at.Session.DropModel()
	}
	sendReply(s, at)
	if lane := askLane(s, at); needsModel(at) && !job.Pending(s.Tx, lane) {
		askJob.Add(s.Tx, lane, at.Ref)
	}
	setTimer(s, at)
	setWaitTimer(s, at)

	ended := !at.UnderWay() && !at.Line.Ended
	graded := at.Session.Grade != nil && len(at.Grades) == 0
	at.Line.Ended = !at.UnderWay()
	at.Save(s)
	switch {
	case graded:
		takeGrade(s, at)
	case ended && at.Session.Turns == 0 && at.Session.Status != session.Abandoned && at.Line.Conversation != "":
		why := map[session.Ending]string{session.EndTime: "ran out of time", session.EndClosed: "closed"}[at.Session.Ending]
		m := view.Say("*%s* %s before your first turn, so this used no attempt.", at.Title, why)
		at.Tell(s, report.NextSteps(s, record.Find(s, at.Assignment), at, m), at.Session.Away())
	}
}

func takeGrade(s *course.Scope, at *record.Attempt) {
	as, overridden := record.Find(s, at.Assignment), at.Marked()
	at.Grades = append(at.Grades, transcripts.Grade{Grade: *at.Session.Grade, Version: at.Version, At: s.Now})
	at.Trouble = record.Trouble{}
	if overridden { // while it was pending, so it changes nothing for the student
		at.Save(s)
	} else if !grade.Announce(s, as, at, new(view.Message), false) {
		at.Tell(s, report.Result(s, as, at), false)
	}
}

func setTimer(s *course.Scope, at *record.Attempt) {
	wake := at.Session.Next().Wake
	if at.Line.Unread > 0 { // what is being downloaded may have been sent in time
		wake = time.Time{}
	}
	switch {
	case wake.Equal(at.Line.Wake):
	case wake.IsZero():
		job.Cancel(s.Tx, wakeLane(s, at.Ref))
	default:
		wakeJob.Schedule(s.Tx, wakeLane(s, at.Ref), wake.Add(course.Grace), at.Ref)
	}
	at.Line.Wake = wake
}

// Follow brings an assignment's sessions into line with its terms, which may have changed.
func (h Host) Follow(s *course.Scope, as record.Assignment) {
	for _, seat := range record.Seats(s, as.ID) {
		terms := s.Terms(as.Activity, seat.User)
		allowed, hidden := report.Allowed(seat.TimeLimit, terms), as.Withdrawn && seat.Live
		if allowed == seat.Allowed && terms.Closes.Equal(seat.Closes) && !hidden {
			continue
		}
		at, _ := record.Get(s, seat.Ref)
		at.Session.Reschedule(allowed, terms.Closes, s.Now)
		if hidden {
			pause(at, s.Now)
			at.Tell(s, view.Say("Staff have withdrawn *%s*, so your dialogue is paused. Your work is kept.", at.Title).Button("What is open", "list"), true)
		}
		h.advance(s, at)
	}
}

func pause(at *record.Attempt, when time.Time) {
	if at.Live() {
		at.Session.Leave(when)
		at.Line.Left = when
	}
}
