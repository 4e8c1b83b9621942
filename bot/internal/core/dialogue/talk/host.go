// Package talk holds dialogues: it joins a session's rules to the chat, the
// model and the clock.
//
// Whatever happens to a session, be it a message, a model's answer, a delivery
// or a timer, takes one transaction and ends in [Host.advance]. That stores the
// session, asks it what it needs next, and sets going whatever is not yet under
// way. So a step that is repeated, overtaken or cut off by a restart does no harm.
package talk

import (
	"errors"
	"fmt"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/scheduler"
	"github.com/agon-chat/agon/session"
)

// A Host holds the dialogues of all courses.
type Host struct {
	Agent, Judge session.Model // nil in worksheet mode
	Scheduler    *scheduler.Scheduler
	Platforms    map[chat.PlatformName]chat.Platform
}

// Commands returns the commands. Those about the live dialogue are anyone's,
// so that nobody with two courses is asked which they mean.
func (h Host) Commands() []*command.Command {
	which := command.Arg{Name: "session", Type: command.Hidden}
	return []*command.Command{
		{Name: "start", Who: command.Member, Help: "Begin a dialogue, in private", Run: h.start,
			Args: []command.Arg{{Name: "assignment", Type: command.Activity, Of: course.Assignment, Required: true, Help: "Such as week1"}}},
		{Name: "resume", Who: command.Member, Help: "Go back to a dialogue that you left", Run: h.resume,
			Args: []command.Arg{{Name: "assignment", Type: command.Activity, Of: course.Assignment, Help: "Which, if you left several"}, which, {Name: "anew", Type: command.Hidden}}},
		{Name: "leave", Who: command.Anyone, Help: "Pause your dialogue", Run: h.leave},
		{Name: "abandon", Who: command.Anyone, Help: "Give up your dialogue, ungraded", Run: h.abandon,
			Args: []command.Arg{which, {Name: "confirmed", Type: command.Hidden}}},
		{Name: "status", Who: command.Anyone, Help: "Turns, time and milestones so far", Run: status},
		{Name: "preview", Who: command.Staff, Help: "Play a template as a student would; it counts nowhere", Run: h.preview, Args: []command.Arg{
			{Name: "template", Required: true, Help: "Its draft, or a version", Complete: func(c *command.Call) []string { return template.IDs(c.Scope) }},
			{Name: "theme", Type: command.Key, Help: "A story to try it in"},
		}},
	}
}

// Jobs returns the handlers of the jobs.
func (h Host) Jobs() []job.Handler {
	return []job.Handler{
		askJob.Handle(job.Worker[record.Ref]{Run: h.ask, Parked: course.Amends(h.giveUp)}),
		course.Step(waitJob, h.explainWait),
		readJob.Handle(job.Worker[message]{Run: h.read, Parked: course.Amends(h.unreadable)}),
		course.Step(wakeJob, h.wake),
		rereadJob.Handle(job.Worker[deadline]{Run: h.reread, Parked: course.Amends(h.tick)}),
	}
}

// Listeners returns those that hear of deliveries.
func (h Host) Listeners() []outbox.Listener {
	return []outbox.Listener{course.Listen(greetingHook, h.greeted), course.Listen(delayHook, explainDelay), course.Listen(replyHook, h.delivered), record.Listener()}
}

// Erase deletes a person's attempts, and stops their jobs.
func Erase(s *course.Scope, user chat.UserID) {
	for _, at := range record.EverythingOf(s, user) {
		discard(s, at)
	}
}

func discard(s *course.Scope, at *record.Attempt) {
	for _, lane := range []job.Lane{
		at.Lane(s, job.Model, "ask"), at.Lane(s, job.Grading, "ask"), wakeLane(s, at.Ref), waitLane(s, at.Ref), readLane(s, at.Ref),
		rereadLane(s, at.Ref),
	} {
		job.Cancel(s.Tx, lane)
	}
	at.Delete(s)
}

// Check returns an error if a session needs something that nothing will bring.
func Check(s *course.Scope) error {
	var errs []error
	for _, at := range record.Everything(s) {
		step, line := at.Session.Next(), at.Line
		for lack, found := range map[string]bool{
			"a model":    needsModel(at) && !job.Pending(s.Tx, askLane(s, at)) && !job.Pending(s.Tx, at.Lane(s, job.Model, "ask")),
			"its timer":  !step.Wake.IsZero() && line.Unread == 0 && !job.Pending(s.Tx, wakeLane(s, at.Ref)) && !job.Pending(s.Tx, rereadLane(s, at.Ref)),
			"a download": line.Unread > 0 && !job.Pending(s.Tx, readLane(s, at.Ref)),
			"a delivery": step.Reply != nil && line.Sending != step.Revision && !line.Greeting && (at.Live() || at.Session.Over()),
		} {
			if found {
				errs = append(errs, fmt.Errorf("session %d is stuck for want of %s", at.ID, lack))
			}
		}
	}
	return errors.Join(errs...)
}
