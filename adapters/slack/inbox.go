package slack

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

// An inboxClient makes an inbox's calls to Slack and to the host's store. Tests replace it.
type inboxClient interface {
	missed(ctx context.Context, c chat.Conversation) ([]message, error)
	needsLookup(m message) bool
	holdMessage(m message, done ack) bool
	store(l *queuedMessage) error
	release(id string)
	notify(ctx context.Context, dm chat.ChannelID, text string)
}

// An inbox passes DMs to the host in the order they were written, whatever
// the order they came in, and tells the host how far it can be relied on.
//
// Each conversation has a lane. After a gap no lane moves until the host has
// listed its conversations, and then a listed one reads history before
// anything else: at once if a live message is waiting, or else when the sweep
// reaches it. A message that has to wait is held by the host and acknowledged
// first, because Slack switches off the events of an app that answers late.
type inbox struct {
	client inboxClient
	host   chat.Host
	log    *slog.Logger
	tasks  *sync.WaitGroup
	// sweepRate limits the sweep's history calls, to leave part of Slack's allowance for people who
	// are waiting.
	sweepRate *rate.Limiter
	// heard is the newest message that Slack has announced, or that fell into a gap.
	heard latest

	mu         sync.Mutex
	lanes      map[chat.ChannelID]*lane
	sockets    int
	doubted    int  // the number of sockets that have stopped answering pings
	listed     bool // the conversations have been listed since the last gap
	late       int  // the number of lanes with late set
	state      chat.State
	stopSweep  context.CancelFunc
	lastStored time.Time
	polling    bool // Slack has stopped announcing messages
}

func newInbox(c inboxClient, host chat.Host, log *slog.Logger, tasks *sync.WaitGroup) *inbox {
	return &inbox{
		client: c, host: host, log: log, tasks: tasks,
		stopSweep: func() {},
		sweepRate: rate.NewLimiter(40.0/60, 30),
		lanes:     map[chat.ChannelID]*lane{},
	}
}

// socketOpened counts a new socket and starts to catch up, unless the socket is a planned replacement
// for a socket that is still open. After a failure it always catches up, since an older socket that
// seems open may be dead.
func (in *inbox) socketOpened(ctx context.Context, replacement bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.sockets++
	if in.sockets > 1 && replacement {
		return
	}
	in.startSweep(ctx)
}

// startSweep stops the lanes until the conversations have been listed. The caller holds the lock.
func (in *inbox) startSweep(ctx context.Context) {
	in.stopSweep()
	in.listed = false
	in.report()
	connected, stop := context.WithCancel(ctx)
	in.stopSweep = stop
	in.tasks.Go(func() { in.sweep(ctx, connected) })
}

func (in *inbox) socketClosed() {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.sockets--
	if in.sockets == 0 {
		in.stopSweep()
		in.report()
	}
}

func (in *inbox) doubtSocket(doubt bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if doubt {
		in.doubted++
	} else {
		in.doubted--
	}
	in.report()
}

// report tells the host of a change of state. The caller holds the lock, which keeps reports in order.
func (in *inbox) report() {
	state := chat.Ready
	if in.sockets == 0 {
		state = chat.Disconnected
	} else if !in.listed || in.late > 0 || in.doubted > 0 {
		state = chat.CatchingUp
	}
	if state != in.state {
		in.state = state
		in.host.SetState(state)
	}
}

// add queues a live message.
func (in *inbox) add(ctx context.Context, m message, done ack) {
	var once sync.Once
	acknowledge := func(*response) { once.Do(func() { done(nil) }) }
	needsLookup := in.client.needsLookup(m)

	in.mu.Lock()
	defer in.mu.Unlock()
	l := in.lane(m.Channel)
	l.slow = l.slow || needsLookup || !in.listed
	live, _ := l.insert(m)
	live.acks = append(live.acks, acknowledge)
	live.unannounced = false
	if l.slow {
		live.held = true
		live.holding.Add(1)
		in.tasks.Go(func() {
			held := in.client.holdMessage(m, acknowledge)
			live.holding.Done()
			if held {
				in.explainWait(ctx, l)
			}
		})
	}
	in.wake(ctx, l)
}

// addHeld queues a message that an earlier run held. Call it before the first socket opens.
func (in *inbox) addHeld(m message) {
	in.mu.Lock()
	defer in.mu.Unlock()
	l := in.lane(m.Channel)
	in.setLate(l, true)
	queued, _ := l.insert(m)
	queued.held = true
}

// sweep has each conversation's lane read its history in turn, until connected ends. The lanes that it
// wakes run until ctx ends.
func (in *inbox) sweep(ctx, connected context.Context) {
	backoff := pace.NewBackoff()
	conversations, err := in.host.Conversations(connected)
	for ; err != nil; conversations, err = in.host.Conversations(connected) {
		if err := backoff.Wait(connected, 0); err != nil {
			return
		}
		in.log.Error("cannot list the conversations to catch up on", "error", err)
	}
	for _, l := range in.markBehind(ctx, connected, conversations) {
		in.mu.Lock()
		read := l.read
		in.mu.Unlock()
		if read == nil {
			continue
		}
		if !pace.Unpaced(ctx) {
			if err := in.sweepRate.Wait(connected); err != nil {
				return
			}
		}
		in.mu.Lock()
		if l.read != nil {
			in.wake(ctx, l)
		}
		in.mu.Unlock()
		select {
		case <-read:
		case <-connected.Done():
			return
		}
	}
}

// markBehind marks the conversations as having history to read, and returns all such lanes in the
// host's order.
func (in *inbox) markBehind(ctx, connected context.Context, conversations []chat.Conversation) []*lane {
	in.mu.Lock()
	defer in.mu.Unlock()
	if connected.Err() != nil {
		return nil
	}
	var behind []*lane
	listed := map[*lane]bool{}
	for _, c := range conversations {
		if c.After == "" || !isDM(c.Channel) {
			continue
		}
		l := in.lane(c.Channel)
		l.markUnread(c)
		in.setLate(l, true)
		behind = append(behind, l)
		listed[l] = true
	}
	in.listed = true
	for _, l := range in.lanes {
		if len(l.queue) > 0 || l.read == nil || !l.late {
			in.wake(ctx, l)
		} else if !listed[l] { // left over from a sweep that was cut short
			behind = append(behind, l)
		}
	}
	in.report()
	return behind
}
