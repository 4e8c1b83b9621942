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

func rereadLane(s *course.Scope, at *record.Attempt) job.Lane {
	return at.Lane(s, course.Rereads(at.Address(s).Platform), "reread")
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
	if at, ok := record.Get(s, r); ok && endsInSilence(at, due.Until) && mayHaveLost(s, at.Address(s).Platform) {
		rereadJob.Add(s.Tx, rereadLane(s, at), due)
		return nil
	}
	return d.tick(s, due)
}

// mayHaveLost reports whether a platform can lose messages while it is connected, and can now be asked for them.
func mayHaveLost(s *course.Scope, p chat.PlatformName) bool {
	_, rereads := s.Platform(p).(chat.Rereader)
	return rereads && s.CaughtUp(p)
}

func (d Dialogues) reread(ctx context.Context, run *job.Run, due deadline) error {
	var (
		platform     chat.Rereader
		conversation chat.Conversation
	)
	err := course.View(ctx, run, func(s *course.Scope) error {
		if at, ok := record.Get(s, due.Ref); ok && endsInSilence(at, due.Until) {
			platform, _ = s.Platform(at.Address(s).Platform).(chat.Rereader)
			conversation = inbox.Conversation(s.Tx, at.Address(s).Platform, at.Link.Conversation)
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
