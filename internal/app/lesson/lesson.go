// Package lesson is a course of small puzzles, from making the courier move to
// beating par, and on to the first signals between two cells.
//
// It holds data and pure functions. Who has passed which lesson is for its
// callers to store.
package lesson

import (
	"fmt"
	"slices"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/coach"
	"github.com/agon-chat/agon/internal/app/picture"
)

// A Lesson teaches one idea. In its texts, `backticks` mark the language's words.
type Lesson struct {
	ID      string // never changes, so it can be stored
	Title   string
	Teaches string // the idea
	Task    string // what passes the lesson
	Hint    string
	// Choices are whole programs to offer as buttons. The first is the starter,
	// which does not pass, and exactly one of the others does.
	Choices []Choice
	// WithBlank is the program with "___" where a choice's label goes. It is empty if the choices differ otherwise.
	WithBlank string
	// Challenge gives the family that a program must fit, and is where to go next.
	Challenge challenge.ID

	// worlds returns the worlds that must all be passed, which may be shared. If it is nil, the task is
	// to beat par on the challenge's training worlds.
	worlds func() ([]habitat.Experiment, error)
}

// A Choice is a program, under a label that says what sets it apart.
type Choice struct {
	Label, Program string
}

// All returns the lessons in order. Their lists are shared, and must not be changed.
func All() []Lesson { return course }

// Starter returns the program to begin with.
func (l Lesson) Starter() string { return l.Choices[0].Program }

// AgainstPar reports whether the task is to beat par on the challenge's training worlds.
func (l Lesson) AgainstPar() bool { return l.worlds == nil }

// Picture draws the lesson's worlds or, for a challenge, its first few.
func (l Lesson) Picture() (picture.Picture, error) {
	if l.worlds == nil {
		primer, err := coach.Introduce(l.Challenge)
		return primer.Worlds, err
	}
	worlds, err := l.worlds()
	if err != nil {
		return picture.Picture{}, err
	}
	return picture.Lesson(l.Title, worlds), nil
}

// An Attempt is how a program did in a lesson.
type Attempt struct {
	Passed  bool
	Verdict string // the outcome, in a sentence or a few
	// Example is the run to show: the first that failed or, if none did, the first.
	Example coach.Case
	// Runs are those in all of the lesson's own worlds, of which a lesson against par has none.
	Runs []coach.Case
}

// Play runs a learner's program. A mistake in the text is a [*notation.Error]
// if it has a place.
func (l Lesson) Play(program []byte) (Attempt, error) {
	file, err := notation.Read(program)
	if err != nil {
		return Attempt{}, err
	}
	submission, err := file.For(l.Challenge)
	if err != nil {
		return Attempt{}, err
	}
	if l.worlds == nil {
		report, err := coach.Try(l.Challenge, submission.Programs()...)
		return Attempt{Passed: report.BeatsPar, Verdict: report.Verdict(), Example: report.Example}, err
	}
	worlds, err := l.worlds()
	if err != nil {
		return Attempt{}, err
	}
	var runs, passed, failed []coach.Case
	for i, e := range worlds {
		e.Cells = slices.Clone(e.Cells)
		for cell, p := range submission.Programs() {
			e.Cells[cell].Program = p
		}
		world, err := habitat.NewWorld(e)
		if err != nil {
			return Attempt{}, err
		}
		run := coach.Explain(l.Title, i+1, world)
		runs = append(runs, run)
		if run.Passed {
			passed = append(passed, run)
		} else {
			failed = append(failed, run)
		}
	}
	verdict := fmt.Sprintf("Passed %d of %d worlds.", len(passed), len(worlds))
	switch {
	case len(worlds) > 1:
	case len(failed) > 0:
		verdict = "Not passed yet."
	default:
		verdict = "Passed."
	}
	return Attempt{len(failed) == 0, verdict, append(failed, passed...)[0], runs}, nil
}
