package record

import (
	"cmp"
	"context"
	"errors"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/scheduler"
	"github.com/agon-chat/agon/session"
)

// OwnFault is the failure of background work whose job was given up.
const OwnFault = "the bot met a fault of its own"

// A Call is the outcome of a model call that no student waits for.
type Call struct {
	Assignment course.ActivityID // whose cost it adds to
	Usage      session.Usage
	Err        error
}

// Finish records what a call cost. If asking again could not change the outcome, it ends the job with conclude,
// whose failure is empty for a call that worked. Otherwise it returns the error with which the job waits.
func (c Call) Finish(ctx context.Context, run *job.Run, caller *scheduler.Caller, conclude func(s *course.Scope, failure string)) error {
	failed, known := errors.AsType[*session.ModelError](c.Err)
	reason, wait := "", c.Err
	switch {
	case c.Err == nil:
	case ctx.Err() != nil:
		return c.Err
	case known && (failed.Failure == session.FailBadAnswer || failed.Failure == session.FailTooLong):
		reason = failed.Reason
	default:
		if known {
			wait = caller.Retry(failed)
		}
		return cmp.Or(course.Update(ctx, run, func(s *course.Scope) error {
			Find(s, c.Assignment).Spend(s, c.Usage)
			if known {
				NoteFailure(s, failed, run.Tries() > 1) // a single failure is no news
			}
			return nil
		}), wait)
	}
	return course.Finish(ctx, run, func(s *course.Scope) error {
		Find(s, c.Assignment).Spend(s, c.Usage)
		conclude(s, reason)
		return nil
	})
}
