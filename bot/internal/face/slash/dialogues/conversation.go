package dialogues

import (
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/talk"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/face/slash/templates"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/session"
)

const (
	greetingHook outbox.Hook[talk.Greeting] = "dialogue.greeting"
	delayHook    outbox.Hook[talk.Greeting] = "dialogue.greeting.delayed"
	replyHook    outbox.Hook[sentReply]     = "dialogue.reply"
)

type sentReply struct {
	Ref      report.Ref `json:"ref"`
	Revision int        `json:"revision"`
}

func delivery(r outbox.Result) talk.Delivery {
	return talk.Delivery{At: r.At, Conversation: r.Sent.Channel, Failed: r.Failed}
}

func greet(s *course.Scope, n talk.GreetingNotice) {
	m := view.Say("Back to *%s*.", n.Title)
	if n.Greeting.Opens || n.Turns == 0 {
		m = briefing(n)
	}
	if n.Begun && n.AwaitsModel {
		m.Note("A reply is on its way.")
	} else if n.Begun {
		m.Append(spoken(n.Question)).Note("%s", clock(n.Session, s.Now))
	}
	l := outbox.Letter{Message: m, Then: greetingHook.With(n.Greeting)}
	if !n.Greeting.Opens {
		send.To(s, n.Address, l)
		return
	}
	l.Delayed = delayHook.With(n.Greeting)
	send.Opening(s, n.Address, l)
}

func briefing(n talk.GreetingNotice) *view.Message {
	m := view.Title("%s", n.Title)
	if n.Terms.Worksheet {
		m = view.Title("%s (worksheet mode)", n.Title)
	}
	which := phrase.New("Attempt %d of %d", n.Number, n.Attempts)
	if n.Preview() {
		which = phrase.New("Preview, which counts nowhere")
	}
	if len(n.Readings) > 0 && !n.Preview() {
		m.Button("Get the readings", "show "+string(n.Assignment))
	}
	return m.Append(task(n.Task)).Append(templates.Readings(n.Readings)).Note("%s · %s. Answer here; `status`, `leave` and `help` cost no turn.", which, limits(n.Terms.TimeLimit))
}

func (d commands) greeted(s *course.Scope, g talk.Greeting, r outbox.Result) error {
	return d.Talk.Greeted(s, g, delivery(r))
}

// answerGreeted answers the command that led to a greeting.
func answerGreeted(s *course.Scope, n talk.GreetedNotice) {
	g := n.Greeting
	here := g.ReplyTo.Channel == n.Address.Channel
	var m *view.Message
	switch {
	case n.Failed != nil:
		m = view.Say("Your private conversation for *%s* could not be opened. %s", n.Title, n.Failed.Text)
		m.Line("This has cost you no time and no attempt. If you cannot mend it, show this to the staff.").Primary("Try again", about("resume", n.Ref))
		offerSite(s, m, n.Ref)
		g.Paused = ""
	case g.Opens && !n.UnderWay() && n.Turns == 0:
		m = view.Say("*%s* ended before your conversation could open, so this used no attempt.", n.Title)
		g.Paused = ""
	case here && g.Paused == "" && g.ReplyTo.Token == "": // a slash command or a button needs its answer; a message does not
		return
	case here:
		m = view.Say("*%s* is under way here.", n.Title)
	default:
		m = view.Say("*%s* is waiting for you in private: %s.", n.Title, view.Link(n.Address.Channel, "see your messages"))
		if !g.Opens {
			m.Button("I cannot open it", about("resume", n.Ref)+" anew=yes")
		}
	}
	if g.Paused != "" {
		m.Line("One dialogue is live at a time, so *%s* is paused.", g.Paused)
	}
	send.To(s, g.ReplyTo, outbox.Letter{Message: m})
}

// offerSite adds the way to go on in a browser, for a student whose conversation cannot be opened.
func offerSite(s *course.Scope, m *view.Message, r report.Ref) {
	if s.SiteURL() != "" && !r.Preview() {
		m.Line("You can do it in your browser now instead.").Button("Open in the browser", "web assignment="+string(r.Assignment))
	}
}

