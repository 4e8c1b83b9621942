package grade

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/scheduler"
	"github.com/agon-chat/agon/session"
)

// A Grader has the use cases about grades that need a model or move a timer.
type Grader struct {
	Judge     session.Model // nil if there is none
	Scheduler *scheduler.Scheduler
	// Extended moves an assignment's timers after its extensions have changed.
	Extended func(*course.Scope, course.Activity) error
}

// Jobs returns the handlers of the jobs.
func (g Grader) Jobs() []job.Handler {
	return []job.Handler{
		course.Step(releaseJob, releaseWhenDue),
		course.Step(closeJob, noteClose),
		regradeJob.Handle(job.Worker[regradeTask]{Run: g.assess, Parked: course.OnParked(func(s *course.Scope, t regradeTask) error {
			propose(s, t, proposal{Failure: record.OwnFault})
			return nil
		})}),
	}
}
