package activities_test

import (
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/app/scripted"
)

const day = 24 * time.Hour

// The World begins on Monday 11 January 2027 at 10:00 in Berlin.
const courseFile = `
title: Ethics
timezone: Europe/Berlin
templates:
  - {id: bus, title: The bus, type: socratic, scenario: Which route stays?, time_limit: 10m}
assignments:
  - {id: week1, template: bus, closes: 2027-01-18 23:59, attempts: 1}
`

const roster = "name,email,section\nAna A,ana@example.edu,A\nBen B,ben@example.edu,B\nCy C,cy@example.edu,B\n"

func newClass(t *testing.T) (w *bottest.World, teacher, ana, ben bottest.Person) {
	t.Helper()
	t.Parallel()
	w = bottest.New(t, bot.Config{Agent: new(scripted.Model)})
	teacher, ana, ben = w.Teacher(), w.Person("ana"), w.Person("ben")
	teacher.Do("/challenge-admin apply", bottest.File{Name: "course.yaml", Data: courseFile}).Says("week1")
	ana.Do("/challenge list")
	ben.Do("/challenge list")
	return w, teacher, ana, ben
}

func complete(student bottest.Person) {
	student.Do("/challenge start week1")
	student.Say("Keep the night bus.")
	student.Say("The children have cars, and I would owe the rest a rota.").Says("80")
}

func TestListPutsWhatIsDueSoonestFirst(t *testing.T) {
	w, teacher, ana, _ := newClass(t)
	teacher.Do("/challenge-admin assign bus id=endless")
	teacher.Do("/challenge-admin assign bus id=soon closes=2027-01-12 12:00")
	teacher.Do("/challenge-admin assign bus id=later opens=2027-02-01")

	list := ana.Do("/challenge list").Says("Coming", "opens Mon 1 Feb").Lacks("Closed").String()
	rest := list
	for _, id := range []string{"soon", "week1", "endless", "later"} {
		var found bool
		if _, rest, found = strings.Cut(rest, id); !found {
			t.Fatalf("%s is out of order in:\n%s", id, list)
		}
	}
	w.Wait(2 * day)
	ana.Do("/challenge list").Says("Closed\n• soon", "[The bus (week1)][The bus (endless)]")
}

func TestSetSaysWhatChanged(t *testing.T) {
	_, teacher, _, _ := newClass(t)
	teacher.Do("/challenge-admin set WEEK1 Closes=friday 17:00 attempts=2").Says("closes: Fri 15 Jan 2027 17:00 CET", "attempts: 2")
	teacher.Do("/challenge-admin set week1 attempts=2").Says("Nothing changed")
	teacher.Do("/challenge-admin set week1").Says("attempts: 2", "template: bus")
}

func TestARefusedSettingChangesNoOther(t *testing.T) {
	_, teacher, _, _ := newClass(t)
	for line, cause := range map[string]string{
		"week1 attempts=2 closes=03/04/2027":       "3 Apr 2027 or 4 Mar 2027",
		"week1 attempts=2 closes=2027-03-28 02:30": "the clocks go forward",
		"week1 attempts=2 closes=2027-01-01":       "before it opens",
		"week1 attempts=2 freeze=2h":               "no setting of this assignment",
		"wek1 attempts=2":                          "Did you mean week1?",
		"practice closes=friday":                   "always open",
	} {
		teacher.Do("/challenge-admin set " + line).Says(cause)
	}
	teacher.Do("/challenge-admin set week1").Says("attempts: 1")
}

func TestTheOpeningMovesWithItsDate(t *testing.T) {
	w, teacher, ana, _ := newClass(t)
	teacher.Do("/challenge-admin assign bus id=week2 opens=2027-01-12 10:00").In("general").Silent()
	teacher.Do("/challenge-admin set week2 opens=2027-01-13 10:00")
	w.Wait(2*day - time.Second).Silent()
	ana.Do("/challenge start week2").Says("Wed 13 Jan")
	w.Wait(time.Second).In("general").Says("The bus")
	w.Restart().Silent()
}

func TestAnOpeningMayBeRelative(t *testing.T) {
	_, teacher, ana, _ := newClass(t)
	teacher.Do("/challenge-admin contest cup opens=+1d closes=+1w").Says("Tue 12 Jan 2027", "Tue 19 Jan 2027")
	teacher.Do("/challenge-admin set cup opens=+2d").Says("opens: Thu 14 Jan 2027")
	ana.Do("/challenge list").Says("• cup · opens Thu 14 Jan")
}

func TestWithdrawingHidesAndKeepsWork(t *testing.T) {
	_, teacher, ana, _ := newClass(t)
	complete(ana)
	teacher.Do("/challenge-admin withdraw week1").Says("hidden")
	ana.Do("/challenge list").Lacks("week1")
	ana.Do("/challenge show week1").Says("There is no assignment or contest called week1")
	teacher.Press("Undo").Says("is back")
	ana.Do("/challenge report week1").Says("80")
}

func TestClosingLeavesExtensionsRunning(t *testing.T) {
	_, teacher, ana, ben := newClass(t)
	teacher.Do("/challenge-admin extend week1 @ana closes=+2d")
	teacher.Do("/challenge-admin close week1").Says("is closed", "Extensions run on")
	teacher.Do("/challenge-admin close week1").Says("closed already")
	ben.Do("/challenge start week1").Says("closed")
	complete(ana)
}

func TestStaffCanFindWhatTheyWithdrewAndBringItBack(t *testing.T) {
	_, teacher, ana, _ := newClass(t)
	teacher.Do("/challenge-admin withdraw week1")
	teacher.Do("/challenge list").Says("withdrawn: week1")
	teacher.Do("/challenge-admin set week1 attempts=2").Says("only staff see it")
	ana.Do("/challenge list").Lacks("week1")
	teacher.Press("Bring it back")
	ana.Do("/challenge list").Says("week1")
}

func TestListSaysThatACourseHasEnded(t *testing.T) {
	_, teacher, ana, _ := newClass(t)
	teacher.Do("/challenge-admin course archive")
	teacher.Press("Archive")
	ana.Do("/challenge list").Says("Ethics has ended").Lacks("no course yet")
}
