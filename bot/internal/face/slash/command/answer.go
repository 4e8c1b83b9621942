package command

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/language"
)

// conclude sends the replies of a call that succeeded, and records it.
func (c *Call) conclude(canOpenForm bool) chat.Answer {
	var answer chat.Answer
	switch {
	case c.asked != nil && canOpenForm:
		answer.Form = c.bindForm(*c.asked)
	case c.asked != nil:
		m := view.Say("This takes a short form.")
		if a, ok := c.command.input(); ok {
			m = view.Say("Send the %s with the command as its caption, or use the form.", a.Name)
		}
		c.replies = append(c.replies, m.Offer(c.asked.Form.Title, chat.Primary, *c.asked))
	case c.command != nil && c.command.Admin() && !c.command.isHelp() && (c.run != nil || !c.promised):
		c.Staff().Concerns(c.about) // a command that only read is recorded too
	}
	for _, m := range c.replies {
		c.send(m)
	}
	answer.Replies = c.promised || len(c.replies) > 0
	return answer
}

func (c *Call) send(m *view.Message) {
	forStaff := c.command != nil && c.command.Admin()
	outbox.Send(c.Tx, c.Now, outbox.Letter{
		Platform: c.ReplyTo.Platform, Course: cmp.Or(c.replyCourse, c.Course.ID),
		To: c.ReplyTo.Address, Message: m, Language: c.language(), Confidential: forStaff,
	})
}

// language returns the caller's language, by the course that the reply is about. Staff's commands are answered in English.
func (c *Call) language() *language.Language {
	if c.command != nil && c.command.Admin() {
		return nil
	}
	s := c.Scope
	if about, other := course.Get(c.Tx, c.replyCourse); other {
		s = c.In(about)
	}
	return s.LanguageOf(course.Caller{Platform: c.ReplyTo.Platform, User: c.User})
}

func (c *Call) bind(a view.Action) chat.ActionID {
	return outbox.Bind(c.Tx, c.Now, c.ReplyTo.Platform, c.User.ID, a)
}

func (c *Call) bindForm(a view.Action) *chat.Form {
	form := *a.Form
	form.ID = c.bind(a)
	in := c.language().Translate
	form.Title, form.Fields = in(form.Title), slices.Clone(form.Fields)
	for i, f := range form.Fields {
		form.Fields[i].Label, form.Fields[i].Hint = in(f.Label), in(f.Hint)
	}
	return &form
}

// auditDetail leaves out uploads, and people, whom the record names apart so
// that they can be erased.
func (c *Call) auditDetail() string {
	var words []string
	for _, a := range c.command.Args {
		switch value := phrase.Shorten(c.Arg(a.Name), 200); {
		case !c.Has(a.Name), a.Type == User, a.Type.isInput():
		case a.Type.positional():
			words = append(words, value)
		default:
			words = append(words, a.Name+"="+value)
		}
	}
	return strings.Join(words, " ")
}

const retryLabel = "Edit and send again"

// refuse answers with a refusal: in the form that was sent, if one was, so
// that nothing typed there is lost.
func (c *Call) refuse(r *view.Refusal) chat.Answer {
	if c.Filled == nil {
		c.send(r.Message)
		return chat.Answer{Replies: true}
	}
	fields := c.Filled.Form.Fields
	at := max(0, slices.IndexFunc(fields, func(f chat.Field) bool { return f.Name == r.Key }))
	return chat.Answer{Problem: &chat.Problem{
		Field: fields[at].Name,
		Text:  r.Rendered(c.language()).Text(),
		Retry: chat.Button{ID: c.bind(*c.Filled), Label: c.language().Translate(retryLabel), Tone: chat.Primary},
	}}
}

// withRetry adds the way back to the form, for a refusal that comes after it has closed.
func (r Request) withRetry(refusal *view.Refusal) *view.Message {
	m := new(view.Message)
	if r.Filled != nil {
		m.Offer(retryLabel, chat.Primary, *r.Filled)
	}
	return m.Append(refusal.Message)
}
