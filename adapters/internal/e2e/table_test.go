package e2e

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/session"
)

// It plays a term in which each command of the table succeeds, so a new command
// needs a line here. Discord's fake has checked the table against its limits by
// the time that a world is ready, and both fakes check each reply and form.
func TestEveryCommand(t *testing.T) {
	on(t, all, func(t *testing.T, s *site) {
		s.play(settingUp, enrolling, talking, grading, ownExercise, competing, endingTheTerm)
		for _, c := range s.tap.Commands() {
			if !s.typed[lineOf(c)] {
				t.Errorf("no step uses %q", lineOf(c))
			}
		}
	})
}

// People press buttons long after they were sent, and in any order. Each label
// that someone is shown, by a press too, gets an answer or a form.
func TestEveryButton(t *testing.T) {
	on(t, services, func(t *testing.T, s *site) {
		s.play(settingUp, enrolling, talking, grading, competing)
		pressed := map[string]bool{}
		for i := 0; i < len(s.chat.Posts()); i++ { //nolint:intrange // a press adds posts
			post := s.chat.Posts()[i]
			p := s.person(cmp.Or(post.To, "ana"))
			for _, label := range post.Buttons {
				kind := strings.TrimRight(label, "0123456789") // one challenge's is like another's
				if pressed[kind] {
					continue
				}
				pressed[kind] = true
				forms := s.tap.formsOpened()
				if answer := p.press(label); s.tap.formsOpened() == forms {
					answer.find("an answer to "+label, func(fakechat.Post) bool { return true })
				}
				s.pass(2 * time.Second) // within the limit on commands
			}
		}
		if len(pressed) < 40 {
			t.Errorf("only these were found: %q", slices.Sorted(maps.Keys(pressed)))
		}
	})
}

func (s *site) play(parts ...func(*site)) {
	for _, part := range parts {
		part(s)
		s.pass(time.Minute) // within the limit on commands
	}
}

func settingUp(s *site) {
	teacher := s.teacher()
	s.createCourse()
	teacher.do("admin help").says("regrade", "roster upload")
	teacher.do("admin help assign").says("attempts=")
	teacher.do("admin course set timezone=Europe/London", key("title", "Ethics & Public Life")).says("Europe/London", "Ethics & Public Life")
	teacher.do("admin staff add @tom").says("tom")
	teacher.do("admin staff add @tom role=assistant").says("is an assistant")
	teacher.do("admin course venue").says("within 10 minutes")
	teacher.do("admin course keep @tom").says("no second login")
	s.person("tom").do("account link").says("within 10 minutes")
	s.person("tom").do("account show").says("joined to no other")
	s.person("tom").do("account unlink").says("joined to no other")
	teacher.do("admin staff list").says("tom")
	teacher.do("admin staff remove @tom").says("no longer")

	teacher.do("admin template new exams")
	teacher.press(session.Steelman.Guide().Title)
	teacher.fill(fields{"title": "Abolish exams", "scenario": "The school should abolish written exams."}).says("draft")
	teacher.do("admin template edit exams")
	teacher.fill(fields{"criteria": criteria}).says(criteria)
	teacher.do("admin preview exams").says(opening)
	teacher.do("leave").says("paused")
	teacher.do("admin template publish exams").says("exams@1")
	teacher.do("admin template list").says("Abolish exams", "The night bus")
	teacher.do("admin template show exams").says("written exams", criteria)
	teacher.do("admin assign exams id=week2 attempts=2", key("closes", "friday 17:00")).says("week2", "15 Jan")
	teacher.do("admin set week1 release=review", key("closes", "18 Jan 2027 5pm")).says("18 Jan")
	teacher.do("admin withdraw quick").says("hidden")
}

const roster = `Name,Email,Student ID,Section
Ana Álvarez,alvarez@school.example,0041,A
Ben Okafor,okafor@school.example,0042,B
Cy Young,young@school.example,0043,B
`

