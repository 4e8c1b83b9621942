package talk

import (
	"fmt"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/session"
)

// moveToSite has a session go on in the browser. It needs no greeting, since its page shows all that has been said.
func moveToSite(by course.Participant, at *record.Attempt) {
	if at.Link.Conversation == "" { // the student had no way to answer
		at.Session.ForgiveGap(by.Now)
	}
	at.LoseConversation(by.Scope)
	at.Link.Via, at.Link.Greeting, at.Link.Sending = by.SiteAddress(), false, 0
	at.Link.Conversation = chat.ChannelID(fmt.Sprint("session-", at.ID))
}

// A Turn is a message to one of the caller's sessions on the site.
type Turn struct {
	Assignment course.ActivityID // empty for a preview
	Session    int64
	Text       string
}

// TurnField is the field of each refusal of a [Turn].
const TurnField = "text"

// Say gives a session on the site a message. Where [Dialogues.Hear] sends a notice, Say refuses, so that the student keeps their text.
func (d Dialogues) Say(by course.Participant, turn Turn) error {
	at, ok := record.AttemptsOf(by.Scope, turn.Assignment, by.ID).Latest()
	var refused *refusal.Error
	switch {
	case !ok || at.ID != turn.Session || !at.UnderWay() && !reopens(by.Scope, at, by.At):
		refused = refusal.Conflict("This dialogue has ended, so that was not sent.")
	case !at.OnSite():
		refused = refusal.Conflict("This dialogue has moved to chat, so that was not sent. Bring it back here, and send it again.")
	case !listens(by.Scope, at, by.At):
		refused = refusal.Conflict("This dialogue is paused, so that was not sent. Resume it, and send it again.")
	case waiting(at) >= MostWaiting:
		refused = refusal.Limit("That is %d messages ahead of the reply, which is the limit. Wait for the reply.", MostWaiting)
	default:
		refused = whyNoTurn(at.Session.Hear(anonymous(turn.Text, nil), by.At))
	}
	if refused != nil {
		return refused.At(TurnField)
	}
	at.Trouble.GaveUp = false
	d.advance(by.Scope, at)
	return nil
}

func whyNoTurn(heard session.Heard) *refusal.Error {
	switch heard {
	case session.HeardEmpty:
		return refusal.Invalid("Write your answer first.")
	case session.HeardCommand:
		return refusal.Invalid("That word alone is not an answer, and cost no turn. If you are stuck, say what you are unsure of.")
	case session.HeardTooLong:
		return refusal.Limit("That is too long: a turn may have %s characters. Shorten it, and send it again.", phrase.Number(session.MaxTurnLength))
	case session.HeardLate:
		return refusal.Conflict("This dialogue has ended, so that was not sent.")
	}
	return nil
}
