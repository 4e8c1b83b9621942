package discord

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakediscord"
	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

const specs = "../../../shared/platforms/specs/discord"

var table = []chat.CommandSpec{
	{Name: "list", Help: "What is open"},
	{Name: "submit", Help: "Enter a program", Options: []chat.Option{
		{Name: "challenge", Help: "Which", Required: true, Complete: true},
		{Name: "file", Help: "The program", Kind: chat.OptionFile},
	}},
	{Admin: true, Name: "staff add", Help: "Add staff", Options: []chat.Option{
		{Name: "user", Help: "Who", Kind: chat.OptionUser},
		{Name: "role", Help: "As what", Choices: []string{"grader", "teacher"}},
	}},
	{Admin: true, Name: "export", Help: "Export one thing"},
	{Admin: true, Name: "export grades", Help: "Export the gradebook"},
}

// A rig is the adapter between a fake Discord and a stub host.
type rig struct {
	testing.TB
	ctx     context.Context
	discord *fakediscord.Server
	adapter *Adapter
	stop    func() error // ends the present run, and returns what Run did
	ended   chan struct{}
	ahead   atomic.Int64 // how far Discord's clock has been moved on
	keys    atomic.Int64
	events  chan chat.Event
	ready   fakechat.Gate

	mu      sync.Mutex
	respond func(chat.Event) (chat.Answer, error)
	open    []chat.Conversation
	seen    []string // the ids of messages
	states  []chat.State
	log     bytes.Buffer
}

// newRig returns a rig that has not started. When the test ends it checks
// that no request was malformed and no secret logged.
func newRig(t testing.TB) *rig {
	if test, ok := t.(*testing.T); ok {
		test.Parallel()
	}
	r := &rig{TB: t, events: make(chan chat.Event, 2000), stop: func() error { return nil }}
	options := fakechat.Options{Now: r.now}
	if _, err := os.Stat(specs); err == nil {
		options.Specs = specs
	} else {
		t.Log("Discord's OpenAPI description is absent, so only the documented limits are checked")
	}
	r.discord = fakediscord.New(options)
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	r.ctx = pace.With(ctx, pace.Override{Backoff: 10 * time.Millisecond, Unpaced: true})
	r.renew(r.discord.Token)
	t.Cleanup(func() {
		cancel()
		_ = r.stop() // the tests that expect an error have looked at it
		r.discord.Close()
		for _, v := range r.discord.Violations() {
			t.Error(v)
		}
		if log := r.logged(); strings.Contains(log, r.discord.Token) || strings.Contains(log, "interaction-") {
			t.Errorf("a token was logged:\n%s", log)
		}
	})
	return r
}

func running(t testing.TB) *rig {
	r := newRig(t)
	r.start()
	return r
}

func (r *rig) now() time.Time { return time.Now().Add(time.Duration(r.ahead.Load())) }

// renew makes an adapter that remembers nothing, as in a new process.
func (r *rig) renew(token string) {
	r.adapter = New(Config{Token: token, APIURL: r.discord.URL, Log: slog.New(slog.NewTextHandler(r, &slog.HandlerOptions{Level: slog.LevelDebug}))})
}

func (r *rig) launch() {
	ctx, cancel := context.WithCancel(r.ctx)
	adapter := r.adapter
	ended := make(chan struct{})
	var err error
	go func() {
		defer close(ended)
		err = adapter.Run(ctx, r)
	}()
	r.ended = ended
	r.stop = func() error {
		cancel()
		<-ended
		return err
	}
}

func (r *rig) start() {
	r.Helper()
	r.launch()
	r.must(r.ready.Wait(r.ctx))
}

func (r *rig) restart(meanwhile func()) {
	r.Helper()
	r.must(r.stop())
	meanwhile()
	r.renew(r.discord.Token)
	r.start()
}

func (r *rig) Write(line []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.Write(line)
}

func (r *rig) logged() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.log.String()
}

func (r *rig) Commands() []chat.CommandSpec { return table }

