package record

import (
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/session"
	"github.com/agon-chat/agon/store"
)

// Usage is what an assignment, or the course's previews, have cost.
type Usage struct {
	session.Usage
	// ToldOf is the last budget of which staff were told that it is used up.
	ToldOf int64 `json:"told_of,omitempty"`
}

// Total returns the tokens that count against a budget.
func (u Usage) Total() int64 { return u.Input + u.Output }

var usages = store.NewTable[Usage]("dialogue.usage")

// UsageOf returns what has been spent on an assignment or, with no id, on previews.
func UsageOf(s *course.Scope, id course.ActivityID) Usage {
	u, _ := usages.Get(s.Tx, s.Key(string(id)))
	return u
}

// Spend adds to an assignment's cost, and reports whether its budget is used
// up. Staff are told of that once for each budget that they set.
func (as Assignment) Spend(s *course.Scope, tokens session.Usage) (usedUp bool) {
	before := UsageOf(s, as.ID)
	u := before
	u.Input, u.Cached, u.Output = u.Input+max(0, tokens.Input), u.Cached+max(0, tokens.Cached), u.Output+max(0, tokens.Output)
	usedUp = as.Budget > 0 && u.Total() >= as.Budget
	if usedUp && u.ToldOf != as.Budget {
		u.ToldOf = as.Budget
		m := view.Say("*%s* has used its budget of %s. Dialogues under way will be finished and graded, but no new one can start.", as.Title, view.Count(as.Budget, "token", "tokens"))
		m.Line("To go on, use `/challenge-admin set %s budget=%d`, or any other figure.", as.ID, 2*u.Total())
		s.TellStaff(m.Button("Usage", "admin course usage"))
	}
	if u != before {
		usages.Put(s.Tx, s.Key(string(as.ID)), u)
	}
	return usedUp
}

// calm is how long a model must go without failing for its next failure to be news.
const calm = time.Hour

// failures holds when a course last met each kind.
var failures = store.NewTable[time.Time]("dialogue.failure")

// NoteFailure tells staff why the model fails, once for as long as it goes on.
// Without tell, it only notes that a failure which they know of still goes on.
func NoteFailure(s *course.Scope, failure *session.ModelError, tell bool) {
	key := s.Key(string(failure.Failure))
	if last, _ := failures.Get(s.Tx, key); s.Now.Sub(last) > calm {
		if !tell {
			return
		}
		m := view.Say("The model is failing:").Quote(failure.Reason)
		m.Line("Students' turns are safe and their clocks stand still. The bot keeps trying, and all goes on by itself once the model answers.")
		s.TellStaff(m.Button("Review", "admin review"))
	}
	failures.Put(s.Tx, key, s.Now)
}
