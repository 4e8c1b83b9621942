package discord

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"

	"github.com/agon-chat/agon/adapters/internal/pace"
)

const (
	intents = discordgo.IntentGuilds | discordgo.IntentGuildMessages | discordgo.IntentDirectMessages | discordgo.IntentMessageContent

	// Discord answers a heartbeat about every 41 seconds.
	longestSilence = time.Minute
	openTimeout    = 30 * time.Second
	// spareLogins is how many of the day's logins are left unused, because
	// Discord resets the token of a bot that runs out.
	spareLogins = 10
)

// A gateway keeps one connection to Discord's event stream.
type gateway struct {
	*run
	inbox *inbox
	link  *link // nil when there is no session to resume
}

// A link is one discordgo session, which may outlive several sockets.
type link struct {
	session   *discordgo.Session
	resumeURL atomic.Pointer[string] // from the latest READY; nil before the first
	closed    chan struct{}          // discordgo has let go of its socket
	greeted   atomic.Bool            // READY or RESUMED came over the present socket
	dropped   atomic.Bool            // the session was given up, and its events are stale
}

func newGateway(ctx context.Context, r *run) *gateway {
	return &gateway{run: r, inbox: newInbox(ctx, r)}
}

// keepConnected returns when ctx ends or the operator has to act.
func (g *gateway) keepConnected(ctx context.Context) error {
	backoff := pace.NewBackoff()
	for {
		began := time.Now()
		err := g.connect(ctx)
		if _, fatal := errors.AsType[*setupError](err); fatal || ctx.Err() != nil {
			return err
		}
		g.log.Warn("not connected; will try again", "error", err)
		if err := backoff.Wait(ctx, time.Since(began)); err != nil {
			return err
		}
	}
}

// connect lasts as long as one socket, and says why it ended.
func (g *gateway) connect(ctx context.Context) error {
	if err := g.awaitLogin(ctx); err != nil {
		return err
	}
	if g.link == nil {
		g.link = g.newLink(ctx)
	}
	socket := newSocket(ctx, pace.Silence(ctx, longestSilence))
	err := g.open(ctx, socket)
	if err == nil {
		<-socket.done()
		err = socket.cause()
	}
	socket.cut(err)
	greeted := g.link.greeted.Swap(false)
	g.inbox.setConnected(false)
	if !greeted || !g.link.awaitRelease(ctx) {
		// The session is unreachable, refused or stuck, so drop it. A new session starts from the
		// usual address, and its Open returns the close code, which discordgo hides once it is
		// listening.
		g.link.dropped.Store(true)
		g.link = nil
	}
	return err
}

// awaitLogin checks the token, and waits if the day's logins are nearly spent. Any connection may cost
// a login, since a refused Resume becomes an Identify.
func (g *gateway) awaitLogin(ctx context.Context) error {
	var answer struct {
		Limit *discordgo.SessionInformation `json:"session_start_limit"`
	}
	if err := g.api.get(ctx, "gateway/bot", &answer); err != nil {
		return err
	}
	if answer.Limit == nil || answer.Limit.Remaining > spareLogins {
		return nil
	}
	wait := time.Duration(answer.Limit.ResetAfter) * time.Millisecond
	g.log.Error("the bot has logged in too often today, and waits so that Discord does not reset its token; find out what keeps restarting it", "wait", wait)
	return pace.Sleep(ctx, wait)
}

func (g *gateway) newLink(ctx context.Context) *link {
	l := &link{session: g.api.session("Bot " + g.token), closed: make(chan struct{}, 1)}
	l.session.Identify.Intents = intents
	l.session.AddHandler(func(*discordgo.Session, *discordgo.Disconnect) {
		select {
		case l.closed <- struct{}{}:
		default:
		}
	})
	l.session.AddHandler(func(_ *discordgo.Session, e *discordgo.Event) {
		if l.dropped.Load() {
			return
		}
		if err := g.dispatch(ctx, l, e); err != nil {
			g.log.Error("cannot read an event", "type", e.Type, "error", err)
		}
	})
	return l
}

// open calls discordgo's Open with a time-out, since Open deadlocks if Discord asks for a reconnection
// before READY.
func (g *gateway) open(ctx context.Context, s *socket) error {
	select {
	case <-g.link.closed: // discordgo may report one closing twice
	default:
	}
	session := g.link.session
	if address := g.link.resumeURL.Load(); address != nil {
		redirect(session, *address)
	}
	session.Dialer = &websocket.Dialer{NetDialContext: s.dial, Proxy: http.ProxyFromEnvironment, HandshakeTimeout: openTimeout}
	opened := make(chan error, 1)
	go func() { opened <- session.Open() }()
	select {
	case err := <-opened:
		return explainClose(err)
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pace.Silence(ctx, openTimeout)):
		return errors.New("Discord's gateway did not finish its greeting")
	}
}

// awaitRelease waits until discordgo has released its socket, which takes a second, and reports
// whether it did.
func (l *link) awaitRelease(ctx context.Context) bool {
	select {
	case <-l.closed:
		return true
	case <-ctx.Done():
	case <-time.After(5 * time.Second):
	}
	return false
}

func explainClose(err error) error {
	closed, ok := errors.AsType[*websocket.CloseError](err)
	if !ok {
		return err
	}
	switch closed.Code {
	case 4004:
		return errBadToken
	case 4014:
		return errNoIntent
	case 4010, 4011:
		return &setupError{"The bot is in more servers than one connection may serve", "Run several bots, each with an application of its own."}
	case 4012, 4013:
		return &setupError{fmt.Sprintf("Discord no longer takes this kind of connection (close code %d)", closed.Code), "Install a newer release of Agon."}
	}
	return err
}

// dispatch runs on discordgo's reader, at times under the session's lock, so
// it only passes work on.
func (g *gateway) dispatch(ctx context.Context, l *link, e *discordgo.Event) error {
	switch e.Type {
	case "READY":
		var ready struct {
			ResumeURL string `json:"resume_gateway_url"`
		}
		if json.Unmarshal(e.RawData, &ready) == nil && ready.ResumeURL != "" {
			l.resumeURL.Store(&ready.ResumeURL)
		}
		g.inbox.catchUp()
		fallthrough
	case "RESUMED":
		l.greeted.Store(true)
		g.inbox.setConnected(true)
		g.log.Info("connected", "resumed", e.Type == "RESUMED")
	case "MESSAGE_CREATE":
		var m message
		if err := json.Unmarshal(e.RawData, &m); err != nil {
			return err
		}
		g.inbox.add(m)
	case "INTERACTION_CREATE":
		var i interaction
		if err := json.Unmarshal(e.RawData, &i); err != nil {
			return err
		}
		g.tasks.start(func() { g.interact(ctx, i) })
	}
	return nil
}
