package bot

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/inbox"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/store"
)

// A host is the bot as one platform sees it.
type host struct {
	bot      *Bot
	platform chat.Platform

	mu    sync.Mutex
	fault error // why the platform is not connected, if this process should have it so
	held  bool  // this process runs the platform
	state chat.State
	since time.Time // when the platform was last ready or, if it has not been, when this process began to run it
	saved bool      // the store knows whether the platform is ready
}

var errDisconnected = errors.New("not connected")

// run runs the platform, in whichever process that shares the store holds its seat.
func (h *host) run(ctx context.Context) error {
	err := h.bot.queue.Hold(ctx, string(h.platform.Name()), func(ctx context.Context) error {
		h.setHeld(true)
		h.SetState(chat.Disconnected)
		defer h.setHeld(false)
		defer h.setFault(nil) // standing by is healthy
		defer h.SetState(chat.Disconnected)
		return h.platform.Run(ctx, h)
	})
	h.setFault(err)
	return err
}

// Commands implements chat.Host.
func (h *host) Commands() []chat.CommandSpec { return h.bot.router.Table.Specs() }

// Conversations implements chat.Host.
func (h *host) Conversations(ctx context.Context) (list []chat.Conversation, err error) {
	name := h.platform.Name()
	err = h.bot.cfg.Store.View(ctx, func(tx *store.Tx) error {
		live := map[chat.ChannelID]bool{}
		for _, f := range h.bot.core.Features {
			if f.Live == nil {
				continue
			}
			for _, channel := range f.Live(tx, name) {
				live[channel] = true
			}
		}
		list = inbox.Conversations(tx, name, h.bot.cfg.Now(), live)
		return nil
	})
	return list, err
}

// A pool is one of a platform's sets of workers.
type pool struct {
	name    job.Pool
	workers int
	needs   chat.State
}

// pools keeps apart what must not wait on each other. Most workers spend
// their time waiting for the platform, whose adapter does the pacing.
func (h *host) pools() []pool {
	name := h.platform.Name()
	return []pool{
		{outbox.Replies(name), 128, chat.CatchingUp},
		{outbox.Posts(name), 128, chat.CatchingUp},
		{outbox.Bulk(name), 1, chat.CatchingUp},
		{course.Requests(name), 16, chat.CatchingUp},
		{course.Timers(name), timerWorkers, chat.Ready},
		{course.Rereads(name), 8, chat.Ready},
	}
}

// SetState implements chat.Host.
func (h *host) SetState(state chat.State) {
	h.noteState(state)
	for _, p := range h.pools() {
		if state < p.needs {
			p.workers = 0
		}
		h.bot.queue.SetWorkers(p.name, p.workers)
	}
	h.bot.metrics.state.WithLabelValues(string(h.platform.Name())).Set(float64(state))
	if state == chat.Disconnected {
		h.setFault(errDisconnected)
	} else {
		h.setFault(nil)
	}
}

func (h *host) setFault(err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.fault = err
}

func (h *host) health() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.fault != nil {
		return fmt.Errorf("%s: %w", h.platform.Name(), h.fault)
	}
	return nil
}
