package bot

import (
	"context"
	"slices"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/store"
)

const timerWorkers = 64

// readiness holds whether each platform has caught up, for the replicas that do not run it.
var readiness = store.NewTable[bool]("platform.ready")

func (h *host) setHeld(held bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.held, h.since = held, h.bot.cfg.Now()
}

func (h *host) noteState(state chat.State) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.state == chat.Ready {
		h.since = h.bot.cfg.Now()
	}
	h.state, h.saved = state, false
}

// caughtUp is course.Env.CaughtUp. A platform that the bot does not have holds nothing up.
func (b *Bot) caughtUp(tx *store.Tx, p chat.PlatformName) bool {
	i := slices.IndexFunc(b.hosts, func(h *host) bool { return h.platform.Name() == p })
	if i < 0 {
		return true
	}
	h := b.hosts[i]
	h.mu.Lock()
	held, ready := h.held, h.state == chat.Ready
	h.mu.Unlock()
	if !held && b.cfg.Store.Shared() {
		ready, _ = readiness.Get(tx, store.K(string(p)))
	}
	return ready
}

// watchReadiness tells other replicas whether the platform has caught up. If it has long
// been behind, it lets its timers run, so that courses with other venues can close.
func (h *host) watchReadiness(ctx context.Context) {
	b, name := h.bot, h.platform.Name()
	h.mu.Lock()
	held, ready, since, saved := h.held, h.state == chat.Ready, h.since, h.saved
	h.saved = true
	h.mu.Unlock()
	if len(b.hosts) == 1 || !held && b.cfg.Store.Shared() {
		return
	}
	if !ready && b.cfg.Now().Sub(since) > course.LongestWait {
		b.queue.SetWorkers(course.Timers(name), timerWorkers)
	}
	if saved || !b.cfg.Store.Shared() {
		return
	}
	err := b.cfg.Store.Update(ctx, func(tx *store.Tx) error {
		readiness.Put(tx, store.K(string(name)), ready)
		return nil
	})
	if err != nil {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.saved = false
	}
}

// watch does what has to be looked at each second, other than jobs.
func (b *Bot) watch(ctx context.Context) {
	b.refreshClock(ctx)
	for _, h := range b.hosts {
		h.watchReadiness(ctx)
	}
}
