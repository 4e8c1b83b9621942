package contests_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/engine/challenge"
)

func TestTheTutorialWorksInChatAsWritten(t *testing.T) {
	t.Parallel()
	ana := bottest.New(t, bot.Config{}).Person("ana") // in no course
	tutorial := string(must(os.ReadFile("../../../../../docs/tutorial.md")))
	programs := regexp.MustCompile("(?s)```text\n(.*?)```").FindAllStringSubmatch(tutorial, -1)
	quotes := regexp.MustCompile(`(?m)^> (.*)$`).FindAllStringSubmatch(tutorial, -1)
	for _, line := range []string{"`/challenge show 1`", "`/challenge try 1`", "`/challenge submit 1`"} {
		if !strings.Contains(tutorial, line) {
			t.Errorf("the tutorial no longer has %s", line)
		}
	}

	ana.Do("/challenge show 1").Says(strings.TrimSpace(programs[1][1]), "<worlds.png: ", "<rules.md>", "<challenge-0001-training.json>")
	for i, step := range []struct{ challenge, program int }{{1, 0}, {1, 1}, {1, 2}, {1001, 1}, {1001, 3}} {
		ana.Do(fmt.Sprint("/challenge try ", step.challenge)).Silent()
		ana.Fill(chat.Args{"program": programs[step.program][1]}).Says(quotes[i][1], "<run.gif: ")
	}
	ana.Press("Submit it").Says("practice/1001", "of 4 cases", "Rank 1 of 1").Lacks("entries left")
	ana.Do("/challenge submit 1").Silent()
	ana.Fill(chat.Args{"program": "if carying: drop"}).Says("program: Line 1, column 4")
	ana.Fill(chat.Args{"program": programs[2][1]}).Says("passed 4 of 4", "beats par")

	if v := must(challenge.Verify(ana.Press("Your entries").File("entry-2.json"))); v.Challenge != 1 || !v.Score.Passed() {
		t.Errorf("the result file verifies as %+v", v)
	}
}

func TestTryPointsAtRulesThatNeverFire(t *testing.T) {
	_, _, ana, _ := cup(t, "challenges=1001-1002")
	ana.Do("/challenge try cup", file(idle+"; if carrying: drop")).Says("Which challenge")
	ana.Press("Challenge 1002").Says("Passed 0 of 64", "Never fired: rule 2", "World 1.")
	ana.Do("/challenge entries cup").Says("None yet")
}

func TestABareNumberIsPracticeUnlessAnotherContestHasIt(t *testing.T) {
	_, teacher, ana, _ := cup(t, "challenges=3, 40 title=The cup")
	ana.Do("/challenge submit 2 " + lean).Says("practice/2")
	ana.Do("/challenge submit challenge-0040 " + lean).Says("cup/40")
	ana.Do("/challenge submit 41 "+lean).Says("no challenge 41", "1-32, 1001-1004")
	ana.Do("/challenge submit cup/2 "+lean).Says("no challenge 2", "3, 40")
	ana.Do("/challenge submit cupp/3 " + lean).Says("Did you mean cup?")

	ana.Do("/challenge submit 3")
	ana.Fill(nil, file(lean)).Says("Which do you mean?", "[The cup][Practice]")
	ana.Press("The cup").Says("cup/3", "15 entries left")
	ana.Do("/challenge board 3").Says("Which do you mean?")
	ana.Press("Practice").Says("Practice · challenge 3", "Nobody")
	ana.Do("/challenge try 3 " + lean).Says("beats par")
	ana.Press("Submit it").Says("Which do you mean?")

	teacher.Do("/challenge-admin withdraw cup")
	ana.Do("/challenge show 3").Says("Practice · challenge 3")
	ana.Do("/challenge submit cup/3 " + par).Says("no contest called")
}

func TestEachCourseHasItsOwnPracticeBoard(t *testing.T) {
	w, teacher, ana, ben := cup(t, "challenges=40")
	teacher.In("logic").Do("/challenge-admin contest cup challenges=40")
	ana.Do("/challenge submit 1 " + lean).Says("Rank 1 of 1")
	ben.In("logic").Do("/challenge submit 1 " + par).Says("Rank 1 of 1")
	w.Person("cy").In("").Do("/challenge submit 1 " + idle).Says("Rank 1 of 1")
	w.Person("di").In("random").Do("/challenge board 1").Says("1 | cy").Lacks("ana", "ben")
}

func TestABoardIsPagedAndAlwaysShowsTheReaderAndPar(t *testing.T) {
	w, _, ana, ben := cup(t, "challenges=1-2 worlds=public")
	for n := range 12 {
		w.Person(fmt.Sprint("p", n)).Do("/challenge submit cup/1 " + lean)
	}
	ana.Do("/challenge submit cup/1 agent=claude tokens=12,000 "+par).Says("Rank 13 of 13", "level with par")
	ana.Do("/challenge submit cup/1 " + idle).Says("Your best is still entry 1, at rank 13 of 13")
	ben.Do("/challenge alias Bee")
	ben.Do("/challenge submit cup/1 " + idle)

	ben.Do("/challenge board cup/1").Says("1 | p0 |", "1 | p9 |", " | par | 4/4 | 12,093\n14 | Bee (you) | 0/4", "14 entrants").Lacks("p10", "ana", "Previous")
	ben.Press("Next").Says("1 | p10 |", "13 | ana | 4/4 | 12,093 | claude, 12,000 tokens", "Self-reported").Lacks("p9", "Next", "ben")
	ben.Press("Overall").Says("1 | p0 | 1 |", " | par | 2 |", "– | Bee (you) | 0 | 0")

	wantCells(t, exported(t, w, "cup/1")["ana"], map[string]string{"rank": "13", "passed": "true", "total_work": "12093", "agent": "claude", "tokens": "12000"})
	overall := exported(t, w, "cup")
	wantCells(t, overall["p11"], map[string]string{"rank": "1", "cleared": "1", "cases_passed": "4", "beat_par": "1", "attempted": "1", "user_id": "p11"})
	wantCells(t, overall["ana"], map[string]string{"rank": "13", "beat_par": "0", "total_work": "12093"})
	wantCells(t, overall["ben"], map[string]string{"rank": "", "cleared": "0", "attempted": "1"})
}

func TestASubmissionsOwnWordsAreKeptAsText(t *testing.T) {
	w, _, ana, _ := cup(t, "challenges=1-2 cases=4")
	submission := file(`{"schema":"platonik-challenge-submission-v1","challenge":"challenge-0001","programs":{"1":{"rules":[{"when":[],"action":{"kind":"wait"},"remember":null}]}},` +
		`"agent":{"name":"=1+1","tokens":18446744073709551615,"notes":"a diary"}}`)
	ana.Do("/challenge submit cup/2", submission).Says("is for challenge-0001", "No entry was used")
	ana.Do("/challenge submit cup/1 tokens=lots", submission).Says("takes a whole number")
	ana.Do("/challenge submit cup/1", submission).Says("passed 0 of 4")
	wantCells(t, exported(t, w, "cup/1")["ana"], map[string]string{"agent": "'=1+1", "tokens": "18446744073709551615"})
}
