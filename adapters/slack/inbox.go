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

// A courier does an inbox's errands.
type courier interface {
	missed(ctx context.Context, c chat.Conversation) ([]message, error)
	store(m message, done ack) error
	refuse(ctx context.Context, dm chat.ChannelID, why string)
}

// An inbox passes DMs to the host in the order they were written, whatever
// the order they came in, and tells the host how far it can be relied on.
//
// Each conversation has a lane. After a gap no lane moves until the host has
// listed its conversations, and then a listed one reads history before
// anything else: at once if a live message is waiting, or else when the sweep
// reaches it.
type inbox struct {
	courier courier
	host    chat.Host
	log     *slog.Logger
	tasks   *sync.WaitGroup
	// sweepRate leaves part of the history allowance for people who are waiting.
	sweepRate *rate.Limiter

	mu         sync.Mutex
	lanes      map[chat.ChannelID]*lane
	sockets    int
	doubted    int  // sockets that have stopped answering
	listed     bool // the conversations have been listed since the last gap
	late       int  // lanes that are late
	state      chat.State
	stopSweep  context.CancelFunc
	lastStored time.Time
}

func newInbox(c courier, host chat.Host, log *slog.Logger, tasks *sync.WaitGroup) *inbox {
	return &inbox{
		courier: c, host: host, log: log, tasks: tasks,
		stopSweep: func() {},
		sweepRate: rate.NewLimiter(40.0/60, 30),
		lanes:     map[chat.ChannelID]*lane{},
	}
}

// socketOpened starts to catch up, unless the socket relieves one that is
// still open. If the last one failed, an older one that seems open proves nothing.
func (in *inbox) socketOpened(ctx context.Context, relief bool) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.sockets++; in.sockets > 1 && relief {
		return
	}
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
	if in.sockets--; in.sockets == 0 {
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

// report needs the lock, which also keeps the reports in order.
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
	in.mu.Lock()
	defer in.mu.Unlock()
	l := in.lane(m.Channel)
	l.insert(m, done)
	in.wake(ctx, l)
}

// sweep goes on for as long as connected does; the lanes it wakes outlast that.
func (in *inbox) sweep(ctx, connected context.Context) {
	backoff := pace.NewBackoff()
	conversations, err := in.host.Conversations(connected)
	for ; err != nil; conversations, err = in.host.Conversations(connected) {
		if backoff.Wait(connected, 0) != nil {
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
		if !pace.Unpaced(ctx) && in.sweepRate.Wait(connected) != nil {
			return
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

// markBehind returns every lane that has history to read, in the host's order.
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
		if l.read == nil {
			l.read, l.unread = make(chan struct{}), c
		} else if compareTS(c.After, l.unread.After) < 0 {
			l.unread = c
		}
		in.setLate(l, true)
		behind, listed[l] = append(behind, l), true
	}
	in.listed = true
	for _, l := range in.lanes {
		if len(l.queue) > 0 || l.read == nil {
			in.wake(ctx, l)
		} else if !listed[l] { // left over from a sweep that was cut short
			behind = append(behind, l)
		}
	}
	in.report()
	return behind
}
