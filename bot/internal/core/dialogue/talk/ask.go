package talk

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/scheduler"
	"github.com/agon-chat/agon/session"
)

// An askJob puts a session's next questions to the models.
const askJob job.Kind[record.Ref] = "dialogue.ask"

// askLane is where an attempt's next question waits: a grade waits behind everyone's turns.
func askLane(s *course.Scope, at *record.Attempt) job.Lane {
	if at.UnderWay() {
		return at.Lane(s, job.Model, "ask")
	}
	return at.Lane(s, job.Grading, "ask")
}

// needsModel leaves the opening until there is somewhere to say it, and a
// first grade to a regrade that got there before it.
func needsModel(at *record.Attempt) bool {
	begun := at.Link.Conversation != "" || len(at.Session.Transcript) > 0
	return at.Session.Next().Call != "" && begun && !at.Trouble.GaveUp && len(at.Grades) == 0
}

// hasQuestion reports whether an attempt has a question for the job of that lane.
func (d Dialogues) hasQuestion(s *course.Scope, at *record.Attempt, lane job.Lane) bool {
	return needsModel(at) && askLane(s, at) == lane && (d.Agent != nil || !at.UnderWay())
}

// ask puts a session's questions to the models. The two of a turn, and of a
// grade, share one job, so that the second does not queue behind the class.
func (d Dialogues) ask(ctx context.Context, run *job.Run, ref record.Ref) error {
	var (
		at       *record.Attempt
		wanted   bool
		platform chat.Platform
	)
	err := course.View(ctx, run, func(s *course.Scope) error {
		at, wanted = record.Get(s, ref)
		wanted = wanted && d.hasQuestion(s, at, run.Lane())
		if !wanted {
			return nil
		}
		platform = s.Platform(at.Address(s).Platform)
		return at.Attach(s)
	})
	if err != nil {
		return err
	}
	if !wanted {
		// A message may have come since, and counted on this job.
		return course.Finish(ctx, run, func(s *course.Scope) error { return d.change(s, ref, func(*record.Attempt) {}) })
	}
	caller := d.Scheduler.For(run.ID())
	for {
		at, err = d.askOnce(ctx, run, caller, at, platform)
		if err != nil || run.Finished() {
			return err
		}
		if !caller.MayGoOn() {
			return job.ErrRequeue
		}
	}
}

// askOnce makes one call and stores its outcome. It returns the attempt as that
// leaves it, and ends the job if the attempt has no further question for it.
func (d Dialogues) askOnce(ctx context.Context, run *job.Run, caller *scheduler.Caller, asked *record.Attempt, platform chat.Platform) (*record.Attempt, error) {
	revision := asked.Session.Next().Revision
	resp, callErr := d.complete(ctx, caller, asked, platform)
	if callErr != nil && (ctx.Err() != nil || errors.Is(callErr, job.ErrRequeue)) {
		return nil, callErr
	}
	var (
		at    *record.Attempt
		retry error
	)
	err := course.UpdateOrFinish(ctx, run, func(s *course.Scope) (done bool, err error) {
		record.Find(s, asked.Assignment).Spend(s, resp.Usage)
		var found bool
		at, found = record.Get(s, asked.Ref)
		if !found {
			return true, nil
		}
		if err := at.Attach(s); err != nil {
			return false, err
		}
		retry = nil
		if at.Session.Next().Revision == revision && len(at.Grades) == 0 {
			retry = takeAnswer(s, caller, at, resp, callErr)
		}
		d.advance(s, at)
		return !d.hasQuestion(s, at, run.Lane()), nil
	})
	return at, cmp.Or(err, retry)
}

// takeAnswer gives a session the outcome of its call. It returns the error
// with which the job waits, or nil for it to go straight on.
func takeAnswer(s *course.Scope, caller *scheduler.Caller, at *record.Attempt, resp session.Response, err error) error {
	if err == nil {
		err = at.Session.Answer(at.Session.Next().Revision, resp)
	}
	if err != nil {
		return failed(s, caller, at, scheduler.AsModelError(err))
	}
	at.Trouble = record.Trouble{Told: at.Trouble.Told}
	return nil
}

func (d Dialogues) complete(ctx context.Context, caller *scheduler.Caller, at *record.Attempt, platform chat.Platform) (session.Response, error) {
	req, model := at.Session.Request(), d.Judge
	if req.Call == session.CallAgent {
		model = d.Agent
	}
	if model == nil {
		return session.Response{}, &session.ModelError{Failure: session.FailSetup, Reason: "No model is configured, and a dialogue is waiting for its grade. Set AGON_MODEL, or score it yourself.", RetryAfter: time.Hour}
	}
	if typist, ok := platform.(chat.Typist); ok && at.Live() && at.Link.Conversation != "" && at.Trouble.Reason == "" {
		defer showTyping(ctx, typist, at.Link.Conversation)()
	}
	return caller.Model(model).Complete(ctx, req)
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