func enrolling(s *site) {
	teacher := s.teacher()
	teacher.do("admin roster upload", attach(file("roster.csv", roster))).says("3 students")
	s.person("ana").do("join alvarez@school.example").says("asked to join")
	teacher.do("admin roster claims").says("Ana Álvarez")
	teacher.do("admin roster link @ana").says("Ana Álvarez")
	s.person("ben").do("list").says("week2").lacks("quick")
	teacher.do("admin roster link @ben 0043").says("Cy Young")
	teacher.do("admin roster unlink @ben").says("no longer")
	teacher.do("admin roster link @ben 0042").says("Ben Okafor")
	teacher.do("admin extend week1 @ben attempts=+1", key("closes", "2027-01-20")).says("Ben Okafor", "20 Jan")
	teacher.do("admin extend week1 0043 attempts=+1", personByText).says("Cy Young now has")
	teacher.do("admin course clock").says("by the bot's clock")
	s.person("ben").do("account language es").says("Español")
	s.person("ben").do("account language none").says("English")
	teacher.do("admin course lms").says("https://agon.example.edu/lti/register?invitation=")
	teacher.do("admin roster invite").says("3 students").file("invitations.csv")
	teacher.do("admin roster invite @ben").says("https://agon.example.edu/login/")
	s.person("ben").do("account token").says("agon_", "agon login https://agon.example.edu")
	s.person("ben").do("account token end").says("no token")
	s.person("ben").do("web").says("https://agon.example.edu/login/")
	teacher.do("admin extend week2 section=B attempts=4").says("4 attempts")
}

func talking(s *site) {
	ana, ben := s.person("ana"), s.person("ben")
	ana.do("help").says("submit").lacks("regrade")
	ana.do("help submit").says("agent=")
	ana.do("show week1").says(description, scenario).lacks(criteria)
	ana.begin("week1").say(firstTurn).says(answerTo(1))
	ana.do("status").says("1 of 12")
	ana.do("leave").says("paused")
	ana.do("resume week1").says(answerTo(1))
	ana.say(secondTurn).says("Completed").lacks("Score")
	ben.begin("week1").say(weakTurn)
	ben.do("abandon").offers("Abandon")
	ben.press("Abandon").says("abandoned")
}

func grading(s *site) {
	const appeal, reason = "I did answer the objection, in my second turn.", "The second turn meets the objection."
	teacher, ana := s.teacher(), s.person("ana")
	teacher.do("admin progress week1").says("Cy Young").file(".png")
	teacher.do("admin report week1 @ana attempt=1").says("80", firstTurn).file(".md")
	s.during(func() { teacher.do("admin release week1") }).to(ana).says("80")
	ana.do("report week1").says("80").file(".md")
	s.during(func() { ana.do("appeal week1", rest("text", appeal)) }).to(teacher).says(appeal)
	teacher.do("admin review week1").says("Ana Álvarez", appeal)
	teacher.do("admin regrade week1 @ana").offers("Apply")
	s.during(func() { teacher.do("admin override week1 @ana 85", rest("reason", reason)) }).to(ana).says("85", reason)
	teacher.do("admin close week1").says("closed")
	s.expect("week1", s.person("Ana Álvarez"), fields{"score": "85", "model_score": "80", "student_id": "0041"})
	teacher.do("admin export week1 json").file(".json")
	teacher.do("admin set week2 points=20", key("due", "thursday 17:00"), key("late", "10% a day")).says("10% a day", "14 Jan")
	teacher.do("admin override week2 @ben excused", rest("reason", "In hospital.")).says("no attempt", "excused")
	teacher.do("admin class allow @ben days=2", rest("reason", "Recovering.")).says("2 more days")
	teacher.do("admin class student @ben").says("excused", "Recovering.")
	teacher.do("admin review week1 all=yes section=A").says("left to confirm")
}

