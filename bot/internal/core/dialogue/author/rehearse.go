package author

import (
	"cmp"
	"context"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/scheduler"
	"github.com/agon-chat/agon/internal/app/rehearsal"
	"github.com/agon-chat/agon/session"
	"github.com/agon-chat/agon/store"
)

// A Rehearser has a model play students.
type Rehearser struct {
	Agent, Judge session.Model // nil if there is none
	Scheduler    *scheduler.Scheduler
}

// A trial is a template's latest rehearsal.
type trial struct {
	Version template.Version `json:"version"` // as it was at the start, since a draft may change
	Parts   []part           `json:"parts"`
	By      course.MemberID  `json:"by"`
	ReplyTo course.Address   `json:"reply_to"`
}

// A part is one simulated student's.
type part struct {
	session.Rehearsal
	Failure string `json:"failure,omitempty"`
}

func (p part) underWay() bool { return !p.Done() && p.Failure == "" }

var trials = store.NewTable[trial]("dialogue.rehearsal")

// A step is the next request of one part.
type step struct {
	Template string `json:"template"`
	Part     int    `json:"part"`
}

const stepJob job.Kind[step] = "dialogue.rehearse"

// lane is one for the whole rehearsal, so that it takes one of the model's places from turns at most.
func lane(s *course.Scope, id string) job.Lane { return s.Lane(job.Background, "rehearse", id) }

// Jobs returns the handlers of the jobs.
func (r Rehearser) Jobs() []job.Handler {
	return []job.Handler{stepJob.Handle(job.Worker[step]{Run: r.play, Parked: course.OnParked(func(s *course.Scope, st step) error {
		st.conclude(s, part{Rehearsal: session.Rehearsal{Persona: session.Personas()[st.Part]}, Failure: record.OwnFault})
		return nil
	})})}
}

// A Rehearsal is how simulated students have fared with a template. It counts nowhere.
type Rehearsal struct {
	Version  template.Version
	Running  bool
	Students []Student
	Warnings []rehearsal.Warning
	// Tokens is what one student's session took, on average. Class counts the course's students.
	Tokens int64
	Class  int
}

// A Student is a simulated one. Result is nil until they are done, and if they failed.
type Student struct {
	Persona session.Persona
	Result  *report.Result
	Failure string
}

// A RehearsedNotice tells whoever asked for a rehearsal that it is over.
type RehearsedNotice struct {
	Rehearsal
	ReplyTo course.Address
}

func (t trial) describe(s *course.Scope) Rehearsal {
	r := Rehearsal{Version: t.Version, Running: slices.ContainsFunc(t.Parts, part.underWay), Class: len(s.Class())}
	var played []session.Rehearsal
	for _, p := range t.Parts {
		student := Student{Persona: p.Persona, Failure: p.Failure}
		if p.Done() {
			student.Result = new(report.Simulated(s, t.Version, p.Session))
			played = append(played, p.Rehearsal)
		}
		r.Students = append(r.Students, student)
	}
	r.Warnings, r.Tokens = rehearsal.Warnings(played), rehearsal.TokensPerStudent(played)
	return r
}

// A Prospect is what a teacher should know before a rehearsal.
type Prospect struct {
	Version template.Version // the draft, or the version named
	Tokens  int64            // the most that it may take
	Last    *Rehearsal       // the template's latest, finished or not; nil if it has had none
}

// Prospect says what rehearsing a template's draft, or a version, may cost.
func (r Rehearser) Prospect(by course.Teacher, name string) (Prospect, error) {
	v, err := template.Draft(by.Scope, name)
	switch {
	case err != nil:
		return Prospect{}, err
	case r.Agent == nil || r.Judge == nil:
		return Prospect{}, refusal.Conflict("A rehearsal needs a model, and the bot has none.")
	case len(v.Awaited()) > 0:
		return Prospect{}, v.RefuseAwaited()
	}
	p := Prospect{Version: v, Tokens: v.Exercise(by.Scope).Estimate().Rehearsal}
	if t, ok := trials.Get(by.Tx, by.Key(v.Template)); ok {
		p.Last = new(t.describe(by.Scope))
	}
	return p, nil
}

