package slack_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakeslack"
	"github.com/agon-chat/agon/adapters/slack"
	"github.com/agon-chat/agon/bot/chat"
)

func TestManifestFitsTheSchema(t *testing.T) {
	data, err := os.ReadFile(specs + "/manifest.schema.1.0.0.json")
	if err != nil {
		t.Skip("Slack's manifest schema is absent:", err)
	}
	// Go's regular expressions have no look-ahead; the manifest uses neither field that needs it.
	data = regexp.MustCompile(`"pattern": ".*\(\?!.*"`).ReplaceAll(data, []byte(`"pattern": ""`))
	source, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("manifest.json", source); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("manifest.json")
	for command, valid := range map[string]bool{"": true, "/Quest": true, strings.Repeat("x", 40): false} {
		text, _ := slack.Setup(command)
		manifest, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		if err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(manifest); (err == nil) != valid {
			t.Errorf("command %q: %v", command, err)
		}
	}
}

func TestManifestAsksForExactlyTheScopesInUse(t *testing.T) {
	w := connected(t)
	w.command("ana", fakechat.Private)
	w.must(w.slack.Say(w.ctx, "ana", "", fakechat.File{Name: "p.txt", Data: []byte("wait")}))
	_, err := w.adapter.Fetch(w.ctx, w.events(2)[1].Action.(chat.Text).Files[0], 9)
	w.must(err)
	w.slack.MakePrivate("staff", true)
	for _, to := range []chat.Address{w.channel("cup"), w.channel("cup"), w.channel("staff")} {
		d := w.delivery(to, says("board"))
		d.Again = true
		d.Message.Files = []chat.Attachment{{Name: "a.png", Data: []byte("png")}}
		_, err := w.adapter.Send(w.ctx, d)
		w.must(err)
	}

	var manifest struct {
		OAuth    struct{ Scopes struct{ Bot []string } } `json:"oauth_config"`
		Features struct {
			Commands []struct{ Command string } `json:"slash_commands"`
		}
	}
	text, _ := slack.Setup("quest")
	w.must(json.Unmarshal([]byte(text), &manifest))
	w.equal("scopes", manifest.OAuth.Scopes.Bot, w.slack.ScopesUsed())
	w.equal("commands", fmt.Sprint(manifest.Features.Commands), "[{/quest} {/quest-admin}]")

	guide, err := os.ReadFile("../../docs/slack.md")
	w.must(err)
	for _, scope := range manifest.OAuth.Scopes.Bot {
		if !bytes.Contains(guide, []byte("`"+scope+"`")) {
			t.Errorf("the guide does not explain %s", scope)
		}
	}
}

func TestFaultsInTheSetUpAreNamedWithTheirFix(t *testing.T) {
	const bot, app = fakeslack.BotToken, fakeslack.AppToken
	for name, c := range map[string]struct{ bot, app, withheld, detail, fix string }{
		"no bot token":    {"", app, "", "not set", "SLACK_BOT_TOKEN"},
		"wrong bot token": {"xoxb-old", app, "", "invalid_auth", "SLACK_BOT_TOKEN"},
		"wrong app token": {bot, "xapp-old", "", "invalid_auth", "SLACK_APP_TOKEN"},
		"one token twice": {bot, bot, "", "does not begin with xapp-", "SLACK_APP_TOKEN"},
		"missing scope":   {bot, app, "files:write", "lacks files:write", "reinstall"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.slack.Withhold(c.withheld)
			w.configure(c.bot, c.app)
			faults := faultsIn(w.adapter.Check(w.ctx))
			if len(faults) != 1 || !strings.Contains(faults[0].Detail, c.detail) || !strings.Contains(faults[0].Fix, c.fix) {
				t.Errorf("Check found %q", faults)
			}
			w.start()
			w.failsWith(c.detail, c.fix)
		})
	}
}

func faultsIn(findings []chat.Finding) (faults []chat.Finding) {
	for _, f := range findings {
		if f.Fix != "" {
			faults = append(faults, f)
		}
	}
	return faults
}

func TestCheck(t *testing.T) {
	w := newWorld(t)
	w.configure(" "+fakeslack.BotToken+"\r\n", fakeslack.AppToken)
	findings := w.adapter.Check(w.ctx)
	w.equal("findings and faults", []int{len(findings), len(faultsIn(findings))}, []int{3, 0})
	w.slack.Inject(fakechat.GoOffline)
	if faults := faultsIn(w.adapter.Check(w.ctx)); len(faults) != 1 || !strings.Contains(faults[0].Fix, "network") {
		t.Errorf("with Slack down, Check found %q", faults)
	}
}

func TestPeople(t *testing.T) {
	w := newWorld(t)
	for i := range 230 {
		w.slack.Join(fakechat.Person(fmt.Sprint("p", i)))
	}
	w.slack.MakeOutsider("eve")
	people, err := w.adapter.People(w.ctx, fakeslack.Team)
	w.must(err)
	w.equal("people, with the teacher and no bots", len(people), 231)
	w.equal("the last", people[230], chat.User{ID: w.dm("p229").User, Name: "p229", Email: "p229@example.edu"})
	_, err = w.adapter.People(w.ctx, "TOTHER")
	w.equal("another workspace", causeOf(err), chat.Forbidden)
}
