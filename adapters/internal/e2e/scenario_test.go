package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/internal/base/pgtest"
)

func TestAClassOnAFile(t *testing.T) {
	on(t, all, func(_ *testing.T, s *site) { holdClass(s.world) })
}

func TestAClassOnPostgreSQL(t *testing.T) {
	t.Parallel()
	for _, p := range all {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			holdClass(newWorld(t, setup{data: pgtest.URL(t)}, p))
		})
	}
}

// The two classes have the same people, channels and ids, and must not meet.
func TestAClassOnSlackAndAnotherOnDiscordInOneProcess(t *testing.T) {
	t.Parallel()
	holdClass(newWorld(t, setup{}, onSlack, onDiscord))
}

// holdClass plays the same morning at each of a world's sites, side by side.
func holdClass(w *world) {
	for _, step := range []struct {
		do   func(*site)
		then time.Duration
	}{
		{do: theTeacherAppliesACourse},
		{do: anaCompletesADialogue},
		{do: benAndCyFallSilent, then: 9 * time.Minute},
		{do: benIsWarned, then: 2 * time.Minute},
		{do: benHasTimedOut, then: 3 * time.Hour},
		{do: cyIsCutOff},
		{do: twoSubmitAndTheBoardIsPosted},
		{do: anotherCourseSeesNoneOfIt},
	} {
		for _, s := range w.sites {
			step.do(s)
		}
		w.pass(step.then)
	}
}

func theTeacherAppliesACourse(s *site) {
	s.createCourse()
	s.ever().in(general).says("The night bus", "The quick bus").lacks(criteria)
	s.person("ana").do("list").says("Ethics 101", "week1", "quick")
}

func anaCompletesADialogue(s *site) {
	ana := s.person("ana").begin("week1")
	ana.say(firstTurn).saysOnce(answerTo(1))
	ana.say(secondTurn).saysOnce(answerTo(2)).says("80")
	report := ana.do("report week1").says("Completed", "80", "test them against a harder case").lacks(criteria)
	if transcript := string(report.file("").Data); !strings.Contains(transcript, firstTurn) || !strings.Contains(transcript, secondTurn) {
		s.t.Errorf("the transcript lacks a turn:\n%s", transcript)
	}
	s.expect("week1", ana, fields{"status": "Completed", "score": "80", "turns": "2", "position": "1", "objection": "2"})
	s.ever().in(general).lacks(firstTurn, answerTo(1))
}

func benAndCyFallSilent(s *site) {
	s.person("ben").begin("quick").say(weakTurn).saysOnce(answerTo(1))
	s.person("cy").begin("week1").say(firstTurn).saysOnce(answerTo(1))
}

// The scripted agent has the same words for a turn, a warning and a close.
func benIsWarned(s *site) {
	if n := strings.Count(s.ever().to(s.person("ben")).text(), answerTo(1)); n != 2 {
		s.t.Errorf("the agent has spoken %d times since the turn, want a reply and a warning", n)
	}
	s.ever().to(s.person("ben")).lacks("Timed out")
}

func benHasTimedOut(s *site) {
	ben := s.person("ben")
	s.ever().to(ben).says("Timed out")
	s.expect("quick", ben, fields{"status": "Timed out", "score": "20", "turns": "1"})
	s.ever().to(s.person("cy")).lacks("partial")
}

func cyIsCutOff(s *site) {
	cy := s.person("cy")
	s.ever().to(cy).says("Completed (partial)")
	cy.say(secondTurn).lacks(answerTo(2))
	s.expect("week1", cy, fields{"status": "Completed (partial)", "score": "80", "turns": "1"})
	s.person("dee").do("start week1").says("closed").lacks(opening)
}

func twoSubmitAndTheBoardIsPosted(s *site) {
	ana, ben := s.person("ana"), s.person("ben")
	ben.do("submit 1", rest("program", idler)).says("0 of 4")
	ana.do("submit 1", attach(file("wall.txt", wallFollower))).says("4 of 4")
	board, _ := s.during(func() { s.teacher().do("admin post practice/1") }).in(general).post("ana")
	if first, second := strings.Index(board.Text, "ana"), strings.Index(board.Text, "ben"); second < first {
		s.t.Errorf("the board should have ana, then ben:\n%s", board.Text)
	}
	s.expect("practice/1", ana, fields{"rank": "1", "cases_passed": "4"})
	s.expect("practice/1", ben, fields{"cases_passed": "0"})
	if rows := s.export("practice/1"); len(rows) != 2 {
		s.t.Errorf("the board should have two rows: %v", rows)
	}
}

func anotherCourseSeesNoneOfIt(s *site) {
	teacher, eve := s.teacher().in("logic"), s.person("eve").in("logic")
	everything := s.fromNow()
	teacher.do("admin apply", attach(file("logic.yaml", "title: Logic 201\n"))).says("Logic 201")
	eve.do("list").says("Logic 201")
	eve.do("start quick").lacks(opening).says("quick")
	eve.do("board practice/1")
	eve.do("report")
	teacher.do("admin export week1").says("week1")
	teacher.do("admin post practice/1")
	everything.to(eve).lacks("Ethics", "The night bus", "week1", "ana ", "ben ")
	everything.to(teacher).lacks("Ethics", "The night bus", "ana ", "ben ")
	s.ever().in("logic").says("Practice · challenge 1").lacks("The night bus", "ana ", "ben ")
	everything.in(general).isSilent()
	for _, p := range everything.posts() {
		if len(p.Files) > 0 {
			s.t.Errorf("the other course was given %s", p.Files[0].Name)
		}
	}
}
