// Package coretest runs the core with no face, for tests of its rules by value.
//
// A World has one course, in which "teacher" is staff and "ana" and "ben" are
// students. Its clock stands still unless a test waits.
package coretest

import (
	"log/slog"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/coursefile"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/talk"
	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/scheduler"
	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/store"
)

// Start is when a World begins: a Monday.
var Start = time.Date(2027, time.January, 11, 9, 0, 0, 0, time.UTC)

const platform chat.PlatformName = "test"

// A World is the core on a store of its own, with a scripted model.
type World struct {
	core.Core
	Model *scripted.Model

	t      testing.TB
	db     *store.DB
	env    *course.Env
	queue  *job.Queue
	course int64

	mu        sync.Mutex
	now       time.Time
	notices   []any
	delivered int // how many of the notices have been delivered
}

// New makes a World, and applies a course file to its course.
func New(t testing.TB, courseFile string) *World {
	t.Helper()
	w := &World{t: t, Model: new(scripted.Model), now: Start}
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "agon.db"))
	w.Must(err)
	log := slog.New(slog.DiscardHandler)
	calls := scheduler.New(0, w.Now, log)
	w.db = db
	w.Core = core.New(core.Config{Agent: w.Model, Judge: w.Model, Scheduler: calls})
	w.env = &course.Env{Listeners: []course.Listener{course.On(w.note)}}
	w.queue = job.New(job.Config{DB: db, Now: w.Now, Log: log, Handlers: w.Jobs(), Shared: w.env, Serial: true, Gate: calls.Admit})
	for _, pool := range append([]job.Pool{job.Compute, course.Timers(platform), course.Requests(platform)}, job.ModelPools...) {
		w.queue.SetWorkers(pool, 1)
	}
	var running sync.WaitGroup
	running.Go(func() { w.queue.Run(t.Context()) })
	t.Cleanup(func() {
		running.Wait()
		db.Close()
	})

	w.course = w.AddCourse("general", "teacher", "ana", "ben")
	file, err := coursefile.Read([]byte(courseFile), w.Kinds)
	w.Must(err)
	w.Must(w.Teacher("teacher", func(by course.Teacher) error {
		_, err := file.Apply(by)
		return err
	}))
	return w
}

// Must fails the test on an error.
func (w *World) Must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// AddCourse makes another course in the same space, with its teacher and students.
func (w *World) AddCourse(channel chat.ChannelID, teacher chat.UserID, students ...chat.UserID) (id int64) {
	w.t.Helper()
	w.Must(w.db.Update(w.t.Context(), func(tx *store.Tx) error {
		s := w.env.Scope(tx, w.Now(), course.Create(tx, platform, "school", channel))
		id = s.Course.ID
		for _, user := range append(students, teacher) {
			s.RecordVisit(course.Caller{Platform: platform, Space: "school", User: chat.User{ID: user, Name: string(user), Email: string(user) + "@example.edu"}}, channel)
		}
		pass, err := s.Admit(course.Caller{Platform: platform, User: chat.User{ID: teacher, Admin: true}, Space: "school"}, course.Need{Role: course.AsStaff})
		if err == nil {
			pass.Staff("create", "")
		}
		return err
	}))
	return id
}

// As checks a person's rights in the course and calls fn in one transaction. It then waits for all jobs that are due.
func (w *World) As(user chat.UserID, role course.Role, fn func(course.Pass) error) error {
	w.t.Helper()
	defer w.Wait(0)
	return w.update(func(s *course.Scope) error {
		pass, err := s.Admit(course.Caller{Platform: platform, User: chat.User{ID: user}, Space: "school", At: s.Now}, course.Need{Role: role})
		if err != nil {
			return err
		}
		return fn(pass)
	})
}

// Staff is [World.As] for a use case of staff's.
func (w *World) Staff(user chat.UserID, fn func(course.Staff) error) error {
	w.t.Helper()
	return w.As(user, course.AsStaff, func(p course.Pass) error { return fn(p.Staff("test", "")) })
}

// Teacher is [World.As] for a use case of teachers'.
func (w *World) Teacher(user chat.UserID, fn func(course.Teacher) error) error {
	w.t.Helper()
	return w.Staff(user, func(by course.Staff) error {
		teacher, err := by.Teacher()
		if err != nil {
			return err
		}
		return fn(teacher)
	})
}

// Student is [World.As] for a use case of participants'.
func (w *World) Student(user chat.UserID, fn func(course.Participant) error) error {
	w.t.Helper()
	return w.As(user, course.AsParticipant, func(p course.Pass) error { return fn(p.Participant()) })
}

func (w *World) update(fn func(*course.Scope) error) error {
	return w.queue.Update(w.t.Context(), func(tx *store.Tx) error {
		c, _ := course.Get(tx, w.course)
		return fn(w.env.Scope(tx, w.Now(), c))
	})
}

// Play has a student start an assignment, or go back to it, and take some turns.
func (w *World) Play(user chat.UserID, id course.ActivityID, turns ...string) {
	w.t.Helper()
	w.Must(w.Student(user, func(by course.Participant) error {
		_, err := w.Dialogues.Talk.Start(by, id, course.Address{})
		return err
	}))
	for _, turn := range turns {
		w.Must(w.Student(user, func(by course.Participant) error {
			_, err := w.Dialogues.Talk.Hear(by.Visitor(), chat.ChannelID(user), chat.Text{Text: turn})
			return err
		}))
	}
}

// Export returns the gradebook, as a teacher gets it.
func (w *World) Export(teacher chat.UserID) gradebook.Exported {
	x, err := w.Gradebook.Export(func() (book *gradebook.Book, err error) {
		err = w.Teacher(teacher, func(by course.Teacher) error {
			book, err = w.Gradebook.Gather(by)
			return err
		})
		return book, err
	}, false)
	w.Must(err)
	return x
}

// Now tells the World's time.
func (w *World) Now() time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.now
}

// Wait moves the clock, and does all that is then due. It delivers greetings and replies as a face would.
func (w *World) Wait(d time.Duration) {
	w.t.Helper()
	w.mu.Lock()
	w.now = w.now.Add(d)
	w.mu.Unlock()
	for {
		w.queue.Tick()
		_, err := w.queue.Settle(w.t.Context())
		w.Must(err)
		fresh := Notices[any](w)[w.delivered:]
		if len(fresh) == 0 {
			return
		}
		w.delivered += len(fresh)
		for _, notice := range fresh {
			w.Must(w.update(func(s *course.Scope) error { return w.deliver(s, notice) }))
		}
	}
}

func (w *World) deliver(s *course.Scope, notice any) error {
	switch n := notice.(type) {
	case talk.GreetingNotice:
		return w.Dialogues.Talk.Greeted(s, n.Greeting, talk.Delivery{At: s.Now, Conversation: chat.ChannelID(n.User)})
	case talk.ReplyNotice:
		return w.Dialogues.Talk.Delivered(s, n.Ref, n.Revision, talk.Delivery{At: s.Now})
	}
	return nil
}

func (w *World) note(_ *course.Scope, notice any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.notices = append(w.notices, notice)
}

// Notices returns all the notices of one type so far, also those of transactions that were undone.
func Notices[N any](w *World) (notices []N) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, notice := range w.notices {
		if n, ok := notice.(N); ok {
			notices = append(notices, n)
		}
	}
	return notices
}
