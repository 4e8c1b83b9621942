package contests_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/coach"
)

var pilotPar = notation.FormatPrograms(challenge.ID(2001).Par())

func TestAPilotCupFromItsCardToItsPrograms(t *testing.T) {
	w, teacher, ana, _ := cup(t, "challenges=2001 programs=public closes=+1h")
	ana.Do("/challenge show cup/2001").Says("256 secret worlds", "[keeper]", "<worlds.png: ")
	ana.Press("Try the starter").Says("<run.gif: ")
	ana.Press("Submit it").Says("of 256 cases", "Rank 1 of 1", "15 entries left")
	ana.Do("/challenge entries cup").Says("[courier]", "[keeper]")
	if data := ana.Do("/challenge mydata").File(".json"); !bytes.Contains(data, []byte("[keeper]")) {
		t.Errorf("her data lacks the keeper: %s", data)
	}
	w.Wait(61 * time.Minute).Says("final standings")
	ana.Do("/challenge board cup")
	if text := string(ana.Press("Programs").File("programs.txt")); !strings.Contains(text, pilotPar) {
		t.Errorf("programs.txt is %q", text)
	}
	season := teacher.Do("/challenge-admin export cup json").Says("--overall cases").File(".zip")
	if n := len(must(zip.NewReader(bytes.NewReader(season), int64(len(season)))).File); n != 2 {
		t.Errorf("the season has %d files", n)
	}
}

func TestAProgramEntersTheChallengesThatItFits(t *testing.T) {
	_, _, ana, ben := cup(t, "challenges=1001,2001 cases=4 entries=1")
	ana.Do("/challenge submit cup/1001 [courier]\nif carrying: drop\n[keeper]\nelse: wait").Says("Line 3", "No entry was used")
	ana.Do("/challenge submit cup/1001", file("else: wait\nif carrying: route 30 1")).Says("Line 2", "no valves", "No entry was used")
	ana.Do("/challenge submit cup/2001", file(lean)).Says("Line 1", "needs 2 programs", "No entry was used")
	ana.Do("/challenge submit cup "+lean).Says("cup/1001", "Not entered in 2001, which this program does not fit")
	ana.Do("/challenge submit cup", file(variant(1))).Says("no entries left", "No entry was used")
	ana.Do("/challenge submit cup", file(pilotPar)).Says("cup/2001", "0 entries left", "Not entered in 1001, which")
	ben.Do("/challenge submit practice "+pilotPar).Says("2004", "Not entered in 1-32, 1001-1004")
}

func TestTryShowsTheWorldAskedFor(t *testing.T) {
	_, _, ana, _ := cup(t, "challenges=2001")
	want := must(coach.Watch(2001, 7, challenge.ID(2001).Par()...))
	if trace := ana.Do("/challenge try cup case=7 " + pilotPar).Says("World 7.").File("world-7-trace.txt"); string(trace) != want.Trace() {
		t.Errorf("the trace is %s", trace)
	}
	ana.Press("Next failure").Says("World ").Lacks("World 7.")
	ana.Do("/challenge try cup case=65 " + pilotPar).Says("from 1 to 64")
}

func TestACardsTrainingFileGivesTheScoreThatItStates(t *testing.T) {
	_, _, ana, _ := cup(t, "challenges=1")
	for _, id := range []int{1002, 2003} {
		card := ana.Do(fmt.Sprint("/challenge show ", id))
		var worlds []json.RawMessage
		if err := json.Unmarshal(card.File("training.json"), &worlds); err != nil {
			t.Fatal(err)
		}
		passed := 0
		for _, e := range worlds {
			if coach.Explain("", 1, must(habitat.NewWorld(must(habitat.ParseExperiment(e))))).Passed {
				passed++
			}
		}
		card.Says(fmt.Sprintf("passes %d of %d training worlds", passed, len(worlds)))
	}
}

func TestCheckShowsBothPrograms(t *testing.T) {
	text, record, err := bot.CheckFile(t.Context(), "", strings.NewReader(pilotPar))
	if err != nil || !strings.Contains(text, pilotPar) || !bytes.Contains(record, []byte(`"2":{"rules"`)) {
		t.Errorf("got %q, %s, %v", text, record, err)
	}
}
