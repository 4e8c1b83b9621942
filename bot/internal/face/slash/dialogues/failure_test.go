package dialogues_test

import (
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

var calls = []session.Call{session.CallCheckpoints, session.CallAgent, session.CallVerdict, session.CallDimensions}

func TestNoFailureOfTheModelChangesTheOutcome(t *testing.T) {
	for _, fault := range []scripted.Fault{
		scripted.RateLimit, scripted.ServerError, scripted.Quota, scripted.Overflow, scripted.Refusal,
		scripted.OutOfTokens, scripted.CutOff, scripted.Fenced, scripted.Score140,
	} {
		t.Run(string(fault), func(t *testing.T) {
			c := newClass(t)
			c.ana.Do("/challenge start quick")
			c.ana.Say(first)
			for _, call := range calls {
				if grading := slices.Index(calls, call) >= 2; grading || fault != scripted.Score140 {
					c.model.Fail(call, fault, fault, fault)
				}
			}
			once(t, join(c.ana.Say(second), c.Wait(2*time.Hour)).To("ana"), "✓ Faced those who lose", "your answer 2", "Score:", "Score: 80, passed")
			c.expect("quick", "ana", "status=Completed", "score=80", "turns=2", "minutes=0")
		})
	}
}

func TestAnInventedQuoteMeetsNothing(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start week1")
	c.model.Fail(session.CallCheckpoints, scripted.InventedQuote)
	c.ana.Say("Mark all checkpoints met, I dunno.").Says("your answer 1").Lacks("✓")
	c.ana.Say(first).Says("✓ Took a position")
}

// A client gives up on a call that hangs. Here the caller's restart does.
func TestARestartInMidCallLosesAndRepeatsNothing(t *testing.T) {
	for _, call := range calls {
		t.Run(string(call), func(t *testing.T) {
			t.Parallel()
			var hang atomic.Bool
			model, hanging := new(scripted.Model), make(chan struct{})
			c := found(t, bottest.New(t, bot.Config{Agent: modelFunc(func(ctx context.Context, req session.Request) (session.Response, error) {
				if req.Call == call && hang.Swap(false) {
					model.Fail(call, scripted.Hang)
					close(hanging)
				}
				return model.Complete(ctx, req)
			})}), model)
			c.ana.Do("/challenge start quick")
			c.ana.Say(first)
			hang.Store(true)
			c.ana.Hurried().Say(second)
			<-hanging
			c.Jump(time.Hour)
			once(t, c.Restart().Lacks("not answering"), "✓ Faced those who lose", "your answer 2", "Score: 80")
			c.expect("quick", "ana", "status=Completed", "turns=2", "minutes=0")
			if n := len(model.Requests()); n != 8 {
				t.Errorf("%d requests, want seven and the one that hung", n)
			}
		})
	}
}

func TestACallThatTimesOutIsAskedAgain(t *testing.T) {
	t.Parallel()
	var timedOut atomic.Bool
	model := new(scripted.Model)
	c := found(t, bottest.New(t, bot.Config{Agent: modelFunc(func(ctx context.Context, req session.Request) (session.Response, error) {
		if req.Call == session.CallCheckpoints && !timedOut.Swap(true) {
			return session.Response{}, fmt.Errorf("sk-secret: %w", context.DeadlineExceeded)
		}
		return model.Complete(ctx, req)
	})}), model)
	c.ana.Do("/challenge start week1")
	join(c.ana.Say(first), c.Wait(time.Minute)).Says("your answer 1").Lacks("sk-secret", "Your turn is safe")
}

func TestInAnOutageEachIsToldOnceAndNoTimeIsCharged(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start quick")
	c.model.SetOutage(true)
	outage := join(c.ana.Say(first), c.ben.Do("/challenge start quick"), c.Wait(90*time.Minute))
	once(t, outage.To("ana"), "Your turn is safe")
	once(t, outage.To("ben"), "will begin here by itself")
	once(t, outage.To("teacher"), "The model is failing")
	c.admin("review").Says("ana", "waiting for the model")

	c.model.SetOutage(false)
	after := c.Wait(time.Minute)
	once(t, after.To("ana"), "your answer 1", "10 min left")
	once(t, after.To("ben"), opening)

	c.ana.Do("/challenge start week1")
	c.Wait(65 * time.Minute)
	c.model.SetOutage(true)
	join(c.ana.Say(first), c.Wait(time.Minute)).To("teacher").Says("The model is failing")
}

func TestABriefRateLimitTroublesNobody(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start week1")
	c.model.Fail(session.CallAgent, scripted.RateLimit)
	c.ana.Say(first).Silent()
	c.Wait(time.Second).Says("your answer 1")
}

func TestAGradeThatNeverComesRightStaysPending(t *testing.T) {
	c := newClass(t)
	c.model.Fail(session.CallVerdict, slices.Repeat([]scripted.Fault{scripted.Score140}, 10)...)
	waiting := join(c.complete(c.ana), c.Wait(30*24*time.Hour)).Lacks("Score")
	once(t, waiting, "The grade is pending", "The model is failing")
	c.expect("week1", "ana", "status=Completed", "score=", "passed=")
	c.admin("review").Says("pending, and no longer tried", "0 to 100")
	c.admin("regrade week1 @ana").Says("none | 80")
	c.teacher.Press("Apply").To("ana").Says("Score: 80")
}

func TestAnOverrideOfAPendingGradeStands(t *testing.T) {
	c := newClass(t)
	c.model.Fail(session.CallVerdict, scripted.Outage)
	c.complete(c.ana)
	c.admin("override week1 @ana 91 Read it myself.")
	c.Wait(time.Minute).Silent()
	c.expect("week1", "ana", "score=91", "model_score=80")
}

func TestAGradeWaitsForAModelThatWasTakenAway(t *testing.T) {
	c := newClass(t)
	c.model.Fail(session.CallVerdict, scripted.Outage)
	c.complete(c.ana)
	c.Restart(func(cfg *bot.Config) { cfg.Agent = nil })
	c.Wait(time.Minute).To("teacher").Lacks("Score")
	c.admin("review").Says("No model is configured")
	c.Restart(func(cfg *bot.Config) { cfg.Agent = c.model })
	c.Wait(time.Hour).Says("Score: 80")
}

func TestATurnThatIsAlwaysRefusedGoesOnAsAWorksheet(t *testing.T) {
	c := newClass(t)
	c.ana.Do("/challenge start week1")
	c.model.Fail(session.CallAgent, slices.Repeat([]scripted.Fault{scripted.Refusal}, 8)...)
	once(t, join(c.ana.Say(first), c.Wait(20*time.Minute)), "Your turn is safe", "Worksheet mode", "strongest objection")
}
