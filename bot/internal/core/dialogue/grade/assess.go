package grade

import (
	"context"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
)

// A regradeTask is one attempt of a regrading.
type regradeTask struct {
	Regrading int64      `json:"regrading"`
	Alone     bool       `json:"alone,omitempty"` // the regrading is of this student only
	Ref       record.Ref `json:"ref"`
}

const regradeJob job.Kind[regradeTask] = "dialogue.regrade"

// regradeLanes is how many sessions of a course are graded again at once.
const regradeLanes = 4

// regrading returns the task's regrading, unless that has been discarded or replaced.
func (t regradeTask) regrading(s *course.Scope) (regrading, bool) {
	r := regrading{Assignment: t.Ref.Assignment}
	if t.Alone {
		r.Only = t.Ref.User
	}
	r, ok := regradings.Get(s.Tx, r.key(s))
	return r, ok && r.ID == t.Regrading
}

// assess grades one attempt again.
func (g Grader) assess(ctx context.Context, run *job.Run, t regradeTask) error {
	var (
		at       *record.Attempt
		version  int
		exercise session.Exercise
		wanted   bool
	)
	err := course.View(ctx, run, func(s *course.Scope) error {
		r, current := t.regrading(s)
		at, wanted = record.Get(s, t.Ref)
		if wanted && current {
			version = r.criteriaFor(at)
			exercise = at.GradedBy(s, version)
		}
		wanted = wanted && current && g.Judge != nil
		return nil
	})
	if err != nil {
		return err
	}
	caller := g.Scheduler.For(run.ID())
	p, usage := proposal{Failure: "there is no model"}, session.Usage{}
	if wanted {
		p = proposal{Grade: transcripts.Grade{Version: version}}
		p.Grade.Grade, usage, err = exercise.Assess(ctx, caller.Model(g.Judge), at.Session.Transcript)
		p.Grade.Flagged = p.Grade.Flagged || at.Session.Unearned(p.Grade.Grade)
	}
	call := record.Call{Assignment: t.Ref.Assignment, Usage: usage, Err: err}
	return call.Finish(ctx, run, caller, func(s *course.Scope, failure string) {
		if failure != "" {
			p = proposal{Failure: failure}
		}
		propose(s, t, p)
	})
}

// criteriaFor returns the version by whose criteria an attempt is graded again.
func (r regrading) criteriaFor(at *record.Attempt) int {
	if r.Version > 0 {
		return r.Version
	}
	if g, ok := at.Grade(); ok {
		return g.Version
	}
	return at.Version
}

// propose stores what became of a task, and after the last shows the comparison.
func propose(s *course.Scope, t regradeTask, p proposal) {
	r, ok := t.regrading(s)
	if !ok {
		return
	}
	if _, exists := record.Get(s, t.Ref); exists {
		p.Ref = t.Ref
		proposals.Put(s.Tx, r.key(s).Int(t.Ref.ID), p)
	}
	r.Left--
	regradings.Put(s.Tx, r.key(s), r)
	if r.Left == 0 {
		r.show(s)
	}
}
