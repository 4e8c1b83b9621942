package talk

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

func status(c *command.Call) error {
	seats := seatsOf(c)
	if len(seats) == 0 {
		m := view.Say("You have no dialogue under way.")
		if at, ok := report.Newest(c.Scope, c.User.ID); ok && !at.UnderWay() {
			return c.Reply(m.Line("This is how your last one ended.").Append(report.Result(c.Scope, record.Find(c.Scope, at.Assignment), at)))
		}
		return c.Reply(m.Button("What is open", "list"))
	}
	shown, ok := live(seats)
	if !ok {
		shown = seats[len(seats)-1]
	}
	at := enter(c, shown)
	m := report.Status(c.Scope, at)
	if rest := slices.DeleteFunc(seats, func(seat record.Seat) bool { return seat.ID == shown.ID }); len(rest) > 0 {
		offerEach(c, rest, "resume", m.Note("You have %s paused.", view.Count(len(rest), "other dialogue", "other dialogues")))
	}
	return c.Reply(m)
}

func (h Host) leave(c *command.Call) error {
	seat, ok := live(seatsOf(c))
	if !ok {
		return view.Refuse("You have no live dialogue to leave.").Then("Status", "status")
	}
	at := enter(c, seat)
	pause(at, c.At)
	h.advance(c.Scope, at)
	m, terms := view.Say("*%s* is paused, and your work is kept.", at.Title), at.Session.Terms
	if terms.TimeLimit > 0 {
		m.Line("Up to 15 minutes of the break count against your time, but you will have at least one more turn.")
	}
	if !terms.Closes.IsZero() {
		m.Line("Come back before it closes, %s.", c.Date(terms.Closes))
	}
	return c.Reply(m.Primary("Resume", report.About("resume", at.Ref)))
}

func (h Host) abandon(c *command.Call) error {
	seats := seatsOf(c)
	if seat, ok := live(seats); ok {
		seats = []record.Seat{seat}
	}
	at, err := choose(c, seats, "abandon")
	if err != nil {
		return err
	}
	as := record.Find(c.Scope, at.Assignment)
	uses := at.Session.Turns > 0 && !at.Preview()
	// A button offered before the first turn promised that no attempt is used.
	if want := map[bool]string{true: "attempt", false: "free"}[uses]; c.Arg("confirmed") != want {
		m := view.Say("Give up *%s*? It will not be graded, and uses no attempt.", at.Title)
		if uses {
			left := max(0, c.Terms(as.Activity, at.User).Attempts-at.Number)
			m = view.Say("Give up *%s*? It will not be graded, and still uses an attempt: you will have %d left.", at.Title, left)
		}
		return c.Reply(m.Danger("Abandon", report.About("abandon", at.Ref)+" confirmed="+want).Button("Keep going", report.About("resume", at.Ref)))
	}
	if !at.Session.Abandon(c.At) {
		return view.Refuse("*%s* has already reached its end, and is being wrapped up.", at.Title).Then("Status", "status")
	}
	at.Trouble = record.Trouble{}
	h.advance(c.Scope, at)
	m := report.NextSteps(c.Scope, as, at, view.Say("*%s* is abandoned. Its transcript is kept.", at.Title))
	if at.Line.Conversation != "" {
		at.Tell(c.Scope, new(view.Message).Note("%s · %s", at.Title, at.Status().Label()), false)
	}
	return c.Reply(m)
}
