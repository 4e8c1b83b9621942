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

// maxLaneDelay is how long one conversation's fault may hold up its lane, and so everyone's deadlines.
// It does not apply to an outage of Slack or of the store.
const maxLaneDelay = 5 * time.Minute

// longWait is how long a message waits for history before its writer is told why.
const longWait = 15 * time.Second

// A lane is one conversation's queue. The inbox's lock guards it.
type lane struct {
	channel chat.ChannelID
	queue   []*queuedMessage // oldest first
	// read is non-nil while history after unread.After is still to be read,
	// and is closed once that has been done.
	read      chan struct{}
	unread    chat.Conversation
	emptied   chan struct{} // closed when the lane has nothing left to do, and is deleted
	moving    bool          // a goroutine is working through the lane
	late      bool          // the lane holds, or may lack, a message that the host should have had by now
	slow      bool          // the lane waits for an answer from Slack, so the host holds new messages
	explained atomic.Bool   // the writer has been told of a long wait, or will be
}

// A queuedMessage is a message in a lane, with the acknowledgements of its live copies.
type queuedMessage struct {
	message
	acks        []ack
	holding     sync.WaitGroup // counts the calls that are asking the host to hold the message
	held        bool           // the host may have a copy, to be released
	unannounced bool           // the message was found only in history, though a socket was open
}

func (l *queuedMessage) done(r *response) {
	for _, done := range l.acks {
		done(r)
	}
}

// insert queues a message unless it is queued already. It returns the queue's entry, and whether that
// is new.
func (l *lane) insert(m message) (_ *queuedMessage, added bool) {
	at, found := slices.BinarySearchFunc(l.queue, m.TS, func(l *queuedMessage, ts chat.MessageID) int { return compareTS(l.TS, ts) })
	if !found {
		l.queue = slices.Insert(l.queue, at, &queuedMessage{message: m})
	}
	return l.queue[at], !found
}

// markUnread has the lane read history after c.After before it delivers any more.
func (l *lane) markUnread(c chat.Conversation) {
	l.slow = true
	if l.read == nil {
		l.read = make(chan struct{})
		l.unread = c
	} else if compareTS(c.After, l.unread.After) < 0 {
		l.unread = c
	}
}

// lane returns a channel's lane, creating it if need be. Callers of lane, setLate and wake hold the
// lock.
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
			for step := in.next(ctx, l); step != nil; step = in.next(ctx, l) {
				step()
			}
		})
	}
}

// next returns the lane's next piece of work, or stops the lane and returns nil.
func (in *inbox) next(ctx context.Context, l *lane) (step func()) {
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
	backoff := pace.NewBackoff()
	began := time.Now()
	missed, err := in.client.missed(ctx, c)
	for ; err != nil && ctx.Err() == nil; missed, err = in.client.missed(ctx, c) {
		in.log.Warn("cannot read a conversation's history", "channel", c.Channel, "error", err)
		if !isOutage(err) && time.Since(began) > maxLaneDelay {
			in.client.notify(ctx, c.Channel, "Slack won't let me check whether I missed anything here. If a message of yours has had no answer, please send it again.")
			return
		}
		if isPermanent(err) {
			return
		}
		if err := backoff.Wait(ctx, 0); err != nil {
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

// deliver hands a message to the host, and retries if that fails. It cannot rely on Slack's retries,
// which end after a few minutes and come out of order.
func (in *inbox) deliver(ctx context.Context, l *lane, first *queuedMessage) {
	first.holding.Wait()
	backoff := pace.NewBackoff()
	began := time.Now()
	for othersStored := false; ; {
		err := in.client.store(first)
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
		if othersStored && failed.Sub(began) > maxLaneDelay {
			in.client.notify(ctx, l.channel, "Sorry, a message of yours was NOT saved. Please send it again.")
			in.release(first)
			return
		}
		if err := backoff.Wait(ctx, 0); err != nil {
			return
		}
		in.mu.Lock()
		othersStored = in.lastStored.After(failed)
		in.mu.Unlock()
	}
}

func (in *inbox) release(l *queuedMessage) {
	if l.held {
		in.client.release(l.eventID())
	}
}

// explainWait tells a conversation's writer, once, if its lane takes long to empty.
func (in *inbox) explainWait(ctx context.Context, l *lane) {
	if told := l.explained.Swap(true); told {
		return
	}
	select {
	case <-time.After(longWait):
		in.client.notify(ctx, l.channel, "Your message is saved, and counts as of when you sent it. I am first checking whether I missed an earlier one, which can take a few minutes.")
	case <-l.emptied:
	case <-ctx.Done():
	}
}
