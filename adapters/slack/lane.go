package slack

import (
	"context"
	"slices"
	"time"

	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

// patience is how long a fault of one conversation's own, as against an outage
// of Slack or of the store, may hold it up, and with it everyone's deadlines.
const patience = 5 * time.Minute

// A lane is one conversation's queue. The inbox's lock guards it.
type lane struct {
	channel chat.ChannelID
	queue   []letter // oldest first
	// read is non-nil while history after unread.After is still to be read,
	// and is closed once that has been done.
	read   chan struct{}
	unread chat.Conversation
	moving bool // a goroutine is emptying it
	late   bool // it holds, or may lack, a message that the host should have had by now
}

// A letter is a message and the acknowledgements of its live copies.
type letter struct {
	message
	acks []ack
}

func (l letter) done(r *response) {
	for _, done := range l.acks {
		done(r)
	}
}

func (l *lane) insert(m message, acks ...ack) {
	at, found := slices.BinarySearchFunc(l.queue, m.TS, func(l letter, ts chat.MessageID) int { return compareTS(l.TS, ts) })
	if !found {
		l.queue = slices.Insert(l.queue, at, letter{message: m})
	}
	l.queue[at].acks = append(l.queue[at].acks, acks...)
}

// lane, setLate and wake need the lock.
func (in *inbox) lane(channel chat.ChannelID) *lane {
	if in.lanes[channel] == nil {
		in.lanes[channel] = &lane{channel: channel}
	}
	return in.lanes[channel]
}

func (in *inbox) setLate(l *lane, late bool) {
	if late && !l.late {
		in.late++
	} else if l.late && !late {
		in.late--
	}
	l.late = late
	in.report()
}

func (in *inbox) wake(ctx context.Context, l *lane) {
	if !l.moving && in.listed {
		l.moving = true
		in.tasks.Go(func() {
			for errand := in.next(ctx, l); errand != nil; errand = in.next(ctx, l) {
				errand()
			}
		})
	}
}

// next returns what the lane is to do next, or brings it to rest.
func (in *inbox) next(ctx context.Context, l *lane) (errand func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	switch {
	case !in.listed || ctx.Err() != nil:
	case l.read != nil:
		read, unread := l.read, l.unread
		l.read = nil
		return func() {
			in.catchUp(ctx, l, unread)
			close(read)
		}
	case len(l.queue) > 0:
		first := l.queue[0]
		l.queue = l.queue[1:]
		return func() { in.deliver(ctx, l, first) }
	default:
		delete(in.lanes, l.channel)
		in.setLate(l, false)
	}
	l.moving = false
	return nil
}

func (in *inbox) catchUp(ctx context.Context, l *lane, c chat.Conversation) {
	backoff, began := pace.NewBackoff(), time.Now()
	missed, err := in.courier.missed(ctx, c)
	for ; err != nil && ctx.Err() == nil; missed, err = in.courier.missed(ctx, c) {
		in.log.Warn("cannot read a conversation's history", "channel", c.Channel, "error", err)
		if !outage(err) && time.Since(began) > patience {
			in.courier.refuse(ctx, c.Channel, "I was offline for a while, and Slack won't show me what I missed. If a message of yours has had no answer, please send it again.")
			return
		}
		if hopeless(err) || backoff.Wait(ctx, 0) != nil {
			return
		}
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, m := range missed {
		l.insert(m)
	}
}

// deliver keeps trying, rather than wait for Slack to send the message again:
// Slack gives up after a few minutes, and would send later ones first.
func (in *inbox) deliver(ctx context.Context, l *lane, first letter) {
	backoff, began := pace.NewBackoff(), time.Now()
	for othersStored := false; ; {
		err := in.courier.store(first.message, first.done)
		failed := time.Now()
		in.mu.Lock()
		if err == nil {
			in.lastStored = failed
			in.mu.Unlock()
			return
		}
		in.setLate(l, true)
		in.mu.Unlock()
		in.log.Error("cannot store a message", "channel", l.channel, "error", err)
		if othersStored && failed.Sub(began) > patience {
			in.courier.refuse(ctx, l.channel, "Sorry, a message of yours was NOT saved. Please send it again.")
			return
		}
		if backoff.Wait(ctx, 0) != nil {
			return
		}
		in.mu.Lock()
		othersStored = in.lastStored.After(failed)
		in.mu.Unlock()
	}
}
