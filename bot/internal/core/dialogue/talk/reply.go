package talk

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/session"
)

type sentReply struct {
	Ref      record.Ref `json:"ref"`
	Revision int        `json:"revision"`
}

const replyHook outbox.Hook[sentReply] = "dialogue.reply"

// sendReply sends the reply that is waiting, if any. With no conversation it
// waits for the student's return, but it must not hold up an ending.
func sendReply(s *course.Scope, at *record.Attempt) {
	for {
		step, line := at.Session.Next(), &at.Line
		switch {
		case step.Reply == nil, line.Sending == step.Revision, line.Greeting:
			return
		case line.Conversation != "":
			line.Sending = step.Revision
			s.Send(outbox.Letter{
				To: at.Address(), Message: replyMessage(s, at, step.Reply), Archive: at.Session.Status == session.AwaitingReview && at.MayArchive(s),
				Then: replyHook.With(sentReply{at.Ref, step.Revision}),
			})
			return
		case step.Reply.Kind == session.ReplyClosing:
			s.Tell(at.User, replyMessage(s, at, step.Reply))
		case step.Reply.Kind != session.ReplyWarning && !at.Session.Over():
			return
		}
		at.Session.Delivered(step.Revision, s.Now)
	}
}

func replyMessage(s *course.Scope, at *record.Attempt, reply *session.Reply) *view.Message {
	m := new(view.Message)
	for _, label := range reply.Milestones {
		m.Milestone("%s", label)
	}
	m.Append(spoken(reply.Text))
	switch {
	case at.Session.Status == session.AwaitingReview:
		return report.NextSteps(s, record.Find(s, at.Assignment), at, m.Note("%s · %s", at.Title, at.Status().Label()))
	case reply.Kind == session.ReplyClosing:
		return m.Note("%s · %s · your work is being graded", at.Title, at.Status().Label())
	case at.Session.Away(): // it may land among the messages of another dialogue
		return m.Note("%s · paused", at.Title).Button("Resume", report.About("resume", at.Ref))
	case held(at.Session) > 0:
		m.Note("This reply had not read all that you wrote. The rest goes with your next message.")
	}
	return m.Note("%s", report.Clock(at.Session, s.Now))
}

// spoken sets what the agent said. Text that is all markup is shown as it is.
func spoken(text string) *view.Message {
	if m := new(view.Message).Markdown(text); len(m.Blocks) > 0 {
		return m
	}
	return view.Say("%s", text)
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

func (h Host) delivered(s *course.Scope, sent sentReply, r outbox.Result) error {
	return h.change(s, sent.Ref, func(at *record.Attempt) {
		if at.Line.Sending != sent.Revision {
			return
		}
		at.Line.Sending, at.Trouble.Told = 0, false
		if r.Failed == nil {
			at.Session.Delivered(sent.Revision, r.At)
			return
		}
		at.LoseConversation(s)
		if at.Session.Over() || at.Line.Greeting {
			return
		}
		pause(at, s.Now)
		m := view.Say("A reply in *%s* could not reach you. %s", at.Title, r.Failed.Text)
		m.Line("The dialogue is paused. Nothing is lost, and this costs you no time.")
		s.Tell(at.User, m.Primary("Resume", report.About("resume", at.Ref)))
	})
}
