package talk

import (
	"regexp"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/session"
)

// MostWaiting bounds the messages that may pile up before one reply.
const MostWaiting = 20

// Heard is what became of a message.
type Heard struct {
	// Taken says that the message went to a session, or is none of the bot's business.
	Taken bool
	// Word is set if it is one of the words that cost no turn: "help", "status" or "leave".
	Word string
	// Last is the conversation's latest attempt, if it has one and did not take the message.
	Last *report.Result
}

// Hear gives a message to the dialogue of the conversation in which it was sent, in whichever course that is.
func (d Dialogues) Hear(by course.Visitor, conversation chat.ChannelID, text chat.Text) (Heard, error) {
	ref, known := record.InConversation(by.Tx, by.Caller.Platform, conversation)
	if !known {
		return Heard{}, nil
	}
	s, err := by.Enter(ref.Course)
	if err != nil {
		return Heard{}, err
	}
	if ref.User != by.MemberIn(s) { // a visitor to a thread, whom the bot leaves to talk to its owner
		return Heard{Taken: true}, nil
	}
	at, ok := record.Get(s, ref.Ref)
	if !ok {
		return Heard{}, nil
	}
	word, isWord := session.CommandWord(text.Text)
	if listening := listens(s, at, by.At); !listening || isWord && len(text.Files) == 0 {
		heard := Heard{Last: new(report.ResultOf(s, record.Find(s, at.Assignment), at))}
		if listening {
			heard.Word = word
		}
		return heard, nil
	}
	receive(s, at, message{Ref: at.Ref, Text: anonymous(text.Text, text.Mentions), Files: text.Files, At: by.At, Platform: by.Caller.Platform})
	d.advance(s, at)
	return Heard{Taken: true}, nil
}

func receive(s *course.Scope, at *record.Attempt, m message) {
	flooded := waiting(at) >= MostWaiting
	switch {
	case flooded && !at.Link.Flooded:
		tell(s, at, Flooded)
	case flooded:
	case len(m.Files) > 0 || at.Link.Unread > 0:
		at.Link.Unread++
		readJob.Add(s.Tx, readLane(s, at.Ref, m.Platform), m)
	default:
		take(s, at, m.Text, m.At)
	}
	at.Link.Flooded = flooded
}

// listens reports whether the attempt was live when a message was sent.
func listens(s *course.Scope, at *record.Attempt, sent time.Time) bool {
	return (at.UnderWay() || reopens(s, at, sent)) && (!at.Session.Away() || sent.Before(at.Link.Left))
}

// waiting counts the messages that have piled up. Those held do not count once
// the reply is out, since only another message can start their turn.
func waiting(at *record.Attempt) int {
	if step := at.Session.Next(); step.Call == "" && step.Reply == nil {
		return at.Link.Unread
	}
	return at.Link.Unread + held(at.Session)
}

// reopens reports whether a message that was sent in time can still undo a
// deadline's ending. It cannot once something has been built on that.
func reopens(s *course.Scope, at *record.Attempt, sent time.Time) bool {
	ending := at.Session.Ending
	if ending != session.EndTime && ending != session.EndClosed || !sent.Before(at.Session.Ended) || at.Marked() {
		return false
	}
	latest, _ := record.AttemptsOf(s, at.Assignment, at.User).Latest()
	_, busy := live(record.ActiveOf(s.Tx, s.Course.LoginOf(at.User)))
	return latest.ID == at.ID && !busy
}

// take gives a message to its session, and tells the student if it is no turn.
func take(s *course.Scope, at *record.Attempt, text string, sent time.Time) {
	// A message would resume a paused session, though another may be live by now.
	if at.Session.Away() && !sent.Before(at.Link.Left) {
		sent = at.Link.Left.Add(-time.Nanosecond)
	}
	heard := session.HeardLate
	if at.UnderWay() || reopens(s, at, sent) {
		heard = at.Session.Hear(text, sent)
	}
	switch heard {
	case session.HeardTooLong:
		if held(at.Session) > 0 {
			tell(s, at, TooLongWithHeld)
		} else {
			tell(s, at, TooLong)
		}
	case session.HeardLate:
		tell(s, at, Late)
	case session.HeardTurn:
		at.Trouble.GaveUp = false // of a grade, if this has reopened the session
	}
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