func ownExercise(s *site) {
	const rubric = "Criterion,Weak (0),Strong (4)\nEvidence,Cites nothing.,Cites the figures.\n"
	teacher, ben := s.teacher(), s.person("ben")
	teacher.do("admin template rubric exams", attach(file("rubric.csv", rubric))).says("Cites the figures.")
	teacher.do("admin template reading add exams", attach(file("notes.txt", "Exams reward memory.\n"))).says("notes.txt").file(".md")
	teacher.do("admin template reading list exams").says("notes.txt")
	teacher.do("admin template rehearse exams").offers("Start the rehearsal")
	teacher.do("admin template example add week1 @ana").says("1 marked example")
	teacher.do("admin class similar week1").says("0 pairs")
	teacher.do("admin class discover week1").offers("Start reading")
	teacher.do("admin class followup week1 cost exams attempts=1").says("no misconceptions")
	teacher.do("admin class insights week1").says("have finished")
	ben.do("list").lacks("followup")
}

func competing(s *site) {
	teacher, ana, ben := s.teacher(), s.person("ana"), s.person("ben")
	channel := s.fromNow().in(general)
	teacher.do("admin contest cup challenges=1,1001 cases=8 freeze=1h", key("title", "Winter cup"), key("closes", "2027-01-25 18:00"))
	channel.says("Winter cup", "sha256:")
	ana.do("show cup").says("8 secret worlds")
	ana.do("show cup/1001").says("if at_source").file(".png")
	ana.do("help language").says("at_source")
	ana.do("learn").says("Lesson 1 of").file(".png")
	ana.press("move forward").says("Passed").file(".gif")
	ana.do("alias", rest("name", "Night Owl")).says("Night Owl")
	ana.do("try cup/1001", rest("program", wallFollower)).says("20 of 64").file(".gif")
	ana.do("submit cup agent=Ada tokens=1200", attach(file("wall.txt", wallFollower))).says("8/8")
	ben.do("submit cup/1", rest("program", idler)).says("0 of 8")
	ana.do("entries cup").says("8/8")
	ben.do("board cup").says("Night Owl").lacks("Ana")
	ben.do("board cup/1").says("Ada")
	teacher.do("admin post cup", rest("when", "every friday 17:00")).says("15 Jan")
	teacher.do("admin progress cup").says("Cy Young")
	s.during(func() { teacher.do("admin disqualify cup @ben", rest("reason", "It was copied.")) }).to(ben).says("It was copied.")
	teacher.do("admin reinstate cup @ben").says("Ben Okafor")
	teacher.do("admin course entries cup @ana").says("8/8").file(".txt")
	teacher.do("admin close cup")
	s.pass(time.Minute)
	channel.says("final standings", "Night Owl").file("manifest.json")
	teacher.do("admin export cup json").file(".zip")

	teacher.do("admin contest relay challenges=2001 cases=4 teams=2 series=league allowance=50000 entry_by=prompt").says("New contest")
	ana.do("team create relay", rest("name", "Owls")).says("Owls", "team join relay")
	ben.do("team join relay AAAAA-AAAAA").says("No team")
	teacher.do("admin course team relay @ben", rest("team", "Owls")).says("Owls")
	ben.do("team show relay").says("Night Owl")
	ben.do("team leave relay").says("left")
	ana.do("ask relay", rest("text", "Follow the right wall.")).says("[keeper]", "tokens").file(".gif")
	ana.press("Submit it").says("of 4 cases")
	teacher.do("admin course unname", rest("name", "Owls")).says("cleared")
	ben.do("board league").says("Rounds finished: 0 of 1")
}

func endingTheTerm(s *site) {
	teacher := s.teacher()
	s.person("ana").do("mydata").file(".json")
	if rows := s.export("grades"); len(rows) != 3 || rows[0]["Student ID"] != "0041" {
		s.t.Errorf("the gradebook is not the roster: %v", rows)
	}
	teacher.do("admin export course").file(".yaml")
	teacher.do("admin course usage").says("week1")
	teacher.do("admin course audit").says("course usage")
	teacher.do("admin erase @ben").offers("Erase")
	teacher.press("Erase").says("deleted")
	teacher.do("admin course archive").offers("Archive")
	teacher.press("Archive").says("has ended")
	teacher.do("admin course copy old shift=+33w").says("no other course")
	teacher.press("Ethics & Public Life (1)").says("Copied", "week2", "2 Sep")
}
