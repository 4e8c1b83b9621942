package outbox

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/store"
)

// A Hook names a callback that is told the result of sending a letter. Its payload, of type P,
// identifies the letter. The hook's name is stored.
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
		// only a programming error gives a payload that cannot be encoded
		panic(fmt.Errorf("hook %s: %w", string(h), err))
	}
	return &Callback{Hook: string(h), Payload: data}
}

// A Result says whether and where a letter was delivered.
type Result struct {
	Run    *job.Run // the job that sent the letter
	Course int64
	At     time.Time
	Sent   chat.Sent
	Failed *chat.Error // why the letter was given up, or nil
	Due    time.Time   // for Letter.Delayed: when the letter is expected to go
}

// A Listener serves one Hook.
type Listener struct {
	hook   string
	handle func(*store.Tx, json.RawMessage, Result) error
}

// Listen makes the Listener. It runs in the transaction that ends the sending.
func (h Hook[P]) Listen(handle func(*store.Tx, P, Result) error) Listener {
	return Listener{hook: string(h), handle: func(tx *store.Tx, data json.RawMessage, r Result) error {
		var payload P
		if err := json.Unmarshal(data, &payload); err != nil {
			return err
		}
		return handle(tx, payload, r)
	}}
}
