// Package bottest runs the whole bot against a platform in memory and a clock
// that the test moves, so that a test reads like the conversation:
//
//	w := bottest.New(t, bot.Config{})
//	w.Teacher().Do("/challenge-admin contest cup challenges=1-2").Says("New contest")
//	w.Person("ana").Do("/challenge submit cup/1 else: wait").Says("0 of 64")
//	w.Wait(time.Hour).In("general").Lacks("ana")
//
// Each step returns once the bot has done all that is due, and checks the
// store's invariants and that nothing was logged as an error.
package bottest

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/store"
)

// Start is the time at which each World begins: a Monday.
var Start = time.Date(2027, 1, 11, 9, 0, 0, 0, time.UTC)

// A World is a bot with its platform, store and clock.
type World struct {
	Store *store.DB
	Bot   *bot.Bot

	t    testing.TB
	cfg  bot.Config
	stop func()
	*platform
	second *second // nil unless the World has two platforms

	mu       sync.Mutex
	now      time.Time
	errors   []string
	tolerant bool
}

// New starts a bot. It fills in the configuration's Platforms, Now and Log,
// and its Store if it has none. Jobs run one at a time.
func New(t testing.TB, cfg bot.Config) *World {
	cfg.Serial = true
	return NewParallel(t, cfg)
}

// NewParallel is New with jobs side by side, as they are in service.
func NewParallel(t testing.TB, cfg bot.Config) *World { return newWorld(t, cfg, false) }

func newWorld(t testing.TB, cfg bot.Config, twoPlatforms bool) *World {
	t.Helper()
	if cfg.Store == nil {
		db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "agon.db"))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { db.Close() })
		cfg.Store = db
	}
	w := &World{Store: cfg.Store, t: t, now: Start, platform: newPlatform()}
	cfg.Platforms, cfg.Now = []chat.Platform{w.platform}, w.Now
	if twoPlatforms {
		w.second = &second{platform: w.platform, hosts: make(chan chat.Host)}
		cfg.Platforms = append(cfg.Platforms, w.second)
	}
	cfg.Log = slog.New(slog.NewTextHandler(errorLog{w}, &slog.HandlerOptions{Level: slog.LevelWarn}))
	w.cfg = cfg
	w.start()
	t.Cleanup(func() { w.stop() })
	return w
}

func (w *World) start() {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	w.Bot = bot.New(w.cfg)
	running.Go(func() {
		if err := w.Bot.Run(ctx); err != nil {
			w.t.Error(err)
		}
	})
	if len(w.cfg.Platforms) > 0 { // a restart may have taken them away
		w.host = <-w.hosts
		w.host.SetState(chat.Ready)
	}
	if w.second != nil {
		w.second.host = <-w.second.hosts
		w.second.host.SetState(chat.Ready)
	}
	w.stop = func() {
		cancel()
		running.Wait()
	}
}

// Restart stops the bot, cutting short its jobs, and starts another on the
// same store, with any changes to its configuration.
func (w *World) Restart(changes ...func(*bot.Config)) Heard {
	w.t.Helper()
	w.stop()
	for _, change := range changes {
		change(&w.cfg)
	}
	w.start()
	return w.Settle()
}

// Backup returns a backup's bytes, which hold every key and value.
func (w *World) Backup() []byte {
	w.t.Helper()
	path := filepath.Join(w.t.TempDir(), "backup.db")
	if err := w.Store.Backup(w.t.Context(), path); err != nil {
		w.t.Fatal(err)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		w.t.Fatal(err)
	}
	return data
}

// Now tells the World's time.
func (w *World) Now() time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.now
}

// Jump moves the clock in one leap, as a machine that was off finds it, and
// does not wait for the bot.
func (w *World) Jump(d time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.now = w.now.Add(d)
}

// Wait moves the clock, stopping at each moment when something is due.
func (w *World) Wait(d time.Duration) Heard {
	w.t.Helper()
	end := w.Now().Add(d)
	for next := w.idle(); !next.IsZero() && next.Before(end); next = w.idle() {
		w.Jump(next.Sub(w.Now()))
	}
	w.Jump(end.Sub(w.Now()))
	return w.Settle()
}

// SetState changes the platform's connection.
func (w *World) SetState(s chat.State) Heard {
	w.t.Helper()
	w.host.SetState(s)
	return w.Settle()
}

// Host returns the bot as the platform sees it.
func (w *World) Host() chat.Host { return w.host }

// Settle waits for the bot, and returns what it said since the last step.
func (w *World) Settle() Heard {
	w.t.Helper()
	w.idle()
	if err := w.Bot.Check(w.t.Context()); err != nil {
		w.t.Fatalf("the store contradicts itself: %v", err)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.errors) > 0 && !w.tolerant {
		w.t.Fatalf("the bot logged:\n%s", strings.Join(w.errors, ""))
	}
	return Heard{t: w.t, Posts: w.unheard()}
}

func (w *World) idle() time.Time {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), 2*time.Minute) // only to end a test that hangs
	defer cancel()
	next, err := w.Bot.Settle(ctx)
	if err != nil {
		w.t.Fatalf("the bot did not come to rest: %v", err)
	}
	return next
}

// TolerateErrors lets the bot log errors, as it does when it parks a job.
func (w *World) TolerateErrors() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tolerant = true
}

type errorLog struct{ *World }

func (l errorLog) Write(line []byte) (int, error) {
	l.t.Log(strings.TrimSpace(string(line)))
	l.mu.Lock()
	defer l.mu.Unlock()
	if text := string(line); strings.Contains(text, "level=ERROR") || strings.Contains(text, "panic") {
		l.errors = append(l.errors, text)
	}
	return len(line), nil
}
