// Package discord is the bot's [chat.Platform] on Discord.
//
// Events come over the gateway, which gateway.go keeps connected. They part
// ways at once: an interaction (a command, press or form) gets a goroutine of
// its own, since it must be acknowledged within three seconds, and a message
// joins its conversation's lane in inbox.go, since it must not overtake another.
//
// A delivery is rendered into posts (render.go, markup.go), which go to a
// channel (send.go), a person's private thread (thread.go), a DM (dm.go) or an
// interaction's private reply (reply.go).
//
// discordgo speaks the gateway protocol and makes the requests. Its retries,
// rate limiter, reconnection and payload types are not used: they can double a
// post, ignore a context, retry a revoked token for ever, and fail on the newer
// components. rest.go, limits.go and wire.go stand in for them.
package discord

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

// Config says how to reach Discord. Only Token is needed.
type Config struct {
	// Token is the bot's token.
	Token string
	// APIURL replaces https://discord.com.
	APIURL string
	// Command is the slash command's name, by default "challenge". The one
	// for staff has "-admin" added.
	Command string
	// Servers lists the ids, separated by commas, of further servers in which
	// courses may start while the application is public.
	Servers string
	// Log defaults to no logging.
	Log *slog.Logger
}

// An Adapter is a bot on Discord.
type Adapter struct {
	token   string
	command string
	servers []chat.SpaceID
	log     *slog.Logger
	api     *api
	newDMs  *newDMs

	channels memo[chat.ChannelID, channel]
	dms      memo[chat.UserID, chat.ChannelID]
	replies  memo[string, *reply] // by interaction id, while its token lasts
	running  atomic.Pointer[run]

	threadQueues memo[chat.ChannelID, *queue] // by the channel that the threads are to be under
	// by delivery key, the DM to which an opening message may already have been sent
	openingByDM memo[string, chat.ChannelID]
}

var _ interface {
	chat.Platform
	chat.Fetcher
	chat.Typist
	chat.Gatekeeper
} = (*Adapter)(nil)

// New returns an Adapter. It makes no request.
func New(c Config) *Adapter {
	token := strings.TrimPrefix(strings.TrimSpace(c.Token), "Bot ")
	return &Adapter{
		token:   token,
		servers: parseServers(c.Servers),
		newDMs:  limitNewDMs(),
		command: cmp.Or(strings.TrimPrefix(c.Command, "/"), "challenge"),
		log:     cmp.Or(c.Log, slog.New(slog.DiscardHandler)).With("platform", "discord"),
		api:     newAPI(token, strings.TrimRight(cmp.Or(c.APIURL, discordOrigin), "/")),
	}
}

// Name returns "discord".
func (*Adapter) Name() chat.PlatformName { return "discord" }

// A run is one call of Run.
type run struct {
	*Adapter
	host   chat.Host
	app    string      // the application's id
	self   chat.UserID // the bot's
	public bool        // anyone can add the bot to a server
	names  commandNames
	stop   context.CancelCauseFunc
	tasks  tasks
}

// Run registers the commands and passes events to the host until ctx ends. If
// the token or the application's settings are wrong, its error says how to
// mend them.
func (a *Adapter) Run(ctx context.Context, host chat.Host) error {
	live, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r := &run{Adapter: a, host: host, stop: stop}
	err := r.retry(live, "start", func() error { return r.start(live) })
	if err == nil {
		a.running.Store(r)
		err = newGateway(live, r).keepConnected(live)
	}
	stop(err)
	r.tasks.finish()
	a.running.Store(nil)
	host.SetState(chat.Disconnected)
	select {
	case <-ctx.Done():
		return nil
	default:
		return context.Cause(live)
	}
}

// retry repeats an attempt until it succeeds, fails permanently, or ctx ends.
func (r *run) retry(ctx context.Context, what string, attempt func() error) error {
	backoff := pace.NewBackoff()
	for {
		err := attempt()
		if err == nil || ctx.Err() != nil || r.giveUpOn(err) {
			return err
		}
		r.log.Warn("will try again", "to", what, "error", err)
		if err := backoff.Wait(ctx, 0); err != nil {
			return err
		}
	}
}

// giveUpOn reports whether a retry would fail as err did. If only the operator can fix err, it also
// ends the run.
func (r *run) giveUpOn(err error) bool {
	if setup, ok := errors.AsType[*setupError](err); ok {
		r.stop(setup)
		return true
	}
	return isRefusal(err)
}

// tasks are the goroutines that Run waits for. Unlike a bare WaitGroup it may
// be offered work at any time, as discordgo can deliver an event late.
type tasks struct {
	mu       sync.Mutex
	finished bool
	group    sync.WaitGroup
}

func (t *tasks) start(task func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.finished {
		t.group.Go(task)
	}
}

func (t *tasks) finish() {
	t.mu.Lock()
	t.finished = true
	t.mu.Unlock()
	t.group.Wait()
}

// A memo is a typed sync.Map.
type memo[K comparable, V any] struct{ m sync.Map }

func (m *memo[K, V]) get(key K) (V, bool) {
	found, _ := m.m.Load(key)
	value, ok := found.(V)
	return value, ok
}

// keep stores value unless key has a value already. It returns key's value, and whether that is new.
func (m *memo[K, V]) keep(key K, value V) (V, bool) {
	kept, had := m.m.LoadOrStore(key, value)
	return kept.(V), !had
}

func (m *memo[K, V]) forget(key K) { m.m.Delete(key) }
