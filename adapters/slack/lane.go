package slack

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

// patience is how long a fault of one conversation's own, as against an outage
// of Slack or of the store, may hold it up, and with it everyone's deadlines.
const patience = 5 * time.Minute

// longWait is how long a message waits for history before its writer is told why.
const longWait = 15 * time.Second

// A lane is one conversation's queue. The inbox's lock guards it.
type lane struct {
	channel chat.ChannelID
	queue   []*letter // oldest first
	// read is non-nil while history after unread.After is still to be read,
	// and is closed once that has been done.
	read      chan struct{}
	unread    chat.Conversation
	emptied   chan struct{} // closed when the lane has nothing left to do, and is deleted
	moving    bool          // a goroutine is emptying it
	late      bool          // it holds, or may lack, a message that the host should have had by now
	slow      bool          // it waits for an answer from Slack, so messages that join it are held
	explained atomic.Bool   // the writer has been told of a long wait, or will be
}

// A letter is a message and the acknowledgements of its live copies.
type letter struct {
	message
	acks        []ack
	holding     sync.WaitGroup // counts the calls that are storing it for later
	held        bool           // the host may have a copy, to be released
	unannounced bool           // only history had it, though a socket was open
}

func (l *letter) done(r *response) {
	for _, done := range l.acks {
		done(r)
	}
}

// insert returns a message's letter, and whether it is new to the queue.
func (l *lane) insert(m message) (_ *letter, added bool) {
	at, found := slices.BinarySearchFunc(l.queue, m.TS, func(l *letter, ts chat.MessageID) int { return compareTS(l.TS, ts) })
	if !found {
		l.queue = slices.Insert(l.queue, at, &letter{message: m})
	}
	return l.queue[at], !found
}

// markUnread has the lane read history after c.After before it delivers any more.
func (l *lane) markUnread(c chat.Conversation) {
	l.slow = true
	if l.read == nil {
		l.read, l.unread = make(chan struct{}), c
	} else if compareTS(c.After, l.unread.After) < 0 {
		l.unread = c
	}
}

// lane, setLate and wake need the lock.
func (in *inbox) lane(channel chat.ChannelID) *lane {
	if in.lanes[channel] == nil {
		in.lanes[channel] = &lane{channel: channel, emptied: make(chan struct{})}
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
	if !l.moving && in.listed && ctx.Err() == nil {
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
		close(l.emptied)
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
			in.courier.notify(ctx, c.Channel, "Slack won't let me check whether I missed anything here. If a message of yours has had no answer, please send it again.")
			return
		}
		if hopeless(err) || backoff.Wait(ctx, 0) != nil {
			return
		}
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	noGap := !l.late && in.listed && in.sockets > 0 && in.doubted == 0
	for _, m := range missed {
		if found, added := l.insert(m); added {
			found.unannounced = noGap
		}
	}
}

// deliver keeps trying, rather than wait for Slack to send the message again:
// Slack gives up after a few minutes, and would send later ones first.
func (in *inbox) deliver(ctx context.Context, l *lane, first *letter) {
	first.holding.Wait()
	backoff, began := pace.NewBackoff(), time.Now()
	for othersStored := false; ; {
		err := in.courier.store(first)
		failed := time.Now()
		in.mu.Lock()
		if err == nil {
			in.lastStored = failed
			in.mu.Unlock()
			in.release(first)
			return
		}
		in.setLate(l, true)
		in.mu.Unlock()
		in.log.Error("cannot store a message", "channel", l.channel, "error", err)
		if othersStored && failed.Sub(began) > patience {
			in.courier.notify(ctx, l.channel, "Sorry, a message of yours was NOT saved. Please send it again.")
			in.release(first)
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

func (in *inbox) release(l *letter) {
	if l.held {
		in.courier.release(l.eventID())
	}
}

// explainWait tells a conversation's writer, once, if its lane takes long to empty.
func (in *inbox) explainWait(ctx context.Context, l *lane) {
	if told := l.explained.Swap(true); told {
		return
	}
	select {
	case <-time.After(longWait):
		in.courier.notify(ctx, l.channel, "Your message is saved, and counts as of when you sent it. I am first checking whether I missed an earlier one, which can take a few minutes.")
	case <-l.emptied:
	case <-ctx.Done():
	}
}
