package view

import "github.com/agon-chat/agon/bot/chat"

// An Action is a command waiting behind a button or a form. It is carried
// out, and authorised, as if whoever pressed had typed it.
type Action struct {
	// Line is what would follow /challenge, or "admin" and what would follow
	// /challenge-admin. It may use hidden arguments. What a person wrote
	// belongs in Args, where it is not parsed.
	Line string     `json:"line"`
	Args chat.Args  `json:"args,omitempty"`
	File *chat.File `json:"file,omitempty"`
	// Course is the course in which the command runs. It defaults to the message's course.
	Course int64 `json:"course,omitempty"`
	// Form, if set, is opened first, and its values join Args.
	Form *chat.Form `json:"form,omitempty"`
}

// A Button offers an Action.
type Button struct {
	Label  string    `json:"label"`
	Tone   chat.Tone `json:"tone,omitempty"`
	Action Action    `json:"action"`
}

// Button offers a command line, such as "start week1" or "admin review".
func (m *Message) Button(label, line string) *Message {
	return m.Offer(label, chat.Plain, Action{Line: line})
}

// Primary offers the likeliest next step.
func (m *Message) Primary(label, line string) *Message {
	return m.Offer(label, chat.Primary, Action{Line: line})
}

// Danger offers a step that cannot be undone.
func (m *Message) Danger(label, line string) *Message {
	return m.Offer(label, chat.Danger, Action{Line: line})
}

// Offer adds a button for any Action.
func (m *Message) Offer(label string, tone chat.Tone, a Action) *Message {
	m.Buttons = append(m.Buttons, Button{Label: label, Tone: tone, Action: a})
	return m
}
