package crash

import (
	"bytes"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

var help = fakechat.Command{Name: "help"}

// refuses checks that a process ends with one line that holds all the texts.
func refuses(t *testing.T, p *rig.Process, texts ...string) {
	t.Helper()
	if code := p.Wait(); code != 2 || len(p.Log("")) != 1 {
		t.Errorf("want exit code 2 and one line, got %d and:\n%s", code, p)
	}
	for _, text := range texts {
		p.AwaitLog(text)
	}
}

func TestLockedFile(t *testing.T) {
	s := newSchool(t, rig.Bolt)
	s.serve().AwaitReady(s.sites...)
	refuses(t, s.serve(), s.data, "in use by another process")
	if said, _ := rig.Doctor(t, "AGON_DATA="+s.data); !strings.Contains(said, "ok    Store: another agon is running on it") {
		t.Errorf("a running server is no fault, but doctor said:\n%s", said)
	}
	s.slack.Ask("ana", help, "submit")
}

func TestDamagedFile(t *testing.T) {
	s := newSchool(t, rig.Bolt)
	p := s.serve()
	s.slack.CreateCourse()
	s.kill(p)
	whole, err := os.ReadFile(s.data)
	rig.Must(t, err)

	for message, damaged := range map[string][]byte{
		"does not match its checksum": bytes.ReplaceAll(whole, []byte("school route"), []byte("school rouse")),
		"the file is damaged":         whole[:4*os.Getpagesize()],
		"not an Agon data file":       []byte(strings.Repeat("name,grade\n", 5000)),
	} {
		rig.Must(t, os.WriteFile(s.data, damaged, 0o600))
		refuses(t, s.serve(), s.data, message, "agon restore")
		if left, err := os.ReadFile(s.data); err != nil || !bytes.Equal(left, damaged) {
			t.Errorf("%s: the file was not left as it was (%v)", message, err)
		}
	}
}

func TestHealthFollowsConnections(t *testing.T) {
	s := newSchool(t, rig.Bolt)
	p := s.serve()
	p.AwaitReady(s.sites...)
	for _, site := range s.sites {
		p.AwaitHealth(http.StatusOK, "ok")
		site.Inject(fakechat.GoOffline)
		p.AwaitHealth(http.StatusServiceUnavailable, site.Name+": not connected")
		site.Inject(fakechat.ComeOnline)
		p.AwaitHealth(http.StatusOK, "ok")

		site.Ask("ana", help, "submit")
		rig.Poll(t, "the command to be counted", func() bool {
			return p.Metrics()[`agon_event_seconds_count{outcome="stored",platform="`+site.Name+`"}`] >= 1
		})
	}
}

func TestRevokedToken(t *testing.T) {
	s := newSchool(t, rig.Bolt)
	p := s.serve()
	p.AwaitReady(s.sites...)

	s.slack.Inject(fakechat.RevokeToken)
	p.AwaitLog("SLACK_BOT_TOKEN")
	p.AwaitHealth(http.StatusServiceUnavailable, "SLACK_BOT_TOKEN")
	s.discord.Ask("ana", help, "submit")

	s.discord.Inject(fakechat.RevokeToken)
	if code := p.Wait(); code != 2 || len(p.Log("level=ERROR")) != 2 {
		t.Errorf("want exit code 2 and one error a platform, got %d and:\n%s", code, p)
	}
	p.AwaitLog("DISCORD_TOKEN")
	for _, setting := range append(s.slack.Settings, s.discord.Settings...) {
		if name, token, _ := strings.Cut(setting, "="); strings.HasSuffix(name, "TOKEN") && len(p.Log(token)) > 0 {
			t.Errorf("%s is in the log", name)
		}
	}
}
