package slack

import (
	"context"
	"errors"
	"sync"

	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

// eventsOff is the advice for when messages stop arriving. Slack switches an app's events off when too
// many go unacknowledged, as while the bot is stopped. The socket stays open, and commands still
// arrive.
const eventsOff = "Slack may have switched this app's events off, as it can after the bot has been stopped. " +
	"Whoever set up the app should open it at https://api.slack.com/apps, and under Event Subscriptions switch Enable Events on. " +
	"If that is on, a second copy of the bot may be using the same app."

var errStopped = errors.New("slack: the adapter is not running")

// Reread implements [chat.Rereader].
func (a *Adapter) Reread(ctx context.Context, c chat.Conversation) error {
	r := a.running.Load()
	if r == nil {
		return errStopped
	}
	select {
	case <-r.inbox.reread(r.ctx, c):
		return nil
	case <-r.ctx.Done():
		return errStopped
	case <-ctx.Done():
		return ctx.Err()
	}
}

// A latest is the newest of the timestamps noted.
type latest struct {
	mu sync.Mutex
	ts chat.MessageID
}

func (l *latest) note(ts chat.MessageID) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if compareTS(ts, l.ts) > 0 {
		l.ts = ts
	}
}

func (l *latest) get() chat.MessageID {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.ts
}

// watchEvents notices that events have stopped, and then reads conversations'
// history in their place. Slack announces the bot's own DMs too, so events have
// stopped if the bot posted one a while ago and has heard of no message since.
func (in *inbox) watchEvents(ctx context.Context, posted *latest) {
	for due := posted.get(); pace.Sleep(ctx, pace.Silence(ctx, usualQuiet)) == nil; due = posted.get() {
		in.mu.Lock()
		stopped := !in.polling && in.sockets > 0 && in.doubted == 0 && compareTS(due, in.heard.get()) > 0
		in.polling = in.polling || stopped
		polling := in.polling
		in.mu.Unlock()
		if stopped {
			in.log.Warn("Slack announces no messages; reading history instead", "advice", eventsOff)
		}
		if polling {
			in.poll(ctx)
		}
	}
}

// poll reads each conversation once, unless events come again meanwhile.
func (in *inbox) poll(ctx context.Context) {
	conversations, err := in.host.Conversations(ctx)
	if err != nil && ctx.Err() == nil {
		in.log.Error("cannot list the conversations to catch up on", "error", err)
	}
	for _, c := range conversations {
		if !pace.Unpaced(ctx) {
			if err := in.sweepRate.Wait(ctx); err != nil {
				return
			}
		}
		in.mu.Lock()
		polling := in.polling
		in.mu.Unlock()
		if !polling {
			return
		}
		select {
		case <-in.reread(ctx, c):
		case <-ctx.Done():
			return
		}
	}
}

// announced records that Slack sent an event about a message. If events had stopped, it ends polling
// and catches up on the gap.
func (in *inbox) announced(ctx context.Context, ts chat.MessageID) {
	in.heard.note(ts)
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.polling {
		in.polling = false
		in.log.Info("Slack announces messages again")
		in.startSweep(ctx)
	}
}

// reread has a conversation's history read. The channel is closed once its lane is empty.
func (in *inbox) reread(ctx context.Context, c chat.Conversation) <-chan struct{} {
	in.mu.Lock()
	defer in.mu.Unlock()
	l := in.lane(c.Channel)
	l.markUnread(c)
	in.wake(ctx, l)
	return l.emptied
}
