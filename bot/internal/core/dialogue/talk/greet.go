package talk

import (
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/session"
)

// A Greeting is the message that opens a conversation or takes it up again. A
// face keeps it until it knows how the delivery went, and then calls [Dialogues.Greeted].
type Greeting struct {
	Ref report.Ref `json:"ref"`
	// ReplyTo is where the student asked, and is still owed an answer.
	ReplyTo course.Address `json:"reply_to"`
	Opens   bool           `json:"opens,omitempty"` // the session has no conversation yet
	// Anew says that the student asked for another conversation, as one who has
	// left a private thread must. The old one worked, so its gap is not forgiven.
	Anew   bool   `json:"anew,omitempty"`
	Paused string `json:"paused,omitempty"` // the title of the dialogue that was left for this one
}

// A GreetingNotice has a face deliver a Greeting.
type GreetingNotice struct {
	Greeting Greeting
	report.Session
	Task     report.Task
	Readings []report.Reading
	Attempts int // how many the student has in all; 0 for a preview
	// Begun says that something has been said, and that no reply is waiting to be sent.
	Begun bool
	// Question is what the agent last said.
	Question string
}

func greet(s *course.Scope, at *record.Attempt, g Greeting) {
	g.Ref = at.Ref
	g.Opens = at.Link.Conversation == ""
	at.Link.Greeting = true
	if g.Opens && !g.Anew {
		at.Session.ForgiveGap(s.Now)
	}
	n := GreetingNotice{
		Greeting: g, Session: report.SessionOf(s, at), Task: report.TaskOf(at.Session.Brief, at.Session.Terms.Theme),
		Readings: at.PlayedUnder(s).Readings,
		Begun:    at.Session.Next().Reply == nil && len(at.Session.Transcript) > 0,
	}
	if a, ok := s.Activity(at.Assignment); ok {
		n.Attempts = max(at.Number, s.Terms(a, at.User).Attempts)
	}
	for _, l := range at.Session.Transcript {
		if l.Speaker == session.Agent {
			n.Question = l.Text
		}
	}
	s.Notify(n)
}

// A Delivery is how a greeting or a reply fared.
type Delivery struct {
	At           time.Time
	Conversation chat.ChannelID // where it arrived
	Failed       *chat.Error    // why it did not, if it did not
}

// A GreetedNotice answers the request that led to a Greeting.
type GreetedNotice struct {
	Greeting Greeting
	report.Session
	Failed *chat.Error // why no conversation could be opened, if none could
}

// Greeted takes the outcome of a greeting. If an old conversation no longer works, it greets in a new one.
func (d Dialogues) Greeted(s *course.Scope, g Greeting, sent Delivery) error {
	return d.change(s, g.Ref, func(at *record.Attempt) {
		if at.OnSite() { // the student moved there while this greeting was on its way
			return
		}
		at.Link.Greeting = false
		switch {
		case sent.Failed != nil && !g.Opens && at.UnderWay():
			at.LoseConversation(s)
			greet(s, at, g)
			return
		case sent.Failed != nil:
			pause(at, s.Now)
		default:
			connect(s, at, g, sent)
		}
		s.Notify(GreetedNotice{g, report.SessionOf(s, at), sent.Failed})
	})
}

// connect gives an attempt the conversation in which its greeting arrived.
func connect(s *course.Scope, at *record.Attempt, g Greeting, sent Delivery) {
	if g.Opens && !g.Anew {
		at.Session.ForgiveGap(sent.At)
	}
	at.Link.Conversation = sent.Conversation
	// A DM that another dialogue has taken in the meantime stays that dialogue's.
	if _, taken := record.InConversation(s.Tx, at.Address(s).Platform, sent.Conversation); at.Live() || !taken {
		at.TakeConversation(s, sent.Conversation)
	}
	if g.Opens && !at.UnderWay() && at.Session.Turns == 0 {
		at.Link.Ended = false // so that advance reports the ending, now that there is somewhere to do so
	}
}

// Lookup describes the attempt that a face has kept a Ref to, unless it has been erased or replaced.
func Lookup(s *course.Scope, r report.Ref) (report.Session, bool) {
	at, ok := record.Get(s, r)
	if !ok {
		return report.Session{}, false
	}
	return report.SessionOf(s, at), true
}

// Exists reports whether a person still has an attempt of that number, and so has not been erased.
func Exists(s *course.Scope, r report.Ref) bool { return record.Exists(s, r) }
