package slack_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakeslack"
	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

func (w *world) awaitHeld(n int) {
	w.Helper()
	w.until(fmt.Sprint(n, " held events"), func() bool { return len(w.host.held) == n })
}

// offline does something that the adapter does not hear of, and waits for the next socket.
func (w *world) offline(meanwhile func()) {
	w.slack.Inject(fakechat.GoOffline)
	w.awaitState(chat.Disconnected)
	meanwhile()
	w.slack.Inject(fakechat.ComeOnline)
	w.must(w.slack.AwaitConnected(w.ctx))
}

func TestAMessageIsAcknowledgedBeforeHistoryIsRead(t *testing.T) {
	for _, restart := range []bool{false, true} {
		t.Run(fmt.Sprint("restart=", restart), func(t *testing.T) {
			w := connected(t)
			w.say("ana", "before")
			w.must(w.slack.AwaitAcked(w.ctx))
			resume := w.slack.Stall("conversations.history")
			defer resume()
			w.offline(func() { w.say("ana", "missed") })
			w.say("ana", "live 1", "live 2")
			w.must(w.slack.AwaitAcked(w.ctx))
			w.awaitHeld(2)
			w.equal("handled while history is unread", w.texts(0), []string{"before"})

			if restart {
				w.stop()
				w.configure(fakeslack.BotToken, fakeslack.AppToken)
				w.start()
			}
			resume()
			w.awaitState(chat.Ready)
			w.equal("texts", w.texts(0), []string{"before", "missed", "live 1", "live 2"})
			w.awaitHeld(0)
			w.equal("blamed on Slack", w.host.unannounced, []string(nil))
		})
	}
}

func TestSomeoneUnknownIsAcknowledgedBeforeTheyAreLookedUp(t *testing.T) {
	w := connected(t)
	card := says("Week 1")
	card.Buttons = []chat.Button{{ID: "start-1", Label: "Start"}}
	w.send(w.channel("ethics"), card)
	w.offline(func() { w.slack.Join("ana", "bo", "cy") })
	w.awaitState(chat.Ready)

	// Handle fails, so only holding an event can lead to its acknowledgement.
	w.answerWith(chat.Answer{}, errFull)
	resume := w.slack.Stall("users.info")
	defer resume()
	w.must(w.slack.Command(w.ctx, "ana", "ethics", fakechat.Command{Name: "list"}))
	w.must(w.slack.Press(w.ctx, "bo", "Start"))
	w.must(w.slack.Say(w.ctx, "cy", "my first words", fakechat.File{Name: "a.txt", Data: []byte("more")}))
	w.must(w.slack.AwaitAcked(w.ctx))
	w.awaitHeld(3)
	resume()
	w.stop()

	// No conversation is on record, so the held copy is all that is left of the message.
	w.answerWith(chat.Answer{}, nil)
	w.restart()
	by := map[string]chat.Event{}
	for _, e := range w.events(0) {
		by[e.User.Email] = e
	}
	w.equal("command", by["ana@example.edu"].Action, chat.Command{Text: "list"})
	w.equal("its time", by["ana@example.edu"].At, heldAt)
	w.equal("press", by["bo@example.edu"].Action, chat.Press{Button: "start-1"})
	text := by["cy@example.edu"].Action.(chat.Text)
	data, err := w.adapter.Fetch(w.ctx, text.Files[0], 10)
	w.must(err)
	w.equal("message", text.Text+", "+string(data), "my first words, more")
	w.awaitHeld(0)
}

func TestAHeldCommandOpensItsFormAndAHeldOutsiderIsRefused(t *testing.T) {
	w := connected(t)
	w.offline(func() {
		w.slack.Join("ana")
		w.slack.MakeOutsider("eve")
	})
	w.say("eve", "let me in")
	w.awaitPost("only work for members")
	w.answerWith(chat.Answer{Form: &form}, nil)
	w.command("ana", "ethics")
	w.must(w.slack.Submit(w.ctx, "ana", map[string]string{"type": "analogy"}))
	w.equal("events", len(w.events(2)), 2)
	w.awaitHeld(0)
}

func TestRereadFindsWhatSlackDidNotAnnounce(t *testing.T) {
	w := connected(t)
	w.say("ana", "heard")
	first := w.last()
	w.slack.SetEvents(false)
	w.say("ana", "one", "two")
	c := chat.Conversation{Channel: first.Conversation, After: first.Action.(chat.Text).Message}
	w.must(w.adapter.Reread(w.ctx, c))
	w.equal("texts", w.texts(0), []string{"heard", "one", "two"})
	w.equal("unannounced", w.host.unannounced, []string{"one", "two"})
	w.equal("states", w.states(), []chat.State{chat.CatchingUp, chat.Ready})

	w.stop()
	if w.adapter.Reread(w.ctx, c) == nil {
		t.Error("a stopped adapter claims to have read history")
	}
}

func TestDialoguesGoOnFromHistoryWhileEventsAreOff(t *testing.T) {
	w := newWorld(t)
	w.ctx = pace.With(w.ctx, pace.Override{Backoff: time.Millisecond, Silence: 500 * time.Millisecond, Unpaced: true})
	w.start()
	w.awaitState(chat.Ready)
	w.say("ana", "heard")
	w.events(1)
	w.slack.SetEvents(false)
	w.send(w.dm("ana"), says("Why?"))
	w.say("ana", "polled")
	w.events(2)

	w.say("ana", "just before the mending")
	w.slack.SetEvents(true)
	w.say("ana", "live")
	w.equal("texts", w.texts(4), []string{"heard", "polled", "just before the mending", "live"})
}

func TestPeopleAreNotListedAgainWhileRunning(t *testing.T) {
	w := newWorld(t)
	for i := range 2500 {
		w.slack.Join(fakechat.Person(fmt.Sprint("p", i)))
	}
	resume := w.slack.Stall("users.list")
	defer resume()
	w.start()
	w.awaitState(chat.Ready)
	w.command("ana", "ethics")
	hurried, cancel := context.WithTimeout(w.ctx, time.Second)
	defer cancel()
	people, err := w.adapter.People(hurried, fakeslack.Team)
	w.equal("known before the list is read", []any{len(people), causeOf(err)}, []any{1, chat.Busy})

	resume()
	_, err = w.adapter.People(w.ctx, fakeslack.Team)
	w.must(err)
	pages := w.slack.Calls("users.list")
	w.command("newcomer", "ethics")
	people, err = w.adapter.People(w.ctx, fakeslack.Team)
	w.must(err)
	w.equal("people", len(people), 2503)
	w.equal("pages read", w.slack.Calls("users.list"), pages)
}
