package discord

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakediscord"
	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

// limited returns a running rig with the limits on new threads and DMs.
func limited(t *testing.T) *rig {
	r := newRig(t)
	r.ctx = pace.With(r.ctx, pace.Override{Backoff: 10 * time.Millisecond, Unpaced: true, PaceDMs: true, Now: r.now})
	r.discord.Configure(func(s *fakediscord.Settings) { s.LimitThreads = true })
	r.start()
	return r
}

func (r *rig) student(n int) chat.UserID {
	return chat.UserID(r.discord.UserID(fakechat.Person(fmt.Sprint("student", n))))
}

// useUpThreads opens as many threads as Discord allows at once.
func (r *rig) useUpThreads() {
	for n := range threadsPerWindow {
		d := r.opening()
		d.To.User = r.student(n)
		r.send(d)
	}
}

// mustBeBusy makes an attempt, and checks that it is told to wait.
func (r *rig) mustBeBusy(d chat.Delivery) *chat.Error {
	r.Helper()
	_, err := r.adapter.Send(r.ctx, d)
	limit, ok := errors.AsType[*chat.Error](err)
	if !ok || limit.Cause != chat.Busy {
		r.Fatalf("got %v, want a rate limit", err)
	}
	return limit
}

func TestAKnownThreadIsUsedAgain(t *testing.T) {
	r := running(t)
	thread := r.openThread()
	last := r.delivery(thread, "Goodbye")
	last.Archive = true
	r.send(last)
	r.restart(func() {})
	expired := r.list()
	r.discord.Inject(fakechat.ExpireTokens)
	for _, d := range []chat.Delivery{r.opening(), r.delivery(chat.Address{User: r.ana()}, "Reminder"), r.delivery(expired, "Late answer")} {
		d.Known = []chat.ChannelID{"404", thread.Channel}
		equal(t, r.send(d).Channel, thread.Channel)
	}
	equal(t, r.await("Reminder").Archived, false)
	equal(t, []int{r.discord.Requests(fakediscord.CreateThread), r.discord.Requests(fakediscord.OpenDM)}, []int{1, 0})
}

func TestWhatAKnownThreadMustNotOrCannotTake(t *testing.T) {
	r := running(t)
	known := []chat.ChannelID{r.openThread().Channel}
	secret := r.delivery(chat.Address{User: r.ana()}, "Everyone's grades")
	secret.Known, secret.Confidential = known, true
	dm := r.send(secret).Channel
	equal(t, r.discord.Requests(fakediscord.OpenDM), 1)

	r.discord.DeleteConversation("ana")
	reminder, opening := r.delivery(chat.Address{User: r.ana()}, "Reminder"), r.opening()
	reminder.Known, opening.Known = known, append(known, dm)
	equal(t, r.send(reminder).Channel, dm)
	r.send(opening)
	equal(t, r.discord.Requests(fakediscord.CreateThread), 2)
}

func TestAQueuedThreadCostsNoRequestUntilItIsDue(t *testing.T) {
	r := limited(t)
	r.useUpThreads()
	r.discord.CloseDMs("ana")
	d := r.opening()
	wait := r.mustBeBusy(d).Wait
	equal(t, wait.Round(time.Minute), threadWindow)
	d.Again = true
	equal(t, r.mustBeBusy(d).Wait.Round(time.Minute), threadWindow)
	equal(t, r.discord.Requests(fakediscord.CreateThread), threadsPerWindow+1)
	r.ahead.Add(int64(wait + time.Second))
	r.send(d)
	equal(t, r.discord.Requests(fakediscord.ActiveThreads), 0)
}

func TestAnOpeningThatMayBeInADMStaysThere(t *testing.T) {
	r := limited(t)
	r.useUpThreads()
	r.discord.Inject(fakechat.FailAfter)
	d := r.fails(r.opening())
	r.ahead.Add(int64(time.Hour))
	r.send(d)
	equal(t, len(r.discord.Posts()), threadsPerWindow+1)
}

func TestNewDMsArePacedAndRemindersDelayNoOthers(t *testing.T) {
	r := limited(t)
	var sent chat.Sent
	reminder := func(n int) chat.Delivery {
		d := r.delivery(chat.Address{User: r.student(n)}, "Reminder")
		d.Bulk = true
		return d
	}
	for n := range newDMBurst {
		sent = r.send(reminder(n))
	}
	first, second := reminder(100), reminder(101)
	equal(t, []time.Duration{r.mustBeBusy(first).Wait, r.mustBeBusy(second).Wait}, []time.Duration{newDMInterval, 2 * newDMInterval})
	r.send(reminder(0))
	r.send(r.delivery(chat.Address{User: r.ana()}, "An appeal"))

	r.ahead.Add(int64(newDMInterval))
	r.send(first)
	equal(t, r.mustBeBusy(second).Wait, newDMInterval)

	r.restart(func() {})
	again := reminder(newDMBurst - 1)
	again.Known = []chat.ChannelID{sent.Channel}
	r.send(again)
	equal(t, r.discord.Requests(fakediscord.OpenDM), newDMBurst+2)
}

func TestAQuarantineIsReportedAndNotProvoked(t *testing.T) {
	r := limited(t)
	r.useUpThreads()
	r.discord.Configure(func(s *fakediscord.Settings) { s.Quarantined = true })
	for n := range 3 {
		_, err := r.adapter.Send(r.ctx, r.delivery(chat.Address{User: r.student(n)}, "Reminder"))
		wantCause(t, err, chat.Forbidden, "start direct messages")
	}
	equal(t, r.mustBeBusy(r.opening()).Alert, quarantineAlert)
	equal(t, r.discord.Requests(fakediscord.OpenDM), 1)

	r.discord.Configure(func(s *fakediscord.Settings) { s.Quarantined = false })
	r.ahead.Add(int64(quarantinePause))
	r.send(r.delivery(chat.Address{User: r.ana()}, "Reminder"))
}

func TestAQueueForgetsThoseWhoDoNotComeBack(t *testing.T) {
	var q queue
	now := time.Unix(0, 0)
	minutes := func(ahead int) time.Duration { return time.Duration(ahead) * time.Minute }
	q.join(now, "dropped", minutes)
	equal(t, q.join(now, "next", minutes), time.Minute)
	equal(t, q.join(now.Add(forgetAfter+time.Second), "next", minutes), 0)
}
