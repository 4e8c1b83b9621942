package activities_test

import (
	"testing"

	"github.com/agon-chat/agon/bot/internal/bottest"
)

func TestAnExtensionAfterTheCloseLetsOnePersonIn(t *testing.T) {
	w, teacher, ana, ben := newClass(t)
	w.Wait(8 * day)
	ana.Do("/challenge start week1").Says("closed")
	teacher.Do("/challenge-admin extend week1 @ana closes=+2d").To("ana").Says("until Wed 20 Jan 2027 23:59 CET")
	ben.Do("/challenge start week1").Says("closed")
	complete(ana)
}

func TestDaysAreAddedOnTheCoursesCalendar(t *testing.T) {
	_, teacher, _, _ := newClass(t)
	teacher.Do("/challenge-admin set week1 closes=2027-03-27 18:00").Says("18:00 CET")
	teacher.Do("/challenge-admin extend week1 @ana closes=+2d").Says("Mon 29 Mar 2027 18:00 CEST")
	teacher.Do("/challenge-admin extend week1 @ana closes=+1d").Says("Tue 30 Mar 2027 18:00 CEST")
	teacher.Do("/challenge-admin extend week1 @ana closes=none").Says("Sat 27 Mar 2027 18:00 CET")
}

func TestAttemptsAreATotalOrSoManyMore(t *testing.T) {
	_, teacher, ana, _ := newClass(t)
	complete(ana)
	teacher.Do("/challenge-admin extend week1 @ana attempts=+1").Says("2 attempts in all")
	complete(ana)
	teacher.Do("/challenge-admin extend week1 @ana attempts=5 time=1,5x").Says("5 attempts in all", "1.5x the time limit")
	teacher.Do("/challenge-admin extend week1 @ana attempts=+1").Says("6 attempts in all", "1.5x the time limit")
}

func TestAPersonGetsTheBestOfTheirOwnTermsAndTheirSections(t *testing.T) {
	w, teacher, ana, ben := newClass(t)
	w.Person("cy")
	teacher.Do("/challenge-admin roster upload", bottest.File{Name: "roster.csv", Data: roster})
	heard := teacher.Do("/challenge-admin extend week1 section=b closes=2027-01-22 attempts=3").Says("section B", "2 people were told")
	heard.To("ana").Silent()
	heard.To("cy").Says("Fri 22 Jan", "3 attempts")
	teacher.Do("/challenge-admin extend week1 @ben closes=2027-01-20 time=2x").To("ben").Says("Fri 22 Jan", "3 attempts", "2x")
	ana.Do("/challenge list").Says("due Mon 18 Jan")
	ben.Do("/challenge list").Says("due Fri 22 Jan")
}

func TestAnExtensionThatGivesNothingIsRefused(t *testing.T) {
	_, teacher, _, _ := newClass(t)
	teacher.Do("/challenge-admin contest cup challenges=1")
	for line, cause := range map[string]string{
		"week1 @ana":                   "Say what ana gets",
		"week1 closes=+1d":             "Name one person, or one section",
		"week1 section=B closes=+1d":   "no sections",
		"week1 @ana closes=2027-01-15": "no later than everyone's",
		"week1 @ana closes=never":      "needs a date",
		"week1 @ana attempts=1":        "Everyone has 1 attempt already",
		"week1 @ana time=0.5x":         "by 1x to 10x",
		"week1 @ana time=NaN":          "by 1x to 10x",
		"cup @ana closes=+1d":          "no closing date",
		"cup @ana attempts=+1":         "only by closes",
	} {
		teacher.Do("/challenge-admin extend " + line).Says(cause).To("ana").Silent()
	}
}

func TestAnExtensionThatIsOfNoUseAloneSaysSo(t *testing.T) {
	w, teacher, ana, _ := newClass(t)
	complete(ana)
	w.Wait(8 * day)
	teacher.Do("/challenge-admin extend week1 @ben attempts=+1").Says("extend closes too")
	teacher.Do("/challenge-admin extend week1 @ben closes=+2d").Lacks("closes too", "no attempt left")
	teacher.Do("/challenge-admin extend week1 @ana closes=+2d").Says("ana has no attempt left")
	teacher.Press("Add an attempt").Lacks("no attempt left")
	complete(ana)
}
