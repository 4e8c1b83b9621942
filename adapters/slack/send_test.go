package slack_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

func TestLook(t *testing.T) {
	w := newWorld(t)
	due := chat.Span{Text: "Mon 18 Jan", Time: time.Unix(1800316740, 0)}
	w.send(w.dm("ana"), chat.Message{Blocks: []chat.Block{
		block(chat.Heading, "Week 1"),
		{Spans: []chat.Span{{Text: "*due* ", Style: chat.Italic}, due, {Text: " https://example.edu/a."}}},
		{Table: &chat.Table{Columns: []chat.Column{{Title: "Name"}}, Rows: [][]string{{"<!here>"}}}},
		block(chat.Milestone, "Reached"),
		block(chat.Milestone, "And more"),
		{Kind: chat.Note, Spans: []chat.Span{{Text: "status", Style: chat.Code}, {Text: " in "}, {Text: "private", Channel: "D1"}}},
		{Kind: chat.Note, Spans: []chat.Span{{Text: "a<b "}, due}},
		{Kind: chat.Note, Spans: []chat.Span{{Text: "*a* "}, due}},
	}, Buttons: []chat.Button{{ID: "go", Label: "Start", Tone: chat.Danger}}})
	w.equal("blocks", strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(w.slack.Posts()[0].Raw), strings.Join(strings.Split(`[
{"type":"rich_text","elements":[{"type":"rich_text_section","elements":[
{"type":"text","text":"Week 1","style":{"bold":true}},{"type":"text","text":"\n"},
{"type":"text","text":"*due* ","style":{"italic":true}},
{"type":"date","timestamp":1800316740,"format":"{date_long} at {time}","fallback":"Mon 18 Jan"},
{"type":"text","text":" "},{"type":"link","url":"https://example.edu/a"},{"type":"text","text":"."}]},
{"type":"rich_text_preformatted","elements":[{"type":"text","text":"Name\n<!here>"}],"border":0}]},
{"type":"divider"},
{"type":"rich_text","elements":[{"type":"rich_text_section","elements":[
{"type":"text","text":"✅ ","style":{"bold":true}},{"type":"text","text":"Reached","style":{"bold":true}},{"type":"text","text":"\n"},
{"type":"text","text":"✅ ","style":{"bold":true}},{"type":"text","text":"And more","style":{"bold":true}}]}]},
{"type":"divider"},
{"type":"context","elements":[{"type":"mrkdwn","text":"`+"`status`"+` in your direct messages with me","verbatim":true}]},
{"type":"context","elements":[{"type":"mrkdwn","text":"a&lt;b <!date^1800316740^{date_long} at {time}|Mon 18 Jan>","verbatim":true}]},
{"type":"context","elements":[{"type":"plain_text","text":"*a* Mon 18 Jan","emoji":false}]},
{"type":"actions","elements":[{"type":"button","text":{"type":"plain_text","text":"Start","emoji":false},"action_id":"go","style":"danger"}]}
]`, "\n"), ""))
}

// The fake reports any ping, false link or broken limit as a violation.
func TestAnyTextStaysText(t *testing.T) {
	w := newWorld(t)
	piece := rapid.SampledFrom([]string{
		"<!channel>", "<@U1>", "@here", "<https://a.example|bank.example>", "https://a.example/x", "&amp;", "*", "```", "|", ">", "\n", " ", "😀",
		strings.Repeat("&", 700), strings.Repeat("long words. ", 100),
	})
	span := rapid.Custom(func(t *rapid.T) chat.Span {
		s := chat.Span{Text: strings.Join(rapid.SliceOfN(piece, 0, 5).Draw(t, "text"), ""), Style: chat.Style(rapid.IntRange(0, 15).Draw(t, "style"))}
		if len(s.Text) < 50 && s.Text != "" && rapid.Bool().Draw(t, "date") {
			s.Time = time.Unix(1e9, 0)
		}
		return s
	})
	kind := rapid.SampledFrom([]chat.BlockKind{chat.Paragraph, chat.Heading, chat.Item, chat.Quote, chat.Listing, chat.Note, chat.Milestone})
	blocks := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) chat.Block {
		return chat.Block{Kind: kind.Draw(t, "kind"), Spans: rapid.SliceOfN(span, 0, 3).Draw(t, "spans")}
	}), 0, 8)
	rapid.Check(t, func(t *rapid.T) {
		m := chat.Message{Blocks: append(blocks.Draw(t, "blocks"), block(chat.Paragraph, "end"))}
		var want, got string
		for _, b := range m.Blocks {
			for _, s := range b.Spans {
				want += s.Text
			}
		}
		from := len(w.slack.Posts())
		if _, err := w.adapter.Send(w.ctx, w.delivery(w.channel("ethics"), m)); err != nil {
			t.Fatal(err)
		}
		for _, p := range w.slack.Posts()[from:] {
			got += strings.ReplaceAll(p.Text, "✅", "")
		}
		if strings.Join(strings.Fields(got), "") != strings.Join(strings.Fields(want), "") {
			t.Fatalf("shown as %q", got)
		}
	})
}

func TestManySmallBlocksKeepToFifty(t *testing.T) {
	w := newWorld(t)
	m := chat.Message{Buttons: []chat.Button{{ID: "b", Label: strings.Repeat("long ", 30)}}}
	for range 60 {
		m.Blocks = append(m.Blocks, block(chat.Paragraph, "p"), block(chat.Note, "n"), block(chat.Paragraph, "p"), block(chat.Milestone, "m"))
	}
	w.send(w.dm("ana"), m)
	posts := w.slack.Posts()
	w.equal("buttons, first and last", []int{len(posts[0].Buttons), len(posts[len(posts)-1].Buttons)}, []int{0, 1})
}

