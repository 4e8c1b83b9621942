package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/store"
)

type doctorCmd struct {
	dataFlag
	botFlags
	platformFlags
	Web string `env:"AGON_WEB" hidden:""`
}

func (c *doctorCmd) Run(ctx context.Context, t *terminal) error {
	faults := 0
	report := func(findings ...chat.Finding) {
		for _, f := range findings {
			if f.Fix == "" {
				fmt.Fprintf(t.out, "ok    %s: %s\n", f.Subject, f.Detail)
				continue
			}
			faults++
			fmt.Fprintf(t.out, "FAIL  %s: %s\n      %s\n", f.Subject, f.Detail, f.Fix)
		}
	}
	platforms, err := c.platforms(c.Command, nil)
	if err != nil && c.Web == "" {
		report(chat.Finding{Subject: "Platforms", Detail: "neither Slack nor Discord has tokens", Fix: `Run "agon setup slack" or "agon setup discord".`})
	}
	for _, p := range platforms {
		report(p.Check(ctx)...)
	}
	report(c.checkStore(ctx))
	report(c.check(ctx)...)
	if faults > 0 {
		return errNotPassed
	}
	return nil
}

func (c *doctorCmd) checkStore(ctx context.Context) chat.Finding {
	db, err := store.Open(ctx, c.Data)
	if errors.Is(err, store.ErrInUse) {
		return chat.Finding{Subject: "Store", Detail: "another agon is running on it; stop that to have its records checked"}
	}
	if err != nil {
		return chat.Finding{Subject: "Store", Detail: "it cannot be opened", Fix: err.Error()}
	}
	defer db.Close()
	if err := cmp.Or(db.Check(ctx), bot.New(bot.Config{Store: db}).Check(ctx)); err != nil {
		return chat.Finding{Subject: "Store", Detail: err.Error(), Fix: "Keep a copy of it, report the fault, and restore a backup if the bot misbehaves."}
	}
	return chat.Finding{Subject: "Store", Detail: "it opens, and its records agree"}
}
