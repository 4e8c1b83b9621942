// Package report answers questions about dialogues: cards, a student's
// standing, reports, the class's progress and the exports. It only reads.
//
// What a student gets is a [Session] or a [Result], which have no field for
// the criteria, a flag or a grade that is held back.
package report

import (
	"cmp"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/session"
)

// The records' own types that results and notices carry.
type (
	// A Ref names an attempt.
	Ref = record.Ref
	// A Mark is the result that stands for an attempt.
	Mark = record.Mark
	// A BudgetNotice tells staff that an assignment has used up its budget.
	BudgetNotice = record.BudgetNotice
	// A FailureNotice tells staff why the model fails.
	FailureNotice = record.FailureNotice
)

// A Session is how far an attempt has come. It says nothing of its grade.
// For a score that was given without an attempt it is all but empty; see [Ref.Direct].
type Session struct {
	Ref
	Course          int64
	Zone            *time.Location // the course's
	Title, Template string
	Terms           session.Terms
	Started         time.Time

	Status session.Status
	Ending session.Ending
	// Live says that the student's messages are its turns. Played says that it has
	// ended and used an attempt, and HandedIn that it ended in a way that earns a grade.
	Live, Played, HandedIn bool
	AwaitsModel            bool

	Turns, HintLevel int
	TimeUsed         time.Duration
	Checkpoints      []Checkpoint

	// Address reaches the student. Its Channel is the conversation, which is empty until one is open, and if it is lost.
	Address course.Address
	// MayArchive says that the conversation is no longer needed.
	MayArchive bool
}

// A Checkpoint is one of a session's, with how it was met, if it was.
type Checkpoint struct {
	session.Checkpoint
	Met *session.Milestone
}

// UnderWay reports whether the session has yet to end.
func (s Session) UnderWay() bool { return s.Status == session.InProgress }

// Reached counts the required checkpoints that are met, and all of those.
func (s Session) Reached() (met, required int) {
	for _, c := range s.Checkpoints {
		if c.Optional {
			continue
		}
		required++
		if c.Met != nil {
			met++
		}
	}
	return met, required
}

// SessionOf describes an attempt.
func SessionOf(s *course.Scope, at *record.Attempt) Session {
	if at.Direct() {
		ref := at.Ref
		ref.User = s.Person(at.User).ID()
		return Session{Ref: ref, Course: s.Course.ID, Zone: s.Course.Zone(), Title: at.Title, Template: at.Template, Address: s.AddressOf(ref.User)}
	}
	played := at.Session
	described := Session{
		Ref: at.Ref, Course: s.Course.ID, Zone: s.Course.Zone(), Title: at.Title, Template: at.Template,
		Terms: played.Terms, Started: played.Started, Status: at.Status(), Ending: played.Ending,
		Live: at.Live(), Played: at.Played(), HandedIn: at.HandedIn(), AwaitsModel: played.Next().Call != "",
		Turns: played.Turns, HintLevel: played.HintLevel, TimeUsed: played.TimeUsed(s.Now),
		Address: at.Address(s), MayArchive: at.MayArchive(s),
	}
	for _, c := range played.Checkpoints() {
		checkpoint := Checkpoint{Checkpoint: c}
		if m, ok := played.Milestone(c.ID); ok {
			checkpoint.Met = &m
		}
		described.Checkpoints = append(described.Checkpoints, checkpoint)
	}
	return described
}

// A Task is what a student is to do.
type Task struct {
	Guide                              session.Guide
	Scenario, Constraints, Goal, Theme string
}

// TaskOf returns the parts of a brief that students read.
func TaskOf(brief session.Brief, theme string) Task {
	guide := brief.Type.Guide()
	return Task{guide, brief.Scenario, brief.Constraints, cmp.Or(brief.Goal, guide.Goal), theme}
}
