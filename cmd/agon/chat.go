package main

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/agon-chat/agon/adapters/console"
	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/store"
)

type chatCmd struct {
	dataFlag
	botFlags
	Now   string `placeholder:"RFC3339" help:"Hold the clock at this time, until :wait moves it."`
	JSON  bool   `name:"json" help:"Print each message as a line of JSON."`
	Files string `default:"agon-files" placeholder:"DIR" help:"Where to save the bot's files (default: agon-files)."`
}

func (c *chatCmd) Run(ctx context.Context, t *terminal) error {
	clock := &clock{base: time.Now}
	if c.Now != "" {
		held, err := time.Parse(time.RFC3339, c.Now)
		if err != nil {
			return fmt.Errorf("--now takes a time such as 2027-01-11T09:00:00Z, not %q", c.Now)
		}
		clock.base = func() time.Time { return held }
		clock.movable = true
	}
	cfg, err := c.config()
	if err != nil {
		return err
	}
	screen := console.Config{In: t.in, Out: t.out, JSON: c.JSON, Files: c.Files, Terminal: t.interactive()}
	if screen.Terminal && !c.JSON {
		fmt.Fprintf(t.out, "Type /%s help for the commands, or :help for the console's own.\n", c.Command)
	}
	return runConsole(ctx, t, c.Data, cfg, screen, clock)
}

// runConsole runs the bot in the terminal until the input ends.
func runConsole(ctx context.Context, t *terminal, data string, cfg bot.Config, screen console.Config, clock *clock) (err error) {
	cfg.Store, err = store.Open(ctx, data)
	if err != nil {
		return err
	}
	defer cfg.Store.Close()

	var b *bot.Bot
	screen.Command = cfg.Command
	screen.Wait = func(ctx context.Context, d time.Duration) error { return clock.advance(ctx, b, d) }
	cfg.Platforms = []chat.Platform{console.New(screen)}
	cfg.Now = clock.now
	cfg.Serial = true
	cfg.Admins = nil // AGON_ADMINS holds Slack and Discord ids, which mean nothing in the console
	cfg.Log = slog.New(slog.NewTextHandler(t.err, &slog.HandlerOptions{Level: slog.LevelError}))
	b = bot.New(cfg)
	return b.Run(ctx)
}
