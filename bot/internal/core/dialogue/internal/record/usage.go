package record

import (
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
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

// Spend adds to an assignment's cost.
func (as Assignment) Spend(s *course.Scope, tokens session.Usage) {
	if tokens == (session.Usage{}) {
		return
	}
	u := UsageOf(s, as.ID)
	u.Input += max(0, tokens.Input)
	u.Cached += max(0, tokens.Cached)
	u.Output += max(0, tokens.Output)
	usages.Put(s.Tx, s.Key(string(as.ID)), u)
	if as.OverBudget(s) {
		as.BudgetReached(s)
	}
}

// OverBudget reports whether the assignment has used up its budget.
func (as Assignment) OverBudget(s *course.Scope) bool {
	return as.Budget > 0 && UsageOf(s, as.ID).Total() >= as.Budget
}

// A BudgetNotice tells staff that an assignment has used up its budget.
type BudgetNotice struct {
	Assignment   course.Activity
	Budget, Used int64
}

// BudgetReached tells staff, once for each budget that they set.
func (as Assignment) BudgetReached(s *course.Scope) {
	u := UsageOf(s, as.ID)
	if u.ToldOf != as.Budget {
		u.ToldOf = as.Budget
		usages.Put(s.Tx, s.Key(string(as.ID)), u)
		s.Notify(BudgetNotice{as.Activity, as.Budget, u.Total()})
	}
}

// A FailureNotice tells staff why the model fails.
type FailureNotice struct{ Reason string }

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
		s.Notify(FailureNotice{failure.Reason})
	}
	failures.Put(s.Tx, key, s.Now)
}
