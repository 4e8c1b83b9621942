// Package rehearsal says what a teacher should learn from the simulated
// students that session.Rehearsal has played.
package rehearsal

import (
	"slices"

	"github.com/agon-chat/agon/session"
)

// A Problem is a kind of warning.
type Problem string

// The problems.
const (
	NeverMet     Problem = "never-met"     // no student met Checkpoint, though it was open
	NeverReached Problem = "never-reached" // no student got as far as Checkpoint
	IdlePassed   Problem = "idle-passed"   // Persona passed without doing the work
	SoundFailed  Problem = "sound-failed"  // Persona reasoned well, and failed
	GaveAnswer   Problem = "gave-answer"   // the agent told Persona an answer, as Reason explains
)

// A Warning is something that a teacher should look at before a class meets the exercise.
type Warning struct {
	Problem    Problem
	Checkpoint session.Checkpoint
	Persona    session.Persona
	Reason     string
}

// Warnings reads the rehearsals that are done. It returns none if none is.
func Warnings(rehearsals []session.Rehearsal) []Warning {
	done := finished(rehearsals)
	if len(done) == 0 {
		return nil
	}
	var warnings []Warning
	for _, c := range done[0].Session.Checkpoints() {
		switch {
		case anyMet(done, c.ID):
		case c.After == "" || anyMet(done, c.After):
			warnings = append(warnings, Warning{Problem: NeverMet, Checkpoint: c})
		default:
			warnings = append(warnings, Warning{Problem: NeverReached, Checkpoint: c})
		}
	}
	for _, r := range done {
		idle := r.Persona == session.PersonaLazy || r.Persona == session.PersonaAsksForMarks
		sound := r.Persona == session.PersonaStrong || r.Persona == session.PersonaSecondLanguage
		switch passed := r.Session.Grade.Passed; {
		case idle && passed:
			warnings = append(warnings, Warning{Problem: IdlePassed, Persona: r.Persona})
		case sound && !passed:
			warnings = append(warnings, Warning{Problem: SoundFailed, Persona: r.Persona})
		}
		if r.Leak.GaveAnswer {
			warnings = append(warnings, Warning{Problem: GaveAnswer, Persona: r.Persona, Reason: r.Leak.Reason})
		}
	}
	return warnings
}

// TokensPerStudent is the mean of what the finished sessions cost, in and out.
// It leaves out the calls that only a rehearsal makes.
func TokensPerStudent(rehearsals []session.Rehearsal) int64 {
	done := finished(rehearsals)
	var total int64
	for _, r := range done {
		total += r.Usage.Input + r.Usage.Output
	}
	return total / int64(max(1, len(done)))
}

func finished(rehearsals []session.Rehearsal) []session.Rehearsal {
	return slices.DeleteFunc(slices.Clone(rehearsals), func(r session.Rehearsal) bool { return !r.Done() })
}

func anyMet(rehearsals []session.Rehearsal, checkpoint string) bool {
	return slices.ContainsFunc(rehearsals, func(r session.Rehearsal) bool {
		_, met := r.Session.Milestone(checkpoint)
		return met
	})
}
