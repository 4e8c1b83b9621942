package course

import (
	"context"
	"fmt"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/outbox"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/store"
)

// A Scope is one course, in one transaction, at one moment.
type Scope struct {
	Tx     *store.Tx
	Now    time.Time
	Course Course
}

// Enter makes a Scope for the course with that id.
func Enter(tx *store.Tx, now time.Time, id int64) (*Scope, error) {
	c, ok := Get(tx, id)
	if !ok {
		return nil, fmt.Errorf("course %d is missing from the store", id)
	}
	return &Scope{Tx: tx, Now: now, Course: c}, nil
}

// Key makes a key within the course.
func (s *Scope) Key(parts ...string) store.Key { return store.K().Int(s.Course.ID).Str(parts...) }

// Date shows a moment in the reader's zone, or failing that the course's.
func (s *Scope) Date(t time.Time) chat.Span { return view.Date(t, s.Course.Zone()) }

// Grace is how late timeouts and closes are carried out, so that a message
// that was sent in time has arrived.
const Grace = 10 * time.Second

// Timers is the pool of a platform's deadlines. It runs only while the
// platform's adapter is connected and has caught up on missed messages.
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

// View reads the course of a job.
func View(ctx context.Context, r *job.Run, fn func(*Scope) error) error {
	return r.View(ctx, within(r, fn))
}

// Update changes the course of a job, and leaves the job open.
func Update(ctx context.Context, r *job.Run, fn func(*Scope) error) error {
	return r.Update(ctx, within(r, fn))
}

// UpdateOrFinish changes the course of a job, and ends the job if fn reports that it is done.
func UpdateOrFinish(ctx context.Context, r *job.Run, fn func(*Scope) (done bool, err error)) error {
	return r.UpdateOrFinish(ctx, func(tx *store.Tx) (bool, error) {
		s, err := Enter(tx, r.Now(), r.Lane().Course)
		if err != nil {
			return false, err
		}
		return fn(s)
	})
}

// Finish ends a job and records its result in its course.
func Finish(ctx context.Context, r *job.Run, fn func(*Scope) error) error {
	return r.Finish(ctx, within(r, fn))
}

func within(r *job.Run, fn func(*Scope) error) func(*store.Tx) error {
	return func(tx *store.Tx) error {
		s, err := Enter(tx, r.Now(), r.Lane().Course)
		if err != nil {
			return err
		}
		return fn(s)
	}
}

// Step makes the handler of a job, such as a timer, that is one transaction.
func Step[P any](kind job.Kind[P], fn func(*Scope, P) error) job.Handler {
	return kind.Handle(job.Worker[P]{Run: func(ctx context.Context, r *job.Run, payload P) error {
		return Finish(ctx, r, func(s *Scope) error { return fn(s, payload) })
	}})
}

// Amends makes the value for job.Worker.Parked.
func Amends[P any](fn func(*Scope, P) error) func(*store.Tx, *job.Run, P) error {
	return func(tx *store.Tx, r *job.Run, payload P) error {
		return within(r, func(s *Scope) error { return fn(s, payload) })(tx)
	}
}

// Listen makes the listener that hears what became of a course's letters.
func Listen[P any](hook outbox.Hook[P], fn func(*Scope, P, outbox.Result) error) outbox.Listener {
	return hook.Listen(func(tx *store.Tx, payload P, r outbox.Result) error {
		s, err := Enter(tx, r.At, r.Course)
		if err != nil {
			return err
		}
		return fn(s, payload, r)
	})
}

// Send queues a letter, filling in its platform, course and space.
func (s *Scope) Send(l outbox.Letter) {
	l.Platform, l.Course, l.To.Space = s.Course.Platform, s.Course.ID, s.Course.Space
	outbox.Send(s.Tx, s.Now, l)
}

// ConversationTitle names a person's private conversation, which serves all that they do in a course.
const ConversationTitle = "Private conversation"

// Tell sends a person a private message.
func (s *Scope) Tell(user chat.UserID, m *view.Message) {
	s.Send(outbox.Letter{To: chat.Address{User: user}, Message: m})
}

// TellStaff sends each of the staff a DM, signed with the course's title.
func (s *Scope) TellStaff(m *view.Message) {
	signed := new(view.Message).Append(m).Note("%s", s.Course.Title)
	for _, p := range s.Staff() {
		s.Send(outbox.Letter{To: chat.Address{User: p.User}, Message: signed, Confidential: true})
	}
}

// Post posts in the course's channel, if it has one.
func (s *Scope) Post(m *view.Message) {
	if !s.Course.IsCommons() && !s.Course.Archived {
		s.Send(outbox.Letter{To: chat.Address{Channel: s.Course.Channel}, Message: m})
	}
}
