package grade

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/scheduler"
	"github.com/agon-chat/agon/session"
)

// A Grader has the commands and jobs about grades.
type Grader struct {
	Judge     session.Model // nil if there is none
	Scheduler *scheduler.Scheduler
	// Extended moves an assignment's timers after its extensions have changed.
	Extended func(*course.Scope, course.Activity) error
}

// Commands returns the commands.
func (g Grader) Commands() []*command.Command {
	some := command.Arg{Name: "assignment", Type: command.Activity, Of: course.Assignment, Help: "Only this assignment"}
	one := command.Arg{Name: "assignment", Type: command.Activity, Of: course.Assignment, Required: true, Help: "The assignment"}
	return []*command.Command{
		{Name: "appeal", Who: command.Member, Help: "Ask the staff to look at your grade again", Run: appeal,
			Args: []command.Arg{one, {Name: "text", Type: command.Text, Help: "What they should look at"}, {Name: "number", Type: command.Hidden}}},
		{Name: "review", Who: command.Staff, Archives: true, Help: "Sessions that are appealed, flagged, pending or cut short", Work: g.review,
			Args: []command.Arg{some, {Name: "from", Type: command.Hidden}, {Name: "restore", Type: command.Hidden}}},
		{Name: "release", Who: command.Staff, Archives: true, Help: "Show held-back grades to students", Work: release, Args: []command.Arg{one}},
		{Name: "override", Who: command.Staff, Help: "Give your own score; it outlives any regrade", Run: override, Args: []command.Arg{
			one,
			{Name: "user", Type: command.User, Required: true, Help: "The student"},
			{Name: "score", Required: true, Help: "0 to 100"},
			{Name: "reason", Type: command.Text, Required: true, Help: "The student reads it"},
			{Name: "attempt", Type: command.Key, Help: "Default: the one that counts"},
			{Name: "passed", Type: command.Key, Help: "yes or no; default yes from 60"},
		}},
		{Name: "regrade", Who: command.Staff, Help: "Grade again, and compare before anything changes", Work: g.regrade, Args: []command.Arg{
			one,
			{Name: "user", Type: command.User, Help: "Only this student"},
			{Name: "version", Type: command.Key, Help: "Whose criteria to use"},
			{Name: "apply", Type: command.Hidden}, {Name: "discard", Type: command.Hidden},
		}},
	}
}

// Jobs returns the handlers of the jobs.
func (g Grader) Jobs() []job.Handler {
	return []job.Handler{
		course.Step(releaseJob, releaseWhenDue),
		regradeJob.Handle(job.Worker[regradeTask]{Run: g.assess, Parked: course.Amends(func(s *course.Scope, t regradeTask) error {
			propose(s, t, proposal{Failure: "the bot met a fault of its own"})
			return nil
		})}),
	}
}
