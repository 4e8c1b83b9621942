package discord

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakediscord"
	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

// impatient returns a rig that soon gives up on a silent socket.
func impatient(t *testing.T) *rig {
	r := newRig(t)
	r.ctx = pace.With(r.ctx, pace.Override{Backoff: 10 * time.Millisecond, Silence: time.Second, Unpaced: true})
	return r
}

func TestOnlyPrivateMessagesArePassedOn(t *testing.T) {
	r := running(t)
	thread := r.openThread()
	r.restart(func() {})
	r.must(r.discord.SayIn("ana", "general", "Small talk"))
	ben := r.discord.UserID("ben")
	r.say("Ask <@" + ben + "> about *this* <:wave:123> <https://example.edu/a>")
	e := r.event()
	equal(t, e, chat.Event{
		ID: e.ID, At: e.At, Space: fakediscord.GuildID, Channel: r.general().Channel, Conversation: thread.Channel,
		User: chat.User{ID: r.ana(), Name: "ana"},
		Action: chat.Text{
			Message: chat.MessageID(e.ID), Text: "Ask @" + ben + " about *this* :wave: https://example.edu/a",
			Mentions: []chat.User{{ID: chat.UserID(ben), Name: "ben"}},
		},
	})
	r.must(r.stop())
	equal(t, len(r.events), 0)
}

func TestABrokenSocketIsResumed(t *testing.T) {
	for name, fault := range map[string]fakechat.Fault{"cut": fakechat.CutSocket, "half-open": fakechat.HalfOpen, "refresh": fakechat.Refresh} {
		t.Run(name, func(t *testing.T) {
			r := impatient(t)
			r.start()
			r.discord.Inject(fault)
			r.say("one", "two")
			r.hears("one", "two")
			r.must(r.discord.AwaitConnected(r.ctx))
			r.must(r.ready.Wait(r.ctx))
			r.list()
			equal(t, r.discord.Requests(fakediscord.Identify), 1)
			if r.discord.Requests(fakediscord.Resume) == 0 {
				t.Error("no Resume reached resume_gateway_url")
			}
		})
	}
}

func TestAResumeHostThatIsDownLeadsToANewSession(t *testing.T) {
	r := running(t)
	r.openThread()
	r.discord.Configure(func(s *fakediscord.Settings) { s.ResumeDown = true })
	r.discord.Inject(fakechat.CutSocket)
	r.say("missed")
	r.hears("missed")
	equal(t, r.discord.Requests(fakediscord.Identify), 2)
}

func TestAForwardedMessageIsRead(t *testing.T) {
	r := running(t)
	r.openThread()
	ben := r.discord.UserID("ben")
	forward := func() {
		r.discord.Forward("ana", "Keep the ferry, <@"+ben+">.", fakechat.File{Name: "notes.txt", Data: []byte("It runs all winter.")})
	}
	for _, send := range []func(){forward, func() { r.restart(forward) }} {
		send()
		text := r.event().Action.(chat.Text)
		equal(t, text.Text, "Keep the ferry, @"+ben+".")
		equal(t, text.Mentions, []chat.User{{ID: chat.UserID(ben), Name: "ben"}})
		data, err := r.adapter.Fetch(r.ctx, text.Files[0], 100)
		r.must(err)
		equal(t, string(data), "It runs all winter.")
	}
}

func TestWhatIsForwardedFollowsWhatIsTyped(t *testing.T) {
	for payload, want := range map[string]string{
		`{"content":"Mine:","message_snapshots":[{"message":{"content":"Keep it."}}]}`:                  "Mine:\n\nKeep it.",
		`{"message_snapshots":[{"message":{"embeds":[{"description":"In a box."}]}}]}`:                  "In a box.",
		`{"message_snapshots":[{"message":{"content":"See","embeds":[{"description":"A preview."}]}}]}`: "See",
	} {
		var m message
		equal(t, json.Unmarshal([]byte(payload), &m), nil)
		equal(t, m.text().Text, want)
	}
}

func TestDeadlinesWaitForWhatAResumeReplays(t *testing.T) {
	r := running(t)
	looked := make(chan struct{})
	r.answerWith(func(e chat.Event) (chat.Answer, error) {
		if _, said := e.Action.(chat.Text); said {
			<-looked
		}
		return chat.Answer{}, nil
	})
	r.discord.Inject(fakechat.CutSocket)
	r.say("sent in time")
	r.must(r.discord.AwaitConnected(r.ctx))
	r.list() // the command's event follows RESUMED on the socket
	r.mu.Lock()
	equal(t, r.states[len(r.states)-1], chat.CatchingUp)
	r.mu.Unlock()
	close(looked)
	r.must(r.ready.Wait(r.ctx))
	r.hears("sent in time")
}

