package e2e

import (
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakemodel"
	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/store"
)

// monday is when each world begins.
var monday = time.Date(2027, 1, 11, 9, 0, 0, 0, time.UTC)

// testTimeout ends a test that would otherwise hang.
const testTimeout = 30 * time.Second

// backoff stands in for the adapters' waits between connections.
const backoff = 20 * time.Millisecond

// A world is one process of the bot, with its store, model, clock and platforms.
type world struct {
	t     *testing.T
	model *fakemodel.Server
	line  line
	log   *logbook
	sites []*site

	setup setup
	store *store.DB
	bot   *bot.Bot
	stop  func()

	mu  sync.Mutex
	now time.Time
}

// A setup is what a test may vary.
type setup struct {
	data       string        // as AGON_DATA; the default is a new file
	silence    time.Duration // after which a socket counts as dead; the default is the adapter's
	slowLimits bool          // new DMs are paced, and rate limits run out by the world's clock
}

// newWorld starts a bot on some platforms, and waits until they are ready.
func newWorld(t *testing.T, setup setup, platforms ...platform) *world {
	t.Helper()
	if setup.data == "" {
		setup.data = filepath.Join(t.TempDir(), "agon.db")
	}
	db, err := store.Open(t.Context(), setup.data)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	w := &world{t: t, setup: setup, store: db, model: fakemodel.Start(t), log: new(logbook), now: monday}
	w.log.forbid(fakemodel.Key)
	for _, p := range platforms {
		s := p.open(w)
		s.typed = map[string]bool{}
		w.sites = append(w.sites, s)
	}
	t.Cleanup(w.end)
	w.start()
	return w
}

// on runs a test once for each platform, in a world of its own.
func on(t *testing.T, platforms []platform, test func(*testing.T, *site)) {
	t.Parallel()
	for _, p := range platforms {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			test(t, newWorld(t, setup{}, p).sites[0])
		})
	}
}

// start runs a new bot with new adapters, which know only what is in the store.
func (w *world) start() {
	w.t.Helper()
	cfg := bot.Config{
		URL:   "https://agon.example.edu",
		Store: w.store, Now: w.time, Agent: w.client(fakemodel.Agent), Judge: w.client(fakemodel.Judge),
		Log: slog.New(slog.NewTextHandler(w.log, &slog.HandlerOptions{Level: slog.LevelDebug})),
	}
	for _, s := range w.sites {
		s.tap = new(tap)
		cfg.Platforms = append(cfg.Platforms, s.adapter(s.tap, cfg.Log))
	}
	w.bot = bot.New(cfg)

	override := pace.Override{Backoff: backoff, Silence: w.setup.silence, Unpaced: true}
	if w.setup.slowLimits {
		override.PaceDMs = true
		override.Now = w.time
	}
	ctx := pace.With(context.Background(), override)
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		if err := w.bot.Run(ctx); err != nil {
			w.t.Errorf("the bot stopped: %v", err)
		}
	})
	w.stop = func() {
		cancel()
		running.Wait()
	}
	for _, s := range w.sites {
		s.awaitReady()
	}
}

// end makes the checks that every test ends with.
func (w *world) end() {
	w.stop()
	if err := w.bot.Check(context.Background()); err != nil {
		w.t.Errorf("the store contradicts itself: %v", err)
	}
	for _, s := range w.sites {
		for _, v := range s.chat.Violations() {
			w.t.Errorf("%s: %s", s.name, v)
		}
	}
	for _, r := range w.model.Received() {
		if r.Refused != "" {
			w.t.Errorf("the model server refused a request: %s", r.Refused)
		}
	}
	w.log.check(w.t)
	if w.t.Failed() {
		for _, s := range w.sites {
			w.t.Logf("%s showed:\n%s", s.name, describe(s.chat.Posts()))
		}
		w.t.Logf("the log:\n%s", w.log)
	}
}

func (w *world) context() context.Context {
	ctx, cancel := context.WithTimeout(w.t.Context(), testTimeout)
	w.t.Cleanup(cancel)
	return ctx
}

func (w *world) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) time() time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.now
}

// jump moves the clock in one leap, and does not wait for the bot.
func (w *world) jump(d time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.now = w.now.Add(d)
}

// settle waits until the bot has done all that is due, and says when more will be.
func (w *world) settle() time.Time {
	w.t.Helper()
	next, err := w.bot.Settle(w.context())
	if err != nil {
		w.t.Fatalf("the bot did not come to rest: %v", err)
	}
	return next
}

// pass moves the clock, stopping at each moment when something is due.
func (w *world) pass(d time.Duration) {
	w.t.Helper()
	end := w.time().Add(d)
	for next := w.settle(); !next.IsZero() && next.Before(end); next = w.settle() {
		w.jump(next.Sub(w.time()))
	}
	w.jump(end.Sub(w.time()))
	w.settle()
}
