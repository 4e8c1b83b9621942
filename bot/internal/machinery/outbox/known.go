package outbox

import (
	"slices"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/store"
)

// known holds chat.Delivery.Known, by platform, person and course.
var known = store.NewTable[[]chat.ChannelID]("outbox.known")

// maxKnown is how many conversations are remembered for a person: a thread, a DM and one deleted
// thread.
const maxKnown = 3

// needsConversation reports whether the adapter may have to find a private conversation for the
// letter: because it opens one, names no channel, or has a reply token that may expire.
func (e envelope) needsConversation() bool {
	d := e.Delivery
	return d.To.User != "" && (d.Open != "" || d.To.Channel == "" || d.To.Token != "")
}

func (e envelope) knownKey(course int64) store.Key {
	return personKey(e.Platform, e.Delivery.To.User).Int(course)
}

// rememberConversation moves the conversation that received a letter to the front of the person's
// known conversations.
func rememberConversation(tx *store.Tx, e envelope, r Result) {
	if !e.needsConversation() || r.Sent.Channel == "" {
		return
	}
	key := e.knownKey(r.Course)
	old, _ := known.Get(tx, key)
	others := slices.DeleteFunc(slices.Clone(old), func(id chat.ChannelID) bool { return id == r.Sent.Channel })
	list := append([]chat.ChannelID{r.Sent.Channel}, others[:min(len(others), maxKnown-1)]...)
	if !slices.Equal(list, old) {
		known.Put(tx, key, list)
	}
}
