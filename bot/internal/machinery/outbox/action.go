package outbox

import (
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/store"
)

const (
	maxButtons = 25
	// actionLife is how long a button works: about a term.
	actionLife = 180 * 24 * time.Hour
)

type boundAction struct {
	Action  view.Action `json:"action"`
	Offered time.Time   `json:"offered"`
}

// actions holds what each button does. An action's id is its hash, so a repeated button is stored
// once.
var actions = store.NewTable[boundAction]("outbox.action")

func personKey(p chat.PlatformName, user chat.UserID) store.Key {
	return store.K(string(p), string(user))
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return base64.RawURLEncoding.EncodeToString(sum[:15])
}

// Bind stores an action for its owner, or for anyone if that is empty, and
// returns the id by which it comes back.
func Bind(tx *store.Tx, now time.Time, p chat.PlatformName, owner chat.UserID, a view.Action) chat.ActionID {
	data, _ := json.Marshal(a) // an Action always encodes
	id := digest(append(data, owner...))
	key := personKey(p, owner).Str(id)
	if bound, _ := actions.Get(tx, key); now.Sub(bound.Offered) > 24*time.Hour {
		actions.Put(tx, key, boundAction{Action: a, Offered: now})
	}
	return chat.ActionID(id)
}

// Action returns what a button or form does for a person, or false if it is
// someone else's or has expired.
func Action(tx *store.Tx, p chat.PlatformName, user chat.UserID, id chat.ActionID) (view.Action, bool) {
	bound, ok := actions.Get(tx, personKey(p, user).Str(string(id)))
	if !ok {
		bound, ok = actions.Get(tx, personKey(p, "").Str(string(id)))
	}
	return bound.Action, ok
}

func bindAll(tx *store.Tx, now time.Time, l Letter) []chat.Button {
	var buttons []chat.Button
	for _, b := range l.Message.Buttons {
		b.Action.Course = cmp.Or(b.Action.Course, l.Course)
		id := Bind(tx, now, l.Platform, l.To.User, b.Action)
		if len(buttons) < maxButtons && !slices.ContainsFunc(buttons, func(b chat.Button) bool { return b.ID == id }) {
			buttons = append(buttons, chat.Button{ID: id, Label: phrase.Shorten(l.Language.Translate(b.Label), 70), Tone: b.Tone})
		}
	}
	return buttons
}

// Expired returns a function that deletes the buttons too old to keep. The
// search needs only a read transaction.
func Expired(tx *store.Tx, now time.Time) func(*store.Tx) {
	var keys []store.Key
	for key, bound := range actions.Scan(tx, store.K()) {
		if now.Sub(bound.Offered) > actionLife {
			keys = append(keys, key)
		}
	}
	return func(tx *store.Tx) {
		for _, key := range keys {
			actions.Delete(tx, key)
		}
	}
}
