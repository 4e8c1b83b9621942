package contest

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

func disqualify(c *command.Call) error {
	k, p, err := entrantArgs(c)
	if err != nil {
		return err
	}
	reason := phrase.Shorten(c.Arg("reason"), 500)
	k.rule(p, reason)
	send.Private(c.Scope, p.User, view.Say("The staff have taken you off the boards of *%s*:", k.Title).Quote(reason).
		Note("Your entries are kept. If this is a mistake, ask the staff of %s.", c.Course.Title).Button("Your entries", "entries "+string(k.ID)))
	m := view.Say("*%s* is off the boards of `%s`, has no grade there, and has been told why. Their entries are kept.", p.Name, k.ID)
	return c.Reply(k.offerRepost(m).Button("Undo", "admin reinstate "+string(k.ID)+" "+command.Mention(p.User)))
}

func reinstate(c *command.Call) error {
	k, p, err := entrantArgs(c)
	if err != nil {
		return err
	}
	if who, _ := k.entrant(p.User); who.Disqualified == "" {
		return view.Refuse("%s is not disqualified from `%s`.", p.Name, k.ID).Then("Board", "board "+string(k.ID))
	}
	k.rule(p, "")
	send.Private(c.Scope, p.User, view.Say("You are back in *%s*, with all your entries.", k.Title).Button("Board", "board "+string(k.ID)))
	return c.Reply(k.offerRepost(view.Say("*%s* is back in `%s`, and has been told.", p.Name, k.ID)).Button("Board", "board "+string(k.ID)))
}

func entrantArgs(c *command.Call) (*contest, course.Person, error) {
	a, err := c.ActivityArg()
	if err != nil {
		return nil, course.Person{}, err
	}
	if c.Ref().Part != "" {
		return nil, course.Person{}, view.Refuse("That applies to a whole contest, not to one challenge. Name it alone, as in `%s`.", a.ID)
	}
	p, err := c.AddMentioned("user")
	return load(c.Scope, a), p, err
}

// rule disqualifies a person for a reason, or with none puts them back.
func (k *contest) rule(p course.Person, reason string) {
	who := k.enrol(p.User)
	who.Disqualified = reason
	k.saveEntrant(who)
	k.index().Set(who.User, k.shown(who))
	k.refreshLive()
}

func (k *contest) offerRepost(m *view.Message) *view.Message {
	if k.Ended {
		m.Line("The final standings have changed.").Primary("Post them again", "admin post "+string(k.ID))
	}
	return m
}
