package bot

import (
	"context"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/clock"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/store"
)

// checkClock doubts the machine's clock if it is far ahead while deadlines are pending, and says so.
func (b *Bot) checkClock(ctx context.Context) error {
	return b.cfg.Store.Update(ctx, func(tx *store.Tx) error {
		for _, h := range b.hosts {
			if job.Backlog(tx, course.Timers(h.platform.Name())) > 0 {
				b.clock.Compare(tx)
			}
		}
		if !b.clock.Doubted() {
			clock.Note(tx, b.clock.Now())
			return nil
		}
		b.cfg.Log.Error("the machine's clock is far ahead, so deadlines are held back: put it right, or confirm it with the staff command course clock",
			"machine", b.clock.Machine().Format(time.RFC3339), "last_run", b.clock.Now().Format(time.RFC3339))
		for _, c := range course.All(tx) {
			if !c.Archived {
				b.env.Scope(tx, b.clock.Now(), c).Notify(classroom.ClockNotice{Machine: b.clock.Machine()})
			}
		}
		return nil
	})
}

// refreshClock takes up what an event, or another replica, has found out about the time.
func (b *Bot) refreshClock(ctx context.Context) {
	if b.clock.Doubted() {
		_ = b.cfg.Store.View(ctx, func(tx *store.Tx) error { b.clock.Compare(tx); return nil }) // the next tick tries again
	}
}

// noteClock records that the bot is running now.
func (b *Bot) noteClock(ctx context.Context) {
	if err := b.cfg.Store.Update(ctx, func(tx *store.Tx) error { clock.Note(tx, b.clock.Now()); return nil }); err != nil {
		b.cfg.Log.Warn("the time could not be stored", "error", err)
	}
}

// sentAt returns when an event was sent. The console's timestamps come from
// the machine's clock, so they are no evidence against it.
func (b *Bot) sentAt(p chat.PlatformName, e chat.Event) time.Time {
	if e.At.IsZero() || p == "console" && b.clock.Doubted() {
		return b.clock.Now()
	}
	return e.At
}
