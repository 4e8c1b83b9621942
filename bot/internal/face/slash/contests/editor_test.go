package contests_test

import (
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot/chat"
)

// A form that is sent as it opened shows what it was filled with.

func TestABeginnerBeatsParWithoutCopyingAProgram(t *testing.T) {
	_, _, ana, _ := cup(t, "challenges=40 cases=4")
	ana.Do("/challenge show cup/40").Says("Each world is a case", `"else:"`)
	ana.Press("Edit the starter").Silent()
	ana.Fill(nil).Says("level with par")
	ana.Press("Edit it").Silent()
	ana.Fill(chat.Args{"program": lean}).Says("beats par")
	ana.Press("Edit it").Silent()
	ana.Fill(nil).Says("beats par")
	ana.Press("Submit it").Says("cup/40", "beats par")
}

func TestATypedMistakeCanBeMendedInAForm(t *testing.T) {
	const (
		slip = "if carying: drop"
		mend = "[Edit and send again]"
	)
	w, _, ana, _ := cup(t, "challenges=1 cases=4")
	ana.Do("/challenge try cup "+slip).Says("column 4", mend)
	ana.Press("Edit and send again").Silent()
	if said := ana.Fill(nil).Says(slip).String(); strings.Count(said, mend) != 1 {
		t.Errorf("want one way back to the form in:\n%s", said)
	}

	ana.Do("/challenge submit cup agent=claude " + slip).Says("No entry was used")
	ana.Press("Edit and send again").Silent()
	ana.Fill(nil).Says(`found "carying"`)
	ana.Fill(chat.Args{"program": idle}).Says("passed 0 of 4 cases", "4 cases short of par", "15 entries left")
	wantCells(t, exported(t, w, "cup/1")["ana"], map[string]string{"agent": "claude"})
}

func TestAProgramWithNoChallengeBeforeItIsNotTakenForAContest(t *testing.T) {
	_, _, ana, _ := cup(t, "challenges=1")
	ana.Do("/challenge try "+lean).Says("number first", "/challenge try 1 if")
	ana.Do("/challenge submit "+idle).Says("number first", "/challenge submit 1 if")
	ana.Do("/challenge try Challenge 1").Says("number first")
}

func TestAProgramIsNeverCutToFitAForm(t *testing.T) {
	_, _, ana, _ := cup(t, "challenges=1 cases=4")
	comment := "# " + strings.Repeat("x", chat.MaxFieldLength) + "\n"
	ana.Do("/challenge try cup "+comment+lean).Says("beats par", "[Try another]").Lacks("[Edit")
	ana.Do("/challenge submit cup " + comment + "if carying: drop").Says("[Send another]").Lacks("[Edit")
	ana.Do("/challenge submit cup", file("if carying: drop")).Says("[Send another]").Lacks("[Edit")
}
