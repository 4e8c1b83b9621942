package bot

import (
	"context"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/send"
	"github.com/agon-chat/agon/bot/internal/machinery/inbox"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/store"
)

var _ interface {
	chat.Holder
	chat.Alerter
} = (*host)(nil)

// Hold implements chat.Holder.
func (h *host) Hold(ctx context.Context, event chat.Held) error {
	return h.bot.cfg.Store.Update(ctx, func(tx *store.Tx) error {
		inbox.Hold(tx, h.platform.Name(), h.bot.cfg.Now(), event)
		return nil
	})
}

// Held implements chat.Holder.
func (h *host) Held(ctx context.Context) (events []chat.Held, err error) {
	err = h.bot.cfg.Store.View(ctx, func(tx *store.Tx) error {
		events = inbox.Held(tx, h.platform.Name())
		return nil
	})
	return events, err
}

// Release implements chat.Holder.
func (h *host) Release(ctx context.Context, id string) error {
	return h.bot.cfg.Store.Update(ctx, func(tx *store.Tx) error {
		inbox.Release(tx, h.platform.Name(), id)
		return nil
	})
}

// alertEvery is how often a course's staff may be told of unannounced messages.
const alertEvery = 6 * time.Hour

// alerted holds, by course, when its staff were last told of unannounced messages.
var alerted = store.NewTable[time.Time]("inbox.alerted")

// Unannounced implements chat.Alerter. It tells the staff of the writer's courses.
func (h *host) Unannounced(ctx context.Context, e chat.Event, advice string) error {
	name := h.platform.Name()
	return h.bot.queue.Update(ctx, func(tx *store.Tx) error {
		now := h.bot.cfg.Now()
		_, seen := inbox.Seen(tx, name, e.ID)
		if seen || now.Sub(e.At) < course.Grace { // a new message's event may be on its way
			return nil
		}
		for _, c := range course.ForUser(tx, course.Login{Platform: name, User: e.User.ID}) {
			s := h.bot.env.Scope(tx, now, c)
			last, _ := alerted.Get(tx, s.Key())
			if _, here := c.VenueIn(name, e.Space); !here || c.Archived || now.Sub(last) < alertEvery {
				continue
			}
			alerted.Put(tx, s.Key(), now)
			m := view.Say("A message never reached the bot, and was found only in its conversation's history. It counts as of when it was sent, but while this lasts, replies are slow.")
			send.Staff(s, m.Line("%s", advice))
		}
		return nil
	})
}
