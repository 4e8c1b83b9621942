package dialogues_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

func TestADialogueFromStartToReport(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge show week1").Says("Zanzibar", scenario, "3 attempts").Lacks(criteria)
	c.ana.Press("Start").Says(scenario, "Attempt 1 of 3", opening, "turn 1 of 12")
	c.Wait(2 * time.Minute)
	c.ana.Say(first).Says("✓ Took a position", "your answer 1", "turn 2 of 12")
	c.ana.Say("Status?").Says("1 of 12 turns", "2 min used", "Took a position: turn 1", "Faced those who lose: not yet")
	c.ana.Say("help").Says("each message here is a turn")
	c.ana.Say("  ").Silent()
	c.ana.Do("/challenge list").Says("under way, 1 of 12 turns used")

	end := c.ana.Say(second)
	inOrder(t, end.String(), "✓ Faced those who lose", "your answer 2", "being graded", "Completed", "Score: 80, passed", feedback)
	if !end.Posts[len(end.Posts)-1].Delivery.Archive || end.Posts[0].Delivery.Archive {
		t.Error("the conversation should be put away with the grade, and no sooner")
	}
	report := c.ana.Press("Report").Says("2 of 12 turns", "no hints", "Completeness: 80", "turn 2, “"+second).Lacks(criteria)
	inOrder(t, string(report.File(".md")), opening, "You, turn 1", first, "Milestone: Took a position", "your answer 1", second)
	c.ana.Say("And another thing about the bus.").Says("has ended")
	c.ana.Say("list").Says("scored 80, passed")
	c.expect("week1", "ana", "attempt=1", "counts=true", "version=1", "status=Completed", "score=80", "passed=true", "model_score=80",
		"turns=2", "hint_level=0", "minutes=2", "ended_at=2027-01-11T09:02:00Z", "completeness=80", "position=1", "affected=2")
}

func TestEveryTypeCanBeCompleted(t *testing.T) {
	c := newClass(t)
	for _, typ := range session.Types() {
		file := fmt.Sprintf("templates: [{id: %s, title: T, type: %[1]s, scenario: S}]", typ)
		c.teacher.Do("/challenge-admin apply", bottest.File{Name: "c.yaml", Data: file})
		c.admin("assign "+string(typ)).In("general").Says(typ.Guide().Rules, "[Start]")
		c.ana.Press("Start")
		for turn := 1; !strings.Contains(c.ana.Say("What changed: the claim. Why: it was weak.").String(), "Score: 80"); turn++ {
			if turn > 5 {
				t.Fatalf("%s does not end", typ)
			}
		}
		c.expect(string(typ), "ana", "status=Completed")
	}
}

func TestAStuckStudentGetsHintsAndTwelveTurns(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start week1")
	for range 10 {
		c.ana.Say(weak).Lacks("✓")
	}
	c.ana.Say(weak).Says("your last turn")
	c.ana.Say(weak).Says("Completed (partial)", "Score: 20, not passed")
	c.ana.Do("/challenge report").Says("hint level 3", "Took a position: not reached")
}

func TestASilentStudentIsWarnedAndTimesOut(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start quick").Says("10 min left")
	c.Wait(time.Minute)
	c.ana.Say(first).Says("9 min left")
	c.Wait(7 * time.Minute).Silent()
	c.Wait(course.Grace).Says("1 min 50 s left")
	c.Wait(2*time.Minute - time.Second).Silent()
	inOrder(t, c.Wait(time.Second).String(), "your answer 1", "Timed out", "Score: 80")
	c.expect("quick", "ana", "status=Timed out", "minutes=10")

	c.ben.Do("/challenge start quick")
	c.Wait(time.Hour).Says("used no attempt").Lacks("Score")
	c.ben.Press("Try again").Says("Attempt 1 of 3")
}

func TestTheClockRunsFromDelivery(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start quick")
	c.FailSends(func(chat.Delivery) error { return &chat.Error{Cause: chat.Busy, Wait: 30 * time.Minute} })
	c.ana.Say(first).Silent()
	c.FailSends(nil)
	c.Wait(31 * time.Minute).Says("your answer 1")
	c.ana.Say("status").Says("1 min of 10 min used")
}

