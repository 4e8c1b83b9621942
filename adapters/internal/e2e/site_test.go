package e2e

import (
	"context"
	"log/slog"
	"os"
	"time"

	"github.com/agon-chat/agon/adapters/discord"
	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakediscord"
	"github.com/agon-chat/agon/adapters/internal/fakeslack"
	"github.com/agon-chat/agon/adapters/slack"
	"github.com/agon-chat/agon/bot/chat"
)

// A platform makes its site in a world.
type platform struct {
	name string
	open func(*world) *site
}

var (
	onSlack   = platform{"slack", openSlack}
	onDiscord = platform{"discord", openDiscord}
	onConsole = platform{"console", openConsole}

	services = []platform{onSlack, onDiscord}
	all      = []platform{onSlack, onDiscord, onConsole}
)

// A driver is the part of [fakechat.Service] that the console has too.
type driver interface {
	Command(ctx context.Context, who fakechat.Person, where fakechat.Channel, c fakechat.Command) error
	Say(ctx context.Context, who fakechat.Person, text string, files ...fakechat.File) error
	Press(ctx context.Context, who fakechat.Person, label string) error
	Submit(ctx context.Context, who fakechat.Person, values map[string]string, files ...fakechat.File) error
	Posts() []fakechat.Post
	Await(ctx context.Context, from int, match func(fakechat.Post) bool) (fakechat.Post, int, error)
	Violations() []string
}

// A site is one workspace, server or terminal.
type site struct {
	*world
	name    string
	chat    driver
	service fakechat.Service // nil for the console
	adapter func(*tap, *slog.Logger) chat.Platform
	tap     *tap
	typed   map[string]bool // the commands used so far, by lineOf
}

// Each tapped adapter keeps the optional interfaces of the adapter that it wraps.
type (
	tappedSlack struct {
		*slack.Adapter
		tap *tap
	}
	tappedDiscord struct {
		*discord.Adapter
		tap *tap
	}
)

func (a tappedSlack) Run(ctx context.Context, host chat.Host) error {
	return a.Adapter.Run(ctx, a.tap.around(host))
}

func (a tappedDiscord) Run(ctx context.Context, host chat.Host) error {
	return a.Adapter.Run(ctx, a.tap.around(host))
}

func openSlack(w *world) *site {
	fake := fakeslack.New(w.fakeOptions())
	w.t.Cleanup(fake.Close)
	w.log.forbid(fakeslack.BotToken, fakeslack.AppToken, "/reply/", "/link/")
	return &site{world: w, name: "slack", chat: fake, service: fake, adapter: func(t *tap, log *slog.Logger) chat.Platform {
		return tappedSlack{slack.New(slack.Config{BotToken: fakeslack.BotToken, AppToken: fakeslack.AppToken, APIURL: fake.URL, Log: log}), t}
	}}
}

func openDiscord(w *world) *site {
	fake := fakediscord.New(w.fakeOptions())
	w.t.Cleanup(fake.Close)
	w.log.forbid(fake.Token, "interaction-", "hm=")
	return &site{world: w, name: "discord", chat: fake, service: fake, adapter: func(t *tap, log *slog.Logger) chat.Platform {
		return tappedDiscord{discord.New(discord.Config{Token: fake.Token, APIURL: fake.URL, Log: log}), t}
	}}
}

const specs = "../../../../shared/platforms/specs"

func (w *world) fakeOptions() fakechat.Options {
	if _, err := os.Stat(specs); err != nil {
		w.t.Logf("no %s: requests are checked against the documented limits, but not the makers' schemas", specs)
		return fakechat.Options{Now: w.time}
	}
	return fakechat.Options{Now: w.time, Specs: specs}
}

func (s *site) await(what string, done func() bool) {
	s.t.Helper()
	if err := s.tap.changes.await(s.context(), done); err != nil {
		s.t.Fatalf("waiting for %s on %s: %v", what, s.name, err)
	}
}

func (s *site) awaitReady() {
	s.t.Helper()
	if s.service != nil {
		s.must(s.service.AwaitConnected(s.context()))
	}
	s.await("the adapter to catch up", func() bool { return s.tap.is(chat.Ready) })
}

// goOffline returns once the adapter has noticed.
func (s *site) goOffline() {
	s.t.Helper()
	s.service.Inject(fakechat.GoOffline)
	s.await("the connection to drop", func() bool { return s.tap.is(chat.Disconnected) })
}

func (s *site) comeOnline() heard {
	s.t.Helper()
	return s.during(func() {
		s.service.Inject(fakechat.ComeOnline)
		s.awaitReady()
	})
}

// wait lets time pass.
func (s *site) wait(d time.Duration) heard {
	s.t.Helper()
	return s.during(func() { s.pass(d) })
}

// during returns what is shown while something is done and the bot comes to rest.
func (s *site) during(do func()) heard {
	s.t.Helper()
	h := s.fromNow()
	do()
	s.settle()
	return h
}
