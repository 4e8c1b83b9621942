package e2e

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/adapters/internal/fakeslack"
)

func inSlack(t *testing.T) (*site, *fakeslack.Server) {
	t.Parallel()
	s := newWorld(t, setup{}, onSlack).sites[0]
	return s, s.service.(*fakeslack.Server)
}

const onlyInHistory = "found only in its conversation's history"

func TestACloseCountsTurnsThatSlackNeverAnnounced(t *testing.T) {
	s, slack := inSlack(t)
	ana, ben, cy := s.studying(), s.person("ben"), s.person("cy")
	ana.say(firstTurn)
	ben.begin("week1").say(firstTurn)
	cy.begin("week1").say(firstTurn)
	slack.SetEvents(false)
	s.pass(time.Minute)
	ana.sayUnheard(secondTurn)
	ben.sayUnheard(secondTurn)
	s.pass(4 * time.Hour)

	s.expect("week1", ana, fields{"status": "Completed", "turns": "2"})
	s.expect("week1", ben, fields{"status": "Completed", "turns": "2"})
	s.expect("week1", cy, fields{"status": "Completed (partial)", "turns": "1"})
	s.ever().to(s.teacher()).saysOnce(onlyInHistory).says("Enable Events")
}

func TestNobodyTimesOutWhoseTurnSlackNeverAnnounced(t *testing.T) {
	s, slack := inSlack(t)
	s.createCourse()
	ana := s.person("ana").begin("quick")
	slack.SetEvents(false)
	s.pass(time.Minute)
	ana.sayUnheard(firstTurn)
	s.wait(10 * time.Minute).to(ana).saysOnce(answerTo(1))
	s.expect("quick", ana, fields{"status": "In progress", "turns": "1"})
}

func TestRealSilenceCostsOneReadAndAlarmsNobody(t *testing.T) {
	s, slack := inSlack(t)
	s.createCourse()
	ana := s.person("ana").begin("quick")
	ana.say(firstTurn)
	s.wait(time.Hour).lacks(onlyInHistory)
	s.expect("quick", ana, fields{"status": "Timed out", "turns": "1"})
	if n := slack.Calls("conversations.history"); n != 1 {
		t.Errorf("history was read %d times", n)
	}
}

func TestAHeldTurnSurvivesARestart(t *testing.T) {
	s, slack := inSlack(t)
	ana := s.studying()
	resume := slack.Stall("conversations.history")
	defer resume()
	s.must(slack.AwaitAcked(s.context()))
	s.goOffline()
	ana.sayUnheard(weakTurn)
	slack.Inject(fakechat.ComeOnline)
	s.must(slack.AwaitConnected(s.context()))
	ana.sayUnheard(firstTurn)
	s.must(slack.AwaitAcked(s.context()))
	s.stop()
	held, err := s.tap.Held(s.context())
	if err != nil || len(held) != 1 {
		t.Fatalf("held: %v, %v", held, err)
	}

	resume()
	s.start()
	s.settle()
	if got, want := strings.Join(strings.Fields(s.lastRead()), " "), weakTurn+" "+firstTurn; got != want {
		t.Errorf("the model read %q, want %q", got, want)
	}
	held, err = s.tap.Held(s.context())
	if err != nil || len(held) != 0 {
		t.Errorf("still held: %v, %v", held, err)
	}
}

func TestForwardedTextAndWordsBesideADocAreTurns(t *testing.T) {
	s, slack := inSlack(t)
	ana := s.studying()
	ana.act(func(context.Context) error {
		slack.Forward("ana", "From my notes:", firstTurn, file("more.txt", "They start at five."))
		return nil
	}).saysOnce(answerTo(1))
	if read := s.lastRead(); !strings.Contains(read, firstTurn) || !strings.Contains(read, "They start at five.") {
		t.Errorf("the model read %q", read)
	}
	link := func(words string) heard {
		return ana.act(func(context.Context) error {
			slack.SayWithDoc("ana", words, "https://docs.google.com/document/d/1abc/edit")
			return nil
		})
	}
	link("").says("upload the file itself").lacks(answerTo(2))
	link(secondTurn).saysOnce(answerTo(2))
}

func TestAnUploadThatKeepsFailingIsOwnedUpToWithinAMinute(t *testing.T) {
	s, slack := inSlack(t)
	ana := s.studying()
	ana.say(firstTurn)
	ana.say(secondTurn)
	slack.FailUploads(true)
	report := ana.say("report")
	s.pass(time.Minute)
	report.saysOnce("could not upload")
	ana.say("list").says("Ethics 101")
}
