package talk

import (
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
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
		return at.Live() && at.OwesReply() && !at.Line.Greeting
	}
	// After a deadline the student may be long gone, and the whole class's grades are in the queue.
	byDeadline := at.Session.Ending == session.EndClosed || at.Session.Ending == session.EndTime
	return !byDeadline || at.Trouble.Reason != ""
}

func setWaitTimer(s *course.Scope, at *record.Attempt) {
	waiting := awaitsModel(at)
	switch {
	case waiting == at.Line.Waiting:
	case waiting:
		waitJob.Schedule(s.Tx, waitLane(s, at.Ref), s.Now.Add(longWait), at.Ref)
	default:
		job.Cancel(s.Tx, waitLane(s, at.Ref))
	}
	at.Line.Waiting = waiting
}

// explainWait tells a student, once for each wait, their place in the queue or
// the cause. If the cause is a failure, staff hear of it too.
func (h Host) explainWait(s *course.Scope, r record.Ref) error {
	return h.change(s, r, func(at *record.Attempt) {
		at.Line.Waiting = false
		if !awaitsModel(at) {
			return
		}
		at.Trouble.Told = true
		failure := h.Scheduler.Status().Cause
		if failure == nil && at.Trouble.Reason != "" {
			failure = &session.ModelError{Failure: at.Trouble.Failure, Reason: at.Trouble.Reason}
		}
		if failure != nil {
			record.NoteFailure(s, failure, true)
		}
		at.Tell(s, waitMessage(s, at, failure), false)
	})
}

func waitMessage(s *course.Scope, at *record.Attempt, failure *session.ModelError) *view.Message {
	m := new(view.Message)
	switch {
	case !at.UnderWay():
		m = report.Result(s, record.Find(s, at.Assignment), at)
	case at.Session.Turns == 0:
		m.Line("Your dialogue will begin here by itself, and the wait costs you no time.")
	default:
		m.Line("Your turn is safe. The reply will come here by itself, and the wait costs you no time.")
	}
	switch ahead, queued := job.Ahead(s.Tx, askLane(s, at)); {
	case failure != nil && !failure.Throttled:
		m.Note("The model is not answering just now.")
	case queued:
		m.Note("The model is busy, and you are number %s in the queue.", view.Number(ahead+1))
	default:
		m.Note("The model is taking longer than usual to answer.")
	}
	return m
}