func TestAReconnectionAskedForBeforeReady(t *testing.T) {
	r := impatient(t)
	r.discord.InterruptGreeting()
	r.start()
	r.list()
	equal(t, r.discord.Requests(fakediscord.Identify), 2)
}

func TestMissedMessagesComeBeforeLiveOnes(t *testing.T) {
	r := running(t)
	r.openThread()
	r.discord.Inject(fakechat.GoOffline)
	var missed []string
	for n := range 2*historyPage + 5 {
		missed = append(missed, fmt.Sprint(n))
	}
	r.say(missed...)
	spoken := make(chan struct{})
	r.answerWith(func(chat.Event) (chat.Answer, error) {
		<-spoken
		return chat.Answer{}, nil
	})
	r.discord.InjectAt(fakediscord.History, fakechat.FailBefore)
	r.discord.InjectAt(fakediscord.History, fakechat.RateLimit)
	r.discord.Inject(fakechat.ComeOnline)
	r.must(r.discord.AwaitConnected(r.ctx))
	r.say("live")
	close(spoken)
	r.must(r.ready.Wait(r.ctx))
	if len(r.events) < len(missed) {
		t.Errorf("ready after %d of %d missed messages", len(r.events), len(missed))
	}
	r.hears(append(missed, "live")...)
	r.must(r.stop())
	equal(t, r.states, []chat.State{chat.CatchingUp, chat.Ready, chat.Disconnected, chat.CatchingUp, chat.Ready, chat.Disconnected})
}

func TestCatchUpPassesOverADeletedThread(t *testing.T) {
	r := running(t)
	r.openThread()
	r.discord.DeleteConversation("ana")
	r.openThread()
	r.restart(func() { r.say("missed") })
	r.hears("missed")
}

func TestARefusedMessageIsNotOvertaken(t *testing.T) {
	r := running(t)
	var full atomic.Bool
	full.Store(true)
	r.answerWith(func(e chat.Event) (chat.Answer, error) {
		if e.Action.(chat.Text).Text == "first" && full.Load() {
			return chat.Answer{}, errors.New("disk full")
		}
		return chat.Answer{}, nil
	})
	r.say("first", "second")
	r.must(r.discord.Say(r.ctx, "ben", "elsewhere"))
	r.hears("elsewhere")
	full.Store(false)
	r.hears("first", "second")
}

// stopsWith waits for the run to end by itself, with a fix in its error.
func (r *rig) stopsWith(fix string) {
	r.Helper()
	<-r.ended
	if err := r.stop(); err == nil || !strings.Contains(err.Error(), fix) {
		r.Errorf("Run returned %v, want an error with %q", err, fix)
	}
}

func TestARevokedTokenEndsTheRun(t *testing.T) {
	r := running(t)
	r.discord.Inject(fakechat.RevokeToken)
	r.fails(r.delivery(r.general(), "Kept for later"))
	r.stopsWith("Reset Token")
}

func TestAnIntentSwitchedOffLaterEndsTheRun(t *testing.T) {
	r := running(t)
	r.discord.Configure(func(s *fakediscord.Settings) { s.MessageContent = false })
	r.discord.Inject(fakechat.GoOffline)
	r.discord.Inject(fakechat.ComeOnline)
	r.stopsWith("switch on Message Content Intent")
}

func TestStartOutlastsAnOutageAndRunCanBeCalledAgain(t *testing.T) {
	r := newRig(t)
	r.discord.InjectAt(fakediscord.Register, fakechat.FailBefore)
	r.discord.InjectAt(fakediscord.Register, fakechat.RateLimit)
	r.start()
	r.must(r.stop())
	r.fails(r.delivery(r.general(), "Not now"))
	r.start()
	r.list()
}

func TestTheLastLoginsOfTheDayAreKept(t *testing.T) {
	r := newRig(t)
	r.discord.Configure(func(s *fakediscord.Settings) { s.Logins = spareLogins })
	warned := make(chan struct{})
	r.adapter.log = logWatcher("logged in too often", warned)
	r.launch()
	select {
	case <-warned:
	case <-r.ended:
		t.Error("no warning came")
	}
	r.must(r.stop())
	equal(t, r.discord.Requests(fakediscord.Identify), 0)
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

func logWatcher(text string, seen chan struct{}) *slog.Logger {
	return slog.New(slog.NewTextHandler(writerFunc(func(line []byte) {
		if strings.Contains(string(line), text) {
			close(seen)
		}
	}), nil))
}
