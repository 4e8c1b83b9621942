package dialogues_test

import (
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
)

const day = 24 * time.Hour

// enrol links ana to section A and ben to section B, where Cy Young has not come and tia assists.
func (c *class) enrol(roster string) (tia bottest.Person) {
	c.teacher.Do("/challenge-admin roster upload", bottest.File{Name: "r.csv", Data: roster})
	c.admin("roster link @ana 41")
	c.admin("roster link @ben 42")
	c.admin("staff add @tia role=assistant section=B")
	return c.Person("tia")
}

const plainRoster = "Name,Student ID,Section\nana,41,A\nben,42,B\nCy Young,43,B\n"

func has(t *testing.T, file []byte, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(string(file), text) {
			t.Errorf("want %q in:\n%s", text, file)
		}
	}
}

func TestMarkingOneAfterAnother(t *testing.T) {
	c := newClass(t)
	tia := c.enrol(plainRoster)
	c.admin("set week1 release=review")
	c.complete(c.ana)
	c.complete(c.ben)
	tia.Do("/challenge-admin review week1 all=yes section=A").Says("section B only")
	tia.Do("/challenge-admin review week1 all=yes").Says("ben:", "with this one: 1")

	c.admin("review week1 all=yes").Says("ana:", "with this one: 2")
	c.teacher.Press("Next").Says("ben:")
	c.teacher.Press("Change")
	c.teacher.Fill(chat.Args{"score": "17/20", "reason": "Sharp."}).Says("85, passed", "1 session is still unconfirmed")
	tia.Press("Confirm").Says("teacher has given it 85", "not recorded")
	c.teacher.Press("Start again").Says("ana:")
	c.teacher.Press("Confirm").Says("Confirmed for ana: 80", "No session").To("ana").Silent()
	tia.Do("/challenge-admin override week1 @ben 87.5 Sharper.").Says("the mark that teacher gave, 85")

	released := c.admin("release week1 section=B").Says("Released 1 grade")
	released.To("ben").Says("87.5")
	released.To("ana").Silent()
	c.admin("review week1 section=B").Lacks("held back")
	c.admin("release week1").To("ana").Says("Score: 80", feedback).Lacks("given by staff")
	c.expect("week1", "ben", "score=87.5", "model_score=80")

	c.admin("staff remove @tia")
	c.admin("erase @tia")
	c.teacher.Press("Erase")
	c.admin("report week1 @ben").Says("87.5, by staff").Lacks("tia")
}

func TestAScoreForARosterRowIsReadThroughTheLink(t *testing.T) {
	c := newClass(t)
	tia, cy := c.enrol(plainRoster), c.Person("cy")
	c.admin("set week1 release=close points=20")
	tia.Do("/challenge-admin override week1 41 0 Absent.").Says("not in it")
	tia.Do("/challenge-admin override week1 43 11/20 On paper.").Says("Cy Young, with no attempt", "55 (11/20)")
	c.admin("override week1 @ana excused In hospital.")
	c.admin("progress week1").Says("Scored with no attempt, 1: Cy Young", "Excused, 1: ana", "median score is 55")
	c.expect("week1", "Cy Young", "attempt=0", "score=55", "gradebook_points=11", "counts=true")
	c.expect("week1", "ana", "score=EX", "passed=")
	has(t, c.admin("export grades").File(".csv"), "ana,41,A,EX", "Cy Young,43,B,11")

	c.admin("roster link @cy 43")
	c.seesNone(cy, "55", "On paper.")
	heard := c.Wait(untilClosed)
	heard.To("cy").Says("Score: 55", "On paper.")
	heard.To("ana").Says("Excused", "In hospital.")
	cy.Do("/challenge list").Says("scored 55")
	cy.Do("/challenge report").Says("On paper.").Lacks("Appeal")
	has(t, cy.Do("/challenge mydata").File(".json"), "On paper.")

	c.admin("roster unlink @cy")
	c.seesNone(cy, "On paper.")
	c.admin("class student 43").Says("scored 55", "not come yet")
	c.admin("roster link @cy 43")
	c.admin("override week1 @cy 70 Marked again.").Says("gave, 55")
	cy.Do("/challenge list").Says("scored 70")
	has(t, cy.Do("/challenge mydata").File(".json"), "On paper.", "Marked again.")
	c.admin("erase @cy")
	c.teacher.Press("Erase")
	c.enrol(plainRoster)
	c.admin("report week1 43").Says("has not started")
}

