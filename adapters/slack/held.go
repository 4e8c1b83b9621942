package slack

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

// A heldEvent is what the host keeps of an event that was acknowledged before
// it could be handled. One field is set. It is part of the stored format.
type heldEvent struct {
	Message *message      `json:"message,omitempty"`
	Command *slashCommand `json:"command,omitempty"`
	Press   *interaction  `json:"press,omitempty"`
}

// hold asks the host to store an event, and reports whether it did. The event may then be
// acknowledged.
func (r *run) hold(ctx context.Context, id string, user chat.UserID, e heldEvent) bool {
	holder, ok := r.host.(chat.Holder)
	if !ok {
		return false
	}
	data, err := json.Marshal(e)
	if err == nil {
		err = holder.Hold(ctx, chat.Held{ID: id, Space: chat.SpaceID(r.self.team), User: user, Data: data})
	}
	if err != nil {
		r.log.Error("cannot store an event", "error", err)
	}
	return err == nil
}

// release deletes a held event. If that fails, the next run hands the event over again, and the host
// drops it as a repeat.
func (r *run) release(id string) {
	ctx, cancel := context.WithTimeout(r.storeCtx, storeTime)
	defer cancel()
	if holder, ok := r.host.(chat.Holder); ok {
		if err := holder.Release(ctx, id); err != nil {
			r.log.Warn("cannot delete the copy of an event", "error", err)
		}
	}
}

// holdMessage stores a DM for later, and acknowledges it if that succeeds.
func (r *run) holdMessage(m message, done ack) bool {
	r.storing.RLock()
	defer r.storing.RUnlock()
	ctx, cancel := context.WithTimeout(r.storeCtx, storeTime)
	defer cancel()
	held := r.hold(ctx, m.eventID(), m.User, heldEvent{Message: &m})
	if held {
		done(nil)
	}
	return held
}

// finishHeld handles a held command or press, and retries while the store fails. at is when the event
// arrived, or zero for now.
func (r *run) finishHeld(a userAction, at time.Time) {
	lookupCtx, endLookup := context.WithTimeout(r.storeCtx, lookupTime)
	e, member := a.event(lookupCtx, r)
	endLookup()
	if e.At.IsZero() {
		e.At = at
	}
	if !member {
		r.tell(e, outsider)
		r.release(e.ID)
		return
	}
	backoff := pace.NewBackoff()
	for !r.handleHeld(e) {
		if err := backoff.Wait(r.ctx, 0); err != nil {
			return
		}
	}
	r.release(e.ID)
}

func (r *run) handleHeld(e chat.Event) (stored bool) {
	ctx, cancel := context.WithTimeout(r.storeCtx, storeTime)
	defer cancel()
	answer, stored := r.handle(ctx, e)
	if stored {
		r.openForm(ctx, e, answer.Form)
	}
	return stored
}

func (r *run) heldEvents(ctx context.Context) ([]chat.Held, error) {
	if holder, ok := r.host.(chat.Holder); ok {
		return holder.Held(ctx)
	}
	return nil, nil
}

// resume takes up the events that an earlier run acknowledged and did not
// handle. It returns when only the messages are left, which wait in the inbox.
func (r *run) resume(events []chat.Held) {
	var acts sync.WaitGroup
	for _, h := range events {
		var e heldEvent
		err := json.Unmarshal(h.Data, &e)
		switch {
		case err != nil:
			r.log.Error("cannot read a stored event", "event", h.ID, "error", err)
		case e.Message != nil:
			r.inbox.addHeld(*e.Message)
		case e.Command != nil:
			acts.Go(func() { r.finishHeld(*e.Command, h.At) })
		case e.Press != nil:
			acts.Go(func() { r.finishHeld(*e.Press, h.At) })
		}
	}
	acts.Wait()
}
