package bottest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/chat"
)

// A Person acts in a World. The methods that return a Person change only the copy.
type Person struct {
	User chat.User

	w       *World
	space   chat.SpaceID
	channel chat.ChannelID
	at      time.Time
	hurried bool
}

// Teacher returns the administrator, in #general.
func (w *World) Teacher() Person {
	p := w.Person("teacher")
	p.User.Admin = true
	return p
}

// Person returns someone in #general, and adds them to the space's directory.
func (w *World) Person(name string) Person {
	u := chat.User{ID: chat.UserID(name), Name: name, Email: name + "@example.edu"}
	w.lock.Lock()
	defer w.lock.Unlock()
	if !slices.Contains(w.people, u) {
		w.people = append(w.people, u)
	}
	return Person{User: u, w: w, space: "school", channel: "general"}
}

// In moves to another channel, or with "" to their DM.
func (p Person) In(channel chat.ChannelID) Person { p.channel = channel; return p }

// InSpace moves to another workspace.
func (p Person) InSpace(space chat.SpaceID) Person { p.space = space; return p }

// At gives what they do that timestamp, in place of the World's time.
func (p Person) At(t time.Time) Person { p.at = t; return p }

// Hurried does not wait for the bot, so that it may be used from many
// goroutines. What the bot says comes with the next step, or World.Settle.
func (p Person) Hurried() Person { p.hurried = true; return p }

// A File is an upload.
type File struct {
	Name string
	Data string
}

// Do types a slash command. Each "@name" in it is a mention.
func (p Person) Do(line string, files ...File) Heard {
	p.w.t.Helper()
	text, admin := strings.CutPrefix(line, "/challenge-admin")
	if !admin {
		text = strings.TrimPrefix(line, "/challenge")
	}
	return p.Act(chat.Command{Admin: admin, Text: text, Mentions: mentions(text), Files: p.upload(files)})
}

// Say writes in their DM.
func (p Person) Say(text string, files ...File) Heard {
	p.w.t.Helper()
	return p.In("").Act(chat.Text{Text: text, Mentions: mentions(text), Files: p.upload(files)})
}

// Press presses the newest button with that label that they can see.
func (p Person) Press(label string) Heard {
	p.w.t.Helper()
	return p.Act(chat.Press{Button: p.Button(label)})
}

// Button returns the id of the newest button with that label that they can see.
func (p Person) Button(label string) chat.ActionID {
	p.w.t.Helper()
	p.w.lock.Lock()
	defer p.w.lock.Unlock()
	for _, post := range slices.Backward(p.w.posts) {
		for _, b := range post.Buttons {
			if b.Label == label && (post.To == "" || post.To == string(p.User.ID)) {
				return b.ID
			}
		}
	}
	p.w.t.Fatalf("%s sees no button %q", p.User.ID, label)
	return ""
}

// Fill sends their open form. Fields left out keep their values.
func (p Person) Fill(values chat.Args, files ...File) Heard {
	p.w.t.Helper()
	p.w.lock.Lock()
	form := p.w.forms[p.User.ID]
	p.w.lock.Unlock()
	if form == nil {
		p.w.t.Fatalf("%s has no form open", p.User.ID)
		return Heard{}
	}
	filled := chat.Args{}
	for _, f := range form.Fields {
		filled[f.Name] = f.Value
	}
	for name, value := range values {
		if _, ok := filled[name]; !ok {
			p.w.t.Fatalf("the form %q has no field %q", form.Title, name)
		}
		filled[name] = value
	}
	return p.Act(chat.Submit{Form: form.ID, Values: filled, Files: p.upload(files)})
}

// Event returns the event of their doing something, with a new id.
func (p Person) Event(action chat.Action) chat.Event {
	p.w.lock.Lock()
	p.w.events++
	id := fmt.Sprintf("event-%d-%d", p.w.Now().Unix(), p.w.events) // new even to the store of an earlier World
	p.w.lock.Unlock()
	e := chat.Event{ID: id, At: p.at, Space: p.space, Channel: p.channel, User: p.User, Token: chat.Token(id), Action: action}
	if p.channel == "" {
		e.Conversation = chat.ChannelID(dm + p.User.ID)
	}
	if text, ok := action.(chat.Text); ok {
		text.Message = chat.MessageID(id)
		e.Action, e.Token = text, ""
	}
	return e
}

// Act does anything.
func (p Person) Act(action chat.Action) Heard {
	p.w.t.Helper()
	return p.Deliver(p.Event(action))
}

// Deliver hands the bot an event, perhaps for the second time. A form's
// problem comes as a post that starts with the field's name.
func (p Person) Deliver(e chat.Event) Heard {
	p.w.t.Helper()
	answer, err := p.w.hostOf(e.Space).Handle(p.w.t.Context(), e)
	if err != nil {
		p.w.t.Errorf("the bot did not take the event: %v", err)
	}
	p.w.lock.Lock()
	if f := answer.Form; f != nil {
		p.w.forms[p.User.ID] = f
		if len(f.Fields) > 5 || len([]rune(f.Title)) > 24 {
			p.w.t.Errorf("the form %q has too many fields or too long a title", f.Title)
		}
	}
	if problem := answer.Problem; problem != nil {
		p.w.posts = append(p.w.posts, Post{To: string(p.User.ID), Text: problem.Field + ": " + problem.Text + "\n", Buttons: []chat.Button{problem.Retry}})
	}
	p.w.lock.Unlock()
	if p.hurried {
		return Heard{t: p.w.t, Answer: answer}
	}
	heard := p.w.Settle()
	heard.Answer = answer
	return heard
}

func (p Person) upload(files []File) []chat.File {
	p.w.lock.Lock()
	defer p.w.lock.Unlock()
	var refs []chat.File
	for _, f := range files {
		ref := fmt.Sprint("file-", len(p.w.files))
		p.w.files[ref] = []byte(f.Data)
		refs = append(refs, chat.File{Name: f.Name, Ref: ref})
	}
	return refs
}

func mentions(text string) []chat.User {
	var users []chat.User
	for word := range strings.FieldsSeq(text) {
		if name, ok := strings.CutPrefix(word, "@"); ok {
			users = append(users, chat.User{ID: chat.UserID(name), Name: name})
		}
	}
	return users
}
