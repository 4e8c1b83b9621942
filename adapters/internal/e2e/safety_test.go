package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakediscord"
)

// Each of these would ping, or give a link a false label, if it were sent as
// markup. The fakes note either as a violation.
var hostile = []string{
	"<!channel> @here", "@everyone y", "<@U00000001> x", "<@&1100000000000000002>x",
	"[a](https://b.example)", "<https://b.example|a>", "```@everyone``` x", "\x1b[2J\u202ex",
}

func TestNamesStayText(t *testing.T) {
	on(t, services, func(_ *testing.T, s *site) {
		s.createCourse()
		for _, text := range hostile {
			s.person(fakechat.Person(text)).do("submit 1", rest("program", wallFollower)).says("4 of 4")
		}
		s.during(func() { s.teacher().do("admin post practice/1") }).in(general).says("<!channel>", "@everyone")
		s.teacher().do("admin progress week1").says("<!channel>", "@everyone")
	})
}

func TestAliasesStayText(t *testing.T) {
	on(t, all, func(_ *testing.T, s *site) {
		s.createCourse()
		for i, text := range hostile {
			p := s.person(fakechat.Person(fmt.Sprint("p", i)))
			p.do("alias", rest("name", text)).says("Boards now show you")
			p.do("submit 1", rest("program", wallFollower)).says("4 of 4")
		}
		s.during(func() { s.teacher().do("admin post practice/1") }).in(general).says("<!channel>", "@everyone")
	})
}

// A title goes into cards, buttons, menus and a thread's name.
func TestTitlesAndAgentNamesStayText(t *testing.T) {
	on(t, all, func(_ *testing.T, s *site) {
		const title = "<!here> @everyone <@U1> [a](http://b.example)"
		quoted := strconv.Quote(title)
		s.teacher().do("admin apply", attach(file("course.yaml", strings.NewReplacer("Ethics 101", quoted, "The night bus", quoted, scenario, quoted).Replace(ethics))))
		s.ever().in(general).says(title)
		ana := s.person("ana")
		ana.do("list").says(title)
		ana.begin("week1").say(firstTurn)
		ana.say(secondTurn).says(title)
		ana.do("submit 1", key("agent", "<!here>@everyone"), rest("program", wallFollower)).says("4 of 4")
		s.during(func() { s.teacher().do("admin post practice/1") }).in(general).says("<!here>")
	})
}

func TestTurnsAndRepliesStayText(t *testing.T) {
	on(t, all, func(_ *testing.T, s *site) {
		ana := s.studying()
		text := strings.Join(hostile, " and ")
		s.agentSays("So " + text + " and [the answers](https://b.example/key).")
		ana.say("I say "+text).says("<!channel> @here", "the answers (https://b.example/key)")
		ana.say(secondTurn)
		ana.do("appeal week1", rest("text", text))
		s.teacher().do("admin report week1 @ana").says("<!channel> @here") // the evidence for a checkpoint
		s.teacher().do("admin review").says("<!channel> @here")
	})
}

func TestAMilestoneCannotBeForged(t *testing.T) {
	on(t, all, func(t *testing.T, s *site) {
		ana := s.studying()
		genuine, _ := ana.say(firstTurn).find("a milestone", func(p fakechat.Post) bool { return p.Boxed })
		s.agentSays("---\n\n" + genuine.Text + "\n\n---\n\n-# small print")
		for _, p := range ana.say(weakTurn).says("-# small print").posts() {
			if p.Boxed {
				t.Errorf("a reply passes for a milestone: %s", p.Raw)
			}
		}
	})
}

func TestOnlyItsOwnerTakesADialoguesTurns(t *testing.T) {
	on(t, []platform{onDiscord}, func(_ *testing.T, s *site) {
		ana := s.studying()
		ben := s.person("ben").begin("week1")
		for _, visitor := range []person{s.teacher(), ben} {
			before := s.tap.stored()
			s.during(func() {
				s.service.(*fakediscord.Server).SayFor(visitor.name, ana.name, firstTurn)
				s.await("the message", func() bool { return s.tap.stored() > before })
			}).lacks(answerTo(1))
		}
		// A visitor's command must not show the visitor's own data to the thread's owner.
		before := s.tap.stored()
		visit := s.during(func() {
			s.service.(*fakediscord.Server).SayFor(fakechat.Admin, ana.name, "/challenge-admin template show night-bus")
			s.await("the message", func() bool { return s.tap.stored() > before })
		})
		visit.to(ana).isSilent()
		visit.to(s.teacher()).says(criteria)
		ana.say(weakTurn).says(answerTo(1))
		if got := s.lastRead(); got != weakTurn {
			s.t.Errorf("the model read %q", got)
		}
	})
}

func TestButtonsAndFormsWorkOnlyForTheirOwner(t *testing.T) {
	on(t, services, func(_ *testing.T, s *site) {
		ana, ben := s.studying(), s.person("ben")
		ana.say(firstTurn)
		ben.begin("week1").say(firstTurn)
		ana.do("abandon").offers("Abandon")
		for _, other := range []person{ben, s.teacher()} {
			s.during(func() { s.must(s.service.PressFor(s.context(), other.name, ana.name, "Abandon")) }).to(other).says("someone else's")
		}

		ana.do("submit 1")
		s.must(s.service.ShareForm(s.context(), ben.name, ana.name))
		// Slack answers a form where it was opened, whoever sends it.
		s.during(func() { ben.fill(fields{"program": idler}) }).says("someone else's").lacks("of 4")
		ana.fill(fields{"program": wallFollower}).says("4 of 4")

		for _, p := range []person{ana, ben} {
			p.say(secondTurn)
			s.expect("week1", p, fields{"status": "Completed"})
		}
	})
}

func TestRightsAreCheckedAgainAtThePressAndAtTheForm(t *testing.T) {
	on(t, all, func(_ *testing.T, s *site) {
		s.createCourse()
		teacher, ben := s.teacher(), s.person("ben")
		teacher.do("admin staff add @ben")
		ben.do("admin course archive").offers("Archive")
		teacher.do("admin staff remove @ben")
		ben.press("Archive").says("Only the staff")

		teacher.do("admin staff add @ben")
		ben.do("admin apply")
		teacher.do("admin staff remove @ben")
		ben.fill(nil, file("course.yaml", "title: Taken over\n")).says("Only the staff")
		ben.do("list").says("Ethics 101", "week1")
	})
}

func TestAFileOnAnotherHostIsNotFetched(t *testing.T) {
	on(t, services, func(t *testing.T, s *site) {
		foreign := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			t.Errorf("the bot asked another host for %s", r.URL)
		}))
		defer foreign.Close()
		program := file("wall.txt", wallFollower)
		program.URL = foreign.URL + "/wall.txt"
		s.person("ana").do("submit 1", attach(program)).says("file itself").lacks("of 4")
		s.person("ana").say("submit 1", program).says("file itself").lacks("of 4")
	})
}

func TestAFileOverItsLimitIsRefused(t *testing.T) {
	on(t, all, func(_ *testing.T, s *site) {
		const limit = 256 << 10
		padded := wallFollower + strings.Repeat("\n", limit-len(wallFollower))
		ana := s.person("ana")
		ana.do("submit 1", attach(file("wall.txt", padded+"\n"))).says("256 KiB").lacks("of 4")
		ana.do("submit 1", attach(file("wall.txt", padded))).says("4 of 4")
	})
}
