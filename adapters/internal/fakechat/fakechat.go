// Package fakechat is the people's side of a fake chat service. The fake
// Slack and Discord servers both offer it, so that a test written once runs
// through each real adapter.
package fakechat

import (
	"context"
	"time"
)

// People and channels go by short names, and come into being when first
// named. The fake gives them ids in its platform's form, and gives each person
// the display name of their short name and the address NAME@example.edu.
type (
	// A Person is someone's short name.
	Person string
	// A Channel is a channel's short name.
	Channel string
)

// Admin is the one person who administers the space.
const Admin Person = "teacher"

// Private stands for a person's newest private conversation with the bot.
const Private Channel = ""

// A Service is a fake chat service. It is safe for concurrent use.
//
// The methods that act as a person return once the bot has acknowledged the
// act. They fail with what the person would see if it does not do so in time,
// or is not connected.
type Service interface {
	// Command types a slash command.
	Command(ctx context.Context, who Person, where Channel, c Command) error
	// Say writes in the person's newest private conversation, or else their
	// DM. It returns once the message is in the history, connected or not.
	Say(ctx context.Context, who Person, text string, files ...File) error
	// Press presses the newest button with that label that the person can see.
	Press(ctx context.Context, who Person, label string) error
	// Submit fills in and sends the person's open form, by field name. Fields
	// left out keep their values. A field's error is shown as a Post.
	Submit(ctx context.Context, who Person, values map[string]string, files ...File) error

	// PressFor presses the newest button with that label that owner can see,
	// as a moderator could in their thread.
	PressFor(ctx context.Context, who, owner Person, label string) error
	// ShareForm opens for who a copy of the form that owner has open.
	ShareForm(ctx context.Context, who, owner Person) error

	// Posts returns all that the bot has shown so far, oldest first.
	Posts() []Post
	// Await returns the first post, from index from on, that matches, and its
	// index. It waits for one until ctx ends.
	Await(ctx context.Context, from int, match func(Post) bool) (Post, int, error)
	// AwaitConnected waits until the bot is connected and has its commands registered.
	AwaitConnected(ctx context.Context) error

	// Inject makes a fault happen: now, or once at its next chance.
	Inject(Fault)
	// Join puts people in the space before they first act.
	Join(people ...Person)
	// CloseDMs makes every DM to the person fail.
	CloseDMs(who Person)
	// Forbid takes away the bot's right to post in a channel.
	Forbid(where Channel)
	// DeletePost deletes a post of the bot's, by its index.
	DeletePost(index int)
	// DeleteConversation deletes the person's newest private conversation, and
	// reports false where the platform has no such thing.
	DeleteConversation(who Person) bool

	// Violations lists the requests that the real service would have refused
	// as malformed, and those that pinged someone or leaked a token.
	Violations() []string
	Close()
}

// A Command is a slash command, to be typed as the platform would have it.
type Command struct {
	Admin bool
	Name  string // "template new"
	Args  []Arg  // in the order typed
	// File is attached where commands take files. Elsewhere the command is
	// sent without it, and the file goes into the form that then opens.
	File *File
}

// An Arg is one argument of a Command.
type Arg struct {
	Name    string
	Value   string
	Keyed   bool // typed as name=value where commands are text
	Mention bool // Value is a Person
}

// A File is an upload, in either direction.
type File struct {
	Name string
	Data []byte
	Alt  string
	// URL, if set, is where the service says that a person's file is, in
	// place of its own host.
	URL string
}

// A Post is a message from the bot as it now stands, after any edits.
type Post struct {
	To       Person  // who alone sees it; empty for a post in a channel
	In       Channel // the shared channel; Private in a DM or private thread
	Text     string  // as a reader sees it, with markup and escapes resolved
	Raw      string  // as it was sent
	Boxed    bool    // part of it is set apart, by an embed or dividers, as no text can be
	Buttons  []string
	Files    []File
	Edits    int
	Deleted  bool
	Archived bool // the post's thread is archived
}

// A Fault is something that real services do.
type Fault int

// The faults.
const (
	Redeliver    Fault = iota // the next event comes twice
	CutSocket                 // the socket drops without a close frame
	HalfOpen                  // the socket stays open, but nothing passes
	Refresh                   // the service asks the bot to reconnect
	GoOffline                 // sockets drop, and new ones are refused until ComeOnline
	ComeOnline                // the gap is not replayed: only history has it
	RateLimit                 // the next post is answered 429
	FailBefore                // the next post in a channel or conversation is answered 5xx, with no effect
	FailAfter                 // the next post takes effect, and is then answered 5xx
	ExpireTokens              // reply tokens given so far, and the next one, have expired
	RevokeToken               // the bot's token stops working, and sockets drop
)

// Options configure a fake.
type Options struct {
	// Now stamps events and ages tokens. The default is time.Now.
	Now func() time.Time
	// Specs is the folder of the platform maker's schemas, to check each
	// request against. If it is empty, only the documented limits are checked.
	Specs string
}
