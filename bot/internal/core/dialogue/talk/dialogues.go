// Package talk holds dialogues: it joins a session's rules to its student, the
// model and the clock.
//
// Whatever happens to a session, be it a message, a model's answer, a delivery
// or a timer, takes one transaction and ends in [Dialogues.advance]. That stores the
// session, asks it what it needs next, and sets going whatever is not yet under
// way. So a step that is repeated, overtaken or cut off by a restart does no harm.
package talk

import (
	"errors"
	"fmt"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/scheduler"
	"github.com/agon-chat/agon/session"
)

// Dialogues holds the dialogues of all courses.
type Dialogues struct {
	Agent, Judge session.Model // nil in worksheet mode
	Scheduler    *scheduler.Scheduler
}

// Jobs returns the handlers of the jobs.
func (d Dialogues) Jobs() []job.Handler {
	return []job.Handler{
		askJob.Handle(job.Worker[record.Ref]{Run: d.ask, Parked: course.OnParked(d.giveUp)}),
		course.Step(waitJob, d.explainWait),
		readJob.Handle(job.Worker[message]{Run: d.read, Parked: course.OnParked(d.unreadable)}),
		course.Deadline(wakeJob, d.wake),
		rereadJob.Handle(job.Worker[deadline]{Run: d.reread, Parked: course.OnParked(d.tick)}),
	}
}

// Erase deletes a person's attempts, and stops their jobs.
func Erase(s *course.Scope, user course.MemberID) {
	for _, at := range record.EverythingOf(s, user) {
		discard(s, at)
	}
}

func discard(s *course.Scope, at *record.Attempt) {
	for _, lane := range append(readLanes(s, at.Ref),
		at.Lane(s, job.Model, "ask"), at.Lane(s, job.Grading, "ask"), wakeLane(s, at.Ref), waitLane(s, at.Ref),
		rereadLane(s, at),
	) {
		job.Cancel(s.Tx, lane)
	}
	at.Delete(s)
}

// Check returns an error if a session needs something that nothing will bring.
func Check(s *course.Scope) error {
	var errs []error
	for _, at := range record.Everything(s) {
		step, link := at.Session.Next(), at.Link
		for lack, found := range map[string]bool{
			"a model":    needsModel(at) && !job.Pending(s.Tx, askLane(s, at)) && !job.Pending(s.Tx, at.Lane(s, job.Model, "ask")),
			"its timer":  !step.Wake.IsZero() && link.Unread == 0 && !job.Pending(s.Tx, wakeLane(s, at.Ref)) && !job.Pending(s.Tx, rereadLane(s, at)),
			"a download": link.Unread > 0 && !slices.ContainsFunc(readLanes(s, at.Ref), func(l job.Lane) bool { return job.Pending(s.Tx, l) }),
			"a delivery": step.Reply != nil && link.Sending != step.Revision && !link.Greeting && (at.Live() || at.Session.Over()),
		} {
			if found {
				errs = append(errs, fmt.Errorf("session %d is stuck for want of %s", at.ID, lack))
			}
		}
	}
	return errors.Join(errs...)
}

// Work reports whether a person has an attempt, and whether they have one at an assignment that is still open for them.
func Work(s *course.Scope, user course.MemberID) (some, open bool) {
	for _, at := range record.EverythingOf(s, user) {
		if a, ok := s.Activity(at.Assignment); ok {
			some = true
			open = open || !a.Withdrawn && !s.Terms(a, user).Closed(s.Now)
		}
	}
	return some, open
}

// Retire gives up a person's sessions under way.
func (d Dialogues) Retire(s *course.Scope, user course.MemberID) error {
	for _, at := range record.EverythingOf(s, user) {
		if abandoned := at.Session.Abandon(s.Now); abandoned {
			d.advance(s, at)
		}
	}
	return nil
}
