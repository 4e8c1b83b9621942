package command

import (
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// A Request is one use of a command, as it is stored for its Work.
type Request struct {
	Line     string      `json:"line"` // the command's Line
	Args     chat.Args   `json:"args,omitempty"`
	File     *chat.File  `json:"file,omitempty"`
	Mentions []chat.User `json:"mentions,omitempty"`
	// At is when the person sent it, which decides whether it was in time.
	At   time.Time `json:"at"`
	User chat.User `json:"user"`
	// IsStaff says that the person is staff of the course, or an administrator.
	IsStaff bool `json:"staff,omitempty"`
	// ReplyTo reaches the person where they asked. It may be stored, to answer later.
	ReplyTo chat.Address `json:"reply_to"`
	// Channel and Conversation are as in chat.Event.
	Channel      chat.ChannelID `json:"channel,omitempty"`
	Conversation chat.ChannelID `json:"conversation,omitempty"`
	// Filled is the form that it came from, if any, as it was filled in.
	Filled *view.Action `json:"filled,omitempty"`
}

// A Call is a Request being carried out in its course.
type Call struct {
	*course.Scope
	Request
	// Platform is where the call came from.
	Platform chat.Platform
	// Prose tells Router.Hear that the message is no command, nor a slip for one.
	Prose bool

	command *Command
	run     *job.Run // set in Work
	replies []*view.Message
	asked   *view.Action // a form to open
	about   chat.UserID  // for the audit record
	details []string     // likewise
	// promised says that a reply will be sent to ReplyTo from elsewhere.
	promised bool
}

// Reply answers the person, where only they see it.
func (c *Call) Reply(m *view.Message) error {
	c.replies = append(c.replies, m)
	return nil
}

// ReplyLater says that a job will answer, through a letter to ReplyTo.
func (c *Call) ReplyLater() error {
	c.promised = true
	return nil
}

// Ask opens a form, or offers a button to it where it cannot open by itself.
// Sending the form carries out then, with each field as the argument of its
// name. A refusal at that name is shown beside the field.
func (c *Call) Ask(form chat.Form, then view.Action) error {
	then.Form, then.Course = &form, c.Course.ID
	c.asked = &then
	return nil
}

// Again returns this call as an Action, with one argument set, as for a
// button that confirms it or turns the page.
func (c *Call) Again(name, value string) view.Action {
	a := c.action()
	a.Args[name] = value
	return a
}

func (r Request) action() view.Action {
	args := chat.Args{}
	maps.Copy(args, r.Args)
	return view.Action{Line: r.Line, Args: args, File: r.File}
}

// Audit adds to what the audit record says of a staff command, which is
// otherwise its arguments.
func (c *Call) Audit(format string, values ...any) {
	c.details = append(c.details, fmt.Sprintf(format, values...))
}

// Arg returns an argument, or "" if it was not given.
func (c *Call) Arg(name string) string { return c.Args[name] }

// Has reports whether an argument was given, even as nothing.
func (c *Call) Has(name string) bool {
	_, ok := c.Args[name]
	return ok
}

// Int returns an argument that is a whole number in a range, or 0 if it was not given.
func (c *Call) Int(name string, least, most int) (int, error) {
	if c.Arg(name) == "" {
		return 0, nil
	}
	return ParseInt(name, c.Arg(name), least, most)
}

// Keys returns the name=value arguments that were given.
func (c *Call) Keys() Settings {
	settings := Settings{}
	for _, name := range c.command.keys(false) {
		if c.Has(name) {
			settings[name] = c.Arg(name)
		}
	}
	return settings
}

// Ref returns the command's Activity argument, as it was typed.
func (c *Call) Ref() course.Ref {
	a, _ := c.command.activity()
	return course.ParseRef(c.Arg(a.Name))
}

// ActivityArg returns the activity that the command's Activity argument names.
// For a bare challenge that is the practice contest.
func (c *Call) ActivityArg() (course.Activity, error) {
	arg, _ := c.command.activity()
	a, ok := c.Activity(c.Ref().ID)
	switch {
	case !ok, a.Withdrawn && !c.seesWithdrawn():
		return course.Activity{}, c.unknownActivity(arg)
	case arg.Of != "" && a.Kind != arg.Of:
		return a, view.Refuse("`%s` is %s, and this command is for %s.", a.ID, a.Kind.WithArticle(), arg.Of.WithArticle()).
			Then("Show "+string(a.ID), "show "+string(a.ID))
	}
	return a, nil
}

func (c *Call) seesWithdrawn() bool { return c.IsStaff && c.command.Admin() }

// PersonArg returns whom a User argument names: a member, or anyone mentioned.
// To keep a name for someone the course has not met, see [Call.MeetMentioned].
func (c *Call) PersonArg(name string) (course.Person, error) {
	p, err := c.FindPerson(c.Arg(name))
	if u, ok := c.mentioned(name); ok {
		if p, err = c.Person(u.ID), nil; u.Name != "" && p.Name == string(u.ID) {
			p.Name, p.Public = u.Name, u.Name
		}
	}
	if err != nil {
		return p, Invalid(name, err)
	}
	c.about = p.User
	return p, nil
}

// MeetMentioned is PersonArg, but makes a member of someone who was mentioned.
func (c *Call) MeetMentioned(name string) (course.Person, error) {
	if u, ok := c.mentioned(name); ok {
		c.Meet(u, false)
	}
	return c.PersonArg(name)
}

func (c *Call) mentioned(name string) (chat.User, bool) {
	for _, u := range c.Mentions {
		if strings.EqualFold(string(u.ID), strings.TrimPrefix(c.Arg(name), "@")) {
			return u, true
		}
	}
	return chat.User{}, false
}

// Concerns names whom the audit record says a command was about, where no
// User argument does.
func (c *Call) Concerns(user chat.UserID) { c.about = user }
