// Package scheduler decides when the bot may call a model.
//
// The job queue keeps the order: turns before other work, and the oldest
// first. The scheduler is the queue's gate. It sees how each call ends, and
// holds jobs back in three ways:
//
//   - a limit on the calls in flight, which grows while the provider keeps up;
//   - a pause for everyone after a rate limit or in an outage, which a probe ends;
//   - after repeated rate limits, a pace at which the provider took calls.
//
// All that it knows is in memory, so each replica finds its own share of the provider.
package scheduler

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/internal/base/retries"
	"github.com/agon-chat/agon/session"
)

// untriedRate is how many calls a second are sent, at first, while more are in flight than the provider is known to take.
// The rate rises with that number, since a large class needs more calls than this.
const untriedRate = 200

// A Scheduler is shared by all the jobs that call a model.
type Scheduler struct {
	now func() time.Time
	log *slog.Logger
	// untried spaces out the calls that go beyond what the provider is known
	// to take, so that its first refusal arrives before the rest are sent.
	untried *rate.Limiter

	mu       sync.Mutex
	pending  int // calls that wait for untried
	sent     int64
	inFlight int
	// stale counts the calls in flight that were sent before the last pause ended,
	// up to number lastStale. They may hang for minutes, and so do not use up the limit.
	stale     int
	lastStale int64
	limit     limit
	pause     pause
	pace      pace
}

// New makes a Scheduler. MaxCalls caps the calls in flight; with 0, it starts low and finds the cap.
func New(maxCalls int, now func() time.Time, log *slog.Logger) *Scheduler {
	return &Scheduler{
		now: now, log: log, untried: rate.NewLimiter(untriedRate, 4),
		limit: newLimit(maxCalls), pause: pause{failedAt: map[int64]time.Time{}},
	}
}

// Admit is the queue's job.Gate.
func (s *Scheduler) Admit(running int) job.Admission {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.now()
	preparing := max(0, running-s.inFlight) // jobs that are about to call
	switch {
	case s.pause.on() && now.Before(s.pause.nextProbe):
		return job.Admission{Next: s.pause.nextProbe}
	case s.pause.on(): // calls that hang may fill the limit, and must not keep out a probe
		return job.Admission{Room: min(int(s.limit.highest)-running, 1-preparing), Newest: s.pause.probes%4 == 3}
	case now.Before(s.pace.next):
		return job.Admission{Next: s.pace.next}
	}
	return job.Admission{Room: min(s.allowed()-running, s.pace.allowance(now)-preparing)}
}

// allowed returns how many calls may be in flight.
func (s *Scheduler) allowed() int { return min(s.limit.calls()+s.stale, int(s.limit.highest)) }

// A Status is the scheduler's state at one moment.
type Status struct {
	InFlight, Limit int
	// Cause is the failure that calls are paused or paced for, or nil.
	Cause  *session.ModelError
	Paused bool
}

// Status returns the present state.
func (s *Scheduler) Status() Status {
	s.mu.Lock()
	defer s.mu.Unlock()
	st := Status{InFlight: s.inFlight, Limit: s.limit.calls(), Cause: s.pause.cause, Paused: s.pause.on()}
	if !st.Paused && s.pace.on(s.now()) {
		st.Cause = s.pace.cause
	}
	return st
}

// A Caller makes the calls of one try at one job.
type Caller struct {
	s      *Scheduler
	job    int64
	probed bool // one of its calls was a probe
}

// For returns a Caller for the job with that id.
func (s *Scheduler) For(job int64) *Caller { return &Caller{s: s, job: job} }

// MayGoOn reports whether the job may make another call at once. If not, the
// job should end its try with job.ErrRequeue.
func (c *Caller) MayGoOn() bool {
	s := c.s
	s.mu.Lock()
	defer s.mu.Unlock()
	// A job that made a probe may have started ahead of older jobs, so it must queue again.
	return !c.probed && !s.pause.on() && !s.now().Before(s.pace.next) && s.inFlight+s.pending < s.allowed()
}

