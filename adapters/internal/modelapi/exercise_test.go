package modelapi_test

import (
	"testing"
	"time"

	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

func TestEveryCallOfACustomExerciseIsTaken(t *testing.T) {
	e := session.Exercise{
		Brief: session.Brief{Type: session.Custom, Scenario: "Advise the minister."},
		Materials: session.Materials{
			Checkpoints:    []session.CustomCheckpoint{{Outline: session.Outline{ID: "advice", Title: "Advises", Ask: "Well?"}, MetWhen: "Gives advice."}},
			Rubric:         session.Rubric{{ID: "reasons", Title: "Reasons", Levels: []session.Level{{Points: 0, Means: "None."}, {Points: 2, Means: "Some."}}}},
			Misconceptions: []session.Misconception{{ID: "odds-as-risk", Means: "Reads odds as risk."}},
		},
	}
	transcript := []session.Line{{Speaker: session.Student, Turn: 1, Text: "I hold odds-as-risk, and " + scripted.Myth + " big-is-true"}}
	eachProvider(t, func(r rig) {
		played := session.Rehearsal{Persona: session.PersonaStrong}
		for !played.Done() {
			if _, err := played.Step(r.Context(), e, r.model, r.model, time.Now()); err != nil {
				r.Fatal(err)
			}
		}
		if g := played.Session.Grade; g.Points != 2 || g.Flagged {
			r.Errorf("grade %+v", g)
		}
		if tags, _, err := e.Tag(r.Context(), r.model, transcript); err != nil || tags[0].Stance != session.StanceMistaken {
			r.Errorf("tags %+v, %v", tags, err)
		}
		if seen, _, err := e.Discover(r.Context(), r.model, nil, [][]session.Line{transcript}); err != nil || len(seen) != 1 {
			r.Errorf("sightings %+v, %v", seen, err)
		}
	})
}
