package talk

import (
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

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
	m.Item("`/challenge abandon`: give it up, ungraded")
	return c.Reply(m.Line("If you are stuck, say what you are unsure of.").Button("Status", "status").Button("All commands", "help"))
}

// stray answers prose that is no turn, from someone who may think that it is.
// The attempt is the conversation's last, if it has had one.
func stray(c *command.Call, text chat.Text, at *record.Attempt) (taken bool, err error) {
	if paste := strings.TrimSpace(text.Text) == "" && len(text.Files) > 0; !c.Prose && !paste {
		return false, nil
	}
	seats := seatsOf(c)
	seat, elsewhere := live(seats)
	if at != nil && at.UnderWay() && !slices.ContainsFunc(seats, func(seat record.Seat) bool { return seat.ID == at.ID }) {
		at = nil // it is withdrawn
	}
	if at == nil && len(seats) > 0 {
		at = enter(c, seats[len(seats)-1])
	}
	switch {
	case elsewhere && seat.Conversation == "":
		return true, c.Reply(view.Say("Your dialogue is still being opened, so that was not counted. Send it again once it has begun."))
	case elsewhere:
		at = enter(c, seat)
		m := view.Say("That was not counted. *%s* goes on in a conversation of its own: %s.", at.Title, view.Link(seat.Conversation, "see your messages"))
		return true, c.Reply(m.Primary("Continue", report.About("resume", at.Ref)))
	case at == nil, !at.UnderWay() && !c.Prose:
		return false, nil
	case at.UnderWay():
		m := view.Say("*%s* is paused, so that was not counted. Resume it, and send that again.", at.Title)
		return true, c.Reply(m.Primary("Resume", report.About("resume", at.Ref)))
	}
	m := view.Say("*%s* has ended, so that is no turn. Messages here are now read as commands, such as `list`.", at.Title)
	return true, c.Reply(report.NextSteps(c.Scope, record.Find(c.Scope, at.Assignment), at, m))
}
