package command

import (
	"cmp"
	"context"
	"fmt"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
)

const workJob job.Kind[Request] = "command"

// queueWork leaves the rest of a call to a job. One person's run in order.
func (c *Call) queueWork() {
	workJob.Add(c.Tx, c.Lane(course.Requests(c.ReplyTo.Platform), "command", string(c.User.ID)), c.Request)
	c.promised = true
}

// Handler returns the handler of the job that does commands' Work.
func (r *Router) Handler() job.Handler {
	return workJob.Handle(job.Worker[Request]{
		Run: r.work,
		Parked: course.OnParked(func(s *course.Scope, req Request) error {
			req.ReplyTo.Platform = cmp.Or(req.ReplyTo.Platform, s.Course.Platform)
			c := &Call{Scope: s, Request: req}
			c.send(apology().Offer("Try again", "", req.action()))
			return nil
		}),
	})
}

func apology() *view.Message {
	return view.Say("That did not work, through a fault of the bot's, and was not saved. Please send it again, and tell the staff if it fails again.")
}

func (r *Router) work(ctx context.Context, run *job.Run, req Request) error {
	cmd, _, err := r.Table.Resolve(view.Action{Line: req.Line})
	if err != nil {
		return fmt.Errorf("stored command %q: %w", req.Line, err)
	}
	c := &Call{Request: req, command: cmd, run: run, env: r.Env}
	err = course.View(ctx, run, func(s *course.Scope) error {
		c.ReplyTo.Platform = cmp.Or(c.ReplyTo.Platform, s.Course.Platform)
		c.Scope, c.Platform = r.Env.Scope(nil, s.Now, s.Course), s.Platform(c.ReplyTo.Platform)
		return nil
	})
	if err == nil {
		err = cmd.Work(ctx, c)
	}
	if refused, ok := r.asRefusal(err); ok {
		return course.Finish(ctx, run, func(s *course.Scope) error {
			c.Scope = s
			c.send(c.withRetry(refused))
			return nil
		})
	}
	if err != nil || run.Finished() {
		return err
	}
	return c.Update(ctx, func() error { return nil })
}

// View gives a Work a transaction in which to read.
func (c *Call) View(ctx context.Context, fn func() error) error {
	return course.View(ctx, c.run, c.within(fn))
}

// Update gives a Work its one transaction in which to write. It sends the
// replies and ends the job, so it comes last.
func (c *Call) Update(ctx context.Context, fn func() error) error {
	replies := len(c.replies)
	return course.Finish(ctx, c.run, c.within(func() error {
		c.replies = c.replies[:replies] // in case it runs again
		if err := fn(); err != nil {
			return err
		}
		c.conclude(false)
		return nil
	}))
}

// within checks the caller's rights in a scope and runs fn there. Afterwards the call has its course, but no transaction.
func (c *Call) within(fn func() error) func(*course.Scope) error {
	return func(s *course.Scope) error {
		c.Scope = s
		defer func() { s.Tx = nil }()
		if err := c.admit(); err != nil {
			return err
		}
		return fn()
	}
}