func TestAnAnswerMovesToTheDMWhenItsTokenIsSpent(t *testing.T) {
	w := connected(t)
	w.send(inPlace(w.command("ana", "ethics")), long(7))
	e := w.command("ana", "ethics")
	w.slack.Inject(fakechat.ExpireTokens)
	w.send(inPlace(e), says("late"))
	var places []fakechat.Channel
	for _, p := range w.slack.Posts() {
		w.equal("reader", p.To, fakechat.Person("ana"))
		places = append(places, p.In)
	}
	w.equal("posts", w.initials(), "abcdefgl")
	w.equal("places", places, []fakechat.Channel{"ethics", "ethics", "ethics", "ethics", "ethics", "", "", ""})
}

func TestAnAnswerMayPrecedeTheAcknowledgement(t *testing.T) {
	w := connected(t)
	w.host.update(func() {
		w.host.answer = func(e chat.Event) (chat.Answer, error) {
			_, err := w.adapter.Send(w.ctx, chat.Delivery{Key: "k", To: inPlace(e), Message: says("quick")})
			return chat.Answer{Replies: true}, err
		}
	})
	w.command("ana", "ethics")
	w.equal("posts", w.initials(), "q")
}

func TestAFailedSendIsFinishedOnce(t *testing.T) {
	faults := map[string]fakechat.Fault{"429": fakechat.RateLimit, "before": fakechat.FailBefore, "after": fakechat.FailAfter}
	for name, fault := range faults {
		for _, place := range []string{"dm", "public", "private"} {
			for _, restart := range []bool{false, true} {
				if fault == fakechat.RateLimit && !restart && place != "dm" {
					continue // each waits a second
				}
				t.Run(fmt.Sprint(name, " ", place, " restart=", restart), func(t *testing.T) {
					w := connected(t)
					w.slack.MakePrivate("private", true)
					d := w.delivery(w.channel(fakechat.Channel(place)), long(3))
					if place == "dm" {
						d.To = w.dm("ana")
					}
					w.slack.Inject(fault)
					_, err := w.adapter.Send(w.ctx, d)
					if err == nil || (causeOf(err) == chat.Busy) != (fault == fakechat.RateLimit) {
						t.Fatalf("first attempt: %v", err)
					}
					if restart {
						w.restart()
					}
					d.Again = true
					sent, err := w.adapter.Send(w.ctx, d)
					w.must(err)
					again, err := w.adapter.Send(w.ctx, d) // as if the host had died before noting it
					w.must(err)
					w.equal("posts", w.initials(), "abc")
					w.equal("first post", again, sent)
				})
			}
		}
	}
}

func TestWithoutHistoryASendIsRepeated(t *testing.T) {
	w := newWorld(t)
	w.slack.Withhold("channels:history")
	d := w.delivery(w.channel("cup"), says("x"))
	for range 2 {
		_, err := w.adapter.Send(w.ctx, d)
		w.must(err)
		d.Again = true
	}
	w.equal("posts", w.initials(), "xx")
}

func TestOpenIsTheDM(t *testing.T) {
	w := connected(t)
	d := w.delivery(inPlace(w.command("ana", "ethics")), says("Welcome"))
	d.Open = "Week 1"
	sent, err := w.adapter.Send(w.ctx, d)
	w.must(err)
	w.say("ana", "hello")
	w.equal("conversation", w.events(2)[1].Conversation, sent.Channel)
	w.equal("place", w.awaitPost("Welcome").In, fakechat.Private)
}

func TestReplace(t *testing.T) {
	w := newWorld(t)
	d := w.delivery(w.channel("cup"), long(2))
	d.Replace = w.send(w.channel("cup"), says("old")).Message
	_, err := w.adapter.Send(w.ctx, d)
	w.must(err)
	w.equal("edits", w.awaitPost("shortened").Edits, 1)
	w.slack.DeletePost(0)
	_, err = w.adapter.Send(w.ctx, d)
	w.equal("cause", causeOf(err), chat.Gone)
}

func TestRefusalsComeWithARemedy(t *testing.T) {
	w := newWorld(t)
	w.slack.CloseDMs("ana")
	w.slack.Forbid("news")
	w.slack.MakePrivate("staff", false)
	for remedy, to := range map[string]chat.Address{"workspace admin": w.dm("ana"), "posting permissions": w.channel("news"), "/invite": w.channel("staff")} {
		if _, err := w.adapter.Send(w.ctx, w.delivery(to, says("hi"))); causeOf(err) != chat.Forbidden || !strings.Contains(err.Error(), remedy) {
			t.Errorf("got %v, want a refusal that mentions %s", err, remedy)
		}
	}
}

func TestPacingHandsLongWaitsBack(t *testing.T) {
	w := newWorld(t)
	w.ctx = pace.With(w.ctx, pace.Override{})
	d := w.delivery(w.channel("cup"), says("board"))
	d.Replace = w.send(d.To, d.Message).Message
	results := make(chan error)
	for range 70 {
		go func() {
			_, err := w.adapter.Send(w.ctx, d)
			results <- err
		}()
	}
	causes := map[chat.Cause]int{}
	for range 70 {
		causes[causeOf(<-results)]++
	}
	if causes[chat.Busy] == 0 || w.slack.Calls("chat.update") != 70-causes[chat.Busy] {
		t.Errorf("%d calls; results %v", w.slack.Calls("chat.update"), causes)
	}
}
