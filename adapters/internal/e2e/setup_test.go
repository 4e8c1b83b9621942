package e2e

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakediscord"
	"github.com/agon-chat/agon/adapters/internal/fakemodel"
	"github.com/agon-chat/agon/adapters/internal/fakeslack"
)

func TestMain(m *testing.M) { rig.Main(m) }

// An install is the built binary's settings, and the services that they lead to.
type install struct {
	t              *testing.T
	slack, discord *rig.Site
	settings       []string
}

func newInstall(t *testing.T) *install {
	i := &install{t: t, slack: rig.Slack(t), discord: rig.Discord(t)}
	i.settings = slices.Concat(i.slack.Settings, i.discord.Settings, fakemodel.Start(t).Env(fakemodel.OpenAI))
	i.set("AGON_DATA=" + rig.Bolt.New(t))
	i.set("AGON_JUDGE_MODEL=")
	return i
}

// set overrides a setting, since the last of a name counts.
func (i *install) set(setting string) { i.settings = append(i.settings, setting) }

func setting(s string) func(*install) { return func(i *install) { i.set(s) } }

func inPortal(change func(*fakediscord.Settings)) func(*install) {
	return func(i *install) { i.discord.Service.(*fakediscord.Server).Configure(change) }
}

func modelHangsUp(i *install) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	i.t.Cleanup(server.Close)
	i.set("AGON_MODEL_URL=" + server.URL + "/v1")
}

// Every wrong secret has this in it, and must not be repeated.
const mistyped = "mistyped-secret"

// setupFaults are the mistakes of a first install. Each names the platform, if any, that it stops.
var setupFaults = map[string]struct {
	spoil             func(*install)
	cause, fix, stops string
}{
	"Slack's bot token":      {setting("SLACK_BOT_TOKEN=xoxb-" + mistyped), "invalid_auth", "Set SLACK_BOT_TOKEN", "slack"},
	"Slack's app token":      {setting("SLACK_APP_TOKEN=xapp-" + mistyped), "invalid_auth", "set SLACK_APP_TOKEN", "slack"},
	"one Slack token twice":  {setting("SLACK_APP_TOKEN=" + fakeslack.BotToken), "another kind of token", "set SLACK_APP_TOKEN", "slack"},
	"one Slack token of two": {setting("SLACK_APP_TOKEN="), "not set", "set SLACK_APP_TOKEN", "slack"},
	"a Slack scope":          {func(i *install) { i.slack.Service.(*fakeslack.Server).Withhold("im:history") }, "lacks im:history", "reinstall", "slack"},
	"Discord's token":        {setting("DISCORD_TOKEN=" + mistyped), "does not accept the bot token", "Reset Token", "discord"},
	"Discord's intent":       {inPortal(func(s *fakediscord.Settings) { s.MessageContent = false }), "Message Content intent is off", "Privileged Gateway Intents", "discord"},
	"a Discord permission":   {inPortal(func(s *fakediscord.Settings) { s.Permissions &^= 1 << 36 }), "lacks Create Private Threads", "Server Settings > Roles", ""},
	"no invitation":          {inPortal(func(s *fakediscord.Settings) { s.Permissions = 0 }), "the bot is in none", "client_id=" + fakediscord.ApplicationID, ""},
	"an unreachable model":   {modelHangsUp, "reach", "AGON_MODEL_URL", ""},
	"the model's key":        {setting("OPENAI_API_KEY=" + mistyped), "key", "OPENAI_API_KEY", ""},
	"the model's name":       {setting("AGON_MODEL=openai/fake-agnet"), "fake-agnet", "AGON_MODEL", ""},
}

func TestDoctorPassesAGoodInstall(t *testing.T) {
	t.Parallel()
	report, code := rig.Doctor(t, newInstall(t).settings...)
	if code != 0 {
		t.Errorf("exit code %d", code)
	}
	for _, subject := range []string{"Slack bot token", "Slack scopes", "Slack app token", "Discord bot token", "Discord Message Content intent", "Discord server", "Store", "Model"} {
		if !strings.Contains(report, "ok    "+subject) {
			t.Errorf("%s was not passed:\n%s", subject, report)
		}
	}
}

func TestDoctorAndServeNameAFaultWithItsFix(t *testing.T) {
	t.Parallel()
	for name, fault := range setupFaults {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			i := newInstall(t)
			fault.spoil(i)

			report, code := rig.Doctor(t, i.settings...)
			_, failure, _ := strings.Cut(report, "FAIL")
			cause, fix, _ := strings.Cut(failure, "\n")
			if code != 1 || strings.Contains(failure, "FAIL") || !strings.Contains(cause, fault.cause) || !strings.Contains(fix, fault.fix) {
				t.Errorf("want exit code 1 and one failure, with %q and then %q; got %d and:\n%s", fault.cause, fault.fix, code, report)
			}

			server := rig.Serve(t, i.settings...)
			if line := server.AwaitLog(fault.fix); !strings.Contains(line, fault.cause) {
				t.Errorf("%q is not in %s", fault.cause, line)
			}
			for _, site := range []*rig.Site{i.slack, i.discord} {
				if site.Name != fault.stops {
					site.Ask("ana", fakechat.Command{Name: "help"}, "submit")
				}
			}
			if said := report + server.String(); strings.Contains(said, mistyped) || strings.Contains(said, fakeslack.BotToken) {
				t.Errorf("a secret is in:\n%s", said)
			}
		})
	}
}
