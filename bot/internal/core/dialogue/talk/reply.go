package talk

import (
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/session"
)

// A ReplyNotice has a face deliver what the agent says. If the session has a
// conversation, the face then calls [Dialogues.Delivered] with the Revision.
type ReplyNotice struct {
	report.Session
	Reply    *session.Reply
	Revision int
	// Unread says that the student has written more than this reply has read.
	Unread bool
	// Result is set if the reply ends a worksheet.
	Result *report.Result
}

// sendReply sends the reply that is waiting, if any. With no conversation it
// waits for the student's return, but it must not hold up an ending.
func sendReply(s *course.Scope, at *record.Attempt) {
	for {
		step := at.Session.Next()
		switch {
		case step.Reply == nil, at.Link.Sending == step.Revision, at.Link.Greeting:
			return
		case at.OnSite(): // to be stored is to be delivered
		case at.Link.Conversation != "":
			at.Link.Sending = step.Revision
			notifyReply(s, at, step)
			return
		case step.Reply.Kind == session.ReplyClosing:
			notifyReply(s, at, step)
		case step.Reply.Kind != session.ReplyWarning && !at.Session.Over():
			return
		}
		at.Session.Delivered(step.Revision, s.Now)
		at.Trouble.Told = at.Trouble.Told && !at.OnSite()
	}
}

func notifyReply(s *course.Scope, at *record.Attempt, step session.Step) {
	n := ReplyNotice{Session: report.SessionOf(s, at), Reply: step.Reply, Revision: step.Revision, Unread: held(at.Session) > 0}
	if at.Session.Status == session.AwaitingReview {
		n.Result = new(report.ResultOf(s, record.Find(s, at.Assignment), at))
	}
	s.Notify(n)
}

// held counts the student's messages that are part of no turn.
func held(s *session.Session) (n int) {
	for _, l := range s.Transcript {
		if l.Uncounted && l.Turn == s.Turns {
			n++
		}
	}
	return n
}

// An UndeliveredNotice tells a student that a reply could not reach them, and that their session is paused.
type UndeliveredNotice struct {
	report.Session
	Failed *chat.Error
}

// Delivered takes the outcome of a reply. The student's clock starts when one has arrived.
func (d Dialogues) Delivered(s *course.Scope, r report.Ref, revision int, sent Delivery) error {
	return d.change(s, r, func(at *record.Attempt) {
		if at.Link.Sending != revision {
			return
		}
		at.Link.Sending = 0
		at.Trouble.Told = false
		if sent.Failed == nil {
			at.Session.Delivered(revision, sent.At)
			return
		}
		at.LoseConversation(s)
		if !at.Session.Over() && !at.Link.Greeting {
			pause(at, s.Now)
			s.Notify(UndeliveredNotice{report.SessionOf(s, at), sent.Failed})
		}
	})
}
