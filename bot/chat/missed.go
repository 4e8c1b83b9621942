package chat

import (
	"context"
	"time"
)

// A Holder is a [Host] that can store an event which is not ready to be
// handled, so that the adapter may acknowledge it at once. An example is a
// message that has to wait until those missed before it have been fetched.
type Holder interface {
	// Hold stores an event and gives it no effect. Holding it again changes nothing.
	Hold(ctx context.Context, h Held) error
	// Held returns the events that have been held and not released, oldest
	// first. An adapter takes them up when it starts.
	Held(ctx context.Context) ([]Held, error)
	// Release deletes a held event, once it has been handled or refused.
	Release(ctx context.Context, id string) error
}

// A Held is an event that has been acknowledged but not yet handled.
type Held struct {
	ID    string    `json:"id"` // as in its Event
	Space SpaceID   `json:"space,omitempty"`
	User  UserID    `json:"user"`
	At    time.Time `json:"at"`   // when it was first held; the Holder sets this
	Data  []byte    `json:"data"` // the adapter's own; must work after a restart
}

// A Rereader is a [Platform] whose service may stop announcing messages while
// the connection stays up. The bot has it read a silent conversation's history
// before a deadline ends the dialogue there.
type Rereader interface {
	// Reread returns once the messages after c.After have been handled. It is
	// called concurrently, but only while Run runs.
	Reread(ctx context.Context, c Conversation) error
}

// An Alerter is a [Host] that can tell staff of a fault in a platform's set-up.
type Alerter interface {
	// Unannounced comes before Handle, for a message that was written while
	// the adapter was connected and yet was found only in history. Advice
	// says how to mend that, to someone in the chat.
	Unannounced(ctx context.Context, e Event, advice string) error
}
