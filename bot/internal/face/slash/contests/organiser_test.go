package contests_test

import (
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestASeriesGivesPointsForFinishedRoundsAndWarnsOfPublicPrograms(t *testing.T) {
	w, teacher, ana, ben := cup(t, "challenges=1 cases=4 series=league programs=public teams=2 closes=+1h")
	cy := w.Person("cy")
	cy.Do("/challenge team join cup " + ana.Do("/challenge team create cup Owls").Code()).To("ana").Says("cy is now in your team")
	ana.Do("/challenge submit cup " + lean)
	ben.Do("/challenge submit cup " + par)
	ben.Do("/challenge board league").Says("Rounds finished: 0 of 1").Lacks("ana")
	wantCells(t, exported(t, w, "cup")["cy"], map[string]string{"rank": "1", "team": "Owls"})
	w.Wait(61 * time.Minute).Says("Owls wins")

	teacher.Do("/challenge-admin contest two challenges=1001 cases=4 series=League opens=+1m closes=+1h").Lacks("Warning")
	teacher.Do("/challenge-admin set two challenges=1").Says("winning programs of cup are already public")
	teacher.Do("/challenge-admin contest three challenges=2,1001").Says("already public, and suit 2:")
	teacher.Do("/challenge-admin contest league").Says("name of a series")
	w.Wait(2 * time.Minute)
	ben.Do("/challenge submit two " + lean)
	ana.Do("/challenge submit two " + par)
	w.Wait(62 * time.Minute)
	ben.Do("/challenge board league").Says("1 | ana | 43 | 2", "1 | ben (you) | 43 | 2", "3 | cy | 25 | 1")
}

func TestStaffWhoReadEntriesAreAuditedAndUnranked(t *testing.T) {
	w, teacher, ana, ben := cup(t, "challenges=1 cases=4 teams=2 freeze=30m closes=+1h")
	checkAtEnd(t, w)
	teacher.Do("/challenge-admin staff add @ben role=assistant")
	ben.Do("/challenge submit cup " + par)
	ana.Do("/challenge submit cup " + idle)
	w.Wait(40 * time.Minute)
	ana.Do("/challenge submit cup " + lean)
	ana.Do("/challenge-admin course entries cup @ben").Says("Only the staff")

	ben.Do("/challenge-admin course entries cup @ana").Says("off its boards for good").Lacks("4/4")
	text := ben.Press("Read them").Says("11 Jan 09:40:00", "4/4", "unranked").File("entries.txt")
	if !strings.Contains(string(text), "else: wait") || !strings.Contains(string(text), "else: move back") {
		t.Errorf("the file is %s", text)
	}
	teacher.Do("/challenge-admin course audit").Says("course entries")
	ben.Do("/challenge submit cup " + lean).Says("You are unranked")
	teacher.Do("/challenge-admin course entries cup @ana").Says("unranked")
	teacher.Do("/challenge team create cup Staff").Says("only its staff")
	teacher.Do("/challenge submit cup " + lean).Says("You are unranked")
	w.Wait(21*time.Minute).In("general").Says("ana wins").Lacks("ben", "teacher")
}

func TestACupSaysNothingOfClassesOrGrades(t *testing.T) {
	w, teacher, ana, _ := cup(t, `challenges=1 cases=4 public=yes teams=2 remind=30m closes=+1h description="First prize: a **mug**."`)
	said := ana.Do("/challenge show cup").Says("First prize: a mug.", "The board is public", "Teams of up to 2").String()
	for _, line := range []string{"list", "submit cup " + lean, "board", "entries", "help submit"} {
		said += ana.Do("/challenge " + line).String()
	}
	said += w.Wait(40 * time.Minute).String()
	for _, line := range []string{
		"help contest", "set cup", "progress cup", "extend cup @ana closes=+1h", "disqualify cup @ana Copied.", "reinstate cup @ana",
		"export cup", "close cup", "withdraw cup", "set cup title=Bowl",
	} {
		said += teacher.Do("/challenge-admin " + line).String()
	}
	if found := regexp.MustCompile(`(?i).*\b(class|grade|student|homework).*`).FindAllString(said, -1); found != nil {
		t.Errorf("a cup said %q", found)
	}
}
