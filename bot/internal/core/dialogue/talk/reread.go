package talk

import (
	"context"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/machinery/inbox"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
)

// A deadline is a time-out or a close that waits until the history of its
// conversation has been read, in case the student was not silent after all.
type deadline struct {
	Ref record.Ref `json:"ref"`
	// Until is how far the session's clock may be moved after the reading.
	Until time.Time `json:"until"`
}

const rereadJob job.Kind[deadline] = "dialogue.reread"

func rereadLane(s *course.Scope, r record.Ref) job.Lane {
	return r.Lane(s, course.Rereads(s.Course.Platform), "reread")
}

// endsInSilence reports whether a tick would end a dialogue that is waiting for its student.
func endsInSilence(at *record.Attempt, tick time.Time) bool {
	step, terms := at.Session.Next(), at.Session.Terms
	silent := at.Live() && step.Call == "" && step.Reply == nil
	timedOut := terms.TimeLimit > 0 && at.Session.TimeUsed(tick) >= terms.TimeLimit
	closed := !terms.Closes.IsZero() && !tick.Before(terms.Closes)
	return silent && (timedOut || closed)
}

// wake is the session's timer. Where the platform may have lost a message, it leaves an ending to a rereadJob.
func (d Dialogues) wake(s *course.Scope, r record.Ref) error {
	due := deadline{Ref: r, Until: s.Now.Add(-course.Grace)}
	_, rereads := s.Platform().(chat.Rereader)
	if at, ok := record.Get(s, r); ok && rereads && endsInSilence(at, due.Until) {
		rereadJob.Add(s.Tx, rereadLane(s, r), due)
		return nil
	}
	return d.tick(s, due)
}

func (d Dialogues) reread(ctx context.Context, run *job.Run, due deadline) error {
	var (
		platform     chat.Rereader
		conversation chat.Conversation
	)
	err := course.View(ctx, run, func(s *course.Scope) error {
		platform, _ = s.Platform().(chat.Rereader)
		if at, ok := record.Get(s, due.Ref); ok && endsInSilence(at, due.Until) {
			conversation = inbox.Conversation(s.Tx, s.Course.Platform, at.Link.Conversation)
		}
		return nil
	})
	if err == nil && platform != nil && conversation.After != "" {
		err = platform.Reread(ctx, conversation)
	}
	if err != nil {
		return err
	}
	return course.Finish(ctx, run, func(s *course.Scope) error { return d.tick(s, due) })
}

// tick carries out what has fallen due, unless a message that may have been
// sent in time is being downloaded. The timer is then set again after the download.
func (d Dialogues) tick(s *course.Scope, due deadline) error {
	return d.change(s, due.Ref, func(at *record.Attempt) {
		job.Cancel(s.Tx, wakeLane(s, due.Ref))
		at.Link.Wake = time.Time{}
		if at.Link.Unread == 0 {
			at.Session.Tick(due.Until)
		}
	})
}
