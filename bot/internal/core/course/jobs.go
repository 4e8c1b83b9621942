package course

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/store"
)

// Grace is how late timeouts and closes are carried out, so that a message
// that was sent in time has arrived.
const Grace = 10 * time.Second

// Timers is the pool of the timers of the courses whose home is a platform. It runs while that
// platform has caught up on missed messages, and for courses with further venues after [LongestWait] too.
func Timers(p chat.PlatformName) job.Pool { return job.Pool("timer/" + p) }

// Rereads is the pool that reads conversations' history before their deadlines.
// A platform's rate limit can make that slow, and other timers must not wait for it.
func Rereads(p chat.PlatformName) job.Pool { return job.Pool("reread/" + p) }

// Requests is the pool for a platform's slow commands and its downloads.
func Requests(p chat.PlatformName) job.Pool { return job.Pool("request/" + p) }

// Lane names a lane of the course's jobs.
func (s *Scope) Lane(pool job.Pool, parts ...string) job.Lane {
	return job.Lane{Pool: pool, Name: s.Key(parts...), Course: s.Course.ID}
}

// Timer names a lane for a deadline, to be set with job.Kind.Schedule.
func (s *Scope) Timer(parts ...string) job.Lane { return s.Lane(Timers(s.Course.Platform), parts...) }

// OfJob makes the Scope of a job's course. The job's queue must have an *Env as its Shared value.
func OfJob(tx *store.Tx, r *job.Run) (*Scope, error) {
	return r.Shared().(*Env).Scope(tx, r.Now(), Course{}).Enter(r.Lane().Course)
}

// View reads the course of a job.
func View(ctx context.Context, r *job.Run, fn func(*Scope) error) error {
	return r.View(ctx, inCourse(r, func(s *Scope) error {
		s.readOnly = true
		return fn(s)
	}))
}

// Update changes the course of a job, and leaves the job open.
func Update(ctx context.Context, r *job.Run, fn func(*Scope) error) error {
	return r.Update(ctx, inCourse(r, fn))
}

// UpdateOrFinish changes the course of a job, and ends the job if fn reports that it is done.
func UpdateOrFinish(ctx context.Context, r *job.Run, fn func(*Scope) (done bool, err error)) error {
	return r.UpdateOrFinish(ctx, func(tx *store.Tx) (bool, error) {
		s, err := OfJob(tx, r)
		if err != nil {
			return false, err
		}
		return fn(s)
	})
}

// Finish ends a job and records its result in its course.
func Finish(ctx context.Context, r *job.Run, fn func(*Scope) error) error {
	return r.Finish(ctx, inCourse(r, fn))
}

func inCourse(r *job.Run, fn func(*Scope) error) func(*store.Tx) error {
	return func(tx *store.Tx) error {
		s, err := OfJob(tx, r)
		if err != nil {
			return err
		}
		return fn(s)
	}
}

// Step makes the handler of a job, such as a timer, that is one transaction.
func Step[P any](kind job.Kind[P], fn func(*Scope, P) error) job.Handler {
	return kind.Handle(job.Worker[P]{Run: func(ctx context.Context, r *job.Run, payload P) error {
		return Finish(ctx, r, func(s *Scope) error {
			if home := s.Course.Platform; r.Lane().Pool == Timers(home) && len(s.Course.Venues()) == 1 && !s.CaughtUp(home) {
				return job.Later(0, errNotCaughtUp)
			}
			return fn(s, payload)
		})
	}})
}

// LongestWait is how long a deadline waits for one of a course's several venues, so that one platform's outage does not hold up the rest.
const LongestWait = 10 * time.Minute

var errNotCaughtUp = errors.New("a platform has not caught up")

// Deadline is like [Step], for a timer that ends people's work. It waits for the
// course's further venues to catch up, since they may hold messages that were sent in time.
func Deadline[P any](kind job.Kind[P], fn func(*Scope, P) error) job.Handler {
	const triesInLongestWait = 15 // with the queue's back-off
	return kind.Handle(job.Worker[P]{Run: func(ctx context.Context, r *job.Run, payload P) error {
		return Finish(ctx, r, func(s *Scope) error {
			venues := s.Course.Venues()
			behind := func(v Venue) bool { return !s.CaughtUp(v.Platform) }
			if len(venues) == 1 && behind(venues[0]) || r.Tries() <= triesInLongestWait && slices.ContainsFunc(venues[1:], behind) {
				return job.Later(0, errNotCaughtUp)
			}
			return fn(s, payload)
		})
	}})
}

// OnParked wraps fn to run in the job's course when the job is given up.
func OnParked[P any](fn func(*Scope, P) error) func(*store.Tx, *job.Run, P) error {
	return func(tx *store.Tx, r *job.Run, payload P) error {
		return inCourse(r, func(s *Scope) error { return fn(s, payload) })(tx)
	}
}
