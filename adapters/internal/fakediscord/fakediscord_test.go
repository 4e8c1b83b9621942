package fakediscord

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

// The adapter's tests show what the fake takes. These show what it does not.

const quiet = `"allowed_mentions":{"parse":[]}`

func start(t *testing.T, o fakechat.Options) *Server {
	s := New(o)
	t.Cleanup(s.Close)
	return s
}

// call returns the status and Discord's error code.
func call(t *testing.T, s *Server, method, path, body string) (status, code int) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, s.URL+"/api/v9"+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	req.Header.Set("Authorization", "Bot "+s.Token)
	req.Header.Set("User-Agent", "DiscordBot (test, 1)")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	var refusal struct{ Code int }
	_ = json.NewDecoder(resp.Body).Decode(&refusal) // a success has no code
	return resp.StatusCode, refusal.Code
}

func wantViolation(t *testing.T, s *Server, want string) {
	t.Helper()
	if got := s.Violations(); len(got) != 1 || !strings.Contains(got[0], want) {
		t.Errorf("got the violations %.300q, want one with %q", got, want)
	}
}

func TestBadPosts(t *testing.T) {
	content := func(text string) string { return fmt.Sprintf(`{"content":%q,%s}`, text, quiet) }
	const b = `{"type":2,"style":1,"label":"Go","custom_id":"go"}`
	for want, body := range map[string]string{
		"2001 characters": content(strings.Repeat("😀", 2001)),
		"empty":           content(" \n"),
		"a mention":       content("`<@1>`"),
		"another label":   content("[bank](<https://example.edu>)"),
		"preview":         content("https://example.edu"),
		"may ping":        `{"content":"a"}`,
		"ephemeral":       `{"content":"a","flags":64,` + quiet + `}`,
		"shares its id":   `{"components":[{"type":1,"components":[` + b + `,` + b + `]}],` + quiet + `}`,
	} {
		s := start(t, fakechat.Options{})
		call(t, s, http.MethodPost, "/channels/"+s.ChannelID("general")+"/messages", body)
		wantViolation(t, s, want)
	}
}

func TestBadCommands(t *testing.T) {
	command := func(options ...string) string {
		return `[{"name":"c","description":"d","options":[` + strings.Join(options, ",") + `]}]`
	}
	many := func(n int, rest string) (options []string) {
		for i := range n {
			options = append(options, fmt.Sprintf(`{"name":"o%d","description":%q,%s}`, i, strings.Repeat("d", 100), rest))
		}
		return options
	}
	for want, body := range map[string]string{
		"not a name":          command(`{"type":1,"name":"List","description":"d"}`),
		"over 25":             command(many(26, `"type":1`)...),
		"follows an optional": command(append(many(1, `"type":3`), `{"type":3,"name":"r","description":"d","required":true}`)...),
		"cannot be nested":    command(many(1, `"type":2,"options":[`+many(1, `"type":2`)[0]+`]`)...),
		"has 8610 characters": command(many(4, `"type":1,"options":[`+strings.Join(many(20, `"type":3`), ",")+`]`)...),
	} {
		s := start(t, fakechat.Options{})
		call(t, s, http.MethodPut, "/applications/"+ApplicationID+"/commands", body)
		wantViolation(t, s, want)
	}
}

func TestTheSchemaIsChecked(t *testing.T) {
	const specs = "../../../../shared/platforms/specs"
	if _, err := os.Stat(specs); err != nil {
		t.Skip("Discord's OpenAPI description is absent")
	}
	s := start(t, fakechat.Options{Specs: specs})
	call(t, s, http.MethodPost, "/channels/"+s.ChannelID("general")+"/messages", `{"content":"a","tts":"yes",`+quiet+`}`)
	wantViolation(t, s, "/tts")
}

func TestTheLifeOfAnInteraction(t *testing.T) {
	s := start(t, fakechat.Options{})
	ana := s.person("ana")
	for token, left := range map[string]time.Duration{"fresh": time.Hour, "late": -time.Second} {
		s.interactions[token] = &interaction{
			id: 7, kind: submitInteraction, who: ana, channel: ana.dm,
			at: time.Now(), deadline: time.Now().Add(left), acknowledged: make(chan struct{}),
		}
	}
	post := func(path, body string, want int) {
		t.Helper()
		if status, code := call(t, s, http.MethodPost, path, body); code != want {
			t.Errorf("%s %s: got %d with code %d, want code %d", path, body, status, code, want)
		}
	}
	const callback, webhook, text = "/interactions/7/fresh/callback", "/webhooks/" + ApplicationID + "/fresh", `{"content":"a","flags":64,` + quiet + `}`
	post("/interactions/7/late/callback", `{"type":5}`, 10062)
	post(webhook, text, 10015)
	post(callback, `{"type":9,"data":{}}`, 50035)
	post(callback, `{"type":5}`, 0)
	post(callback, `{"type":5}`, 40060)
	post(webhook, text, 0)
	s.Inject(fakechat.ExpireTokens)
	post(webhook, text, 50027)
}
