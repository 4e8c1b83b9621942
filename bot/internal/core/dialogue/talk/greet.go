package talk

import (
	"fmt"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/session"
)

// A greeting is the message that opens a conversation or takes it up again.
// The command that led to it is answered once it is known how that went.
type greeting struct {
	Ref     record.Ref   `json:"ref"`
	ReplyTo chat.Address `json:"reply_to"`
	Opens   bool         `json:"opens,omitempty"`
	// Anew says that the student asked for another conversation, as one who has
	// left a private thread must. The old one worked, so its gap is not forgiven.
	Anew   bool   `json:"anew,omitempty"`
	Paused string `json:"paused,omitempty"` // the title of the dialogue that was left for this one
}

const (
	greetingHook outbox.Hook[greeting] = "dialogue.greeting"
	delayHook    outbox.Hook[greeting] = "dialogue.greeting.delayed"
)

func greet(s *course.Scope, at *record.Attempt, g greeting) {
	g.Ref, g.Opens, at.Line.Greeting = at.Ref, at.Line.Conversation == "", true
	l := outbox.Letter{To: at.Address(), Message: view.Say("Back to *%s*.", at.Title), Then: greetingHook.With(g)}
	if g.Opens || at.Session.Turns == 0 {
		l.Message = briefing(s, at)
	}
	if g.Opens {
		l.To.Channel, l.Open = s.Course.Channel, course.ConversationTitle
		l.Delayed = delayHook.With(g)
	}
	if g.Opens && !g.Anew {
		at.Session.ForgiveGap(s.Now)
	}
	l.Message.Append(whereItStands(s, at))
	s.Send(l)
}

func briefing(s *course.Scope, at *record.Attempt) *view.Message {
	terms, m := at.Session.Terms, view.Title("%s", at.Title)
	if terms.Worksheet {
		m = view.Title("%s (worksheet mode)", at.Title)
	}
	which := "Preview, which counts nowhere"
	if a, ok := s.Activity(at.Assignment); ok {
		which = fmt.Sprintf("Attempt %d of %d", at.Number, max(at.Number, s.Terms(a, at.User).Attempts))
	}
	m.Append(report.Task(at.Session.Brief, terms.Theme))
	return m.Note("%s · %s. Answer here; `status`, `leave` and `help` cost no turn.", which, report.Limits(terms.TimeLimit))
}

// whereItStands repeats what the student has to answer.
func whereItStands(s *course.Scope, at *record.Attempt) *view.Message {
	m := new(view.Message)
	if step := at.Session.Next(); step.Reply != nil || len(at.Session.Transcript) == 0 {
		return m
	} else if step.Call != "" {
		return m.Note("A reply is on its way.")
	}
	for _, l := range slices.Backward(at.Session.Transcript) {
		if l.Speaker == session.Agent {
			m.Append(spoken(l.Text))
			break
		}
	}
	return m.Note("%s", report.Clock(at.Session, s.Now))
}

// explainDelay tells a student when their conversation will open.
func explainDelay(s *course.Scope, g greeting, r outbox.Result) error {
	at, ok := record.Get(s, g.Ref)
	if !ok || !at.UnderWay() {
		return nil
	}
	due := r.Due.Add(time.Minute - 1).Truncate(time.Minute)
	m := view.Say("The chat service limits how fast private conversations can be opened, so yours for *%s* is in a queue. It should open by itself at about %s.", at.Title, s.Date(due))
	m.Line("Your time does not run until then.")
	if closes := at.Session.Terms.Closes; !closes.IsZero() && !due.Before(closes) {
		m.Line("It closes before then, but this uses no attempt, and the staff can give you the time back.")
	}
	s.Send(outbox.Letter{To: g.ReplyTo, Message: m})
	return nil
}

func (h Host) greeted(s *course.Scope, g greeting, r outbox.Result) error {
	answer := func(m *view.Message) { s.Send(outbox.Letter{To: g.ReplyTo, Message: m}) }
	return h.change(s, g.Ref, func(at *record.Attempt) {
		at.Line.Greeting = false
		switch {
		case r.Failed != nil && !g.Opens && at.UnderWay():
			at.LoseConversation(s)
			greet(s, at, g)
			return
		case r.Failed != nil:
			pause(at, s.Now)
			m := view.Say("Your private conversation for *%s* could not be opened. %s", at.Title, r.Failed.Text)
			answer(m.Line("This has cost you no time and no attempt. If you cannot mend it, show this to the staff.").Primary("Try again", report.About("resume", at.Ref)))
			return
		case g.Opens && !g.Anew:
			at.Session.ForgiveGap(r.At)
		}
		// A DM that another dialogue has taken in the meantime stays that one's.
		at.Line.Conversation = r.Sent.Channel
		if _, taken := record.InConversation(s.Tx, s.Course.Platform, at.Line.Conversation); at.Live() || !taken {
			at.TakeConversation(s, at.Line.Conversation)
		}
		if g.Opens && !at.UnderWay() && at.Session.Turns == 0 {
			at.Line.Ended = false // so that advance reports the ending, now that there is somewhere to do so
			answer(view.Say("*%s* ended before your conversation could open, so this used no attempt.", at.Title))
			return
		}
		here := g.ReplyTo.Channel == at.Line.Conversation
		m := view.Say("*%s* is waiting for you in private: %s.", at.Title, view.Link(at.Line.Conversation, "see your messages"))
		if here {
			m = view.Say("*%s* is under way here.", at.Title)
		} else if !g.Opens {
			m.Button("I cannot open it", report.About("resume", at.Ref)+" anew=yes")
		}
		if g.Paused != "" {
			m.Line("One dialogue is live at a time, so *%s* is paused.", g.Paused)
		}
		// A slash command or a button needs its answer; a message does not.
		if !here || g.Paused != "" || g.ReplyTo.Token != "" {
			answer(m)
		}
	})
}
