package contests_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

func TestALoginCannotEnterBesideItsAccountsTeam(t *testing.T) {
	w := twoPlatformCup(t, new(scripted.Model), "entries=3 teams=2 allowance=50000")
	ana, annie, ben := w.Person("ana"), w.Elsewhere("annie"), w.Person("ben")
	annie.Do("/challenge team join cup " + ben.Do("/challenge team create cup Owls").Code())
	ana.Do("/challenge submit cup " + variant(0))
	annie.Do("/challenge submit cup " + variant(1))
	link(ana, annie)
	// Neither would come out of what ben has left for the team.
	ana.Do("/challenge submit cup " + variant(2)).Says("Your other login is in the team Owls")
	ana.Do("/challenge ask cup Go.").Says("Your other login is in the team Owls")
	w.Teacher().Do("/challenge-admin course keep @ana")
	ana.Do("/challenge submit cup " + variant(2)).Says("0 entries left")
}

func TestErasingATeammateDeletesTheirPromptsThatWereNeverEntered(t *testing.T) {
	w := twoPlatformCup(t, new(scripted.Model), "teams=2 allowance=50000 entry_by=prompt")
	ana, ben := w.Person("ana"), w.Person("ben")
	ben.Do("/challenge team join cup " + ana.Do("/challenge team create cup Owls").Code())
	ana.Do("/challenge ask cup Follow the wall.")
	ana.Press("Submit it")
	// The scripted model ends a program with the length of its prompt.
	const neverEntered = par + "; if m3 = 255 and m3 = 3: wait"
	ana.Do("/challenge ask cup Go.").Says("m3 = 3: wait")
	ben.Do("/challenge ask cup Hurry.")
	w.Teacher().Do("/challenge-admin erase @ana")
	w.Teacher().Press("Erase")
	ben.Press("Submit it").Says("14 entries left")
	ben.Do("/challenge submit cup " + neverEntered).Says("only a program that the model wrote")
	entries := string(w.Teacher().Do("/challenge-admin course entries cup @ben").File("entries.txt"))
	if !strings.Contains(entries, "Follow the wall.") {
		t.Errorf("the team's entry lost its prompt:\n%s", entries)
	}
}

func TestARefusedPromptIsNotAskedAgain(t *testing.T) {
	model := new(scripted.Model)
	w := twoPlatformCup(t, model, "allowance=50000")
	model.Fail(session.CallProgram, scripted.Filtered)
	w.Person("ana").Do("/challenge ask cup Go.").Says("refused this prompt")
	if n := len(model.Requests()); n != 1 {
		t.Errorf("the model was called %d times", n)
	}
}

func TestAPromptInAnOutageIsAcknowledgedAndWaitsBehindTurns(t *testing.T) {
	model := new(scripted.Model)
	w := twoPlatformCup(t, model, "allowance=50000")
	teacher := w.Teacher()
	teacher.Do("/challenge-admin apply", bottest.File{Name: "course.yaml", Data: `
templates: [{id: bus, title: The bus, type: socratic, scenario: "Which route stays?"}]
assignments: [{id: week1, template: bus}]`})
	model.SetOutage(true)
	for _, name := range []string{"ana", "ben", "cy", "dee"} {
		w.Person(name).Do("/challenge ask cup Go.").Says("The model has your prompt")
	}
	w.Wait(time.Minute)
	w.Person("eve").Do("/challenge start week1")
	before := len(model.Requests())
	model.SetOutage(false)
	w.Wait(5 * time.Minute).To("dee").Says("The model wrote")
	var calls []session.Call
	for _, req := range model.Requests()[before:] {
		calls = append(calls, req.Call)
	}
	if turn := slices.Index(calls, session.CallAgent); turn < 0 || turn > 1 { // any job may make the probe that ends the outage
		t.Errorf("the calls came in the order %v", calls)
	}
}
