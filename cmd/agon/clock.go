package main

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/agon-chat/agon/bot"
)

// A clock is the console's time, which :wait may move.
type clock struct {
	base    func() time.Time
	movable bool
	ahead   atomic.Int64
}

func (c *clock) now() time.Time { return c.base().Add(time.Duration(c.ahead.Load())) }

// advance moves the clock, stopping for the bot at each moment when something is due.
func (c *clock) advance(ctx context.Context, b *bot.Bot, d time.Duration) error {
	if d > 0 && !c.movable {
		return errors.New("The clock is the real one. To move it, start with --now, as in agon chat --now 2027-01-11T09:00:00Z.")
	}
	for {
		next, err := b.Settle(ctx)
		if err != nil || d == 0 {
			return err
		}
		step := d
		if !next.IsZero() {
			step = min(d, max(0, next.Sub(c.now())))
		}
		c.ahead.Add(int64(step))
		d -= step
	}
}
