package crash

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

var codePattern = regexp.MustCompile(`[A-Z2-7]{5}-[A-Z2-7]{5}`)

// redeem asks for a code on Slack, and gives it with the same command on Discord.
func (s *school) redeem(onSlack, onDiscord fakechat.Person, c fakechat.Command, answer string) {
	s.t.Helper()
	from := s.slack.Count()
	s.slack.Ask(onSlack, c, "within 10 minutes")
	post, _, err := s.slack.Hear(rig.Context(s.t), onSlack, from, "within 10 minutes")
	rig.Must(s.t, err)
	c.Args = []fakechat.Arg{{Name: "code", Value: codePattern.FindString(post.Text)}}
	s.discord.Ask(onDiscord, c, answer)
}

func (s *school) confirm(site *rig.Site, who fakechat.Person, answer string) {
	s.t.Helper()
	ctx := rig.Context(s.t)
	_, from, err := site.Hear(ctx, who, 0, "Join this login")
	rig.Must(s.t, errors.Join(err, site.AwaitConnected(ctx), site.Press(ctx, who, "That is me")))
	_, _, err = site.Hear(ctx, who, from, answer)
	rig.Must(s.t, err)
}

// One course runs on both platforms. Each person joins their two logins, and
// then submits from both at once, while the process is killed between and during those steps.
func TestJoinedLoginsKilledAgainAndAgain(t *testing.T) {
	s := newSchool(t, rig.Bolt)
	p := s.serve()
	restart := func() {
		s.kill(p)
		p = s.serve()
		p.AwaitHealth(http.StatusOK, "ok")
	}
	s.slack.CreateCourse()
	s.redeem(fakechat.Admin, fakechat.Admin, fakechat.Command{Admin: true, Name: "course venue"}, "now runs in this channel too")

	scored := map[fakechat.Person]int{}
	for n := range max(1, *kills/5) {
		who := fakechat.Person(fmt.Sprint("member", n))
		s.redeem(who, who, fakechat.Command{Name: "account link"}, "Join this login")
		s.confirm(s.discord, who, "Now confirm it")
		restart()
		s.confirm(s.slack, who, "is joined to")

		var both sync.WaitGroup
		acknowledged := make([]bool, len(s.sites))
		for i, site := range s.sites {
			both.Go(func() { acknowledged[i] = site.Command(rig.Context(t), who, rig.Channel, rig.Submit(i)) == nil })
		}
		time.Sleep(time.Duration(s.random.Int64N(int64(20 * time.Millisecond))))
		restart()
		both.Wait()
		for i, site := range s.sites {
			if acknowledged[i] {
				_, _, err := site.Hear(rig.Context(t), who, 0, rig.Scored)
				rig.Must(t, err)
				scored[who]++
			}
		}
	}

	s.slack.Ask("member0", rig.Start(), rig.Opening)
	rig.Must(t, s.slack.Say(rig.Context(t), "member0", "On balance, "+words+"."))
	restart()
	s.discord.Ask("member0", fakechat.Command{Name: "resume"}, rig.Reply(1))
	rig.Must(t, s.discord.Say(rig.Context(t), "member0", "And so "+words+"."))
	_, _, err := s.discord.Hear(rig.Context(t), "member0", 0, rig.Graded)
	rig.Must(t, err)
	if sessions := s.slack.Sessions(); len(sessions) != 1 || sessions[0].Turns != turns {
		t.Errorf("the sessions are %+v", sessions)
	}

	rows := s.slack.Standings() // which fails if anyone has two
	for who, least := range scored {
		from := s.slack.Count()
		s.slack.Ask(who, fakechat.Command{Name: "list"}, "cup")
		list, _, err := s.slack.Hear(rig.Context(t), who, from, "cup")
		rig.Must(t, err)
		if rows[who] == nil || !strings.Contains(list.Text, "2 entries") && (least == 2 || !strings.Contains(list.Text, "1 entry")) {
			t.Errorf("%s had %d entries acknowledged, and has the row %v and the list %q", who, least, rows[who], list.Text)
		}
	}
	s.check()
}
