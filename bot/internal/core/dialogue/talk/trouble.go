package talk

import (
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/scheduler"
	"github.com/agon-chat/agon/session"
)

// An outage is waited out for as long as it lasts. A bad answer costs tokens,
// and may come every time, so these are all the waits after one.
var (
	turnWaits  = []time.Duration{0, 0, 10 * time.Second, 30 * time.Second, time.Minute, 5 * time.Minute, 10 * time.Minute}
	gradeWaits = []time.Duration{0, 0, 10 * time.Second, time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 6 * time.Hour, 12 * time.Hour}
)

// failed deals with a call that failed. It returns the error with which the
// job waits, or nil for it to go straight on.
func failed(s *course.Scope, caller *scheduler.Caller, at *record.Attempt, failure *session.ModelError) error {
	if failure.Failure == session.FailTooLong && at.Session.Shorten(at.Session.Next().Revision) {
		return nil
	}
	t, waits := &at.Trouble, turnWaits
	if !at.UnderWay() {
		waits = gradeWaits
	}
	t.Reason, t.Failure = failure.Reason, failure.Failure
	record.NoteFailure(s, failure, false)
	switch {
	case at.Marked(): // staff have given the score that was wanted
		t.GaveUp = true
		return nil
	case failure.Failure != session.FailBadAnswer:
		return caller.Retry(failure)
	case t.BadAnswers >= len(waits):
		stopAsking(at)
		return nil
	}
	wait := waits[t.BadAnswers]
	t.BadAnswers++
	if wait == 0 {
		return nil
	}
	return job.Later(wait, failure)
}

// stopAsking leaves a session to staff: one under way goes on as a worksheet,
// and one that has ended stays pending.
func stopAsking(at *record.Attempt) {
	if at.UnderWay() {
		at.Trouble = record.Trouble{}
		at.Session.DropModel()
		return
	}
	at.Trouble.GaveUp = true
}

// giveUp leaves a session to staff when its job has been parked.
func (d Dialogues) giveUp(s *course.Scope, r record.Ref) error {
	return d.change(s, r, func(at *record.Attempt) {
		at.Trouble.Reason = "The bot met a fault of its own."
		stopAsking(at)
	})
}