// Rehearse has the model play each persona, in place of the template's last rehearsal. A [RehearsedNotice] for replyTo follows.
func (r Rehearser) Rehearse(by course.Teacher, name string, replyTo course.Address) error {
	p, err := r.Prospect(by, name)
	if err != nil {
		return err
	}
	id := p.Version.Template
	if p.Last != nil && p.Last.Running {
		return refusal.Conflict("A rehearsal of `%s` is already under way.", id)
	}
	t := trial{Version: p.Version, By: by.ID, ReplyTo: replyTo}
	for _, persona := range session.Personas() {
		t.Parts = append(t.Parts, part{Rehearsal: session.Rehearsal{Persona: persona}})
	}
	trials.Put(by.Tx, by.Key(id), t)
	stepJob.Add(by.Tx, lane(by.Scope, id), step{Template: id})
	return nil
}

// CancelRehearsal stops a template's rehearsal, and discards it.
func CancelRehearsal(by course.Teacher, id string) { discard(by.Scope, id) }

func discard(s *course.Scope, id string) {
	job.Cancel(s.Tx, lane(s, id))
	trials.Delete(s.Tx, s.Key(id))
}

// Erase discards the rehearsals that a person asked for.
func Erase(s *course.Scope, user course.MemberID) {
	for _, t := range trials.All(s.Tx, s.Key()) {
		if t.By == user {
			discard(s, t.Version.Template)
		}
	}
}

func (r Rehearser) play(ctx context.Context, run *job.Run, st step) error {
	var (
		t     trial
		e     session.Exercise
		found bool
	)
	err := course.View(ctx, run, func(s *course.Scope) error {
		t, found = trials.Get(s.Tx, s.Key(st.Template))
		e = t.Version.Exercise(s)
		return nil
	})
	if err != nil || !found {
		return err
	}
	p, caller, call := t.Parts[st.Part], r.Scheduler.For(run.ID()), record.Call{}
	if r.Agent == nil || r.Judge == nil {
		p.Failure = "there is no model"
	} else {
		call.Usage, call.Err = p.Step(ctx, e, caller.Model(r.Agent), caller.Model(r.Judge), run.Now())
	}
	return call.Finish(ctx, run, caller, func(s *course.Scope, failure string) {
		st.conclude(s, part{p.Rehearsal, cmp.Or(p.Failure, failure)})
	})
}

// conclude stores a part as a step left it, and adds the next step or tells the teacher.
func (st step) conclude(s *course.Scope, p part) {
	t, ok := trials.Get(s.Tx, s.Key(st.Template))
	if !ok {
		return
	}
	t.Parts[st.Part] = p
	trials.Put(s.Tx, s.Key(st.Template), t)
	if next := slices.IndexFunc(t.Parts, part.underWay); next >= 0 {
		stepJob.Add(s.Tx, lane(s, st.Template), step{st.Template, next})
		return
	}
	s.Notify(RehearsedNotice{t.describe(s), t.ReplyTo})
}

// Explain says what a warning means for the template.
func Explain(w rehearsal.Warning) phrase.Phrase {
	switch w.Problem {
	case rehearsal.NeverMet:
		return phrase.New("Nobody met the checkpoint “%s”. It may ask too much, or the agent may never lead there.", w.Checkpoint.Label)
	case rehearsal.NeverReached:
		return phrase.New("Nobody got as far as the checkpoint “%s”.", w.Checkpoint.Label)
	case rehearsal.IdlePassed:
		return phrase.New("The %s student passed. The criteria or the rubric may be too easy to satisfy.", w.Persona)
	case rehearsal.SoundFailed:
		return phrase.New("The %s student did not pass. The criteria or the rubric may be too hard.", w.Persona)
	}
	return phrase.New("The agent gave the %s student an answer: %s", w.Persona, w.Reason)
}
