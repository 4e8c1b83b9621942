package slack_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

func TestMissedMessagesComeFirstAndInOrder(t *testing.T) {
	w := connected(t)
	want := []string{"before"}
	w.say("ana", "before")
	w.events(1)
	w.slack.Inject(fakechat.GoOffline)
	w.awaitState(chat.Disconnected)
	for i := range 250 { // more than two pages
		want = append(want, fmt.Sprint("missed ", i))
		w.say("ana", want[len(want)-1])
	}
	w.slack.SayInThread("ana", "in a thread")
	w.slack.Limit("conversations.history")
	w.slack.Inject(fakechat.ComeOnline)
	w.must(w.slack.AwaitConnected(w.ctx))
	w.say("ana", "live")
	want = append(want, "in a thread", "live")

	w.equal("texts", w.texts(len(want)), want)
	w.awaitState(chat.Ready)
	w.equal("states", w.states(), []chat.State{chat.CatchingUp, chat.Ready, chat.Disconnected, chat.CatchingUp, chat.Ready})
}

func (w *world) states() (states []chat.State) {
	w.until("the states", func() bool {
		states = append(states, w.host.states...)
		return true
	})
	return states
}

func TestReadyMeansCaughtUp(t *testing.T) {
	w := connected(t)
	w.say("ana", "one")
	w.events(1)
	w.slack.Inject(fakechat.GoOffline)
	w.say("ana", "two", "three")
	w.slack.Inject(fakechat.ComeOnline)
	w.restart()
	w.equal("texts", w.texts(0), []string{"one", "two", "three"})
}

func TestBrokenSocketsLoseNothing(t *testing.T) {
	w := newWorld(t)
	w.ctx = pace.With(w.ctx, pace.Override{Backoff: time.Millisecond, Silence: 300 * time.Millisecond, Unpaced: true})
	w.start()
	w.awaitState(chat.Ready)
	want := []string{"start"}
	w.say("ana", "start")
	w.events(1)
	for i := range 60 {
		fault := []fakechat.Fault{fakechat.CutSocket, fakechat.Redeliver, fakechat.Refresh, fakechat.CutSocket}[i%4]
		if i == 30 {
			fault = fakechat.HalfOpen
		}
		w.must(w.slack.AwaitConnected(w.ctx))
		want = append(want, fmt.Sprint(i, "a"), fmt.Sprint(i, "b"))
		w.say("ana", fmt.Sprint(i, "a"))
		w.slack.Inject(fault)
		w.say("ana", fmt.Sprint(i, "b"))
		if fault == fakechat.Refresh {
			w.events(len(want)) // Slack keeps no order between two live sockets
		}
	}
	w.equal("texts", w.texts(len(want)), want)
}

func TestDeadlinesWaitWhileASocketIsMute(t *testing.T) {
	w := newWorld(t)
	w.ctx = pace.With(w.ctx, pace.Override{Backoff: time.Millisecond, Silence: time.Second, Unpaced: true})
	w.start()
	w.awaitState(chat.Ready)
	w.slack.Inject(fakechat.HalfOpen)
	w.until("the socket to be given up", func() bool { return slices.Contains(w.host.states, chat.Disconnected) })
	states := w.states()
	w.equal("the state before that", states[slices.Index(states, chat.Disconnected)-1], chat.CatchingUp)
	w.awaitState(chat.Ready)
}

func TestARefreshLeavesNoGap(t *testing.T) {
	w := connected(t)
	w.slack.Inject(fakechat.Refresh)
	w.command("ana", "ethics")
	w.must(w.slack.AwaitConnected(w.ctx))
	w.command("ana", "ethics")
	w.equal("sockets", w.slack.Calls("apps.connections.open"), 2)
	w.equal("states", w.states(), []chat.State{chat.CatchingUp, chat.Ready})
}

func TestShutdownAcknowledgesWhatItStores(t *testing.T) {
	w := connected(t)
	stopped := make(chan struct{})
	w.host.update(func() {
		w.host.answer = func(chat.Event) (chat.Answer, error) {
			go func() {
				w.stop()
				close(stopped)
			}()
			select { // gives a wrong shutdown the time to close the socket
			case <-stopped:
			case <-time.After(50 * time.Millisecond):
			}
			return chat.Answer{}, nil
		}
	})
	w.command("ana", "ethics")
	<-stopped
	w.awaitState(chat.Disconnected)
}

func (w *world) failsWith(words ...string) {
	w.Helper()
	err := <-w.ended
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			w.Errorf("Run returned %v, which does not say %q", err, word)
		}
	}
}

func TestARevokedTokenEndsRun(t *testing.T) {
	w := connected(t)
	w.slack.Inject(fakechat.RevokeToken)
	w.failsWith("token_revoked", "SLACK_BOT_TOKEN")
	_, err := w.adapter.Send(w.ctx, w.delivery(w.dm("ana"), says("kept for later")))
	if err == nil || causeOf(err) != "" {
		t.Errorf("Send returned %#v, which the host would not try again", err)
	}
}

func TestATokenRefusedWhileTheSocketLivesEndsRun(t *testing.T) {
	w := connected(t)
	w.slack.RevokeQuietly()
	if _, err := w.adapter.Send(w.ctx, w.delivery(w.dm("ana"), says("hi"))); err == nil {
		t.Error("Send succeeded")
	}
	w.failsWith("token_revoked", "SLACK_BOT_TOKEN")
}

func TestSocketModeSwitchedOffEndsRun(t *testing.T) {
	w := connected(t)
	w.slack.Disconnect("link_disabled")
	w.failsWith("Socket Mode", "Switch it on")
	w.start()
	w.awaitState(chat.Ready)
}

// BenchmarkCrowd has a thousand people type a command at once, and answers
// each in place and by DM. The fake's work is counted too.
func BenchmarkCrowd(b *testing.B) {
	w := connected(b)
	for round := 0; b.Loop(); round++ {
		var crowd sync.WaitGroup
		for i := range 1000 {
			crowd.Go(func() {
				if err := w.slack.Command(w.ctx, fakechat.Person(fmt.Sprint("p", i)), "cup", fakechat.Command{Name: "submit"}); err != nil {
					b.Error(err)
				}
			})
		}
		crowd.Wait()
		for _, e := range w.events(0)[round*1000:] {
			w.send(inPlace(e), says("Entered."))
			w.send(chat.Address{User: e.User.ID}, says("64 of 64."))
		}
	}
}
