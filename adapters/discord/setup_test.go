package discord

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agon-chat/agon/adapters/internal/fakediscord"
	"github.com/agon-chat/agon/bot/chat"
)

func TestSetupLinksToTheRightApplication(t *testing.T) {
	for _, c := range []struct{ token, argument, want string }{
		{" Bot MTIzNDU2Nzg5MA.x.y\n", "42", "1234567890"},
		{"nonsense", "42", "42"},
		{"", "", "APPLICATION_ID"},
	} {
		guide := New(Config{Token: c.token}).Setup(c.argument)
		link := "client_id=" + c.want + "&scope=bot+applications.commands&permissions=360777370624\n"
		if !strings.Contains(guide, link) || !strings.Contains(guide, "Message Content Intent") || strings.Contains(guide, ".x.y") {
			t.Errorf("want %s in:\n%s", link, guide)
		}
	}
}

func TestCheckAndStartNameTheFix(t *testing.T) {
	configure := func(change func(*fakediscord.Settings)) func(*rig) {
		return func(r *rig) { r.discord.Configure(change) }
	}
	for name, c := range map[string]struct {
		spoil func(*rig)
		want  string
		fatal bool
	}{
		"wrong token":  {func(r *rig) { r.renew("wrong") }, "Reset Token", true},
		"broken token": {func(r *rig) { r.renew("two\nlines") }, "Reset Token", true},
		"wrong URL":    {func(r *rig) { r.adapter = New(Config{Token: "t", APIURL: r.discord.URL + "/api"}) }, "without /api", true},
		"command name": {func(r *rig) { r.adapter.command = "My Bot" }, "AGON_COMMAND", true},
		"server name":  {func(r *rig) { r.adapter.servers = parseServers("12, Example School") }, `holds "Example"`, true},
		"intent":       {configure(func(s *fakediscord.Settings) { s.MessageContent = false }), "Privileged Gateway Intents", true},
		"endpoint":     {configure(func(s *fakediscord.Settings) { s.Endpoint = "https://example.edu" }), "clear that field", true},
		"permission":   {configure(func(s *fakediscord.Settings) { s.Permissions &^= 1 << 36 }), "lacks Create Private Threads", false},
		"no server":    {configure(func(s *fakediscord.Settings) { s.Permissions = 0 }), "client_id=" + fakediscord.ApplicationID, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			faults := func() []chat.Finding {
				return slices.DeleteFunc(r.adapter.Check(r.ctx), func(f chat.Finding) bool { return f.Fix == "" })
			}
			equal(t, faults(), []chat.Finding{})
			c.spoil(r)
			if found := faults(); len(found) != 1 || !strings.Contains(found[0].Detail+found[0].Fix, c.want) {
				t.Errorf("found %q, want one fault with %q", found, c.want)
			}
			if c.fatal {
				r.launch()
				r.stopsWith(c.want)
				return
			}
			r.start()
			if !strings.Contains(r.logged(), c.want) {
				t.Errorf("want %q in the log:\n%s", c.want, r.logged())
			}
		})
	}
}

func TestAPublicApplicationAdmitsOnlyListedServers(t *testing.T) {
	for _, public := range []bool{true, false} {
		t.Run(fmt.Sprint(public), func(t *testing.T) {
			r := newRig(t)
			r.discord.Configure(func(s *fakediscord.Settings) { s.Public = public })
			r.adapter = New(Config{Token: r.discord.Token, APIURL: r.discord.URL, Servers: " 11, 22"})
			r.start()
			listed, _ := r.adapter.Admits("22")
			unlisted, advice := r.adapter.Admits("33")
			equal(t, []bool{listed, unlisted, strings.Contains(advice, "33 to AGON_DISCORD_SERVERS")}, []bool{true, !public, public})
			report := fmt.Sprint(r.adapter.Check(r.ctx))
			equal(t, strings.Contains(report, "AGON_DISCORD_SERVERS"), public)
			equal(t, strings.Contains(report, fakediscord.GuildID), true)
			equal(t, strings.Contains(r.adapter.Setup(""), "AGON_DISCORD_SERVERS"), true)
		})
	}
}

type wordyHost struct{ *rig }

func (wordyHost) Commands() (specs []chat.CommandSpec) {
	help := strings.Repeat("long ", 20)
	for n := range 25 {
		spec := chat.CommandSpec{Admin: true, Name: fmt.Sprint("command", n), Help: help}
		for o := range max(2, 20-3*n) {
			spec.Options = append(spec.Options, chat.Option{Name: fmt.Sprint("time_limit", o), Help: help})
		}
		specs = append(specs, spec)
	}
	return specs
}

func TestALargeTableIsShortenedToFit(t *testing.T) {
	r := newRig(t)
	r.must((&run{Adapter: r.adapter, host: wordyHost{r}}).start(r.ctx))
}
