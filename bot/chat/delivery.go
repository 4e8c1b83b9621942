package chat

import "time"

// An Address says who gets a message. The first of these that applies decides:
//
//   - with a Token, User gets it in place, or by DM once the token is spent;
//   - with a Channel, it is posted there;
//   - otherwise User gets it by DM.
type Address struct {
	Space   SpaceID   `json:"space,omitempty"`
	Channel ChannelID `json:"channel,omitempty"`
	User    UserID    `json:"user,omitempty"`
	Token   Token     `json:"token,omitempty"`
}

// A Delivery is a message on its way.
type Delivery struct {
	// Key is unique to the delivery, and the same in each attempt at it.
	Key string `json:"key"`
	// Again says that an earlier attempt, made after Queued, may have taken
	// effect in whole or in part. The adapter looks before it repeats a part;
	// where it has no way to look, it repeats rather than loses.
	Again  bool      `json:"-"`
	Queued time.Time `json:"queued"`

	To      Address `json:"to"`
	Message Message `json:"message"`

	// Open, if set, is the title of a private conversation to open with
	// To.User, under To.Channel where the platform has threads. Message is
	// the first in it.
	Open string `json:"open,omitempty"`
	// Replace, if set, is a message in To.Channel to edit. Message then has
	// no files, and is shortened if it does not fit in one post.
	Replace MessageID `json:"replace,omitempty"`
	// Archive puts the conversation To.Channel away after Message, where the
	// platform can. A later delivery reopens it.
	Archive bool `json:"archive,omitempty"`

	// Known lists the private conversations in which To.User has had messages
	// from this course, the latest first. Where new ones are limited, the
	// adapter uses one of these for Open, and in place of a DM.
	Known []ChannelID `json:"-"`
	// Confidential keeps the message out of any Known conversation that
	// moderators can read.
	Confidential bool `json:"confidential,omitempty"`
	// Bulk marks one of many, such as a reminder, for which nobody is waiting.
	Bulk bool `json:"bulk,omitempty"`
}

// Sent says where a delivery went: its first post, if it took several. It is
// empty for an answer in place.
type Sent struct {
	Channel ChannelID
	Message MessageID
}

// An Error is a failure whose cause the adapter knows.
type Error struct {
	Cause Cause
	// Text says what happened and how to mend it, to someone in the chat. It
	// holds no token.
	Text string
	// Wait is how long to hold off, when the Cause is Busy.
	Wait time.Duration
	// Alert, if set, is for the course's staff: it describes a fault that
	// goes beyond this delivery.
	Alert string
}

func (e *Error) Error() string { return e.Text }

// A Cause is the kind of an Error. Only Busy is worth another attempt.
type Cause string

// The causes.
const (
	Busy      Cause = "busy"      // a rate limit
	Gone      Cause = "gone"      // the channel, thread, message or file was deleted, or has expired
	Forbidden Cause = "forbidden" // the bot may not post there, or the person takes no DMs
	TooLarge  Cause = "too-large"
	Rejected  Cause = "rejected" // the platform will never take this request
)
