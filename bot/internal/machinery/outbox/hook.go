package outbox

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/store"
)

// A Hook is a way to hear what became of a letter, with a payload of type P
// that says which. Its name is stored.
type Hook[P any] string

// A Callback is a Hook with its payload.
type Callback struct {
	Hook    string          `json:"hook"`
	Payload json.RawMessage `json:"payload"`
}

// With returns the value for Letter.Then or Letter.Delayed.
func (h Hook[P]) With(payload P) *Callback {
	data, err := json.Marshal(payload)
	if err != nil {
		panic(fmt.Errorf("hook %s: %w", string(h), err)) // a payload's type is wrong, whatever its value
	}
	return &Callback{Hook: string(h), Payload: data}
}

// A Result is what became of a letter.
type Result struct {
	Run    *job.Run // the job that sent it
	Course int64
	At     time.Time
	Sent   chat.Sent
	Failed *chat.Error // why it was given up, if it was
	Due    time.Time   // for Letter.Delayed: when the letter is expected to go
}

// A Listener serves one Hook.
type Listener struct {
	hook string
	hear func(*store.Tx, json.RawMessage, Result) error
}

// Listen makes the Listener. It runs in the transaction that ends the sending.
func (h Hook[P]) Listen(hear func(*store.Tx, P, Result) error) Listener {
	return Listener{hook: string(h), hear: func(tx *store.Tx, data json.RawMessage, r Result) error {
		var payload P
		if err := json.Unmarshal(data, &payload); err != nil {
			return err
		}
		return hear(tx, payload, r)
	}}
}
