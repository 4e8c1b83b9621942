package inbox

import (
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/store"
)

var held = store.NewTable[chat.Held]("inbox.held")

// Hold stores an event that its adapter will hand over later, unless it is held already.
func Hold(tx *store.Tx, p chat.PlatformName, now time.Time, h chat.Held) {
	key := store.K(string(p), h.ID)
	if !held.Has(tx, key) {
		h.At = now
		held.Put(tx, key, h)
	}
}

// Held returns a platform's held events, oldest first.
func Held(tx *store.Tx, p chat.PlatformName) []chat.Held {
	all := held.All(tx, store.K(string(p)))
	slices.SortStableFunc(all, func(a, b chat.Held) int { return a.At.Compare(b.At) })
	return all
}

// Release deletes a held event.
func Release(tx *store.Tx, p chat.PlatformName, id string) { held.Delete(tx, store.K(string(p), id)) }
