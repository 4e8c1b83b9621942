package talk

import (
	"errors"
	"time"

	"github.com/agon-chat/agon/bot/internal/course"
	"github.com/agon-chat/agon/bot/internal/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/job"
	"github.com/agon-chat/agon/bot/internal/view"
	"github.com/agon-chat/agon/session"
)

// An outage is waited out for as long as it lasts. A bad answer costs tokens,
// and may come every time, so these are all the waits after one.
var (
	turnWaits  = []time.Duration{0, 0, 10 * time.Second, 30 * time.Second, time.Minute, 5 * time.Minute, 10 * time.Minute}
	gradeWaits = []time.Duration{0, 0, 10 * time.Second, time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 6 * time.Hour, 12 * time.Hour}
)

// briefPause is a rate limit that nobody need hear of.
const briefPause = 10 * time.Second

// asModelError hides the text of any other error, which nobody has made fit to show.
func asModelError(err error) *session.ModelError {
	if failure, ok := errors.AsType[*session.ModelError](err); ok {
		return failure
	}
	return &session.ModelError{Failure: session.FailUnavailable, Reason: "The model gave no answer."}
}

// failed deals with a call that failed. It returns the error with which the
// job waits, or nil for it to go straight on.
func failed(s *course.Scope, at *record.Attempt, failure *session.ModelError) error {
	if failure.Failure == session.FailTooLong && at.Session.Shorten(at.Session.Next().Revision) {
		return nil
	}
	t, wait, waits := &at.Trouble, failure.RetryAfter, turnWaits
	if !at.UnderWay() {
		waits = gradeWaits
	}
	first := t.Reason == ""
	t.Reason = failure.Reason
	switch bad := failure.Failure == session.FailBadAnswer; {
	case at.Marked(): // staff have given the score that was wanted
		t.GaveUp = true
		return nil
	case bad && t.BadAnswers >= len(waits):
		stopAsking(at)
		return nil
	case bad:
		wait = waits[t.BadAnswers]
		if t.BadAnswers++; wait == 0 {
			return nil
		}
	case first && wait > 0 && wait <= briefPause:
		return job.Later(wait, failure)
	}
	record.NoteFailure(s, failure, !t.Told)
	if !t.Told {
		t.Told = true
		reassure(s, at)
	}
	return job.Later(wait, failure)
}

// reassure tells a student who is waiting that nothing is lost.
func reassure(s *course.Scope, at *record.Attempt) {
	transcript := at.Session.Transcript
	switch {
	case !at.UnderWay():
		at.Tell(s, report.Result(s, record.Find(s, at.Assignment), at), false)
	case len(transcript) == 0:
		at.Tell(s, view.Say("The model is not answering just now. Your dialogue will begin here by itself, and the wait costs you no time."), false)
	case transcript[len(transcript)-1].Speaker == session.Student:
		at.Tell(s, view.Say("Your turn is safe, but the model is not answering just now. The reply will come here by itself, and the wait costs you no time."), false)
	}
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

// giveUp makes amends for a job that was parked.
func (h Host) giveUp(s *course.Scope, r record.Ref) error {
	return h.change(s, r, func(at *record.Attempt) {
		at.Trouble.Reason = "The bot met a fault of its own."
		stopAsking(at)
	})
}
