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
	siteFlags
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
		report(chat.Finding{
			Subject: "Platforms", Detail: "neither Slack nor Discord has tokens",
			Fix: `Run "agon setup slack" or "agon setup discord", or serve only the site with AGON_WEB=:8080.`,
		})
	}
	for _, p := range platforms {
		report(p.Check(ctx)...)
	}
	report(c.checkStoreAndSite(ctx)...)
	report(c.check(ctx)...)
	if faults > 0 {
		return errNotPassed
	}
	return nil
}

func (c *doctorCmd) checkStoreAndSite(ctx context.Context) []chat.Finding {
	found := func(detail, fix string) []chat.Finding {
		return append([]chat.Finding{{Subject: "Store", Detail: detail, Fix: fix}}, c.checkSite(ctx)...)
	}
	db, err := store.Open(ctx, c.Data)
	if errors.Is(err, store.ErrInUse) {
		return found("another agon is running on it; stop that to have its records, and any LMS, checked", "")
	}
	if err != nil {
		return found("it cannot be opened", err.Error())
	}
	defer db.Close()
	b, stop := c.publishKeys(bot.Config{Store: db})
	defer stop()
	registrations, err := b.CheckLMSs(ctx)
	if err := cmp.Or(err, db.Check(ctx), b.Check(ctx)); err != nil {
		return found(err.Error(), "Keep a copy of it, report the fault, and restore a backup if the bot misbehaves.")
	}
	return append(found("it opens, and its records agree", ""), registrations...)
}
