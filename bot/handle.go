package bot

import (
	"context"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/clock"
	"github.com/agon-chat/agon/bot/internal/machinery/inbox"
	"github.com/agon-chat/agon/store"
)

// A route gives an event its effect.
type route func(*store.Tx, time.Time, chat.PlatformName, chat.Event) (chat.Answer, error)

// Handle implements chat.Host.
func (h *host) Handle(ctx context.Context, e chat.Event) (answer chat.Answer, err error) {
	b, name := h.bot, h.platform.Name()
	defer b.metrics.handled(name, time.Now(), &err)
	defer b.refreshClock(ctx)
	e.At = b.sentAt(name, e)
	if len(b.cfg.Admins) > 0 {
		e.User.Admin = slices.Contains(b.cfg.Admins, e.User.ID)
	}
	if _, ok := e.Action.(chat.Complete); ok {
		err = b.cfg.Store.View(ctx, func(tx *store.Tx) error {
			answer, err = b.router.Route(tx, b.cfg.Now(), name, e)
			return err
		})
		return answer, err
	}

	// A route that breaks off twice has met a bug, not a passing fault of the
	// store. It is answered with an apology, because a message that is never
	// acknowledged would come back for ever and hold up those behind it.
	for _, route := range []route{b.router.Route, b.router.Route, b.router.Apologise} {
		var brokeOff bool
		if answer, brokeOff, err = h.once(ctx, e, route); err != nil {
			b.cfg.Log.Error("an event was not stored", "platform", name, "event", e.ID, "error", err)
		}
		if !brokeOff {
			break
		}
	}
	return answer, err
}

// once routes an event unless it has been routed before.
func (h *host) once(ctx context.Context, e chat.Event, route route) (answer chat.Answer, brokeOff bool, err error) {
	name := h.platform.Name()
	err = h.bot.queue.Update(ctx, func(tx *store.Tx) (err error) {
		if replies, seen := inbox.Seen(tx, name, e.ID); seen {
			answer = chat.Answer{Replies: replies}
			return nil
		}
		now := h.bot.cfg.Now()
		brokeOff = true
		if answer, err = route(tx, now, name, e); err != nil {
			return err
		}
		brokeOff = false
		clock.Note(tx, e.At)
		inbox.Note(tx, name, e.ID, now, answer.Replies)
		if text, ok := e.Action.(chat.Text); ok {
			inbox.Read(tx, name, now, chat.Conversation{Space: e.Space, Channel: e.Conversation, User: e.User.ID, After: text.Message})
		}
		return nil
	})
	return answer, brokeOff, err
}
