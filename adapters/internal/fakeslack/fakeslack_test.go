package fakeslack_test

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakeslack"
)

// post makes a faultless post but for one argument, and returns Slack's error code.
func post(t *testing.T, s *fakeslack.Server, name, value string) string {
	t.Helper()
	args := url.Values{"token": {fakeslack.BotToken}, "channel": {s.UserID("ana")}, "text": {"hi"}, "unfurl_links": {"false"}, "unfurl_media": {"false"}}
	args.Set(name, value)
	response, err := http.PostForm(s.URL+"chat.postMessage", args)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	var answer struct{ Error string }
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		t.Fatal(err)
	}
	return answer.Error
}

func TestItIsStrict(t *testing.T) {
	rich := func(element string) string {
		return `[{"type":"rich_text","elements":[{"type":"rich_text_section","elements":[` + element + `]}]}]`
	}
	const button = `{"type":"button","action_id":"a","text":{"type":"plain_text","text":"A"}}`
	for _, c := range []struct{ name, value, code, violation string }{
		{"text", "a &lt;!here&gt;", "", ""},
		{"token", fakeslack.AppToken, "not_allowed_token_type", ""},
		{"channel", "C404", "channel_not_found", ""},
		{"text", "", "no_text", "empty"},
		{"text", strings.Repeat("x", 4001), "msg_too_long", "4001"},
		{"text", "<!here>", "", "pings"},
		{"text", "<https://a.example|b.example>", "", "label"},
		{"text", fakeslack.BotToken, "", "token"},
		{"link_names", "1", "", "pings"},
		{"unfurl_links", "true", "", "unfurl"},
		{"metadata", `{"event_type":"agon.send"}`, "", "metadata"},
		{"blocks", "[" + strings.Repeat(`{"type":"divider"},`, 50) + `{"type":"divider"}]`, "invalid_blocks", "51 blocks"},
		{"blocks", `[{"type":"section","text":{"type":"mrkdwn","text":"@here"}}]`, "", "verbatim"},
		{"blocks", `[{"type":"actions","elements":[` + button + "," + button + `]}]`, "invalid_blocks", "two buttons"},
		{"blocks", rich(`{"type":"text","text":""}`), "invalid_blocks", "0 characters"},
		{"blocks", rich(`{"type":"broadcast","range":"here"}`), "", "pings"},
	} {
		s := fakeslack.New(fakechat.Options{})
		code := post(t, s, c.name, c.value)
		violations := strings.Join(s.Violations(), "; ")
		if code != c.code || !strings.Contains(violations, c.violation) || (violations == "") != (c.violation == "") {
			t.Errorf("%s=%.60s: answered %q, noting %q", c.name, c.value, code, violations)
		}
		s.Close()
	}
}

func TestItChecksArgumentsAgainstTheSpecs(t *testing.T) {
	const specs = "../../../../shared/platforms/specs"
	if _, err := os.Stat(specs); err != nil {
		t.Skip("Slack's specs are absent:", err)
	}
	s := fakeslack.New(fakechat.Options{Specs: specs})
	defer s.Close()
	for name, value := range map[string]string{"colour": "red", "channel": ""} {
		if code := post(t, s, name, value); code != "invalid_arguments" {
			t.Errorf("%s=%s: answered %q", name, value, code)
		}
	}
}