func TestLeavingStopsTheTimersAndLeavesALastTurn(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start quick")
	c.ana.Say(weak)
	c.ana.Say("Leave.").Says("paused", "15 minutes")
	c.Wait(24 * time.Hour).To("ana").Silent()
	c.ana.Say(first).Says("was not counted")
	c.ana.Press("Resume").Says("your answer 1", "one last turn")
	c.Wait(time.Hour).Silent()
	c.ana.Say(first).Says("Timed out")
}

func TestAbandoningIsConfirmedAndUsesAnAttempt(t *testing.T) {
	c := newClass(t)
	c.admin("set week1 attempts=1")
	c.ana.Do("/challenge start week1")
	c.ana.Do("/challenge abandon").Says("uses no attempt")
	c.ana.Press("Abandon").Says("abandoned")

	c.ana.Do("/challenge start week1")
	c.ana.Press("Abandon").Says("has ended") // the first session's button
	c.ana.Do("/challenge abandon").Says("uses no attempt")
	c.ana.Say(first)
	c.ana.Press("Abandon").Says("still uses an attempt", "0 left") // what it promised no longer holds
	c.ana.Press("Abandon").Says("abandoned").Lacks("Score", "Try again")
	c.ana.Do("/challenge start week1").Says("used 1 attempt")
	c.expect("week1", "ana", "attempt=1", "status=Abandoned", "score=", "counts=false")

	c.admin("extend week1 @ana attempts=+1")
	c.complete(c.ana).Says("Score: 80")
	c.ana.Do("/challenge report week1 attempt=1").Says("Abandoned", "not graded", "Attempt 2 is the one that counts")
}

func TestTheBestAttemptCounts(t *testing.T) {
	c := newClass(t)
	c.complete(c.ana)
	c.model.SetScore(65)
	c.complete(c.ana).Says("Score: 65", "Attempt 1, with 80, is the one that counts")
	c.expect("week1", "ana", "attempt=2", "counts=false")
	if grades := string(c.admin("export grades").File(".csv")); !strings.Contains(grades, "80") || strings.Contains(grades, "65") {
		t.Errorf("the gradebook is\n%s", grades)
	}
}

func TestOneDialogueIsLiveAcrossCourses(t *testing.T) {
	c := newClass(t)
	c.teacher.In("logic").Do("/challenge-admin apply", bottest.File{Name: "c.yaml", Data: strings.NewReplacer("Ethics", "Logic", "The night bus", "The liar").Replace(ethics)})
	c.ana.Do("/challenge start week1")
	c.ana.Say(first)
	c.ana.In("logic").Do("/challenge start week1").Says("The night bus is paused")
	c.ana.Say(weak).Says("your answer 1")
	c.ana.In("").Do("/challenge status").Says("The liar", "1 other dialogue paused").Lacks("Which course")
	c.ana.In("").Press("The night bus (week1)").Says("Back to The night bus", "The liar is paused")
	c.ana.Say(second).Says("Score: 80")
	c.expect("week1", "ana", "turns=2")
	c.ana.In("logic").Do("/challenge status").Says("The liar", "Paused", "1 of 12")
}

func TestTheCloseCutsOffLiveAndPausedSessions(t *testing.T) {
	c := newClass(t)
	for _, p := range []bottest.Person{c.ana, c.ben} {
		p.Do("/challenge start week1")
		p.Say(first)
	}
	c.ben.Do("/challenge leave")
	c.Wait(3 * time.Hour).Silent()
	c.ben.Do("/challenge resume").Says("closed")
	closing := c.Wait(course.Grace)
	for _, name := range []string{"ana", "ben"} {
		inOrder(t, closing.To(name).String(), "your answer 1", "Completed (partial)", "Score: 80")
	}
	c.ana.Do("/challenge start week1").Says("closed")

	c.admin("extend week1 @ana closes=+1d")
	c.complete(c.ana).Says("Score: 80")
}

