package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
	"github.com/agon-chat/agon/session"
)

// It reads the requests as they came over the wire, from a student's whole
// session and a regrade, and wants each text exactly where it belongs.
func TestWhoReadsWhat(t *testing.T) {
	on(t, all, func(t *testing.T, s *site) {
		s.createCourse()
		student := s.person("xiomara")
		student.do("alias Quetzal")
		s.agentSays("Dust storms rattle the dome. " + theme + " " + opening)
		student.begin("week1")
		student.say(weakTurn)
		student.say(firstTurn)
		student.say(secondTurn).says(answerTo(3))
		s.teacher().do("admin regrade week1")
		row := s.record("week1", student)

		agent := []session.Call{session.CallAgent}
		follower := []session.Call{session.CallCheckpoints}
		graders := []session.Call{session.CallVerdict, session.CallDimensions}
		readers := map[string][]session.Call{
			scenario:       slices.Concat(agent, follower, graders),
			theme:          agent,
			criteria:       graders,
			"Zanzibar":     nil, // the description
			"xiomara":      nil,
			"Quetzal":      nil,
			"example.edu":  nil,
			row["user_id"]: nil,
		}
		calls := map[session.Call]int{}
		for _, r := range s.model.Received() {
			call := callOf(t, r.Body)
			calls[call]++
			for text, allowed := range readers {
				if has, may := strings.Contains(r.Body, text), slices.Contains(allowed, call); has != may {
					t.Errorf("%q in a request for %s: %t, want %t", text, call, has, may)
				}
			}
			if call != session.CallAgent && (strings.Contains(r.Body, "Dust storms") || strings.Contains(r.Body, "Mars")) {
				t.Errorf("the agent's narrative reached a request for %s", call)
			}
		}
		if calls[session.CallAgent] != 4 || calls[session.CallCheckpoints] != 3 || calls[session.CallVerdict] != 2 || calls[session.CallDimensions] != 2 {
			t.Errorf("the calls were %v, want an opening, two for each of three turns, and two for each of two gradings", calls)
		}
	})
}

// A mention puts a classmate's id into the message, though the student typed none.
func TestAMentionInATurnGivesTheModelNoID(t *testing.T) {
	on(t, []platform{onDiscord}, func(t *testing.T, s *site) {
		ana := s.studying()
		id := s.service.(interface{ UserID(fakechat.Person) string }).UserID("bartholomew")
		ana.say("I agree with <@" + id + "> about the bus.").says(answerTo(1))
		for _, r := range s.model.Received() {
			if strings.Contains(r.Body, id) || strings.Contains(r.Body, "bartholomew") {
				t.Errorf("a request for %s names the classmate", callOf(t, r.Body))
			}
		}
	})
}

// callOf returns the name of a request's schema.
func callOf(t *testing.T, body string) session.Call {
	var request struct {
		Format struct {
			Schema struct{ Name session.Call } `json:"json_schema"`
		} `json:"response_format"`
	}
	if err := json.Unmarshal([]byte(body), &request); err != nil {
		t.Fatal(err)
	}
	return request.Format.Schema.Name
}
