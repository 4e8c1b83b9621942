package scripted_test

import (
	"errors"
	"testing"
	"time"

	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

var brief = session.Brief{Type: session.Socratic, Scenario: "The ward or the unit?"}

// talk says each message in turn.
func talk(t *testing.T, model *scripted.Model, messages ...string) *session.Session {
	t.Helper()
	now := time.Date(2027, 1, 11, 9, 0, 0, 0, time.UTC)
	s, err := session.New(brief, session.Terms{}, now)
	for ; err == nil; now = now.Add(time.Second) {
		switch step := s.Next(); {
		case step.Call != "":
			var resp session.Response
			if resp, err = model.Complete(t.Context(), s.Request()); err == nil {
				err = s.Answer(step.Revision, resp)
			}
		case step.Reply != nil:
			s.Delivered(step.Revision, now)
		case len(messages) == 0:
			return s
		default:
			s.Hear(messages[0], now)
			messages = messages[1:]
		}
	}
	t.Fatal(err)
	return nil
}

func TestAStuckTurnMeetsNothingAndCostsMarks(t *testing.T) {
	s := talk(t, &scripted.Model{}, "Dunno, really.", "I would fund the unit.", "The valley keeps a midwife.")
	if m, _ := s.Milestone("position"); m.Turn != 2 || m.Quote != "I would fund the unit." {
		t.Errorf("position = %+v", m)
	}
	if s.Grade == nil || s.Grade.Score != 60 {
		t.Errorf("grade = %+v, want a third of the way from 80 to 20", s.Grade)
	}
}

func TestCuesWaitForTheirCall(t *testing.T) {
	var model scripted.Model
	model.Fail(scripted.AnyCall, scripted.InventedQuote)
	model.Say(session.CallAgent, `{"reply":"Hello, @everyone.","plain":"Greets."}`)
	s := talk(t, &model, "I would fund the unit.")
	if s.Transcript[0].Text != "Hello, @everyone." || len(s.Milestones) > 0 || len(model.Requests()) != 3 {
		t.Errorf("got %+v after %d requests", s.Record, len(model.Requests()))
	}
}

func TestOutageThenCueThenScore(t *testing.T) {
	var model scripted.Model
	model.SetOutage(true)
	model.Fail(session.CallVerdict, scripted.Quota)
	model.SetScore(0)
	transcript := []session.Line{{Speaker: session.Student, Text: "The unit."}}
	for _, want := range []session.Failure{session.FailUnavailable, session.FailQuota} {
		_, _, err := session.Assess(t.Context(), &model, brief, transcript)
		if failed, ok := errors.AsType[*session.ModelError](err); !ok || failed.Failure != want {
			t.Errorf("got %v, want %s", err, want)
		}
		model.SetOutage(false)
	}
	if grade, _, err := session.Assess(t.Context(), &model, brief, transcript); err != nil || grade.Score != 0 || grade.Passed {
		t.Errorf("got %+v, %v", grade, err)
	}
}
