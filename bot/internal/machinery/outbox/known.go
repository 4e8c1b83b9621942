package outbox

import (
	"slices"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/store"
)

// known holds chat.Delivery.Known, by platform, person and course.
var known = store.NewTable[[]chat.ChannelID]("outbox.known")

// mostKnown has room for a thread and a DM, and for one thread that was deleted.
const mostKnown = 3

// leavesPlaceOpen reports whether the adapter may have to find a private
// conversation for the letter: to open, in place of a DM, or once a token is spent.
func (e envelope) leavesPlaceOpen() bool {
	d := e.Delivery
	return d.To.User != "" && (d.Open != "" || d.To.Channel == "" || d.To.Token != "")
}

func (e envelope) knownKey(course int64) store.Key {
	return personKey(e.Platform, e.Delivery.To.User).Int(course)
}

// remember puts the conversation to which a letter went first among its person's known ones.
func remember(tx *store.Tx, e envelope, r Result) {
	if !e.leavesPlaceOpen() || r.Sent.Channel == "" {
		return
	}
	key := e.knownKey(r.Course)
	old, _ := known.Get(tx, key)
	others := slices.DeleteFunc(slices.Clone(old), func(id chat.ChannelID) bool { return id == r.Sent.Channel })
	list := append([]chat.ChannelID{r.Sent.Channel}, others[:min(len(others), mostKnown-1)]...)
	if !slices.Equal(list, old) {
		known.Put(tx, key, list)
	}
}