func TestAScoreForARosterRowOutlivesAnUploadWithOtherIDs(t *testing.T) {
	c := newClass(t)
	c.teacher.Do("/challenge-admin roster upload", bottest.File{Name: "r.csv", Data: "Name,Email\nCy Young,cy@school.example\n"})
	c.admin("override week1 cy@school.example 35 On paper.")
	c.teacher.Do("/challenge-admin roster upload", bottest.File{Name: "r.csv", Data: "Name,Email,Student ID\nCy Young,cy@school.example,43\n"})
	has(t, c.admin("export grades").File(".csv"), "cy@school.example,43,35")
}

func TestAZeroDoesNotStopSomeoneFromStarting(t *testing.T) {
	c := newClass(t)
	c.admin("override week1 @ana 0 Nothing yet.")
	c.ana.Do("/challenge show week1").Says("scored 0", "[Start]")
	c.complete(c.ana)
	c.ana.Do("/challenge list").Says("scored 80")
	c.admin("override week1 @ana excused Ill.").Says("attempt 1")
	c.complete(c.ana).Says("excused you from it")
	c.admin("override week1 @ana 90 Well again.")
	c.ana.Do("/challenge list").Says("scored 90")
}

func TestExcusalsInEachSystem(t *testing.T) {
	c := newClass(t)
	c.admin("set week1 points=20")
	c.enrol("Student,ID,SIS User ID,Section\nana,1,41,A\nben,2,42,B\n")
	c.admin("override week1 @ana excused Ill.")
	has(t, c.admin("export grades").File(".csv"), "Points Possible,,,,20", "41,A,EX")
	c.enrol("OrgDefinedId,Last Name,First Name,Section,End-of-Line Indicator\n#41,A,Ana,A,#\n#42,B,Ben,B,#\n")
	has(t, c.admin("export grades").Says("use Exempt for: Ana A", "maximum of 20").File(".csv"), "Ana,A,,,#")
}

func TestLateWork(t *testing.T) {
	c := newClass(t)
	c.admin("set week1 late=10% a day").Says("needs a due")
	c.admin("set week1 due=2027-03-01").Says("after it closes")
	c.admin("set week1 due=2027-01-13 12:00 closes=2027-01-18 12:00 late=10% a day remind=24h")
	c.ben.Do("/challenge list")
	c.admin("extend week1 @ben closes=+1d").Says("due Thu 14 Jan 2027 12:00", "until Tue 19 Jan")
	c.ana.Do("/challenge show week1").Says("due Wed 13 Jan", "loses 10%")
	heard := c.Wait(day + 4*time.Hour)
	heard.To("ana").Says("is due Wed 13 Jan")
	heard.To("ben").Silent()
	c.Wait(day).To("ben").Says("is due Thu 14 Jan")
	c.Wait(day)

	c.ana.Do("/challenge list").Says("was due Wed 13 Jan")
	c.complete(c.ana).Says("Score: 60", "2 days late", "taken 20 off")
	c.complete(c.ben).Says("Score: 70", "1 day late")
	c.admin("override week1 @ana 15 Thin.").Says("0, not passed", "15 came off")
	c.expect("week1", "ben", "score=70", "days_late=1", "late_penalty=10")
	c.admin("extend week1 @ana due=+1d").Says("due Thu 14 Jan", "until Tue 19 Jan")
	c.expect("week1", "ana", "score=5")
	c.admin("extend week1 @ana due=none")
	c.admin("course archive")
	c.teacher.Press("Archive")
	c.expect("week1", "ana", "score=0")
	c.expect("week1", "ben", "score=70")
}

func TestAnAccommodationReachesEveryAssignment(t *testing.T) {
	c := newClass(t)
	tia := c.enrol(plainRoster)
	c.admin("class allow @ben day=2 Dyslexia.").Says("part of the reason")
	c.admin("class allow @ben Dyslexia.").Says("Say what ben gets")
	c.admin("class allow @ben days=2 attempts=1 time=1.5x Dyslexia.").To("ben").Says("2 more days").Lacks("Dyslexia")
	c.admin("assign night-bus id=week2 due=2027-01-12 closes=2027-01-13 attempts=1")
	c.admin("extend week2 section=B closes=+1d")
	c.ben.Do("/challenge show week2").Says("until Sat 16 Jan", "due Fri 15 Jan", "2 attempts")
	c.ana.Do("/challenge show week2").Says("until Wed 13 Jan", "1 attempt")
	c.admin("class allow").Says("ben: 1.5x", "Dyslexia.", "section B")
	tia.Do("/challenge-admin class student @ben").Says("2 more days", "week2").Lacks("Dyslexia")
	once(t, c.admin("class student @ben"), "· 1.5x the time limit") // only quick has a time limit
	tia.Do("/challenge-admin class student @ana").Says("not in it")
	has(t, c.ben.Do("/challenge mydata").File(".json"), "Dyslexia.")
	c.admin("class allow @ben days=none attempts=none time=none").Says("no accommodation")
	c.ben.Do("/challenge show week2").Says("until Thu 14 Jan")
}

