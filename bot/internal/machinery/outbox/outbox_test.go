package outbox_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
)

func TestAFailedSendIsRepeatedUnderItsKey(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	var first chat.Delivery
	w.FailSends(func(d chat.Delivery) error {
		if !d.Again {
			first = d
			return errors.New("502")
		}
		return nil
	})
	w.Person("ana").Do("/challenge help").Silent()
	heard := w.Restart()
	heard.Silent()
	if posts := w.Wait(time.Second).Says("Commands").Posts; len(posts) != 1 || posts[0].Delivery.Key != first.Key {
		t.Errorf("first %q, then %+v", first.Key, posts)
	}
}

func TestARateLimitIsWaitedOut(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	w.FailSends(func(chat.Delivery) error { return &chat.Error{Cause: chat.Busy, Wait: time.Minute} })
	w.Person("ana").Do("/challenge help").Silent()
	w.FailSends(nil)
	w.Wait(59 * time.Second).Silent()
	w.Wait(time.Second).Says("Commands")
}

func TestLettersWaitForTheConnection(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	w.SetState(chat.Disconnected)
	w.Person("ana").Do("/challenge help").Silent()
	w.SetState(chat.CatchingUp).Says("Commands")
}

func TestWhatAClosedDMRefusedComesWithTheNextCommand(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	w.FailSends(func(d chat.Delivery) error {
		if d.To.Token == "" {
			return &chat.Error{Cause: chat.Forbidden, Text: "Allow DMs from this server."}
		}
		return nil
	})
	w.Teacher().Do("/challenge-admin staff add @ana").To("ana").Silent()
	ana := w.Person("ana")
	ana.Do("/challenge list").Says("could not reach you earlier. Allow DMs", "You are now on the staff")
	ana.Do("/challenge list").Lacks("staff")
}

func TestMessagesUseTheCommandsRealName(t *testing.T) {
	w := bottest.New(t, bot.Config{Command: "agon"})
	ana := w.Person("ana")
	ana.Do("/challenge help alias").Says("/agon alias NAME").Lacks("/challenge")
	ana.Say("/agon-admin help").Says("/agon-admin help COMMAND")
	ana.Do("/challenge alias /challenge fan").Says("/challenge fan")
}

func TestKnownConversationsAreOfferedUntilErased(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	teacher := w.Teacher()
	known := func() []chat.ChannelID {
		posts := teacher.Do("/challenge-admin staff add @ana").To("ana").Says("You are now on the staff").Posts
		teacher.Do("/challenge-admin staff remove @ana")
		return posts[0].Delivery.Known
	}
	first, second := known(), known()
	teacher.Do("/challenge-admin erase @ana")
	teacher.Press("Erase").Says("deleted")
	if erased := known(); first != nil || !slices.Equal(second, []chat.ChannelID{"dm-ana"}) || erased != nil {
		t.Errorf("known at first: %q, then: %q, once erased: %q", first, second, erased)
	}
}

func TestWhatIsMeantForStaffIsConfidential(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	w.FailSends(func(d chat.Delivery) error {
		if d.To.User == "" {
			return &chat.Error{Cause: chat.Forbidden, Text: "The channel is closed."}
		}
		return nil
	})
	teacher := w.Teacher()
	teacher.Do("/challenge-admin staff add @ana")
	for _, p := range teacher.Do("/challenge-admin post practice").Says("A post could not be made").Posts {
		if !p.Delivery.Confidential {
			t.Errorf("not confidential: %s", p.Text)
		}
	}
	if w.Person("ben").Do("/challenge list").Posts[0].Delivery.Confidential {
		t.Error("a student's list is confidential")
	}
}
