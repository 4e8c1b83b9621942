package command

import (
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/inbox"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/store"
)

// A Router carries events to commands.
type Router struct {
	Table Table
	Env   *course.Env
	// Slash is the slash command's name.
	Slash string
	// Hear is offered each private message that is not plainly a command. If
	// it does not take it, it is read as one. Its Call has no course yet.
	Hear func(*Call, chat.Text) (taken bool, err error)
	// Features are asked for their advice on each refusal.
	Features []Feature
}

// asRefusal returns an error as a refusal, if it is one, with the advice that the features have for it.
func (r *Router) asRefusal(err error) (*view.Refusal, bool) {
	for _, f := range r.Features {
		if f.Advise != nil && err != nil {
			err = f.Advise(err)
		}
	}
	return view.AsRefusal(err)
}

// Route carries out an event, within the transaction that acknowledges it.
func (r *Router) Route(tx *store.Tx, now time.Time, p chat.PlatformName, e chat.Event) (chat.Answer, error) {
	c := r.newCall(tx, now, p, e)
	if asked, ok := e.Action.(chat.Complete); ok {
		return chat.Answer{Choices: r.complete(c, asked)}, nil
	}

	var answer chat.Answer
	err := tx.Try(func() error {
		if err := r.carryOut(c, e); err != nil {
			return err
		}
		answer = c.conclude(opensForms(e.Action))
		return nil
	})
	if refused, ok := r.asRefusal(err); ok {
		c.afterRefusal()
		answer, err = c.refuse(refused), nil
	}
	if answer.Replies && e.Token != "" {
		outbox.SendKept(tx, now, p, c.ReplyTo.Address)
	}
	return answer, err
}

func (r *Router) newCall(tx *store.Tx, now time.Time, p chat.PlatformName, e chat.Event) *Call {
	replyTo := chat.Address{Space: e.Space, Channel: e.Conversation, User: e.User.ID, Token: e.Token}
	if owner, ok := inbox.Owner(tx, p, e.Conversation); ok && owner != e.User.ID {
		replyTo.Channel = "" // by DM, or a student would read what a visiting teacher asked for
	}
	return &Call{
		Scope:    r.Env.Scope(tx, now, course.Course{Platform: p, Space: e.Space}),
		Platform: r.Env.Platforms[p],
		Request:  Request{At: e.At, User: e.User, Channel: e.Channel, Conversation: e.Conversation, ReplyTo: course.Address{Address: replyTo, Platform: p}},
		env:      r.Env,
	}
}

// Apologise answers an event that Route could not carry out.
func (r *Router) Apologise(tx *store.Tx, now time.Time, p chat.PlatformName, e chat.Event) (chat.Answer, error) {
	r.newCall(tx, now, p, e).send(apology())
	return chat.Answer{Replies: true}, nil
}

// afterRefusal records the caller's membership again after the rollback, since
// even a wrong command joins a course. It forgets a course that the rollback removed.
func (c *Call) afterRefusal() {
	if here, ok := c.channelCourse(); ok && c.Course.ID == 0 {
		c.Course = here
	}
	stored, ok := course.Get(c.Tx, c.Course.ID)
	if !ok {
		c.Course.ID = 0
		return
	}
	c.Course = stored
	if stored.HasVenue(c.Here()) {
		c.recordMember()
	}
}

func opensForms(a chat.Action) bool {
	switch a.(type) {
	case chat.Command, chat.Press:
		return true
	}
	return false
}

func (r *Router) carryOut(c *Call, e chat.Event) error {
	e.Action = inEnglish(e.Action)
	if text, ok := e.Action.(chat.Text); ok && !r.plainlyCommand(text) {
		c.Prose = r.prose(text)
		if err := c.admit(); err != nil {
			return err
		}
		if taken, err := r.Hear(c, text); taken || err != nil {
			return err
		}
		if c.Prose {
			return view.Refuse("No dialogue is under way here, so messages are read as commands, such as `list`.").Then("What is open", "list").Then("All commands", "help")
		}
	}
	action, err := r.read(c, e.Action)
	if err != nil || c.command == nil {
		return err
	}
	if name := c.command.OpenWith; name != "" && c.Arg(name) != "" {
		open := *c.command
		open.Who = Anyone
		c.command = &open
	}
	c.request = e.ID
	if err := c.enter(action.Course); err != nil {
		return err
	}
	if action.Form != nil && c.Filled == nil {
		c.asked = &action
		return nil
	}
	return c.execute()
}

// execute runs a command that the person may use.
func (c *Call) execute() (err error) {
	if err := c.missing(); err != nil {
		return err
	}
	if c.Args, err = c.command.check(c.Args); err != nil {
		return err
	}
	if ready, err := c.takeInput(); !ready {
		return err
	}
	if c.command.Run != nil {
		if err := c.command.Run(c); err != nil {
			return err
		}
	}
	if c.command.Work != nil && len(c.replies) == 0 && c.asked == nil {
		c.queueWork()
	}
	return nil
}
