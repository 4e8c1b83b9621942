package talk

import (
	"regexp"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/session"
)

// mostWaiting bounds the messages that may pile up before one reply.
const mostWaiting = 20

// Hear takes a private message, if it is meant for a dialogue.
func (h Host) Hear(c *command.Call, text chat.Text) (taken bool, err error) {
	place, known := record.InConversation(c.Tx, c.Course.Platform, c.Conversation)
	if !known {
		return stray(c, text, nil)
	}
	if place.User != c.User.ID { // a visitor to a thread, whom the bot leaves to talk to its owner
		return true, nil
	}
	c.Course, _ = course.Get(c.Tx, place.Course)
	at, ok := record.Get(c.Scope, place.Ref)
	if !ok {
		return stray(c, text, nil)
	}
	if !listens(c, at) {
		return stray(c, text, at)
	}
	if word, ok := session.CommandWord(text.Text); ok && len(text.Files) == 0 {
		return true, h.obey(c, word)
	}
	m := message{Ref: at.Ref, Text: anonymous(text.Text, text.Mentions), Files: text.Files, At: c.At}
	switch {
	case waiting(at) >= mostWaiting:
		if !at.Line.Flooded {
			at.Line.Flooded = true
			at.Tell(c.Scope, view.Say("That is %d messages ahead of the reply, which is the limit. Wait for it: this one, and any more until then, are not kept.", mostWaiting), false)
		}
	case len(m.Files) > 0 || at.Line.Unread > 0:
		at.Line.Unread, at.Line.Flooded = at.Line.Unread+1, false
		readJob.Add(c.Tx, readLane(c.Scope, at.Ref), m)
	default:
		at.Line.Flooded = false
		take(c.Scope, at, m.Text, m.At)
	}
	h.advance(c.Scope, at)
	return true, nil
}

// listens reports whether the attempt was live when a message was sent.
func listens(c *command.Call, at *record.Attempt) bool {
	return (at.UnderWay() || reopens(c.Scope, at, c.At)) && (!at.Session.Away() || c.At.Before(at.Line.Left))
}

// waiting counts the messages that have piled up. Those held do not count once
// the reply is out, since only another message can start their turn.
func waiting(at *record.Attempt) int {
	if step := at.Session.Next(); step.Call == "" && step.Reply == nil {
		return at.Line.Unread
	}
	return at.Line.Unread + held(at.Session)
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
		m := tooLong()
		if held(at.Session) > 0 {
			m.Line("That includes your earlier messages that no reply has read yet. Any short message brings them in.")
		}
		at.Tell(s, m, false)
	case session.HeardLate:
		at.Tell(s, view.Say("That came after *%s* had ended, so it does not count. All that you sent in time does.", at.Title), false)
	case session.HeardTurn:
		at.Trouble.GaveUp = false // of a grade, if this has reopened the session
	}
}

func tooLong() *view.Message {
	return view.Say("That is too long: a turn may have %s characters. It was not counted, so shorten it and send it again.", view.Number(session.MaxTurnLength))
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
