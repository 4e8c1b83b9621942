package insights

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/scheduler"
	"github.com/agon-chat/agon/session"
)

// A Reader has the use cases that have a model read a class's work.
type Reader struct {
	Judge     session.Model // nil if there is none
	Scheduler *scheduler.Scheduler
}

// Jobs returns the handlers of the jobs.
func (r Reader) Jobs() []job.Handler {
	return []job.Handler{
		tagJob.Handle(job.Worker[tagTask]{Run: r.tag, Parked: course.OnParked(func(s *course.Scope, t tagTask) error {
			t.done(s)
			return nil
		})}),
		discoverJob.Handle(job.Worker[course.ActivityID]{Run: r.discover, Parked: course.OnParked(func(s *course.Scope, id course.ActivityID) error {
			d, _ := discoveries.Get(s.Tx, s.Key(string(id)))
			d.stop(s, record.OwnFault)
			return nil
		})}),
	}
}

// ErrOverBudget is the cause of a refusal to read more work for an assignment that has used its budget.
const ErrOverBudget refusal.Cause = "the budget is used up"

// mayRead refuses if there is no model, or no budget for it.
func (r Reader) mayRead(s *course.Scope, as record.Assignment) error {
	switch {
	case r.Judge == nil:
		return refusal.Conflict("Reading the class's work needs a model, and the bot has none.")
	case as.OverBudget(s):
		return refusal.Limit("`%s` has used its budget of %s, so the model reads no more of it.",
			as.ID, phrase.Count(as.Budget, "token", "tokens")).Because(ErrOverBudget)
	}
	return nil
}

// Erase takes a person's words out of every discovery, and forgets that they wait to hear of any reading.
func Erase(s *course.Scope, user course.MemberID) {
	for _, d := range discoveries.All(s.Tx, s.Key()) {
		d.Erase(string(user))
		d.Edits++
		d.Queue = slices.DeleteFunc(d.Queue, func(r record.Ref) bool { return r.User == user })
		if d.By == user {
			d.By, d.ReplyTo = "", course.Address{}
		}
		d.save(s)
	}
	for key, c := range countings.Scan(s.Tx, s.Key()) {
		if c.By == user {
			countings.Delete(s.Tx, key)
		}
	}
}