// Retry returns the error with which the job waits after a failed call. In a
// pause the job keeps its place; a job that fails alone backs off alone.
func (c *Caller) Retry(failure *session.ModelError) error {
	if c.s.Status().Paused {
		return job.ErrRequeue
	}
	return job.Later(failure.RetryAfter, failure)
}

// Model returns a model whose calls the scheduler counts. During a pause it
// fails with job.ErrRequeue, and makes no call.
func (c *Caller) Model(model session.Model) session.Model { return scheduled{c, model} }

type scheduled struct {
	*Caller
	model session.Model
}

// A call is one request on its way.
type call struct {
	job      int64
	number   int64 // counts the calls in the order in which they were sent
	kind     session.Call
	began    time.Time
	inFlight int // when it began, itself included
	period   int // see pace.period
	probe    bool
}

func (m scheduled) Complete(ctx context.Context, req session.Request) (session.Response, error) {
	c, err := m.s.begin(ctx, m.job, req.Call)
	if err != nil {
		return session.Response{}, err
	}
	m.probed = m.probed || c.probe
	var failure *session.ModelError
	abandoned := true // if the model panics
	defer func() { m.s.end(c, failure, abandoned) }()
	resp, err := m.model.Complete(retries.Off(ctx), req)
	abandoned = err != nil && ctx.Err() != nil
	if err != nil {
		failure = AsModelError(err)
	}
	return resp, err
}

// AsModelError returns err as a ModelError. Any other error gets a general reason, since its own text
// is not fit for users.
func AsModelError(err error) *session.ModelError {
	if failure, ok := errors.AsType[*session.ModelError](err); ok {
		return failure
	}
	return &session.ModelError{Failure: session.FailUnavailable, Reason: "The model gave no answer."}
}

func (s *Scheduler) begin(ctx context.Context, jobID int64, kind session.Call) (call, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.inFlight+s.pending >= s.limit.proven && s.inFlight > 0 {
		s.pending++
		s.untried.SetLimit(rate.Limit(max(untriedRate, 2*s.limit.proven)))
		s.mu.Unlock()
		err := s.untried.Wait(ctx)
		s.mu.Lock()
		s.pending--
		if err != nil {
			return call{}, err
		}
	}
	now := s.now()
	if s.pause.on() && now.Before(s.pause.nextProbe) {
		return call{}, job.ErrRequeue
	}
	if s.pause.on() {
		s.pause.beginProbe(now)
	}
	s.pace.begin(now)
	s.inFlight++
	s.sent++
	return call{
		job: jobID, number: s.sent, kind: kind, began: now, inFlight: s.inFlight, period: s.pace.period, probe: s.pause.on(),
	}, nil
}

// end updates the limit, pause and pace from a call's result. An abandoned call is not counted.
func (s *Scheduler) end(c call, failure *session.ModelError, abandoned bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inFlight--
	if c.number <= s.lastStale {
		s.stale--
	}
	now := s.now()
	before := s.pause
	switch {
	case abandoned:
	case failure == nil || failure.Failure == session.FailBadAnswer || failure.Failure == session.FailTooLong:
		s.pause.answered(c)
	default:
		s.pace.refused(c)
		s.pause.failed(c, now, s.sent, failure)
	}
	switch {
	case before.on() && !s.pause.on():
		s.log.Info("the model answers again", "after", now.Sub(before.since).Round(time.Second))
		s.pace.resume(now)
		s.stale, s.lastStale = s.inFlight, s.sent
	case !before.on() && s.pause.on():
		s.log.Warn("model calls are paused", "error", failure)
		s.limit.paused(c, now)
		if failure.Throttled {
			s.pace.throttled(now, failure)
		}
		if failure.RetryAfter == 0 && s.pace.on(now) {
			s.pause.nextProbe = now.Add(repeatedLimitGap)
		}
	}
	if !abandoned && failure == nil && !c.probe {
		s.limit.answered(c, now)
	}
}
