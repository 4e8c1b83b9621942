package slack

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	slackapi "github.com/slack-go/slack"

	"github.com/agon-chat/agon/bot/chat"
)

// A fakeClient is the host and the inboxClient of an inbox that runs on a fake clock. Each
// conversation in its list has one missed message.
type fakeClient struct {
	chat.Host
	conversations []chat.Conversation

	mu         sync.Mutex
	historyErr error
	reads      int
	held       int
	state      chat.State
	seen       []string
}

func (d *fakeClient) Conversations(context.Context) ([]chat.Conversation, error) {
	return d.conversations, nil
}
func (d *fakeClient) SetState(s chat.State) { d.with(func() { d.state = s }) }

func (d *fakeClient) with(f func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	f()
}

func (d *fakeClient) missed(_ context.Context, c chat.Conversation) (_ []message, err error) {
	d.with(func() { d.reads, err = d.reads+1, d.historyErr })
	return []message{{Channel: c.Channel, TS: "2.0", Text: "missed in " + string(c.Channel)}}, err
}

func (d *fakeClient) needsLookup(message) bool { return false }
func (d *fakeClient) release(string)           { d.with(func() { d.held-- }) }

func (d *fakeClient) holdMessage(message, ack) bool {
	d.with(func() { d.held++ })
	return true
}

func (d *fakeClient) store(m *queuedMessage) error {
	if m.Text == "poison" {
		return errors.New("refused")
	}
	d.with(func() { d.seen = append(d.seen, m.Text) })
	return nil
}

func (d *fakeClient) notify(_ context.Context, dm chat.ChannelID, text string) {
	kind := "apology in "
	if strings.Contains(text, "is saved") {
		kind = "reason for the wait in "
	}
	d.with(func() { d.seen = append(d.seen, kind+string(dm)) })
}

// after lets time pass, and checks the state and the latest things seen.
func (d *fakeClient) after(t *testing.T, wait time.Duration, state chat.State, latest ...string) (reads int) {
	t.Helper()
	time.Sleep(wait)
	synctest.Wait()
	d.with(func() {
		reads = d.reads
		if d.state != state || !slices.Equal(d.seen[max(0, len(d.seen)-len(latest)):], latest) {
			t.Errorf("after %v: state %d, seen %q; want state %d, ending %q", wait, d.state, d.seen, state, latest)
		}
	})
	return reads
}

func openDesk(t *testing.T, conversations int, historyErr error) (*fakeClient, *inbox) {
	d := &fakeClient{historyErr: historyErr}
	for i := range conversations {
		d.conversations = append(d.conversations, chat.Conversation{Channel: chat.ChannelID(fmt.Sprint("D", i)), After: "1.0"})
	}
	in := newInbox(d, d, slog.New(slog.DiscardHandler), &sync.WaitGroup{})
	in.socketOpened(t.Context(), false)
	t.Cleanup(in.tasks.Wait)
	return d, in
}

func TestTheSweepIsPacedAndALiveMessageJumpsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, in := openDesk(t, 200, nil)
		if reads := d.after(t, time.Minute+time.Second, chat.CatchingUp); reads != 70 {
			t.Errorf("%d reads in the first minute", reads)
		}
		in.add(t.Context(), message{Channel: "D199", TS: "3.0", Text: "live"}, nil)
		d.after(t, 0, chat.CatchingUp, "missed in D199", "live")
		if reads := d.after(t, 4*time.Minute, chat.Ready, "missed in D198"); reads != 200 {
			t.Errorf("%d reads in all", reads)
		}
	})
}

func TestASweepCutShortIsFinished(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, in := openDesk(t, 31, nil)
		d.after(t, 0, chat.CatchingUp, "missed in D29")
		in.socketClosed()
		d.after(t, time.Minute, chat.Disconnected, "missed in D29")
		d.conversations = nil
		in.socketOpened(t.Context(), false)
		d.after(t, time.Minute, chat.Ready, "missed in D30")
	})
}

func TestOnlyAReliefSparesTheCatchUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, in := openDesk(t, 1, nil)
		var reads []int
		for _, replacement := range []bool{true, false} {
			synctest.Wait()
			in.socketOpened(t.Context(), replacement)
			reads = append(reads, d.after(t, 0, chat.Ready))
		}
		if !slices.Equal(reads, []int{1, 2}) {
			t.Errorf("reads of history: %v", reads)
		}
	})
}

func TestAnOutageOfHistoryIsWaitedOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, in := openDesk(t, 1, slackapi.StatusCodeError{Code: 503})
		in.add(t.Context(), message{Channel: "D0", TS: "3.0", Text: "live"}, nil)
		in.add(t.Context(), message{Channel: "D0", TS: "4.0", Text: "more"}, nil)
		d.after(t, longWait, chat.CatchingUp, "reason for the wait in D0")
		d.after(t, time.Hour, chat.CatchingUp)
		d.with(func() { d.historyErr = nil })
		d.after(t, 2*time.Minute, chat.Ready, "missed in D0", "live", "more")
		if len(d.seen) != 4 || d.held != 0 {
			t.Errorf("seen %q, with %d still held", d.seen, d.held)
		}
	})
}

func TestOneUnreadableConversationDoesNotHoldDeadlinesForGood(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, _ := openDesk(t, 1, errors.New("cannot decode"))
		d.after(t, 2*maxLaneDelay, chat.Ready, "apology in D0")
	})
}

func TestAMessageIsGivenUpOnlyIfTheStoreWorksForOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, in := openDesk(t, 0, nil)
		in.add(t.Context(), message{Channel: "D0", TS: "1.0", Text: "poison"}, nil)
		in.add(t.Context(), message{Channel: "D0", TS: "2.0", Text: "behind it"}, nil)
		d.after(t, time.Hour, chat.CatchingUp)
		in.add(t.Context(), message{Channel: "D1", TS: "3.0", Text: "another's"}, nil)
		d.after(t, 2*time.Minute, chat.Ready, "another's", "apology in D0", "behind it")
	})
}
