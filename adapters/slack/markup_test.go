package slack

import (
	"context"
	"testing"
	"time"

	slackapi "github.com/slack-go/slack"

	"github.com/agon-chat/agon/bot/chat"
)

func TestUnwrap(t *testing.T) {
	for sent, typed := range map[string]string{
		"<@U1> and <@U2|bo> in <#C1|ethics>, <#C2|>":      "@U1 and @U2 in #ethics, #C2",
		"<!here> <!channel|channel> <!subteam^S1|@tas>":   "@here @channel @tas",
		"<http://a.com|a.com> <https://a.com/?x&amp;y>":   "a.com https://a.com/?x&y",
		"<mailto:a@b.edu|a@b.edu> <tel:1001|1001-1004>":   "a@b.edu 1001-1004",
		"<https://a.com|my source> <https://b|https://b>": "my source (https://a.com) https://b",
		"&lt;@U1&gt; &amp;lt; <|>":                        "<@U1> &lt; ",
	} {
		if got, _ := unwrap(sent); got != typed {
			t.Errorf("unwrap(%q) = %q, want %q", sent, got, typed)
		}
	}
}

func FuzzUnwrap(f *testing.F) {
	f.Add("<@U1|a> &amp; <#> <!^|> <@>")
	f.Fuzz(func(t *testing.T, text string) {
		unwrap(text)
		timeOf(chat.MessageID(text))
		if got, mentioned := unwrap(escaper.Replace(text)); got != text || mentioned != nil {
			t.Errorf("%q came back as %q, mentioning %v", text, got, mentioned)
		}
	})
}

func TestTrustedHosts(t *testing.T) {
	transport := newTransport("http://proxy.example:8080/api/")
	for address, trusted := range map[string]bool{
		"https://files.slack.com/f": true, "wss://wss-primary.slack.com/link": true, "https://slack-gov.com/": true, "ws://proxy.example:8080/link": true,
		"http://files.slack.com/f": false, "https://notslack.com/": false, "https://slack.com.example/": false,
		"https://slack.com@files.example/": false, "http://proxy.example:8081/": false, "": false,
	} {
		if transport.trusts(address) != trusted {
			t.Errorf("trusts(%q) is not %v", address, trusted)
		}
	}
}

func TestAnAdminNotHeardOfLatelyMustBeConfirmed(t *testing.T) {
	people := New(Config{APIURL: "http://slack.invalid/api/"}).people
	unanswered, cancel := context.WithCancel(t.Context())
	cancel()
	for id, age := range map[string]time.Duration{"fresh": reloadEvery, "stale": adminTrust} {
		people.note(slackapi.User{ID: id, TeamID: "T", IsAdmin: true}, "T", time.Now().Add(-age))
		if u, member := people.find(unanswered, chat.User{ID: chat.UserID(id)}, "T", "T"); !member || u.Admin != (id == "fresh") {
			t.Errorf("%s: got %+v, member %v", id, u, member)
		}
	}
}
