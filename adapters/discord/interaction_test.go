package discord

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakediscord"
	"github.com/agon-chat/agon/bot/chat"
)

var templateForm = &chat.Form{ID: "template", Title: "New template", Fields: []chat.Field{
	{Name: "title", Label: "Title", Required: true, Value: "Untitled"},
	{Name: "scenario", Label: "Scenario", Kind: chat.FieldParagraph, Hint: strings.Repeat("Advice. ", 30)},
	{Name: "type", Label: "Type", Kind: chat.FieldChoice, Value: "b", Choices: []chat.Choice{{Label: "A", Value: "a"}, {Label: "B", Value: "b"}}},
	{Name: "file", Label: "File", Kind: chat.FieldFile},
}}

// formThen opens the form for anything but its submission.
func formThen(answer chat.Answer, err error) func(chat.Event) (chat.Answer, error) {
	return func(e chat.Event) (chat.Answer, error) {
		if _, ok := e.Action.(chat.Submit); ok {
			return answer, err
		}
		return chat.Answer{Form: templateForm}, nil
	}
}

func TestCommandArrivesWithItsOptions(t *testing.T) {
	r := running(t)
	before := time.Now().Truncate(time.Millisecond)
	r.must(r.discord.Command(r.ctx, fakechat.Admin, "general", fakechat.Command{Admin: true, Name: "staff add", Args: []fakechat.Arg{
		{Name: "user", Value: "ana", Mention: true}, {Name: "role", Value: "grader"},
	}}))
	e := r.event()
	equal(t, e, chat.Event{
		ID: e.ID, At: e.At, Token: e.Token, Space: fakediscord.GuildID, Channel: r.general().Channel,
		User: chat.User{ID: chat.UserID(r.discord.UserID(fakechat.Admin)), Name: "teacher", Admin: true},
		Action: chat.Command{
			Admin: true, Name: "staff add", Args: chat.Args{"user": "@" + string(r.ana()), "role": "grader"},
			Mentions: []chat.User{{ID: r.ana(), Name: "ana"}},
		},
	})
	if e.At.Before(before) || e.At.After(time.Now()) {
		t.Errorf("stamped %v, want just after %v", e.At, before)
	}
}

func TestAWordCanBeACommandAndBeginAnother(t *testing.T) {
	r := running(t)
	for _, name := range []string{"export", "export grades"} {
		r.must(r.discord.Command(r.ctx, "ana", "general", fakechat.Command{Admin: true, Name: name}))
		e := r.event()
		equal(t, e.Action.(chat.Command).Name, name)
		equal(t, e.User.Admin, false)
	}
}

func TestWhereACommandWasTyped(t *testing.T) {
	r := running(t)
	typeInPrivate := func() chat.Event {
		r.must(r.discord.Command(r.ctx, "ana", fakechat.Private, fakechat.Command{Name: "list"}))
		return r.event()
	}
	if e := typeInPrivate(); e.Space != "" || e.Channel != "" || e.Conversation == "" || e.User.ID != r.ana() {
		t.Errorf("in a DM got %+v", e)
	}
	thread := r.openThread()
	r.restart(func() {})
	if e := typeInPrivate(); e.Channel != r.general().Channel || e.Conversation != thread.Channel {
		t.Errorf("in a thread got %+v", e)
	}
}

func TestAutocomplete(t *testing.T) {
	r := running(t)
	r.answerWith(func(chat.Event) (chat.Answer, error) {
		return chat.Answer{Choices: []chat.Choice{{Label: strings.Repeat("long ", 40), Value: "cup/3"}, {Value: strings.Repeat("x", 101)}}}, nil
	})
	got, err := r.discord.Complete(r.ctx, "ana", "general", fakechat.Command{Name: "submit", Args: []fakechat.Arg{{Name: "challenge", Value: "cu"}}})
	r.must(err)
	equal(t, got, []string{"cup/3"})
	equal[chat.Action](t, r.event().Action, chat.Complete{Command: "submit", Option: "challenge", Typed: "cu"})
}

func TestFormIsRefusedAndOpenedAgain(t *testing.T) {
	r := running(t)
	r.answerWith(formThen(chat.Answer{Problem: &chat.Problem{Text: "Too short.", Retry: chat.Button{ID: "retry", Label: "Edit"}}}, nil))
	r.list()
	r.must(r.discord.Submit(r.ctx, "ana", map[string]string{"scenario": "One\nTwo"}, fakechat.File{Name: "a.txt", Data: []byte("abc")}))
	submit := r.event().Action.(chat.Submit)
	equal(t, submit.Values, chat.Args{"title": "Untitled", "scenario": "One\nTwo", "type": "b"})
	data, err := r.adapter.Fetch(r.ctx, submit.Files[0], 3)
	r.must(err)
	equal(t, string(data), "abc")

	equal(t, r.await("Too short.").To, "ana")
	r.must(r.discord.Press(r.ctx, "ana", "Edit"))
	equal[chat.Action](t, r.event().Action, chat.Press{Button: "retry"})
	r.must(r.discord.Submit(r.ctx, "ana", nil))
}

