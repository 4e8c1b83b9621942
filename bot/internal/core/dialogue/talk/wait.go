package talk

import (
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/session"
)

// longWait is how long a student waits for the model before being told why.
const longWait = 15 * time.Second

// A waitJob is the timer that tells a student why they wait.
const waitJob job.Kind[record.Ref] = "dialogue.wait"

func waitLane(s *course.Scope, r record.Ref) job.Lane {
	return r.Lane(s, course.Timers(s.Course.Platform), "wait")
}

// awaitsModel reports whether the student is waiting for the model, and has not heard why.
func awaitsModel(at *record.Attempt) bool {
	if !needsModel(at) || at.Trouble.Told || at.Marked() {
		return false
	}
	if at.UnderWay() {
		return at.Live() && at.OwesReply() && !at.Link.Greeting
	}
	// After a deadline the student may be long gone, and the whole class's grades are in the queue.
	byDeadline := at.Session.Ending == session.EndClosed || at.Session.Ending == session.EndTime
	return !byDeadline || at.Trouble.Reason != ""
}

func setWaitTimer(s *course.Scope, at *record.Attempt) {
	waiting := awaitsModel(at)
	switch {
	case waiting == at.Link.Waiting:
	case waiting:
		waitJob.Schedule(s.Tx, waitLane(s, at.Ref), s.Now.Add(longWait), at.Ref)
	default:
		job.Cancel(s.Tx, waitLane(s, at.Ref))
	}
	at.Link.Waiting = waiting
}

// explainWait tells a student, once for each wait, their place in the queue or
// the cause. If the cause is a failure, staff hear of it too.
func (d Dialogues) explainWait(s *course.Scope, r record.Ref) error {
	return d.change(s, r, func(at *record.Attempt) {
		at.Link.Waiting = false
		if !awaitsModel(at) {
			return
		}
		at.Trouble.Told = true
		failure := d.Scheduler.Status().Cause
		if failure == nil && at.Trouble.Reason != "" {
			failure = &session.ModelError{Failure: at.Trouble.Failure, Reason: at.Trouble.Reason}
		}
		if failure != nil {
			record.NoteFailure(s, failure, true)
		}
		n := WaitNotice{Result: report.ResultOf(s, record.Find(s, at.Assignment), at), Failing: failure != nil && !failure.Throttled}
		if ahead, queued := job.Ahead(s.Tx, askLane(s, at)); queued {
			n.Place = ahead + 1
		}
		s.Notify(n)
	})
}

// A WaitNotice tells a student why they wait for a reply or a grade.
type WaitNotice struct {
	report.Result
	Failing bool // the model fails, and is not merely busy
	Place   int  // in the queue; 0 if their call is on its way
}
