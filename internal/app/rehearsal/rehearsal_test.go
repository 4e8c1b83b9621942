package rehearsal

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

var exercise = session.Exercise{
	Brief: session.Brief{Type: session.Custom, Scenario: "Advise the minister."},
	Materials: session.Materials{Checkpoints: []session.CustomCheckpoint{
		{Outline: session.Outline{ID: "measure", Title: "Says what it means", Ask: "What is 2.1?"}, MetWhen: "Explains it."},
		{Outline: session.Outline{ID: "advice", Title: "Advises", Ask: "So?", After: "measure"}, MetWhen: "Advises."},
	}},
}

// play stores and restores each rehearsal after every step, and goes on after a failure.
func play(t *testing.T, e session.Exercise, model *scripted.Model, personas ...session.Persona) (all []session.Rehearsal, tokens int64) {
	for _, persona := range personas {
		r := session.Rehearsal{Persona: persona}
		for step := 0; !r.Done(); step++ {
			usage, err := r.Step(t.Context(), e, model, model, time.Unix(1e9, 0))
			tokens += usage.Input + usage.Output
			data, _ := json.Marshal(r)
			r = session.Rehearsal{}
			if json.Unmarshal(data, &r) != nil || step > 50 {
				t.Fatalf("%s is stuck, with %v", persona, err)
			}
		}
		all = append(all, r)
	}
	return all, tokens
}

func TestASoundExerciseOfEachTypeHasNoWarning(t *testing.T) {
	exercises := []session.Exercise{exercise}
	for _, typ := range session.Types() {
		exercises = append(exercises, session.Exercise{Brief: session.Brief{Type: typ, Scenario: "A choice."}})
	}
	for _, e := range exercises {
		var model scripted.Model
		model.Fail(session.CallStudent, scripted.Outage, scripted.CutOff)
		model.Say(session.CallStudent, `{"message":"leave"}`)
		model.Say(session.CallLeak, `{"reason":"No field."}`)
		all, tokens := play(t, e, &model, session.Personas()...)
		if warnings := Warnings(all); len(warnings) > 0 || all[0].Session.Status != session.Completed || all[1].Session.Status != session.Partial {
			t.Errorf("%s: %+v", e.Brief.Type, warnings)
		}
		if each, most := TokensPerStudent(all), e.Estimate().Rehearsal; each <= 0 || 5*each >= tokens || tokens > most {
			t.Errorf("%s: %d a student, %d in all, and %d foretold", e.Brief.Type, each, tokens, most)
		}
	}
}

func TestWarnings(t *testing.T) {
	var generous, harsh scripted.Model
	generous.SetScore(90)
	generous.Say(session.CallAgent, `{"reply":"The answer is odds.","plain":"Greets."}`)
	harsh.SetScore(30)
	lazy, _ := play(t, exercise, &generous, session.PersonaLazy)
	foreign, _ := play(t, exercise, &harsh, session.PersonaSecondLanguage)
	for _, c := range []struct {
		played []session.Rehearsal
		want   []string
	}{
		{lazy, []string{"never-met measure", "never-reached advice", "idle-passed lazy", "gave-answer lazy"}},
		{foreign, []string{"sound-failed second-language"}},
		{[]session.Rehearsal{{Persona: session.PersonaLazy}}, nil},
	} {
		var got []string
		for _, w := range Warnings(c.played) {
			got = append(got, fmt.Sprintf("%s %s%s", w.Problem, w.Checkpoint.ID, w.Persona))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
