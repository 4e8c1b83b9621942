// Package chat is what any chat platform says and can do.
//
// An adapter implements [Platform]. It turns what people do into an [Event]
// for the [Host], and a [Delivery] into posts. Messages are data, never
// markup: the adapter renders, escapes and splits them, so that nothing a
// person or a model wrote can ping anyone or pass for the bot's own words.
//
// Platform never grows. New abilities arrive as struct fields or as optional
// interfaces such as [Fetcher].
package chat

import "context"

// Ids are the platform's own, and opaque to the bot.
type (
	// A PlatformName is stored with every record. One is "slack".
	PlatformName string
	// A SpaceID names a Slack workspace or a Discord server.
	SpaceID string
	// A ChannelID names a channel or a private conversation.
	ChannelID string
	// A UserID names a person.
	UserID string
	// A MessageID names a message within its channel.
	MessageID string
)

// A Platform is a place where people talk to the bot.
type Platform interface {
	Name() PlatformName

	// Run passes events to the host until ctx ends, and then returns nil.
	// It reconnects by itself, and returns an error only when a person has
	// to act, as for a revoked token. It may be called again after it returns.
	Run(ctx context.Context, host Host) error

	// Send makes one attempt at a delivery. It is called concurrently, but
	// only while Run runs. The bot repeats a failed delivery, with Again set,
	// unless the error is an [*Error] whose Cause says otherwise.
	Send(ctx context.Context, d Delivery) (Sent, error)
}

// A Host is the bot, as an adapter sees it. It is safe for concurrent use.
type Host interface {
	// Commands returns the command table.
	Commands() []CommandSpec

	// Handle stores an event and returns at once; replies come through Send,
	// perhaps even before Handle has returned. Acknowledge the event only
	// after it succeeds. An error means that nothing was stored. The
	// messages of one conversation must be handled in order.
	Handle(ctx context.Context, e Event) (Answer, error)

	// Conversations lists the private conversations in which to look for
	// messages missed while disconnected, the most recently used first.
	Conversations(ctx context.Context) ([]Conversation, error)

	// SetState reports a change in the connection.
	SetState(State)
}

// A State says how far an adapter's events can be relied on.
type State int

// The states. Deliveries wait for CatchingUp, and deadlines for Ready.
const (
	Disconnected State = iota
	CatchingUp         // connected, but missed messages may be still to come
	Ready
)

// A Conversation is a private conversation and how far the bot has read it.
type Conversation struct {
	Space   SpaceID
	Channel ChannelID
	User    UserID
	After   MessageID // the last message handled, or the one that opened the conversation
}

// A Fetcher is a Platform that can download a person's [File].
type Fetcher interface {
	// Fetch fails with the Cause [TooLarge] past limit bytes.
	Fetch(ctx context.Context, f File, limit int64) ([]byte, error)
}

// A Typist is a Platform that can show that the bot is writing.
type Typist interface {
	// Typing shows the sign for some seconds. Failing to is no error.
	Typing(ctx context.Context, conversation ChannelID)
}

// A Directory is a Platform that knows the e-mail addresses of a space's people.
type Directory interface {
	People(ctx context.Context, space SpaceID) ([]User, error)
}

// A Finding is the result of one check of an adapter's set-up.
type Finding struct {
	Subject string // what was tried, such as "Slack bot token"
	Detail  string // what was seen
	Fix     string // what to do about it; empty if all is well
}
