package discord

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/agon-chat/agon/bot/chat"
)

// historyReaders is how many histories a catch-up reads at once. It is small, to leave part of the
// rate limit for replies.
const historyReaders = 8

// An inbox hands each conversation's messages to the host in order, and tells
// the host whether any may be missing.
//
// Each conversation with work to do has a lane. A new gateway session replays
// nothing, so on READY all lanes stop until the host has said how far it has
// read; each then reads its history before it takes another live message.
// A resumed session replays the gap instead, ahead of its greeting.
type inbox struct {
	*run
	ctx context.Context

	mu        sync.Mutex
	lanes     map[chat.ChannelID]*lane
	held      bool // lanes are stopped until the host has listed its conversations
	connected bool
	caughtUp  bool
	late      int // the number of lanes with late set
	state     chat.State
	abandon   context.CancelFunc // ends the latest catch-up
}

type lane struct {
	gap    *gap
	live   []message
	moving bool // a goroutine is working through the lane
	late   bool // the lane holds a replayed message, which may have been sent before a deadline
}

// A gap is a stretch of history still to be read.
type gap struct {
	after chat.MessageID
	read  chan struct{}
}

func newInbox(ctx context.Context, r *run) *inbox {
	return &inbox{run: r, ctx: ctx, lanes: map[chat.ChannelID]*lane{}, abandon: func() {}}
}

func (in *inbox) setConnected(connected bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.connected = connected
	in.report()
}

// report tells the host of a change of state. The lock keeps reports in order.
func (in *inbox) report() {
	state := chat.Disconnected
	switch {
	case in.ctx.Err() != nil:
		return // Run reports the final state
	case in.connected && in.caughtUp && in.late == 0:
		state = chat.Ready
	case in.connected:
		state = chat.CatchingUp
	}
	if state != in.state {
		in.state = state
		in.host.SetState(state)
	}
}

// add queues a live message.
func (in *inbox) add(m message) {
	if c, known := in.channels.get(m.Channel); !m.fromPerson() || known && !in.private(c) {
		return
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	l := in.lane(m.Channel)
	l.live = append(l.live, m)
	if !in.connected && !l.late {
		l.late = true
		in.late++
	}
	in.startLane(m.Channel)
}

func (in *inbox) lane(id chat.ChannelID) *lane {
	if in.lanes[id] == nil {
		in.lanes[id] = &lane{}
	}
	return in.lanes[id]
}

// startLane starts a goroutine for a lane, unless it has one or the lanes are stopped. The caller
// holds the lock.
func (in *inbox) startLane(id chat.ChannelID) {
	l := in.lanes[id]
	if l == nil || l.moving || in.held {
		return
	}
	l.moving = true
	in.tasks.start(func() {
		for step := in.next(id, l); step != nil; step = in.next(id, l) {
			step()
		}
	})
}

// next returns a lane's next piece of work, or stops the lane.
func (in *inbox) next(id chat.ChannelID, l *lane) func() {
	in.mu.Lock()
	defer in.mu.Unlock()
	switch {
	case in.held || in.ctx.Err() != nil:
		l.moving = false
	case l.gap != nil:
		g := l.gap
		l.gap = nil
		return func() {
			defer close(g.read)
			in.deliverMissed(in.ctx, id, g.after)
		}
	case len(l.live) > 0:
		m := l.live[0]
		l.live = l.live[1:]
		return func() { in.deliverMessage(in.ctx, m) }
	default:
		delete(in.lanes, id)
		if l.late {
			in.late--
			in.report()
		}
	}
	return nil
}

// catchUp stops the lanes at once, and has them read what they missed.
func (in *inbox) catchUp() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.abandon()
	ctx, abandon := context.WithCancel(in.ctx)
	in.held = true
	in.caughtUp = false
	in.abandon = abandon
	in.tasks.start(func() {
		var open []chat.Conversation
		if err := in.retry(ctx, "list conversations", func() (err error) {
			open, err = in.host.Conversations(ctx)
			return err
		}); err == nil {
			in.readGaps(ctx, open, in.markGaps(ctx, open))
		}
	})
}

// markGaps gives each conversation its gap, and releases the lanes. Those in
// which someone is already waiting go first.
func (in *inbox) markGaps(ctx context.Context, open []chat.Conversation) map[chat.ChannelID]*gap {
	in.mu.Lock()
	defer in.mu.Unlock()
	if ctx.Err() != nil {
		return nil
	}
	gaps := map[chat.ChannelID]*gap{}
	for _, c := range open {
		// A DM can hold several conversations: read from the latest of their positions.
		if g := gaps[c.Channel]; g == nil || idNumber(c.After) > idNumber(g.after) {
			gaps[c.Channel] = &gap{after: c.After, read: make(chan struct{})}
			in.lane(c.Channel).gap = gaps[c.Channel]
		}
	}
	in.held = false
	for id, l := range in.lanes {
		if len(l.live) > 0 {
			in.startLane(id)
		}
	}
	return gaps
}

func (in *inbox) readGaps(ctx context.Context, open []chat.Conversation, gaps map[chat.ChannelID]*gap) {
	var group errgroup.Group
	group.SetLimit(historyReaders)
	for _, c := range open {
		if ctx.Err() != nil {
			break
		}
		group.Go(func() error {
			in.mu.Lock()
			in.startLane(c.Channel)
			in.mu.Unlock()
			select {
			case <-gaps[c.Channel].read:
			case <-ctx.Done():
			}
			return nil
		})
	}
	_ = group.Wait() // no reader returns an error
	in.mu.Lock()
	defer in.mu.Unlock()
	if ctx.Err() == nil {
		in.caughtUp = true
		in.report()
	}
}
