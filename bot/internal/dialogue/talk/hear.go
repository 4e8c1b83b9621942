package talk

import (
	"regexp"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/command"
	"github.com/agon-chat/agon/bot/internal/course"
	"github.com/agon-chat/agon/bot/internal/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/view"
	"github.com/agon-chat/agon/session"
)

// mostWaiting bounds the messages that may pile up before one reply.
const mostWaiting = 20

// Hear takes a private message, if it is meant for a dialogue.
func (h Host) Hear(c *command.Call, text chat.Text) (taken bool, err error) {
	place, known := record.InConversation(c.Tx, c.Course.Platform, c.Conversation)
	if !known {
		return stray(c, nil)
	}
	if place.User != c.User.ID { // a visitor to a thread, whom the bot leaves to talk to its owner
		return true, nil
	}
	c.Course, _ = course.Get(c.Tx, place.Course)
	at, ok := record.Get(c.Scope, place.Ref)
	if !ok {
		return stray(c, nil)
	}
	if !listens(c, at) {
		return stray(c, at)
	}
	if word, ok := session.CommandWord(text.Text); ok && len(text.Files) == 0 {
		return true, h.obey(c, word)
	}
	m := message{Ref: at.Ref, Text: anonymous(text.Text, text.Mentions), Files: text.Files, At: c.At}
	switch {
	case held(at.Session)+at.Line.Unread >= mostWaiting:
		if !at.Line.Flooded {
			at.Line.Flooded = true
			at.Tell(c.Scope, view.Say("That is %d messages ahead of the reply, which is the limit. Wait for it: this one, and any more until then, are not kept.", mostWaiting), false)
		}
	case len(m.Files) > 0 || at.Line.Unread > 0:
		at.Line.Unread++
		readJob.Add(c.Tx, readLane(c.Scope, at.Ref), m)
	default:
		take(c.Scope, at, m.Text, m.At)
	}
	h.advance(c.Scope, at)
	return true, nil
}

// listens reports whether the attempt was live when a message was sent.
func listens(c *command.Call, at *record.Attempt) bool {
	return at.Live() || at.Session.Away() && at.UnderWay() && c.At.Before(at.Line.Left) || reopens(c.Scope, at, c.At)
}

// reopens reports whether a message that was sent in time can still undo a
// deadline's ending. It cannot once something has been built on that.
func reopens(s *course.Scope, at *record.Attempt, sent time.Time) bool {
	ending := at.Session.Ending
	if ending != session.EndTime && ending != session.EndClosed || !sent.Before(at.Session.Ended) || at.Marked() {
		return false
	}
	latest, _ := record.AttemptsOf(s, at.Assignment, at.User).Latest()
	_, busy := live(record.SeatsOf(s.Tx, s.Course.Platform, at.User))
	return latest.ID == at.ID && !busy
}

// take gives a message to its session, and tells the student if it is no turn.
func take(s *course.Scope, at *record.Attempt, text string, sent time.Time) {
	// A message would resume a paused session, though another may be live by now.
	if at.Session.Away() && !sent.Before(at.Line.Left) {
		sent = at.Line.Left.Add(-time.Nanosecond)
	}
	heard := session.HeardLate
	if at.UnderWay() || reopens(s, at, sent) {
		heard = at.Session.Hear(text, sent)
	}
	switch heard {
	case session.HeardTooLong:
		at.Tell(s, tooLong(), false)
	case session.HeardLate:
		at.Tell(s, view.Say("That came after *%s* had ended, so it does not count. All that you sent in time does.", at.Title), false)
	case session.HeardTurn:
		at.Trouble.GaveUp = false // of a grade, if this has reopened the session
	}
}

func tooLong() *view.Message {
	return view.Say("That is too long: a turn may have %s characters. It was not counted, so shorten it and send it again.", view.Number(session.MaxTurnLength))
}

// obey carries out a lone command word.
func (h Host) obey(c *command.Call, word string) error {
	switch word {
	case "status":
		return status(c)
	case "leave":
		return h.leave(c)
	}
	m := view.Say("You are in a dialogue, and each message here is a turn. Answer in your own words; it ends by itself, and is then graded.")
	m.Item("`status`: turns, time and milestones so far").Item("`leave`: pause it, and come back later")
	return c.Reply(m.Line("If you are stuck, say what you are unsure of.").Button("Status", "status").Button("All commands", "help"))
}

// stray answers prose that is no turn, from someone who may think that it is.
// The attempt is the conversation's last, if it has had one.
func stray(c *command.Call, at *record.Attempt) (taken bool, err error) {
	if !c.Prose {
		return false, nil
	}
	seat, elsewhere := live(seatsOf(c))
	switch {
	case elsewhere && seat.Conversation == "":
		return true, c.Reply(view.Say("Your dialogue is still being opened, so that was not counted. Send it again once it has begun."))
	case elsewhere:
		at = enter(c, seat)
		m := view.Say("That was not counted: *%s* goes on in %s.", at.Title, view.Link(seat.Conversation, "its own conversation"))
		return true, c.Reply(m.Primary("Continue", report.About("resume", at.Ref)))
	case at == nil:
		return false, nil
	case at.UnderWay():
		m := view.Say("*%s* is paused, so that was not counted. Resume it, and send that again.", at.Title)
		return true, c.Reply(m.Primary("Resume", report.About("resume", at.Ref)))
	}
	m := view.Say("*%s* has ended, so that is no turn. Messages here are now read as commands, such as `list`.", at.Title)
	return true, c.Reply(report.NextSteps(c.Scope, record.Find(c.Scope, at.Assignment), at, m))
}

// platformID matches a mention of a Slack or a Discord id.
var platformID = regexp.MustCompile(`@[!&]?(?:[0-9]{15,}|[UWS][0-9][0-9A-Z]{7,})\b`)

// anonymous takes out of a message the ids that its mentions put in, which no model may read.
func anonymous(text string, mentions []chat.User) string {
	const someone = "@someone"
	text = platformID.ReplaceAllString(text, someone)
	for _, u := range mentions {
		if u.ID != "" {
			text = strings.ReplaceAll(text, "@"+string(u.ID), someone)
		}
	}
	return text
}
