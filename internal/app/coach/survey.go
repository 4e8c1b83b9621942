package coach

import (
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
)

// A Survey says which of a challenge's training worlds a program passes. It records no frames,
// so it takes a small part of the time that a [Report] does.
type Survey struct {
	Score, Par challenge.Score
	Passed     []bool // by world

	id     challenge.ID
	worlds []habitat.World
}

// NewSurvey runs a program for each cell on the worlds that [Try] uses.
func NewSurvey(id challenge.ID, programs challenge.Programs) (Survey, error) {
	t, err := trainingOf(id)
	if err != nil {
		return Survey{}, err
	}
	mine, err := t.run(programs)
	return Survey{Score: mine.score, Par: t.par.score, Passed: mine.passed, id: id, worlds: mine.worlds}, err
}

// Watch returns the run in one of the worlds, counted from 1.
func (s Survey) Watch(number int) Case { return Explain(title(s.id), number, s.worlds[number-1]) }
