package talk

import (
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/session"
)

func (h Host) start(c *command.Call) error {
	a, err := c.ActivityArg()
	if err != nil {
		return err
	}
	as, terms, mine := record.Of(c.Scope, a), c.Terms(a, c.User.ID), record.AttemptsOf(c.Scope, a.ID, c.User.ID)
	latest, begun := mine.Latest()
	refuse := func(r *view.Refusal) error {
		if mine.Used() > 0 {
			r.Button("Report", "report "+string(a.ID))
		}
		return r.Then("What is open", "list")
	}
	switch {
	case begun && latest.UnderWay():
		return h.takeUp(c, latest)
	case c.At.Before(terms.Opens):
		return refuse(view.Refuse("*%s* opens %s.", a.Title, c.Date(terms.Opens)))
	case terms.Closed(c.At):
		return refuse(view.Refuse("*%s* closed %s. The staff can give you an extension.", a.Title, c.Date(terms.Closes)))
	case mine.Used() >= terms.Attempts:
		return refuse(view.Refuse("You have used %s at *%s*, and have none left. The staff can give you another.", view.Count(mine.Used(), "attempt", "attempts"), a.Title))
	case h.Agent != nil && as.Spend(c.Scope, session.Usage{}):
		// A refusal would undo the message to staff.
		m := view.Say("*%s* cannot start just now, because it has used its allowance of the model. The staff have been told.", a.Title)
		return c.Reply(m.Button("Try again", "start "+string(a.ID)))
	}
	v := as.Version(c.Scope)
	ref := record.Ref{Assignment: a.ID, User: c.User.ID, Number: mine.Used() + 1}
	return h.begin(c, ref, v, session.Terms{Theme: as.Theme, TimeLimit: report.Allowed(v.TimeLimit, terms), Closes: terms.Closes})
}

func (h Host) preview(c *command.Call) error {
	v, err := template.Draft(c.Scope, c.Arg("template"))
	if err != nil {
		return err
	}
	return h.begin(c, record.Ref{User: c.User.ID, Number: 1}, v, session.Terms{Theme: c.Arg("theme"), TimeLimit: v.TimeLimit})
}

// begin makes a session. It takes the place, and the conversation, of one that used no attempt.
func (h Host) begin(c *command.Call, ref record.Ref, v template.Version, terms session.Terms) (err error) {
	ref.ID, terms.Worksheet = c.Tx.Next("dialogue.session"), h.Agent == nil
	at := &record.Attempt{Ref: ref, Title: v.Title, Template: v.Template, Version: v.Number, TimeLimit: v.TimeLimit}
	if at.Session, err = session.New(v.Brief, terms, c.At); err != nil {
		return err
	}
	if old, ok := record.AttemptsOf(c.Scope, ref.Assignment, ref.User).Latest(); ok && old.Number == ref.Number {
		at.Line.Conversation = old.Line.Conversation
		if !ref.Preview() {
			at.Session.OpenAs(old.Session)
		}
		discard(c.Scope, old)
	}
	return h.takeUp(c, at)
}

func (h Host) resume(c *command.Call) error {
	seats := slices.DeleteFunc(seatsOf(c), func(seat record.Seat) bool { return seat.Course != c.Course.ID })
	if c.Arg("assignment") != "" {
		a, err := c.ActivityArg()
		if err != nil {
			return err
		}
		if seats = slices.DeleteFunc(seats, func(seat record.Seat) bool { return seat.Assignment != a.ID }); len(seats) == 0 {
			return view.Refuse("You have no attempt under way at *%s*.", a.Title).Then("Show", "show "+string(a.ID))
		}
	}
	// Whoever says "resume" beside a live dialogue and a paused one means the paused one.
	if paused := slices.DeleteFunc(slices.Clone(seats), func(seat record.Seat) bool { return seat.Live }); len(paused) > 0 && !c.Has("session") {
		seats = paused
	}
	at, err := choose(c, seats, "resume")
	if err != nil {
		return err
	}
	return h.takeUp(c, at)
}

// takeUp makes an attempt the person's live one.
func (h Host) takeUp(c *command.Call, at *record.Attempt) error {
	if closes := at.Session.Terms.Closes; !closes.IsZero() && !c.At.Before(closes) {
		return view.Refuse("*%s* closed %s. What you wrote before then counts, and is being wrapped up.", at.Title, c.Date(closes)).Then("What is open", "list")
	}
	g := greeting{ReplyTo: c.ReplyTo, Anew: c.Has("anew") && at.Line.Conversation != ""}
	if err := h.leaveOthers(c, at, &g); err != nil {
		return err
	}
	at.Session.Resume(slices.MaxFunc([]time.Time{c.At, at.Line.Left}, time.Time.Compare)) // stamps may be out of order
	if g.Anew && !at.Line.Greeting {
		at.LoseConversation(c.Scope)
	} else if at.Line.Conversation != "" {
		at.TakeConversation(c.Scope, at.Line.Conversation)
	}
	if at.Line.Greeting {
		h.advance(c.Scope, at)
		return c.Reply(view.Say("*%s* is being opened for you, in private.", at.Title))
	}
	greet(c.Scope, at, g)
	h.advance(c.Scope, at)
	return c.ReplyLater()
}

// leaveOthers pauses the person's live dialogue, in whichever course it is.
func (h Host) leaveOthers(c *command.Call, keep *record.Attempt, g *greeting) error {
	for _, seat := range record.SeatsOf(c.Tx, c.Course.Platform, c.User.ID) {
		if !seat.Live || seat.ID == keep.ID {
			continue
		}
		s, err := course.Enter(c.Tx, c.Now, seat.Course)
		if err != nil {
			return err
		}
		at, _ := record.Get(s, seat.Ref)
		pause(at, c.At)
		h.advance(s, at)
		g.Paused = at.Title
	}
	return nil
}
