package bot

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/robfig/cron/v3"

	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/machinery/inbox"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/internal/base/language"
	"github.com/agon-chat/agon/store"
)

// Run runs the bot until ctx ends or, with the site off, every platform has stopped.
// One that stops with an error is logged, and the others carry on; if none does, Run
// returns their errors. Call it once.
func (b *Bot) Run(ctx context.Context) error {
	if err := b.checkClock(ctx); err != nil {
		b.cfg.Log.Warn("the clock could not be checked", "error", err)
	}

	language.All() // now, or the first turn would wait for their files to be read

	// Jobs and connections outlive ctx by the time it takes to drain.
	working, stopWorking := context.WithCancel(context.WithoutCancel(ctx))
	connected, disconnect := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWorking()
	defer disconnect()

	var workers sync.WaitGroup
	b.setModelWorkers(job.Unlimited)
	b.queue.SetWorkers(job.Compute, computeWorkers())
	workers.Go(func() { b.queue.Run(working) })
	clock := b.startCron(working)
	stopped := b.connect(connected)
	if b.env.SiteURL != "" {
		// Open pages are let go as soon as ctx ends, so that they turn to another replica.
		following, stopFollowing := context.WithCancel(ctx)
		context.AfterFunc(working, stopFollowing)
		workers.Go(func() { b.feed.Run(following, b.cfg.Store) })
	}

	var err error
	select {
	case err = <-stopped:
		stopped = nil
	case <-ctx.Done():
		b.drain(working)
	}
	stopWorking()
	workers.Wait()
	<-clock.Stop().Done()
	disconnect()
	if stopped != nil {
		<-stopped //nolint:errcheck // each error is logged, and ctx had ended first
	}
	return err
}

func (b *Bot) setModelWorkers(n int) {
	for _, pool := range job.ModelPools {
		b.queue.SetWorkers(pool, n)
	}
}

// computeWorkers is more than the cores, since a worker spends most of its
// time waiting for a commit that it can share with others.
func computeWorkers() int { return 8 * runtime.GOMAXPROCS(0) }

// connect runs the platforms. Its channel gets their errors once all have stopped.
func (b *Bot) connect(ctx context.Context) <-chan error {
	var platforms sync.WaitGroup
	errs := make([]error, len(b.hosts))
	for i, h := range b.hosts {
		platforms.Go(func() {
			if err := h.run(ctx); err != nil {
				b.cfg.Log.Error("a platform has stopped", "platform", h.platform.Name(), "error", err)
				errs[i] = fmt.Errorf("%s: %w", h.platform.Name(), err)
			}
		})
	}
	stopped := make(chan error, 1)
	go func() {
		platforms.Wait()
		if b.env.SiteURL != "" { // the site goes on without them
			<-ctx.Done()
		}
		stopped <- errors.Join(errs...)
	}()
	return stopped
}

// drain lets model calls under way finish, and their replies go out.
func (b *Bot) drain(ctx context.Context) {
	b.setModelWorkers(0)
	ctx, cancel := context.WithTimeout(ctx, b.cfg.Drain)
	defer cancel()
	if _, err := b.queue.Settle(ctx); err != nil && b.cfg.Drain > 0 {
		b.cfg.Log.Info("stopping with jobs left for the next start")
	}
}

// startCron starts the cron, which only wakes the bot: what is due is in the store.
func (b *Bot) startCron(ctx context.Context) *cron.Cron {
	clock := cron.New()
	clock.Schedule(cron.Every(time.Second), cron.FuncJob(b.queue.Tick))
	clock.Schedule(cron.Every(time.Second), cron.FuncJob(func() { b.watch(ctx) }))
	clock.Schedule(cron.Every(6*time.Hour), cron.FuncJob(func() {
		b.noteClock(ctx)
		if err := b.sweep(ctx); err != nil {
			b.cfg.Log.Warn("old events and buttons could not be deleted", "error", err)
		}
	}))
	clock.Start()
	return clock
}

// sweep deletes the records of events, buttons and sign-ins that are past their use.
func (b *Bot) sweep(ctx context.Context) error {
	var deletions []func(*store.Tx)
	err := b.cfg.Store.View(ctx, func(tx *store.Tx) error {
		deletions = append(deletions, inbox.Expired(tx, b.cfg.Now()), outbox.Expired(tx, b.cfg.Now()), signin.Expired(tx, b.cfg.Now()))
		return nil
	})
	if err != nil {
		return err
	}
	return b.cfg.Store.Update(ctx, func(tx *store.Tx) error {
		for _, deletion := range deletions {
			deletion(tx)
		}
		return nil
	})
}