func (r *rig) Handle(_ context.Context, e chat.Event) (answer chat.Answer, err error) {
	r.mu.Lock()
	respond := r.respond
	r.mu.Unlock()
	answer.Replies = true
	if respond != nil {
		answer, err = respond(e)
		if err != nil {
			return answer, err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if text, ok := e.Action.(chat.Text); ok {
		if slices.Contains(r.seen, e.ID) {
			return answer, nil
		}
		if at := slices.IndexFunc(r.open, func(c chat.Conversation) bool { return c.Channel == e.Conversation }); at >= 0 {
			r.open[at].After = text.Message
		}
		r.seen = append(r.seen, e.ID)
	}
	r.events <- e
	return answer, nil
}

func (r *rig) Conversations(context.Context) ([]chat.Conversation, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.open), nil
}

func (r *rig) SetState(s chat.State) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.states = append(r.states, s)
	r.ready.Set(s == chat.Ready)
}

func (r *rig) answerWith(respond func(chat.Event) (chat.Answer, error)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.respond = respond
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatalf("%v\n%s", err, r.logged())
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func (r *rig) event() chat.Event {
	r.Helper()
	select {
	case e := <-r.events:
		return e
	case <-r.ctx.Done():
		r.Fatalf("no event came\n%s", r.logged())
		return chat.Event{}
	}
}

// hears checks the texts of the next messages that the host stores.
func (r *rig) hears(texts ...string) {
	r.Helper()
	for _, want := range texts {
		equal(r, r.event().Action.(chat.Text).Text, want)
	}
}

func (r *rig) say(texts ...string) {
	for _, text := range texts {
		r.must(r.discord.Say(r.ctx, "ana", text))
	}
}

// list has Ana type a command, and returns where to answer her.
func (r *rig) list() chat.Address {
	r.Helper()
	r.must(r.discord.Command(r.ctx, "ana", "general", fakechat.Command{Name: "list"}))
	e := r.event()
	return chat.Address{User: e.User.ID, Token: e.Token}
}

func (r *rig) ana() chat.UserID { return chat.UserID(r.discord.UserID("ana")) }

func (r *rig) general() chat.Address {
	return chat.Address{Channel: chat.ChannelID(r.discord.ChannelID("general"))}
}

func paragraph(text string) chat.Message { return notice(text, chat.Button{}) }

func (r *rig) delivery(to chat.Address, text string) chat.Delivery {
	return chat.Delivery{Key: strconv.FormatInt(r.keys.Add(1), 10), Queued: r.now(), To: to, Message: paragraph(text)}
}

func (r *rig) send(d chat.Delivery) chat.Sent {
	r.Helper()
	sent, err := r.adapter.Send(r.ctx, d)
	r.must(err)
	return sent
}

// fails makes an attempt that must fail temporarily, and returns the delivery as the host would retry
// it.
func (r *rig) fails(d chat.Delivery) chat.Delivery {
	r.Helper()
	_, err := r.adapter.Send(r.ctx, d)
	if known, ok := errors.AsType[*chat.Error](err); err == nil || ok && known.Cause != chat.Busy {
		r.Fatalf("got %v, want an error worth another attempt", err)
	}
	d.Again = true
	return d
}

func (r *rig) opening() chat.Delivery {
	d := r.delivery(chat.Address{Channel: r.general().Channel, User: r.ana()}, "Welcome")
	d.Open = "The night bus"
	return d
}

// openThread starts a conversation with Ana.
func (r *rig) openThread() chat.Address {
	r.Helper()
	sent := r.send(r.opening())
	r.mu.Lock()
	defer r.mu.Unlock()
	r.open = append(r.open, chat.Conversation{Channel: sent.Channel, After: sent.Message})
	return chat.Address{Channel: sent.Channel}
}

func (r *rig) await(text string) fakechat.Post {
	r.Helper()
	p, _, err := r.discord.Await(r.ctx, 0, func(p fakechat.Post) bool { return strings.Contains(p.Text, text) })
	r.must(err)
	return p
}

// shows checks every post, each as "who/where: text".
func (r *rig) shows(want ...string) {
	r.Helper()
	var got []string
	for _, p := range r.discord.Posts() {
		got = append(got, string(p.To)+"/"+string(p.In)+": "+p.Text)
	}
	equal(r, got, want)
}

func wantCause(t testing.TB, err error, cause chat.Cause, remedy string) {
	t.Helper()
	if known, ok := errors.AsType[*chat.Error](err); !ok || known.Cause != cause || !strings.Contains(known.Text, remedy) {
		t.Errorf("got %#v, want the cause %q with %q", err, cause, remedy)
	}
}
