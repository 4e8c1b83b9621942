package bot

import (
	"context"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/clock"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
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
			if s := (&course.Scope{Tx: tx, Now: b.clock.Now(), Course: c}); !c.Archived {
				s.TellStaff(doubtMessage(s, b.clock))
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

func doubtMessage(s *course.Scope, c *clock.Clock) *view.Message {
	m := view.Say("The clock of the bot's machine says %s, far ahead of when the bot last ran. In case that clock is wrong, the bot goes on from %s: it ends no dialogue, reveals no salt and releases no grade by the machine's date.",
		s.Date(c.Machine()).Text, s.Date(c.Now()).Text)
	return m.Line("Have the clock put right. If it is right, an administrator can confirm it.").Danger("That date is right", "admin course clock confirmed=yes")
}

func clockFeature(c *clock.Clock) feature.Feature {
	run := func(call *command.Call) error {
		switch {
		case !c.Doubted():
			return call.Reply(view.Say("It is %s by the bot's clock.", call.Date(c.Now())).Button("What is open", "list"))
		case !call.Has("confirmed"):
			return call.Reply(doubtMessage(call.Scope, c))
		case !call.User.Admin:
			return view.Refuse("The clock is every course's, so only an administrator can confirm it.")
		}
		clock.Note(call.Tx, c.Machine())
		return call.Reply(view.Say("It is %s, and all that was due by then is being carried out.", call.Date(c.Machine())).Button("What is open", "list"))
	}
	return feature.Feature{Name: "clock", Commands: []*command.Command{{
		Name: "course clock", Who: command.Staff, Archives: true, Help: "The bot's date and time", Run: run,
		Args: []command.Arg{{Name: "confirmed", Type: command.Hidden}},
	}}}
}