func TestWhatWasNotSavedIsHandedBack(t *testing.T) {
	r := running(t)
	r.answerWith(formThen(chat.Answer{}, errors.New("disk full")))
	r.list()
	r.must(r.discord.Submit(r.ctx, "ana", map[string]string{"scenario": "An hour's work"}))
	if p := r.await("NOT saved"); p.To != "ana" || !strings.Contains(string(p.Files[0].Data), "An hour's work") {
		t.Errorf("got %+v", p)
	}
}

func TestASlowHostIsAcknowledgedAndItsFormOffered(t *testing.T) {
	r := running(t)
	acknowledged := make(chan struct{})
	r.answerWith(func(chat.Event) (chat.Answer, error) {
		<-acknowledged
		return chat.Answer{Form: templateForm}, nil
	})
	err := r.discord.Command(r.ctx, "ana", "general", fakechat.Command{Name: "list"})
	close(acknowledged)
	r.must(err)
	r.event()
	r.await("The form is ready")
	r.must(r.discord.Press(r.ctx, "ana", "Open the form"))
	equal[chat.Action](t, r.event().Action, chat.Press{Button: templateForm.ID})
	r.must(r.discord.Submit(r.ctx, "ana", nil))
}

func TestAnAnswerMayComeBeforeTheAcknowledgement(t *testing.T) {
	r := running(t)
	var sends errgroup.Group
	r.answerWith(func(e chat.Event) (chat.Answer, error) {
		sends.Go(func() error {
			_, err := r.adapter.Send(r.ctx, r.delivery(chat.Address{User: e.User.ID, Token: e.Token}, "Early"))
			return err
		})
		return chat.Answer{Replies: true}, nil
	})
	r.discord.InjectAt(fakediscord.Callback, fakechat.FailBefore)
	r.discord.InjectAt(fakediscord.Callback, fakechat.FailAfter)
	r.discord.Inject(fakechat.Redeliver)
	r.list()
	r.must(sends.Wait())
	r.shows("ana/general: Early")
}

func TestAnswersShareATokenAcrossARestart(t *testing.T) {
	r := running(t)
	filled, waiting := r.list(), r.list()
	r.send(r.delivery(filled, "One"))
	r.send(r.delivery(filled, "Two"))
	r.restart(func() {})
	r.send(r.delivery(filled, "Three"))
	r.send(r.delivery(waiting, "Four"))
	r.shows("ana/general: One", "ana/general: Two", "ana/general: Three", "ana/general: Four")
	equal(t, r.discord.Requests(fakediscord.EditOriginal), 2)
}

func TestAPressWithoutAnAnswerLeavesItsCardAlone(t *testing.T) {
	r := running(t)
	card := r.delivery(r.general(), "Card")
	card.Message.Buttons = []chat.Button{{ID: "go", Label: "Go"}}
	r.send(card)
	r.answerWith(func(chat.Event) (chat.Answer, error) { return chat.Answer{}, nil })
	r.must(r.discord.Press(r.ctx, "ana", "Go"))
	e := r.event()
	r.restart(func() {})
	r.send(r.delivery(chat.Address{User: e.User.ID, Token: e.Token}, "Later"))
	r.shows("/general: Card", "ana/general: Later")
}

func TestAnUnclearAnswerIsNotDoubled(t *testing.T) {
	r := running(t)
	for i, fault := range []fakechat.Fault{fakechat.FailBefore, fakechat.FailAfter, fakechat.RateLimit} {
		r.discord.InjectAt(fakediscord.EditOriginal, fault)
		r.send(r.fails(r.delivery(r.list(), fmt.Sprint(i))))
	}
	d := r.delivery(r.list(), "3")
	r.send(d)
	r.restart(func() { d.Again = true })
	r.send(d)
	r.shows("ana/general: 0", "ana/general: 1", "ana/general: 2", "ana/general: 3")
}

func TestASpentTokenFallsBackToADM(t *testing.T) {
	r := running(t)
	to := r.list()
	r.ahead.Add(int64(16 * time.Minute))
	r.send(r.delivery(to, "Expired"))
	r.send(r.delivery(to, "Still expired"))
	r.send(r.delivery(chat.Address{User: r.ana(), Token: joinToken("1", "unacknowledged")}, "Never acknowledged"))
	r.shows("ana/: Expired", "ana/: Still expired", "ana/: Never acknowledged")
	equal(t, r.discord.Requests(fakediscord.EditOriginal), 1)
}

func TestInteractionsDoNotWaitForEachOther(t *testing.T) {
	r := running(t)
	const people = 20
	arrived, all := make(chan struct{}, people), make(chan struct{})
	r.answerWith(func(chat.Event) (chat.Answer, error) {
		arrived <- struct{}{}
		<-all
		return chat.Answer{Replies: true}, nil
	})
	var typing errgroup.Group
	for n := range people {
		typing.Go(func() error {
			return r.discord.Command(r.ctx, fakechat.Person(fmt.Sprint("p", n)), "general", fakechat.Command{Name: "list"})
		})
	}
	for range people {
		<-arrived
	}
	close(all)
	r.must(typing.Wait())
}

// BenchmarkInteraction is a command, its acknowledgement and its answer.
func BenchmarkInteraction(b *testing.B) {
	r := running(b)
	for b.Loop() {
		r.send(r.delivery(r.list(), "Nothing is open."))
	}
}
