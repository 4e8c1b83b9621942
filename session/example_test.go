package session_test

import (
	"fmt"
	"log"
	"time"

	"github.com/agon-chat/agon/session"
)

// answers stands in for a Model, to which s.Request() would be put.
var answers = map[session.Call]string{
	session.CallAgent:       `{"reply": "Tell me what you think, and why.", "plain": "Asks for reasons."}`,
	session.CallCheckpoints: `{"checkpoints": [{"id": "position", "reason": "Chooses.", "quote": "keep the night bus", "met": true}]}`,
}

func Example() {
	now := time.Date(2027, 1, 11, 9, 0, 0, 0, time.UTC)
	brief := session.Brief{Type: session.Socratic, Scenario: "The town can pay for one of two bus routes."}
	s, err := session.New(brief, session.Terms{TimeLimit: 10 * time.Minute}, now)
	if err != nil {
		log.Fatal(err)
	}
	work := func() {
		for step := s.Next(); step.Call != "" || step.Reply != nil; step = s.Next() {
			if step.Reply != nil {
				fmt.Println(step.Reply.Kind, step.Reply.Milestones, step.Reply.Text)
				s.Delivered(step.Revision, now)
			} else if err := s.Answer(step.Revision, session.Response{Text: answers[step.Call]}); err != nil {
				log.Fatal(err)
			}
		}
	}

	work()
	now = now.Add(3 * time.Minute)
	s.Hear("Keep the night bus: its riders have no other way home.", now)
	work()
	fmt.Println("used", s.TimeUsed(now), "and the warning is due at", s.Next().Wake.Format(time.Kitchen))
	// Output:
	// opening [] Tell me what you think, and why.
	// turn [Took a position] Tell me what you think, and why.
	// used 3m0s and the warning is due at 9:08AM
}
