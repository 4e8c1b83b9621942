package slack_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakeslack"
	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/adapters/slack"
	"github.com/agon-chat/agon/bot/chat"
)

const specs = "../../../shared/platforms/specs/slack"

// A host stores each event once, as the bot does.
type host struct {
	mu          sync.Mutex
	changed     chan struct{} // closed and replaced at each change
	events      []chat.Event
	seen        map[string]bool
	read        []chat.Conversation
	states      []chat.State
	failures    int
	held        []chat.Held
	unannounced []string // the texts
	// answer, if set, decides what Handle returns.
	answer func(chat.Event) (chat.Answer, error)
}

func (h *host) Commands() []chat.CommandSpec { return nil }

func (h *host) update(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
	close(h.changed)
	h.changed = make(chan struct{})
}

func (h *host) Handle(_ context.Context, e chat.Event) (answer chat.Answer, err error) {
	h.mu.Lock()
	decide := h.answer
	h.mu.Unlock()
	if decide != nil {
		answer, err = decide(e)
	}
	h.update(func() {
		if err != nil {
			h.failures++
			return
		}
		if h.seen[e.ID] {
			return
		}
		h.seen[e.ID] = true
		h.events = append(h.events, e)
		if text, ok := e.Action.(chat.Text); ok {
			h.read = slices.DeleteFunc(h.read, func(c chat.Conversation) bool { return c.Channel == e.Conversation })
			h.read = slices.Insert(h.read, 0, chat.Conversation{Channel: e.Conversation, User: e.User.ID, After: text.Message})
		}
	})
	return answer, err
}

func (h *host) Conversations(context.Context) ([]chat.Conversation, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.read), nil
}

func (h *host) SetState(s chat.State) { h.update(func() { h.states = append(h.states, s) }) }

func (h *host) Hold(_ context.Context, e chat.Held) error {
	h.update(func() {
		if !slices.ContainsFunc(h.held, func(other chat.Held) bool { return other.ID == e.ID }) {
			e.At = heldAt
			h.held = append(h.held, e)
		}
	})
	return nil
}

var heldAt = time.Date(2027, 1, 11, 9, 0, 0, 0, time.UTC)

func (h *host) Held(context.Context) ([]chat.Held, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.held), nil
}

func (h *host) Release(_ context.Context, id string) error {
	h.update(func() { h.held = slices.DeleteFunc(h.held, func(e chat.Held) bool { return e.ID == id }) })
	return nil
}

func (h *host) Unannounced(_ context.Context, e chat.Event, _ string) error {
	h.update(func() {
		if !h.seen[e.ID] {
			h.unannounced = append(h.unannounced, e.Action.(chat.Text).Text)
		}
	})
	return nil
}

// A world is an adapter between a fake Slack and a host.
type world struct {
	testing.TB
	ctx     context.Context
	slack   *fakeslack.Server
	adapter *slack.Adapter
	host    *host
	log     *logBuffer
	ended   chan error
	stop    func()
	keys    int
}

type logBuffer struct {
	sync.Mutex
	strings.Builder
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.Lock()
	defer b.Unlock()
	return b.Builder.Write(p)
}

