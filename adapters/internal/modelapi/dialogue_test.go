package modelapi_test

import (
	"testing"
	"time"

	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

// dialogue plays a whole session against the scripted player, however model
// reaches it, and returns the requests.
func dialogue(t *testing.T, model session.Model, kind session.Type) (requests []session.Request) {
	t.Helper()
	now := time.Date(2027, 1, 11, 9, 0, 0, 0, time.UTC)
	s, err := session.New(session.Brief{Type: kind, Scenario: "The ward or the unit?"}, session.Terms{Theme: "On Mars."}, now)
	if err != nil {
		t.Fatal(err)
	}
	for s.Grade == nil {
		now = now.Add(time.Second)
		switch step := s.Next(); {
		case step.Reply != nil:
			s.Delivered(step.Revision, now)
		case step.Call == "":
			s.Hear("What changed: I chose the <unit>.\nWhy: it helps \"more\" babies.", now)
		default:
			requests = append(requests, s.Request())
			resp, err := model.Complete(t.Context(), s.Request())
			if err == nil {
				err = s.Answer(step.Revision, resp)
			}
			if err != nil {
				t.Fatalf("%s, %s: %v", kind, step.Call, err)
			}
		}
	}
	if s.Status != session.Completed || s.Grade.Score != scripted.FullScore {
		t.Errorf("%s ended as %s, with %d", kind, s.Status, s.Grade.Score)
	}
	return requests
}

func TestEveryTypeCanBeFinishedThroughEveryProvider(t *testing.T) {
	for _, noSchema := range []bool{false, true} {
		eachProvider(t, func(r rig) {
			r.server.Quirks.NoSchema = noSchema
			calls := 0
			for _, kind := range session.Types() {
				calls += len(dialogue(r.T, r.model, kind))
			}
			// A schema that a provider refuses would show as a further request.
			if noSchema {
				calls++
			}
			r.wantRequests(calls)
		})
	}
}
