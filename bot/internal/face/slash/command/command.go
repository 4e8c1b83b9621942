// Package command is how a command is declared, parsed, authorised and run.
//
// A command is declared once, as a [Command]. Its text form, Discord's
// options and autocomplete, its buttons and forms, help and the reference in
// the docs all derive from that. However a person sets it off, it takes the
// same way through the [Router]: find the course, check their rights, run.
package command

import (
	"context"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

// A Command is something a person can ask for.
//
// Its handlers refuse with a *view.Refusal, which undoes their changes and
// replies. They may run more than once, so they touch only the store.
type Command struct {
	Name string // "start", or with its group "template new"
	Who  Access
	Help string // at most 100 characters
	Args []Arg  // required ones first; a Text or Input is the last positional one

	// Run runs in the transaction that acknowledges the event, so it must be quick.
	Run func(*Call) error
	// Work runs afterwards, as a job, unless Run refused, replied or asked.
	// It has a transaction only inside Call.View and Call.Update.
	Work func(context.Context, *Call) error

	// Archives lets the command reach an archived course.
	Archives bool
	// OpenWith names an argument, such as a code, with which a staff command is anyone's. Its use case then decides.
	OpenWith string
	// Topics are further subjects that help explains, by name.
	Topics map[string]func() *view.Message
}

// Access says who may use a command. From Staff up, it belongs to
// /challenge-admin, and each use is in the audit record.
type Access int

// The levels of access.
const (
	Anyone  Access = iota // needs no course: its Call has the likeliest, and nobody is asked which
	Visitor               // needs a course, but not to be admitted to it
	Member
	Staff // assistants and teachers
	Teacher
	Founder // teachers; in a channel with no course, an administrator's use makes one
)

// An Arg is one argument of a command.
type Arg struct {
	Name     string
	Help     string // at most 100 characters, and far fewer where a command has many
	Type     Type
	Required bool
	Choices  []string // if any, the only values, in lower case
	// More offers a Key through the shared option "more", as in "points=20 due=friday", on a platform
	// that has an option for each argument. Discord allows a command 25 options. A typed line is not affected.
	More bool
	// Of narrows an Activity to one kind.
	Of course.Kind
	// Limit is the most bytes of an Input.
	Limit int64
	// Needed, if set, says whether a call needs its Input. Otherwise every call does.
	Needed func(*Call) bool
	// Complete, if set, lists likely values. It only reads.
	Complete func(*Call) []string
}

// A Type says how an argument is typed and what it holds.
type Type int

// The types. All up to Input go by position.
const (
	Word     Type = iota // one word, or several in quotation marks
	Activity             // a course.Ref; see Call.ActivityArg
	User                 // see Call.PersonArg
	Text                 // the rest of the line
	Input                // the rest of the line or a file; a form asks if it is missing. See Call.Read
	File                 // an Input that cannot be typed
	Key                  // name=value
	Hidden               // a Key that only a button or a form can give
)

func (t Type) positional() bool { return t < Key }
func (t Type) isInput() bool    { return t == Input || t == File }
func (t Type) takesRest() bool  { return t == Text || t.isInput() }

// Admin reports whether the command belongs to /challenge-admin.
func (c *Command) Admin() bool { return c.Who >= Staff }

// Line returns how a button names the command: "start", "admin review".
func (c *Command) Line() string {
	if c.Admin() {
		return "admin " + c.Name
	}
	return c.Name
}

// Slash returns how a person types the command: "/challenge start".
func (c *Command) Slash() string { return slash(c.Admin()) + " " + c.Name }

func slash(admin bool) string {
	if admin {
		return "/challenge-admin"
	}
	return "/challenge"
}

// Usage returns the command with its arguments: "/challenge start ASSIGNMENT".
func (c *Command) Usage() string {
	const mostKeys = 3 // more are listed apart
	words, keys := []string{c.Slash()}, c.keys(false)
	var last []string
	for _, a := range c.Args {
		switch {
		case a.Type.takesRest():
			last = append(last, a.usage())
		case a.Type.positional(), a.Type == Key && len(keys) <= mostKeys:
			words = append(words, a.usage())
		}
	}
	if len(keys) > mostKeys {
		words = append(words, "[key=value…]")
	}
	return strings.Join(append(words, last...), " ")
}

func (a Arg) usage() string {
	word := strings.ToUpper(a.Name)
	if a.Type == Key {
		word = "…"
	}
	if len(a.Choices) > 0 {
		word = strings.Join(a.Choices, "|")
	}
	if a.Type == Key {
		word = a.Name + "=" + word
	}
	if !a.Required {
		word = "[" + word + "]"
	}
	return word
}

// keys returns the names that may come before "=".
func (c *Command) keys(hidden bool) []string {
	var names []string
	for _, a := range c.Args {
		if a.Type == Key || a.Type == Hidden && hidden {
			names = append(names, a.Name)
		}
	}
	return names
}

// find returns the first argument that matches.
func (c *Command) find(match func(Arg) bool) (Arg, bool) {
	if i := slices.IndexFunc(c.Args, match); i >= 0 {
		return c.Args[i], true
	}
	return Arg{}, false
}

func (c *Command) input() (Arg, bool) { return c.find(func(a Arg) bool { return a.Type.isInput() }) }

func (c *Command) activity() (Arg, bool) {
	return c.find(func(a Arg) bool { return a.Type == Activity })
}

// Query makes a Work of a handler that only reads and replies. Use it for
// whatever reads more than a few records.
func Query(fn func(*Call) error) func(context.Context, *Call) error {
	return func(ctx context.Context, c *Call) error {
		return c.View(ctx, func() error { return fn(c) })
	}
}