func newWorld(t testing.TB) *world {
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	var options fakechat.Options
	if _, err := os.Stat(specs); err == nil {
		options.Specs = specs
	} else {
		t.Log("Slack's specs are absent: checking requests against the documented limits only")
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	w := &world{
		TB: t, slack: fakeslack.New(options), log: &logBuffer{}, stop: func() {},
		ctx:  pace.With(ctx, pace.Override{Backoff: 5 * time.Millisecond, Unpaced: true}),
		host: &host{changed: make(chan struct{}), seen: map[string]bool{}},
	}
	w.configure(fakeslack.BotToken, fakeslack.AppToken)
	t.Cleanup(func() {
		w.stop()
		cancel()
		w.slack.Close()
		for _, v := range w.slack.Violations() {
			t.Error("violation:", v)
		}
		for _, secret := range []string{fakeslack.BotToken, fakeslack.AppToken, "/reply/", "/link/"} {
			if strings.Contains(w.log.String(), secret) {
				t.Errorf("the log holds %s:\n%s", secret, w.log.String())
			}
		}
	})
	return w
}

func connected(t testing.TB) *world {
	w := newWorld(t)
	w.start()
	w.awaitState(chat.Ready)
	return w
}

// configure makes a new adapter, as a restart does.
func (w *world) configure(botToken, appToken string) {
	w.adapter = slack.New(slack.Config{BotToken: botToken, AppToken: appToken, APIURL: w.slack.URL, Log: slog.New(slog.NewTextHandler(w.log, nil))})
}

func (w *world) start() {
	ctx, cancel := context.WithCancel(w.ctx)
	adapter := w.adapter
	ended := make(chan error, 1)
	go func() {
		ended <- adapter.Run(ctx, w.host)
		close(ended)
	}()
	w.ended = ended
	w.stop = func() {
		cancel()
		if err := <-ended; err != nil {
			w.Error("Run:", err)
		}
	}
}

func (w *world) restart() {
	w.stop()
	w.configure(fakeslack.BotToken, fakeslack.AppToken)
	w.start()
	w.awaitState(chat.Ready)
}

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

// until waits for a condition on the host.
func (w *world) until(what string, met func() bool) {
	w.Helper()
	for {
		w.host.mu.Lock()
		ok := met()
		changed := w.host.changed
		w.host.mu.Unlock()
		if ok {
			return
		}
		select {
		case <-changed:
		case <-w.ctx.Done():
			w.Fatal("never saw", what)
		}
	}
}

func (w *world) awaitState(s chat.State) {
	w.Helper()
	w.until(fmt.Sprint("state ", s), func() bool { return len(w.host.states) > 0 && w.host.states[len(w.host.states)-1] == s })
}

// events waits for n events, and returns all so far.
func (w *world) events(n int) (events []chat.Event) {
	w.Helper()
	w.until(fmt.Sprint(n, " events"), func() bool {
		events = slices.Clone(w.host.events)
		return len(events) >= n
	})
	return events
}

func (w *world) last() chat.Event {
	events := w.events(1)
	return events[len(events)-1]
}

func (w *world) texts(n int) (texts []string) {
	w.Helper()
	for _, e := range w.events(n) {
		texts = append(texts, e.Action.(chat.Text).Text)
	}
	return texts
}

func (w *world) answerWith(answer chat.Answer, err error) {
	w.host.update(func() { w.host.answer = func(chat.Event) (chat.Answer, error) { return answer, err } })
}

var errFull = errors.New("disk full")

func (w *world) command(who fakechat.Person, where fakechat.Channel) chat.Event {
	w.Helper()
	before := len(w.events(0))
	w.must(w.slack.Command(w.ctx, who, where, fakechat.Command{Name: "list"}))
	return w.events(before + 1)[before]
}

func (w *world) say(who fakechat.Person, texts ...string) {
	for _, text := range texts {
		w.must(w.slack.Say(w.ctx, who, text))
	}
}

func (w *world) awaitPost(containing string) fakechat.Post {
	w.Helper()
	p, _, err := w.slack.Await(w.ctx, 0, func(p fakechat.Post) bool { return strings.Contains(p.Text, containing) })
	w.must(err)
	return p
}

func (w *world) awaitFiles(from int) (fakechat.Post, int) {
	w.Helper()
	p, i, err := w.slack.Await(w.ctx, from, func(p fakechat.Post) bool { return len(p.Files) > 0 })
	w.must(err)
	return p, i
}

func (w *world) dm(who fakechat.Person) chat.Address {
	return chat.Address{User: chat.UserID(w.slack.UserID(who))}
}

func (w *world) channel(name fakechat.Channel) chat.Address {
	return chat.Address{Channel: chat.ChannelID(w.slack.ChannelID(name))}
}

func inPlace(e chat.Event) chat.Address {
	return chat.Address{Channel: e.Channel, User: e.User.ID, Token: e.Token}
}

func (w *world) delivery(to chat.Address, m chat.Message) chat.Delivery {
	w.keys++
	return chat.Delivery{Key: fmt.Sprint("key", w.keys), Queued: time.Now(), To: to, Message: m}
}

func (w *world) send(to chat.Address, m chat.Message) chat.Sent {
	w.Helper()
	sent, err := w.adapter.Send(w.ctx, w.delivery(to, m))
	w.must(err)
	return sent
}

func block(kind chat.BlockKind, text string) chat.Block {
	return chat.Block{Kind: kind, Spans: []chat.Span{{Text: text}}}
}

func says(text string) chat.Message {
	return chat.Message{Blocks: []chat.Block{block(chat.Paragraph, text)}}
}

// long returns a message that takes n posts, each beginning with its letter.
func long(n int) (m chat.Message) {
	for i := range n {
		m.Blocks = append(m.Blocks, block(chat.Paragraph, string(rune('a'+i))+strings.Repeat(" word", 400)))
	}
	return m
}

// initials returns the first letter of each post that has text.
func (w *world) initials() (letters string) {
	for _, p := range w.slack.Posts() {
		letters += p.Text[:min(1, len(p.Text))]
	}
	return letters
}

func causeOf(err error) chat.Cause {
	if known, ok := errors.AsType[*chat.Error](err); ok {
		return known.Cause
	}
	return ""
}
