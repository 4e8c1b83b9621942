package slack_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakeslack"
	"github.com/agon-chat/agon/bot/chat"
)

func (w *world) equal(what string, got, want any) {
	w.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		w.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestCommand(t *testing.T) {
	w := newWorld(t)
	w.slack.Join("ana")
	w.start()
	w.awaitState(chat.Ready)
	w.must(w.slack.Command(w.ctx, fakechat.Admin, "ethics", fakechat.Command{Admin: true, Name: "override", Args: []fakechat.Arg{
		{Value: "ana", Mention: true}, {Value: "1 < 2 & <@U1>, says example.com"},
	}}))
	e := w.last()
	ana := w.dm("ana").User
	w.equal("action", e.Action, chat.Command{
		Admin: true, Text: "override @" + string(ana) + " 1 < 2 & <@U1>, says example.com",
		Mentions: []chat.User{{ID: ana, Name: "ana", Email: "ana@example.edu"}},
	})
	w.equal("user", e.User, chat.User{ID: w.dm(fakechat.Admin).User, Name: "teacher", Email: "teacher@example.edu", Admin: true})
	w.equal("place", []string{string(e.Space), string(e.Channel), string(e.Conversation)}, []string{fakeslack.Team, w.slack.ChannelID("ethics"), ""})
	w.equal("lookups before the acknowledgement", w.slack.Calls("users.info"), 0)

	e = w.command("ana", fakechat.Private)
	w.equal("place in a DM", []chat.ChannelID{e.Channel, e.Conversation}, []chat.ChannelID{"", w.send(w.dm("ana"), says("hi")).Channel})
}

func TestCommandInADMBetweenPeopleHasNoPlace(t *testing.T) {
	w := connected(t)
	w.must(w.slack.Deliver(w.ctx, "slash_commands", map[string]any{
		"command": "/challenge", "team_id": fakeslack.Team, "channel_id": "DOTHER", "user_id": w.slack.UserID("ana"), "trigger_id": "1",
	}))
	w.equal("place", w.last().Channel+w.last().Conversation, chat.ChannelID(""))
}

func TestCommandsAreHandledSideBySide(t *testing.T) {
	const people = 200
	w := connected(t)
	var arrived, typing sync.WaitGroup
	arrived.Add(people)
	w.host.update(func() {
		w.host.answer = func(chat.Event) (chat.Answer, error) {
			arrived.Done()
			arrived.Wait()
			return chat.Answer{}, nil
		}
	})
	for i := range people {
		typing.Go(func() {
			if err := w.slack.Command(w.ctx, fakechat.Person(fmt.Sprint("p", i)), "cup", fakechat.Command{Name: "submit"}); err != nil {
				t.Error(err)
			}
		})
	}
	typing.Wait()
	w.equal("events", len(w.events(people)), people)
}

func TestADemotedAdminIsNoLongerOne(t *testing.T) {
	w := connected(t)
	w.equal("before", w.command(fakechat.Admin, "ethics").User.Admin, true)
	w.slack.SetAdmin(fakechat.Admin, false)
	w.equal("after", w.command(fakechat.Admin, "ethics").User.Admin, false)
}

func TestSomeoneUnknownIsLookedUpIfSlackAllows(t *testing.T) {
	w := connected(t)
	w.slack.Inject(fakechat.GoOffline)
	w.awaitState(chat.Disconnected)
	w.slack.Join("ana")
	w.slack.SetAdmin("bo", true)
	w.slack.Inject(fakechat.ComeOnline)
	w.awaitState(chat.Ready)
	w.equal("address", w.command("ana", "ethics").User.Email, "ana@example.edu")
	w.slack.Limit("users.info")
	w.equal("under a rate limit", w.command("bo", "ethics").User, chat.User{ID: w.dm("bo").User, Name: "bo"})
}

func TestOutsidersAreRefused(t *testing.T) {
	w := connected(t)
	w.slack.MakeOutsider("eve")
	card := says("Week 1")
	card.Buttons = []chat.Button{{ID: "start-1", Label: "Start", Tone: chat.Primary}}
	w.send(w.channel("shared"), card)
	w.must(w.slack.Press(w.ctx, "eve", "Start"))
	w.equal("told", w.awaitPost("only work for members").To, fakechat.Person("eve"))
	w.say("eve", "let me in")
	_, _, err := w.slack.Await(w.ctx, 2, func(p fakechat.Post) bool { return p.To == "eve" })
	w.must(err)

	w.must(w.slack.Press(w.ctx, "ana", "Start"))
	w.equal("events", len(w.events(1)), 1)
	w.equal("press", w.last().Action, chat.Press{Button: "start-1"})
	w.equal("channel", w.last().Channel, w.channel("shared").Channel)
}

var form = chat.Form{ID: "template-1", Title: "A template with too long a title", Fields: []chat.Field{
	{Name: "title", Label: "Title", Required: true, Value: "The night bus"},
	{Name: "scenario", Label: "Scenario", Hint: "Two goods, one budget.", Kind: chat.FieldParagraph},
	{Name: "type", Label: "Type", Kind: chat.FieldChoice, Value: "socratic", Choices: []chat.Choice{{Label: "Socratic", Value: "socratic"}, {Label: "Analogy", Value: "analogy"}}},
	{Name: "file", Label: "File", Kind: chat.FieldFile},
}}

func TestForm(t *testing.T) {
	w := connected(t)
	w.answerWith(chat.Answer{Form: &form}, nil)
	w.command("ana", "ethics")

	w.answerWith(chat.Answer{Problem: &chat.Problem{Field: "scenario", Text: "Say more."}}, nil)
	w.must(w.slack.Submit(w.ctx, "ana", map[string]string{"scenario": "a <b> &amp;"}, fakechat.File{Name: "a.txt", Data: []byte("hello")}))
	w.awaitPost("Say more.")
	w.answerWith(chat.Answer{}, errFull)
	w.must(w.slack.Submit(w.ctx, "ana", nil))
	w.awaitPost("NOT saved")

	w.answerWith(chat.Answer{}, nil)
	w.restart()
	w.must(w.slack.Submit(w.ctx, "ana", map[string]string{"type": "analogy"}))
	e := w.last()
	submit := e.Action.(chat.Submit)
	w.equal("form", submit.Form, form.ID)
	w.equal("values", submit.Values, chat.Args{"title": "The night bus", "scenario": "a <b> &amp;", "type": "analogy"})
	w.equal("channel", e.Channel, w.channel("ethics").Channel)
	data, err := w.adapter.Fetch(w.ctx, submit.Files[0], 5)
	w.must(err)
	w.equal("file", string(data), "hello")
	w.send(inPlace(e), says("Saved."))
	w.equal("answered in", w.awaitPost("Saved.").In, fakechat.Channel("ethics"))
}

func TestAFormThatCannotOpenIsOwnedUpTo(t *testing.T) {
	w := connected(t)
	w.answerWith(chat.Answer{Form: &form}, nil)
	w.slack.Limit("views.open")
	w.command("ana", "ethics")
	w.awaitPost("Please try again")
}

func TestWhatIsNotStoredIsNotClaimed(t *testing.T) {
	w := connected(t)
	card := says("Week 1")
	card.Buttons = []chat.Button{{ID: "start-1", Label: "Start"}}
	w.send(w.channel("ethics"), card)
	w.answerWith(chat.Answer{}, errFull)

	w.must(w.slack.Command(w.ctx, "ana", "ethics", fakechat.Command{Name: "submit"}))
	w.equal("told", w.awaitPost("NOT saved").To, fakechat.Person("ana"))

	pressing, giveUp := context.WithCancel(w.ctx)
	go func() {
		defer giveUp()
		_, _, _ = w.slack.Await(w.ctx, 0, func(p fakechat.Post) bool { return p.To == "bo" && strings.Contains(p.Text, "NOT saved") })
	}()
	if w.slack.Press(pressing, "bo", "Start") == nil {
		t.Error("the press was acknowledged")
	}
	w.equal("told of the press", len(w.slack.Posts()), 3)
}

func TestMessage(t *testing.T) {
	w := connected(t)
	const typed = "a < b && see https://example.com/x, example.org or ana@example.edu &lt;"
	own := w.send(w.dm("ana"), says("The bot hears itself."))
	edit := w.delivery(chat.Address{Channel: own.Channel}, says("And its edits."))
	edit.Replace = own.Message
	_, err := w.adapter.Send(w.ctx, edit)
	w.must(err)
	w.slack.Inject(fakechat.Redeliver)
	w.must(w.slack.Say(w.ctx, "ana", typed, fakechat.File{Name: "p.txt", Data: []byte("wait")}))
	w.say("ana", "next")

	w.equal("texts", w.texts(2), []string{typed, "next"})
	e := w.events(1)[0]
	w.equal("file", e.Action.(chat.Text).Files[0].Name, "p.txt")
	w.equal("conversation", e.Conversation, own.Channel)
	if age := time.Since(e.At); age < -time.Second || age > time.Minute {
		t.Errorf("stamped %v", e.At)
	}
}

func TestAMessageThatIsNotStoredHoldsItsPlace(t *testing.T) {
	w := connected(t)
	w.host.update(func() {
		w.host.answer = func(e chat.Event) (chat.Answer, error) {
			if e.Action.(chat.Text).Text == "first" {
				return chat.Answer{}, errFull
			}
			return chat.Answer{}, nil
		}
	})
	w.say("ana", "first", "second")
	w.until("failures", func() bool { return w.host.failures > 2 })
	w.awaitState(chat.CatchingUp)
	w.say("bo", "elsewhere")
	w.equal("stored meanwhile", w.texts(1), []string{"elsewhere"})
	if n := w.slack.Unacked(); n < 2 {
		t.Errorf("only %d messages are unacknowledged", n)
	}
	w.answerWith(chat.Answer{}, nil)
	w.equal("stored", w.texts(3), []string{"elsewhere", "first", "second"})
	w.awaitState(chat.Ready)
}

func TestWhatIsNotUnderstoodIsAcknowledged(t *testing.T) {
	w := connected(t)
	w.must(w.slack.Deliver(w.ctx, "something_new", map[string]any{}))
	w.must(w.slack.Deliver(w.ctx, "events_api", map[string]any{"event": map[string]any{"type": "something_new"}}))
	w.must(w.slack.Deliver(w.ctx, "events_api", map[string]any{"event": map[string]any{"type": "message", "text": 1}}))
	w.must(w.slack.Deliver(w.ctx, "interactive", map[string]any{"type": "view_closed"}))
	w.must(w.slack.Deliver(w.ctx, "slash_commands", map[string]any{"text": 1}))
	w.equal("events", len(w.events(0)), 0)
}

func TestWhatIsForwardedOrLinked(t *testing.T) {
	const doc = "https://docs.google.com/document/d/1abc/edit"
	write := func(w *world) {
		w.slack.Forward("ana", "", "Tolls & taxes are < fares.")
		w.slack.Forward("ana", "From my notes:", "Close the bridge.", fakechat.File{Name: "notes.txt", Data: []byte("More.")})
		w.slack.SayWithDoc("ana", "Close it, as I argue in", doc)
		w.slack.SayWithDoc("ana", "", doc)
	}
	for name, how := range map[string]func(*world){
		"live":         write,
		"from history": func(w *world) { w.offline(func() { write(w) }) },
	} {
		t.Run(name, func(t *testing.T) {
			w := connected(t)
			w.say("ana", "hello")
			w.events(1)
			how(w)
			var got []string
			for _, e := range w.events(5)[1:] {
				text := e.Action.(chat.Text)
				for _, f := range text.Files {
					data, err := w.adapter.Fetch(w.ctx, f, 100)
					text.Text += fmt.Sprintf(" [%s: %s%s]", f.Name, data, causeOf(err))
				}
				got = append(got, text.Text)
			}
			w.equal("read", got, []string{
				"Tolls & taxes are < fares.",
				"From my notes:\n\nClose the bridge. [notes.txt: More.]",
				"Close it, as I argue in " + doc,
				doc + " [Untitled document: rejected]",
			})
		})
	}
}
