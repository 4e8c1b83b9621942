package talk

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/course"
	"github.com/agon-chat/agon/bot/internal/dialogue/record"
	"github.com/agon-chat/agon/bot/internal/job"
	"github.com/agon-chat/agon/session"
)

// A session has at most one askJob, which puts whatever question is next.
const askJob job.Kind[record.Ref] = "dialogue.ask"

func askLane(s *course.Scope, r record.Ref) job.Lane { return r.Lane(s, job.Model, "ask") }

// needsModel leaves the opening until there is somewhere to say it, and a
// first grade to a regrade that got there before it.
func needsModel(at *record.Attempt) bool {
	begun := at.Line.Conversation != "" || len(at.Session.Transcript) > 0
	return at.Session.Next().Call != "" && begun && !at.Trouble.GaveUp && len(at.Grades) == 0
}

// ask puts a session's questions to the models. The two of a turn, and of a
// grade, share one job, so that the second does not queue behind the class.
func (h Host) ask(ctx context.Context, run *job.Run, ref record.Ref) error {
	for !run.Finished() {
		var (
			at       *record.Attempt
			found    bool
			platform chat.Platform
		)
		err := course.View(ctx, run, func(s *course.Scope) error {
			at, found = record.Get(s, ref)
			platform = h.Platforms[s.Course.Platform]
			return nil
		})
		if err != nil {
			return err
		}
		if !found || !needsModel(at) || h.Agent == nil && at.UnderWay() {
			// A message may have come since, and counted on this job.
			return course.Finish(ctx, run, func(s *course.Scope) error { return h.change(s, ref, func(*record.Attempt) {}) })
		}
		if err := h.askOnce(ctx, run, at, platform); err != nil {
			return err
		}
	}
	return nil
}

func (h Host) askOnce(ctx context.Context, run *job.Run, asked *record.Attempt, platform chat.Platform) error {
	step := asked.Session.Next()
	resp, err := h.complete(ctx, asked, platform)
	if err != nil && ctx.Err() != nil {
		return err
	}
	if err == nil {
		// Tried on this copy, to learn whether the job ends with it.
		err = asked.Session.Answer(step.Revision, resp)
	}
	commit := course.Update
	if err == nil && asked.Session.Next().Call == "" {
		commit = course.Finish
	}
	var later error
	unsaved := commit(ctx, run, func(s *course.Scope) error {
		later = nil
		record.Find(s, asked.Assignment).Spend(s, resp.Usage)
		return h.change(s, asked.Ref, func(at *record.Attempt) {
			if at.Session.Next().Revision != step.Revision || len(at.Grades) > 0 {
				return
			}
			failure := err
			if failure == nil {
				failure = at.Session.Answer(step.Revision, resp)
			}
			if failure != nil {
				later = failed(s, at, asModelError(failure))
			} else {
				at.Trouble = record.Trouble{Told: at.Trouble.Told}
			}
		})
	})
	return cmp.Or(unsaved, later)
}

func (h Host) complete(ctx context.Context, at *record.Attempt, platform chat.Platform) (session.Response, error) {
	req, model := at.Session.Request(), h.Judge
	if req.Call == session.CallAgent {
		model = h.Agent
	}
	if model == nil {
		return session.Response{}, &session.ModelError{Failure: session.FailSetup, Reason: "No model is configured, and a dialogue is waiting for its grade. Set AGON_MODEL, or score it yourself.", RetryAfter: time.Hour}
	}
	if typist, ok := platform.(chat.Typist); ok && at.Live() && at.Line.Conversation != "" && at.Trouble.Reason == "" {
		defer showTyping(ctx, typist, at.Line.Conversation)()
	}
	return model.Complete(ctx, req)
}

const (
	typingLasts   = 8 * time.Second
	typingTimeout = 2 * time.Second
)

// showTyping keeps the typing sign up until stop is called. Stop waits for a
// sign that is on its way, which would otherwise land after the reply.
func showTyping(ctx context.Context, typist chat.Typist, conversation chat.ChannelID) (stop func()) {
	done := make(chan struct{})
	var showing sync.WaitGroup
	showing.Go(func() {
		for {
			once, cancel := context.WithTimeout(ctx, typingTimeout)
			typist.Typing(once, conversation)
			cancel()
			select {
			case <-done:
				return
			case <-time.After(typingLasts):
			}
		}
	})
	return func() {
		close(done)
		showing.Wait()
	}
}