func TestAnAttemptIsAppealedTwice(t *testing.T) {
	c := newClass(t)
	c.complete(c.ana)
	for range 2 {
		c.ana.Do("/challenge appeal week1 Look again.").To("teacher").Says("appeals")
		c.ana.Do("/challenge appeal week1 At turn 2.").Says("added")
		c.ana.Do("/challenge appeal week1 Please.").Says("Wait for their answer")
		c.admin("review week1 all=yes").Lacks("[Confirm]")
		c.teacher.Press("Answer")
		c.teacher.Fill(chat.Args{"reason": "It stands."}).To("ana").Says("answered your appeal")
	}
	c.ana.Do("/challenge appeal week1 Once more.").Says("appealed twice")
}

const withRubric = `
title: Statistics
templates:
  - id: odds
    title: Odds
    type: socratic
    scenario: Which route stays?
    pass_mark: 80%
    rubric:
      - {id: evidence, title: Evidence, levels: [{points: 0, means: None.}, {points: 3, means: Some.}, {points: 6, means: Much.}]}
      - {id: style, title: Style, levels: [{points: 0, means: Dull.}, {points: 1, means: Fair.}, {points: 2, means: Fine.}]}
assignments: [{id: week1, template: odds, points: 8, due: 2027-01-15 17:00, late: 5% a day}]
contests: [{id: cup, challenges: 1, cases: 4, closes: 2027-01-18}]`

func TestStaffSetARowsLevel(t *testing.T) {
	c := newClass(t)
	c.teacher.Do("/challenge-admin apply", bottest.File{Name: "c.yaml", Data: withRubric})
	c.complete(c.ana).Says("Score: 100")
	c.admin("override week1 @ana evidence:4 No.").Says("0, 3 or 6")
	c.admin("override week1 @ana evidnce:3 No.").Says(`Did you mean "evidence"`)
	c.admin("override week1 @ben evidence:3 No.").Says("style needs the points")
	c.admin("override week1 @ben evidence:6,style:1 On paper.").Says("no attempt", "88 (7.04/8), passed")
	c.admin("override week1 @ben 70 On paper.").Says("not passed").Lacks("If you meant points")
	c.admin("override week1 @ben 7 On paper.").Says("again as 7/8")
	c.admin("override quick @ben style:1 No.").Says("has no rubric")
	c.admin("override week1 @ana style:0 Dull.").Says("75 (6/8), not passed")
	c.admin("report week1 @ana")
	c.teacher.Press("Give a score")
	c.teacher.Fill(chat.Args{"reason": "It stands."}).Says("75 (6/8)")
	c.admin("override week1 @ana evidence:3 Misread.").Says("38")
	c.admin("override week1 @ana 79 By eye.").Says("not passed")
}

func TestACourseIsCopiedIntoNextTerm(t *testing.T) {
	c := newClass(t)
	c.teacher.Do("/challenge-admin apply", bottest.File{Name: "c.yaml", Data: withRubric})
	c.enrol(plainRoster)
	c.complete(c.ana)
	c.admin("class allow @ana days=2")
	c.admin("course set language=fr")
	c.admin("course copy Statistics shift=+1w").Says("already has")
	next := c.teacher.In("autumn")
	next.Do("/challenge-admin course copy Statistics").Says("shift")
	next.Do("/challenge-admin course copy Statistics shift=soon").Says("+33w")
	next.Do("/challenge-admin course copy Statistics shift=+33w").Says("3 templates", "due Fri 3 Sep 2027 17:00", "cup", "tia")
	has(t, next.Do("/challenge-admin export course").File(".yaml"), "means: Much.", "late: 5% a day", "points: 8", "80%", "language: fr")
	next.Do("/challenge-admin progress week1").Says("no students yet")
	next.Do("/challenge-admin class allow").Says("Nobody")
	next.Do("/challenge-admin staff list").Says("tia", "section B")
}

func TestAStudentHearsOfLatenessWhileTheGradeIsHeld(t *testing.T) {
	c := newClass(t)
	c.admin("set week1 due=2027-01-11 10:00 late=10% a day release=review")
	c.Wait(2 * time.Hour)
	c.complete(c.ana).Says("It was 1 day late.").Lacks("taken", "70", "80")
}