func TestMovingADateMovesItsTimers(t *testing.T) {
	c := newClass(t)
	for _, p := range []bottest.Person{c.ana, c.ben} {
		p.Do("/challenge start week1")
		p.Say(first)
	}
	c.admin("set week1 closes=+1h")
	c.admin("extend week1 @ben closes=+1d")
	c.Wait(untilClosed).Silent()
	c.Wait(time.Hour).Says("partial").To("ben").Silent()
	c.admin("extend week1 @ben closes=none")
	c.Settle()
	c.expect("week1", "ben", "status=Completed (partial)")
}

func TestExtraTimeReachesASessionUnderWay(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start quick")
	c.admin("extend quick @ana time=1.5x")
	c.Wait(11 * time.Minute).Silent()
	c.ana.Say(first).Says("4 min left")
}

func TestWhenAMessageWasSentDecidesWhetherItCounts(t *testing.T) {
	c := newClass(t)
	for _, p := range []bottest.Person{c.ana, c.ben} {
		p.Do("/challenge start week1")
		p.Say(first)
	}
	closes := bottest.Start.Add(3 * time.Hour)
	c.SetState(chat.Disconnected)
	c.Jump(5 * time.Hour)
	c.SetState(chat.CatchingUp).Silent()
	c.ana.At(closes.Add(-time.Second)).Say(second)
	c.ben.At(closes).Say(second).Says("does not count")
	c.SetState(chat.Ready)
	c.expect("week1", "ana", "status=Completed", "turns=2")
	c.expect("week1", "ben", "status=Completed (partial)", "turns=1")
}

func TestAMessageSentInTimeReopensWhatIsNotYetGraded(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start week1")
	c.ana.Say(first)
	c.model.Fail(session.CallVerdict, slices.Repeat([]scripted.Fault{scripted.Outage}, 5)...)
	c.Wait(untilClosed + 15*time.Second).Says("pending")
	join(c.ana.At(bottest.Start.Add(time.Hour)).Say(second), c.Wait(time.Minute)).Says("your answer 2", "Score: 80")
	c.expect("week1", "ana", "status=Completed", "turns=2")
}

func TestAWorksheetIsScoredByStaff(t *testing.T) {
	t.Parallel()
	c := found(t, bottest.New(t, bot.Config{}), nil)
	begun := c.ana.Do("/challenge start week1").Says(scenario, "What is your position")
	if line, _, _ := strings.Cut(begun.String(), "\n"); !strings.Contains(line, "worksheet") {
		t.Errorf("the first line is %q", line)
	}
	join(c.ana.Say(first), c.ana.Say(second), c.ana.Say(weak)).Says("Awaiting review").Lacks("✓", "Score")
	c.expect("week1", "ana", "status=Awaiting review", "score=", "position=")
	c.admin("regrade week1").Says("needs a model")
	c.admin("review").Says("worksheet with no score")
	c.teacher.Press("1. ana")
	c.teacher.Press("Give a score")
	c.teacher.Fill(chat.Args{"score": "85", "reason": "Well weighed."}).To("ana").Says("85, passed", "Well weighed.")
	c.expect("week1", "ana", "status=Completed", "score=85", "model_score=")
	c.admin("review").Says("Nothing is")
}

func TestADialogueGoesOnAsAWorksheetWhenTheModelIsTakenAway(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start week1")
	c.ana.Say(first)
	c.Restart(func(cfg *bot.Config) { cfg.Agent = nil })
	c.ana.Say(second).Says("Worksheet mode", "Who is harmed")
}

func TestRepliesCountDownToANearClose(t *testing.T) {
	c := newClass(t)
	c.admin("set quick closes=2027-01-11 11:59")
	c.ana.Do("/challenge start week1").Lacks("closes in")
	c.Wait(2*time.Hour + 30*time.Minute)
	c.ana.Say(weak).Says("closes in 30 min")
	c.ben.Do("/challenge start quick").Says("10 min left").Lacks("closes in")
	c.Wait(28 * time.Minute)
	c.Person("cy").Do("/challenge start quick").Says("closes in 2 min").Lacks("min left")
	c.Wait(3 * time.Minute).To("ana").Says("Completed (partial), at the closing date")
}

func TestAWorksheetSaysHowManyQuestionsItHas(t *testing.T) {
	c := found(t, bottest.New(t, bot.Config{}), nil)
	c.ana.Do("/challenge start week1").Says("3 fixed questions, each to be answered in one message")
}
