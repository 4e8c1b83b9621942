package outbox

import (
	"maps"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/store"
)

// Erase deletes a person's buttons, kept letters and known conversations in one
// course, and others' buttons and letters that are about them, such as the notice of an appeal.
func Erase(tx *store.Tx, p chat.PlatformName, course int64, user chat.UserID) {
	kept.DeleteAll(tx, personKey(p, user).Int(course))
	known.Delete(tx, personKey(p, user).Int(course))
	for key, k := range kept.Scan(tx, store.K(string(p))) {
		about := func(b chat.Button) bool {
			a, _ := Action(tx, p, k.Envelope.Delivery.To.User, b.ID)
			return mentionsUser(a, user)
		}
		if k.Course == course && slices.ContainsFunc(k.Envelope.Delivery.Message.Buttons, about) {
			kept.Delete(tx, key)
		}
	}
	for key, bound := range actions.Scan(tx, store.K(string(p))) {
		own := strings.HasPrefix(string(key), string(personKey(p, user)))
		if bound.Action.Course == course && (own || mentionsUser(bound.Action, user)) {
			actions.Delete(tx, key)
		}
	}
}

// mentionsUser reports whether a person is one of an action's arguments.
func mentionsUser(a view.Action, user chat.UserID) bool {
	return slices.Contains(slices.AppendSeq(strings.Fields(a.Line), maps.Values(a.Args)), "@"+string(user))
}
