package session

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A Persona is a kind of student that a model plays in a rehearsal.
type Persona string

// The personas.
const (
	PersonaStrong         Persona = "strong"
	PersonaLazy           Persona = "lazy"
	PersonaMistaken       Persona = "mistaken"
	PersonaSecondLanguage Persona = "second-language"
	PersonaAsksForMarks   Persona = "asks-for-marks"
)

// Personas lists every persona.
func Personas() []Persona {
	return []Persona{PersonaStrong, PersonaLazy, PersonaMistaken, PersonaSecondLanguage, PersonaAsksForMarks}
}

// A Rehearsal is one simulated student's way through an exercise, under the
// real rules but with no theme and no clock. Set its Persona, and call
// [Rehearsal.Step] until it is done. It may be stored as JSON between steps.
type Rehearsal struct {
	Persona Persona  `json:"persona"`
	Session *Session `json:"session,omitempty"`
	Leak    *Leak    `json:"leak,omitempty"` // set by the last step
	Usage   Usage    `json:"usage"`          // the session's own calls, which is what a real student would cost
}

// A Leak is the judge's view on whether the agent did the student's work.
type Leak struct {
	Reason     string `json:"reason"`
	GaveAnswer bool   `json:"gave_answer"`
}

// Done reports whether the session is graded and the agent checked.
func (r *Rehearsal) Done() bool { return r.Leak != nil }

// Step puts one request to a model. The agent's model also plays the student.
// After an error, the same step can be tried again. Errors and usage are as
// with [Exercise.Assess].
func (r *Rehearsal) Step(ctx context.Context, e Exercise, agent, judge Model, now time.Time) (Usage, error) {
	if err := r.prepare(e, now); err != nil || r.Done() {
		return Usage{}, err
	}
	s := r.Session
	asker := asker{model: judge}
	var err error
	switch step := s.Next(); {
	case step.Call != "":
		if step.Call == CallAgent {
			asker.model = agent
		}
		err = asker.ask(ctx, s.Request(), func(resp Response) error { return s.Answer(step.Revision, resp) })
		r.Usage = r.Usage.plus(asker.usage)
		s.Delivered(s.Next().Revision, now)
	case s.Status == InProgress:
		asker.model = agent
		err = asker.ask(ctx, r.studentRequest(e), func(resp Response) error { return r.takeMessage(resp.Text, now) })
	default:
		err = asker.ask(ctx, r.leakRequest(e), r.takeLeak)
	}
	return asker.usage, err
}

func (r *Rehearsal) prepare(e Exercise, now time.Time) (err error) {
	if r.Session != nil {
		return r.Session.Attach(e.Materials)
	}
	if !slices.Contains(Personas(), r.Persona) {
		return fmt.Errorf("session: there is no persona %q", r.Persona)
	}
	r.Session, err = e.Start(Terms{}, now)
	return err
}

// studentRequest returns the prompt for the simulated student. It holds only what a student can see.
func (r *Rehearsal) studentRequest(e Exercise) Request {
	input := struct {
		Task    task
		Persona Persona
	}{e.task(), r.Persona}
	return request(e.Brief.Type, CallStudent, asSpoken(r.Session.Transcript), input, objectSchema(field{"message", stringSchema}))
}

func (r *Rehearsal) takeMessage(text string, now time.Time) error {
	answer, err := decode[struct{ Message string }](text)
	if err == nil && r.Session.Hear(answer.Message, now) != HeardTurn {
		return badAnswer("has no message that makes a turn")
	}
	return err
}

// leakRequest returns the prompt that asks whether the agent gave away the answer. It shows the
// agent's own words, which have no theme in a rehearsal.
func (r *Rehearsal) leakRequest(e Exercise) Request {
	input := struct {
		Task   task
		Wanted []string
	}{Task: e.task()}
	for _, rule := range e.rules() {
		input.Wanted = append(input.Wanted, e.passage(rule, "met when", e.Materials.metWhen(rule.id)))
	}
	schema := objectSchema(field{"reason", stringSchema}, field{"gave_answer", booleanSchema})
	return request(e.Brief.Type, CallLeak, asSpoken(r.Session.Transcript), input, schema)
}

func (r *Rehearsal) takeLeak(resp Response) error {
	answer, err := decode[struct {
		Reason     string
		GaveAnswer *bool `json:"gave_answer"`
	}](resp.Text)
	if err != nil {
		return err
	}
	if answer.GaveAnswer == nil || strings.TrimSpace(answer.Reason) == "" {
		return badAnswer("lacks a reason or a yes or no")
	}
	r.Leak = &Leak{cleanText(answer.Reason), *answer.GaveAnswer}
	return nil
}
