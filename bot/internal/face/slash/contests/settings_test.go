package contests_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
)

func TestATwoWeekCupIsOneCommand(t *testing.T) {
	t.Parallel()
	teacher := bottest.New(t, bot.Config{}).Teacher()
	guide := string(must(os.ReadFile("../../../../../docs/contests.md")))
	heard := teacher.Do(regexp.MustCompile(`(?m)^/challenge-admin .*$`).FindString(guide))
	heard.To("teacher").Says("Open until Mon 25 Jan 2027 09:00", "warren suits a cup")
	heard.In("general").Says("Challenges 1001-1004", "64 secret worlds", "16 entries", "commitment", "keeps itself current")

	heard = teacher.Do("/challenge-admin contest lucky challenges=1-3 worlds=personal")
	heard.To("teacher").Says("crossing (1-999) is the warm-up", "luck moves the ranking", "need a close")
	heard.In("general").Says("4 secret worlds", "luck moves the ranking")
	teacher.Do("/challenge-admin contest open worlds=public").Says("Anyone can study").In("general").Lacks("commitment")
}

func TestAMistakeInASettingIsNamed(t *testing.T) {
	t.Parallel()
	teacher := bottest.New(t, bot.Config{}).Teacher()
	for setting, want := range map[string]string{
		"challenges=998-1002":              "no challenge 1000",
		"challenges=4-1":                   "Did you mean 1-4?",
		"challenges=warren":                "not a challenge",
		"challenges=1-300":                 "at most 256",
		"entries=0":                        "from 1 to 256",
		"worlds=secret":                    "shared, personal or public",
		"worlds=personal cases=8":          "is for shared worlds",
		"cases=257":                        "from 1 to 256",
		"overall=clear":                    "clears",
		"pass_mark=0.6":                    "whole percentage",
		"freeze=soon":                      "freeze",
		"programs=open":                    "private or public",
		"post=sometimes":                   "can't read",
		"title=" + strings.Repeat("x", 81): "at most 80",
	} {
		teacher.Do("/challenge-admin contest cup " + setting).Says(want).Lacks("New contest").In("general").Silent()
	}
}

func TestEveryKeySurvivesTheCourseFile(t *testing.T) {
	t.Parallel()
	teacher := bottest.New(t, bot.Config{}).Teacher()
	teacher.Do("/challenge-admin apply", bottest.File{Name: "course.yaml", Data: `
contests:
  - id: winter
    title: Winter cup
    challenges: [1004, 1, 2, 3]
    opens: 2027-01-12
    closes: 2027-01-25 18:00
    entries: 5
    worlds: shared
    cases: 32
    overall: clears
    pass_mark: 60%
    freeze: 2h
    programs: public
    post: friday 17:00
    remind: 24h
`}).Says("New contest winter")
	settings := teacher.Do("/challenge-admin set winter").Says("challenges: 1-3, 1004", "entries: 5", "cases: 32", "overall: clears",
		"pass_mark: 60%", "freeze: 2 h", "programs: public", "post: friday 17:00", "remind: 1 d")

	course := bottest.File{Name: "course.yaml", Data: string(teacher.Do("/challenge-admin export course").File(".yaml"))}
	teacher.Do("/challenge-admin apply", course).Says("Nothing changed")
	teacher.In("logic").Do("/challenge-admin apply", course).Says("New contest winter")
	teacher.In("logic").Do("/challenge-admin set winter").Says(settings.String())

	teacher.Do("/challenge-admin set winter worlds=personal overall= pass_mark=none freeze=never post=off").Says("cases: none", "overall: cases", "pass_mark: none", "freeze: none", "post: none")
}

func TestChangingWhatCountsOverallReranksTheBoard(t *testing.T) {
	_, teacher, ana, ben := cup(t, "challenges=1, 1001-1004 worlds=public")
	ana.Do("/challenge submit cup/1 " + lean)
	ben.Do("/challenge submit cup " + par)
	ana.Do("/challenge board").Says("Cases", "1 | ben", "2 | ana")
	teacher.Do("/challenge-admin set cup overall=clears")
	ana.Do("/challenge board").Says("Cleared", "1 | ana", "2 | ben")
}

func TestGradesProgressAndRemindersFollowTheMark(t *testing.T) {
	w, teacher, ana, ben := cup(t, "challenges=1-2 cases=4 entries=1 closes=2027-01-12 remind=24h")
	cy, di := w.Person("cy"), w.Person("di")
	ana.Do("/challenge submit cup " + lean)
	ben.Do("/challenge submit cup/1 " + par)
	cy.Do("/challenge submit cup " + idle)
	di.Do("/challenge list").Says("not entered")
	ben.Do("/challenge list").Says("1 entry, beat par on 0 of 2")
	teacher.Do("/challenge-admin progress cup").Says("3 of 4 have entered", "Not started (1): di", "Under way (1): ben", "Out of entries or time (1): cy", "Done (1): ana", "<progress.png: ")

	grades := func(want map[string]string) {
		t.Helper()
		for name, row := range exported(t, w, "grades") {
			wantCells(t, row, map[string]string{"cup": want[name]})
			delete(want, name)
		}
		if len(want) > 0 {
			t.Errorf("the gradebook lacks %v", want)
		}
	}
	grades(map[string]string{"ana": "100", "ben": "0", "cy": "0", "di": ""})
	teacher.Do("/challenge-admin set cup pass_mark=100%")
	grades(map[string]string{"ana": "100", "ben": "50", "cy": "0", "di": ""})

	reminded := w.Wait(16 * time.Hour)
	reminded.To("ben").Says("A reminder", "reached the pass mark on 1 of 2")
	reminded.To("di").Says("A reminder", "[How to enter]")
	reminded.To("ana").Silent()
	reminded.To("cy").Silent()
}
