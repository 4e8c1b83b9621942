package command

import (
	"errors"
	"maps"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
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
	// ReplyTo reaches the person where they asked. It may be stored, to answer later.
	ReplyTo course.Address `json:"reply_to"`
	// Channel and Conversation are as in chat.Event.
	Channel      chat.ChannelID `json:"channel,omitempty"`
	Conversation chat.ChannelID `json:"conversation,omitempty"`
	// Filled is the form that it came from, if any, as it was filled in.
	Filled *view.Action `json:"filled,omitempty"`
}

// A Call is a Request being carried out in its course. A handler parses its
// arguments, calls a use case as [Call.Visitor], [Call.Participant] or [Call.Staff], and words the result.
type Call struct {
	*course.Scope
	Request
	// Platform is where the call came from.
	Platform chat.Platform
	// IsTeacher says that the person is a teacher of the course, or an administrator.
	IsTeacher bool
	// Prose tells Router.Hear that the message is no command, nor a slip for one.
	Prose bool

	env         *course.Env
	command     *Command
	run         *job.Run // set in Work
	request     string   // the event's id, until the rate limit has counted it
	teacherOnly bool     // see NeedTeacher
	pass        course.Pass
	staff       *course.Staff // once Staff has been called in this transaction
	replies     []*view.Message
	replyCourse int64           // if not the call's own
	asked       *view.Action    // a form to open
	about       course.MemberID // whom a User argument named, for the audit record
	// promised says that a reply will be sent to ReplyTo from elsewhere.
	promised bool
}

// Visitor returns the caller, for a use case that anyone may use.
func (c *Call) Visitor() course.Visitor { return c.pass.Visitor() }

// Participant returns the caller of a command that is for members or for staff.
func (c *Call) Participant() course.Participant { return c.pass.Participant() }

// Staff returns the caller of a command that is for staff, and so puts the command in the audit record.
func (c *Call) Staff() course.Staff {
	if c.staff == nil {
		c.staff = new(c.pass.Staff(c.command.Name, c.auditDetail()))
	}
	return *c.staff
}

// TeacherReader returns the caller of a command that is for teachers, for a use case that only reads. It adds
// nothing to the audit record, and so serves to fill in a form or to complete an argument.
func (c *Call) TeacherReader() (course.Teacher, error) {
	caller := c.caller()
	caller.Request = "" // the rate limit has counted it
	pass, err := c.env.ReadScope(c.Tx, c.Now, c.Course).Admit(caller, c.command.need())
	if err != nil {
		return course.Teacher{}, err
	}
	return pass.Staff(c.command.Name, "").Teacher()
}

// Teacher returns the caller of a command that is for teachers, as [Call.Staff] does.
func (c *Call) Teacher() course.Teacher {
	by, err := c.Staff().Teacher()
	if err != nil {
		panic("command: " + c.Line + " is open to assistants")
	}
	return by
}

// NeedTeacher makes the rest of a Work for teachers only, where the command as a whole is open to assistants.
func (c *Call) NeedTeacher() { c.teacherOnly = true }

// Mention returns how a command line names a person.
func Mention(user course.MemberID) string { return "@" + string(user) }

// Reply answers the person, where only they see it.
func (c *Call) Reply(m *view.Message) error {
	c.replies = append(c.replies, m)
	return nil
}

// ReplyIn is like Reply, for an answer about another of the person's courses, to which its buttons then belong.
func (c *Call) ReplyIn(courseID int64, m *view.Message) error {
	c.replyCourse = courseID
	return c.Reply(m)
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
	return setting.ParseInt(name, c.Arg(name), least, most)
}

// Keys returns the name=value arguments that were given.
func (c *Call) Keys() setting.Values {
	settings := setting.Values{}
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
	find := c.Visitor().FindActivity
	if c.seesWithdrawn() {
		find = c.Staff().FindActivity
	}
	a, err := find(c.Ref().ID, arg.Of)
	if errors.Is(err, course.ErrNoActivity) {
		return a, view.Advise(err, nil, c.guessActivity(arg))
	}
	return a, view.Advise(err, course.ErrWrongKind, view.Next("Show "+string(a.ID), "show "+string(a.ID)))
}

func (c *Call) seesWithdrawn() bool { return c.command.Admin() && !c.command.isHelp() }

// PersonArg returns whom a User argument names: a member, a roster row, or anyone mentioned.
// To keep a name for someone the course has not met, see [Call.AddMentioned].
func (c *Call) PersonArg(name string) (course.Person, error) {
	if u, ok := c.mentioned(name); ok {
		p := c.Person(c.MemberOf(course.Login{Platform: c.ReplyTo.Platform, User: u.ID}))
		if u.Name != "" && p.Name == string(p.User) {
			p.Name, p.Public = u.Name, u.Name
		}
		c.about = p.User
		return p, nil
	}
	p, err := c.FindPerson(c.Arg(name))
	if err != nil {
		err = view.Advise(refusal.OfField(name, err), refusal.CodeInvalid, view.Also("Mention the one you mean with @."))
		return p, view.Advise(err, course.ErrNobody, view.Also("Mention them with @, or put a name of several words in quotation marks."))
	}
	c.about = p.ID()
	return p, nil
}

// AddMentioned is PersonArg, but makes a member of someone who was mentioned.
func (c *Call) AddMentioned(name string) (course.Person, error) {
	if u, ok := c.mentioned(name); ok {
		c.UpsertMember(c.ReplyTo.Platform, u)
	}
	return c.PersonArg(name)
}

// MemberArg is AddMentioned, but refuses a roster row that nobody has claimed.
func (c *Call) MemberArg(name string) (course.Person, error) {
	p, err := c.AddMentioned(name)
	if err == nil && p.User == "" {
		err = view.Refuse("%s is on the roster, but has not come yet. Mention their login with @.", p.Name).At(name)
	}
	return p, err
}

func (c *Call) mentioned(name string) (chat.User, bool) {
	for _, u := range c.Mentions {
		if strings.EqualFold(string(u.ID), strings.TrimPrefix(c.Arg(name), "@")) {
			return u, true
		}
	}
	return chat.User{}, false
}