// explainDelay tells a student when their conversation will open.
func explainDelay(s *course.Scope, g talk.Greeting, r outbox.Result) error {
	waiting, ok := talk.Lookup(s, g.Ref)
	if !ok || !waiting.UnderWay() || waiting.Address.Platform == course.Web {
		return nil
	}
	due := r.Due.Add(time.Minute - 1).Truncate(time.Minute)
	m := view.Say("The chat service limits how fast private conversations can be opened, so yours for *%s* is in a queue.", waiting.Title)
	m.Also("It should open by itself at about %s.", s.Date(due)).Line("Your time does not run until then.")
	if closes := waiting.Terms.Closes; !closes.IsZero() && !due.Before(closes) {
		m.Line("It closes before then, but this uses no attempt, and the staff can give you the time back.")
	}
	offerSite(s, m, g.Ref)
	send.To(s, g.ReplyTo, outbox.Letter{Message: m})
	return nil
}

func sendReply(s *course.Scope, n talk.ReplyNotice) {
	m := new(view.Message)
	for _, label := range n.Reply.Milestones {
		m.Milestone("%s", phrase.Word(label))
	}
	m.Append(spoken(n.Reply.Text))
	switch {
	case n.Result != nil:
		nextSteps(*n.Result, m.Note("%s · %s", n.Title, phrase.Word(n.Status.Label())))
	case n.Reply.Kind == session.ReplyClosing:
		m.Note("%s · %s · your work is being graded", n.Title, phrase.Word(n.Status.Label()))
	case !n.Live: // it may land among the messages of another dialogue
		m.Note("%s · paused", n.Title).Button("Resume", about("resume", n.Ref))
	case n.Unread:
		m.Note("This reply had not read all that you wrote. The rest goes with your next message.")
		fallthrough
	default:
		m.Note("%s", clock(n.Session, s.Now))
	}
	l := outbox.Letter{Message: m}
	if n.Address.Channel != "" {
		l.Archive = n.Result != nil && n.MayArchive
		l.Then = replyHook.With(sentReply{n.Ref, n.Revision})
	}
	send.To(s, n.Address, l)
}

func (d commands) delivered(s *course.Scope, sent sentReply, r outbox.Result) error {
	return d.Talk.Delivered(s, sent.Ref, sent.Revision, delivery(r))
}

// spoken sets what the agent said. Text that is all markup is shown as it is.
func spoken(text string) *view.Message {
	if m := new(view.Message).Markdown(text); len(m.Blocks) > 0 {
		return m
	}
	return view.Say("%s", text)
}

// closingSoon is how near the closing date must be for each reply to count down to it.
const closingSoon = time.Hour

// clock says which turn is next, and how much time is left: of the student's
// own, or until the close if that comes first.
func clock(s report.Session, now time.Time) phrase.Phrase {
	left := s.Terms.TimeLimit - s.TimeUsed
	hasOwnTime := s.Terms.TimeLimit > 0 && left > 0

	turn := phrase.New("Next: turn %d of %d", s.Turns+1, session.MaxTurns)
	switch {
	case s.Terms.TimeLimit > 0 && !hasOwnTime:
		turn = phrase.New("Your time is used up, but you have one last turn")
	case s.Turns+1 >= session.MaxTurns:
		turn = phrase.New("Next: your last turn")
	case s.Terms.Worksheet: // it has said how many questions it has, which is fewer
		turn = phrase.New("Next: turn %d", s.Turns+1)
	}
	switch until := s.Terms.Closes.Sub(now); {
	case until > 0 && (until < left || until <= closingSoon && !hasOwnTime):
		return phrase.New("%s · closes in %s", turn, phrase.Duration(until))
	case hasOwnTime:
		return phrase.New("%s · %s left", turn, phrase.Duration(left))
	}
	return turn
}
