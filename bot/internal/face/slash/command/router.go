package command

import (
	"errors"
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
	Table     Table
	Platforms map[chat.PlatformName]chat.Platform
	// Slash is the slash command's name.
	Slash string
	// Hear is offered each private message that is not plainly a command. If
	// it does not take it, it is read as one. Its Call has no course yet.
	Hear func(*Call, chat.Text) (taken bool, err error)

	pace limiter
}

// Route carries out an event, within the transaction that acknowledges it.
func (r *Router) Route(tx *store.Tx, now time.Time, p chat.PlatformName, e chat.Event) (chat.Answer, error) {
	c := newCall(tx, now, p, e)
	c.Platform = r.Platforms[p]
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
	if refusal, ok := errors.AsType[*view.Refusal](err); ok {
		c.afterRefusal()
		answer, err = c.refuse(refusal), nil
	}
	if answer.Replies && e.Token != "" {
		outbox.SendKept(tx, now, p, c.ReplyTo)
	}
	return answer, err
}

func newCall(tx *store.Tx, now time.Time, p chat.PlatformName, e chat.Event) *Call {
	replyTo := chat.Address{Space: e.Space, Channel: e.Conversation, User: e.User.ID, Token: e.Token}
	if owner, ok := inbox.Owner(tx, p, e.Conversation); ok && owner != e.User.ID {
		replyTo.Channel = "" // by DM, or a student would read what a visiting teacher asked for
	}
	return &Call{
		Scope:   &course.Scope{Tx: tx, Now: now, Course: course.Course{Platform: p, Space: e.Space}},
		Request: Request{At: e.At, User: e.User, Channel: e.Channel, Conversation: e.Conversation, ReplyTo: replyTo},
	}
}

// Apologise answers an event that Route could not carry out.
func Apologise(tx *store.Tx, now time.Time, p chat.PlatformName, e chat.Event) (chat.Answer, error) {
	newCall(tx, now, p, e).send(apology())
	return chat.Answer{Replies: true}, nil
}

// afterRefusal puts right what undoing a call undid too much of: a person
// has joined by using a command even if it was wrong, and a course that the
// call founded is gone.
func (c *Call) afterRefusal() {
	if here, ok := c.channelCourse(); ok && c.Course.ID == 0 {
		c.Course = here
	}
	if stored, ok := course.Get(c.Tx, c.Course.ID); !ok {
		c.Course.ID = 0
	} else if c.Course = stored; c.Channel == stored.Channel && !stored.IsCommons() {
		c.meet()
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
	if text, ok := e.Action.(chat.Text); ok && !r.plainlyCommand(text) {
		c.Prose = r.prose(text)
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
	if err := c.enter(action.Course); err != nil {
		return err
	}
	if !c.IsStaff && !r.pace.allow(c.Course.Platform, c.User.ID, e.ID, c.At) {
		return view.Refuse("That is more than %d commands in a minute. Wait a moment, then send it again.", perMinute)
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
