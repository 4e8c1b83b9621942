// Package inbox remembers what the bot has heard: each event, so that a
// repeat changes nothing; how far each private conversation has been read, so
// that what was sent during an outage can be fetched; and the events that an
// adapter has acknowledged but not yet handed over.
package inbox

import (
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/store"
)

const (
	// eventLife is far longer than any platform goes on repeating an event.
	eventLife = 7 * 24 * time.Hour
	// recent is how long after its last use a conversation with no live dialogue is still checked for
	// missed messages.
	recent = 3 * 24 * time.Hour
)

type seenEvent struct {
	At      time.Time `json:"at"`
	Replies bool      `json:"replies,omitempty"`
}

type conversation struct {
	Space   chat.SpaceID   `json:"space,omitempty"`
	Channel chat.ChannelID `json:"channel"`
	User    chat.UserID    `json:"user"`
	After   chat.MessageID `json:"after"`
	Used    time.Time      `json:"used"`
}

var (
	events        = store.NewTable[seenEvent]("inbox.event")
	conversations = store.NewTable[conversation]("inbox.conversation")
)

// Seen reports whether an event was noted, and if so whether it got a reply.
func Seen(tx *store.Tx, p chat.PlatformName, id string) (replies, seen bool) {
	e, seen := events.Get(tx, store.K(string(p), id))
	return e.Replies, seen
}

// Note records that an event has taken effect.
func Note(tx *store.Tx, p chat.PlatformName, id string, now time.Time, replies bool) {
	events.Put(tx, store.K(string(p), id), seenEvent{At: now, Replies: replies})
}

// Owner returns the person for whom a conversation was opened, or who first wrote in it. Other people,
// such as moderators, may write there too.
func Owner(tx *store.Tx, p chat.PlatformName, channel chat.ChannelID) (chat.UserID, bool) {
	c, ok := conversations.Get(tx, store.K(string(p), string(channel)))
	return c.User, ok
}

// Read records that a conversation has been read as far as c.After.
func Read(tx *store.Tx, p chat.PlatformName, now time.Time, c chat.Conversation) {
	if owner, ok := Owner(tx, p, c.Channel); ok {
		c.User = owner
	}
	conversations.Put(tx, store.K(string(p), string(c.Channel)), conversation{c.Space, c.Channel, c.User, c.After, now})
}

// Conversation returns how far a conversation has been read. After is empty if it is unknown.
func Conversation(tx *store.Tx, p chat.PlatformName, channel chat.ChannelID) chat.Conversation {
	c, _ := conversations.Get(tx, store.K(string(p), string(channel)))
	return chat.Conversation{Space: c.Space, Channel: channel, User: c.User, After: c.After}
}

// Conversations returns the live conversations and those used lately, the
// most recently used first.
func Conversations(tx *store.Tx, p chat.PlatformName, now time.Time, live map[chat.ChannelID]bool) []chat.Conversation {
	var found []conversation
	for _, c := range conversations.Scan(tx, store.K(string(p))) {
		if live[c.Channel] || now.Sub(c.Used) < recent {
			found = append(found, c)
		}
	}
	slices.SortStableFunc(found, func(a, b conversation) int { return b.Used.Compare(a.Used) })
	list := make([]chat.Conversation, len(found))
	for i, c := range found {
		list[i] = chat.Conversation{Space: c.Space, Channel: c.Channel, User: c.User, After: c.After}
	}
	return list
}

// Forget deletes the record of a person's conversations in a space, and their held events.
func Forget(tx *store.Tx, p chat.PlatformName, space chat.SpaceID, user chat.UserID) {
	for key, c := range conversations.Scan(tx, store.K(string(p))) {
		if c.User == user && (c.Space == space || c.Space == "") {
			conversations.Delete(tx, key)
		}
	}
	for _, h := range Held(tx, p) {
		if h.User == user && h.Space == space {
			Release(tx, p, h.ID)
		}
	}
}

// Expired returns a function that forgets the events too old to come again.
// The search needs only a read transaction.
func Expired(tx *store.Tx, now time.Time) func(*store.Tx) {
	var keys []store.Key
	for key, e := range events.Scan(tx, store.K()) {
		if now.Sub(e.At) > eventLife {
			keys = append(keys, key)
		}
	}
	return func(tx *store.Tx) {
		for _, key := range keys {
			events.Delete(tx, key)
		}
	}
}
