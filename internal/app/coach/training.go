package coach

import (
	"sync"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/internal/base/memo"
)

// A training is what is worth keeping about a challenge between tries.
type training struct {
	id     challenge.ID
	cases  *challenge.Cases
	par    trial
	primer func() (Primer, error)
}

// mostKept has room for every challenge of the practice contest and of a few
// others. Anyone can ask for any of three thousand, so there must be a bound.
const mostKept = 64

var kept = memo.New[challenge.ID, *training](mostKept)

func trainingOf(id challenge.ID) (*training, error) {
	return kept.Get(id, func() (*training, error) { return newTraining(id) })
}

func newTraining(id challenge.ID) (*training, error) {
	cases, err := challenge.Training(id, Cases)
	if err != nil {
		return nil, err
	}
	t := &training{id: id, cases: cases}
	t.primer = sync.OnceValues(t.newPrimer)
	t.par, err = t.run(id.Par())
	return t, err
}

// A trial is a program's totals on the training worlds.
type trial struct {
	worlds []habitat.World
	score  challenge.Score
	work   [len(workParts)]int
}

var workParts = [...]string{"program size", "conditions", "actions", "rules tried, upkeep", "world size"}

func (t *training) run(programs challenge.Programs) (trial, error) {
	var r trial
	var err error
	if r.worlds, err = t.cases.Graft(programs); err != nil {
		return r, err
	}
	if r.score, err = t.cases.ScorePrograms(programs); err != nil {
		return r, err
	}
	programBytes := 0
	for _, p := range programs {
		canonical, _ := p.MarshalJSON() // it never fails
		programBytes += len(canonical)
	}
	for _, w := range r.worlds {
		c := w.Score().Costs
		size := min(programBytes, c.Loading) // the fuel may run out while loading
		for i, work := range [len(workParts)]int{
			size,
			c.Conditions + c.Sensors + c.MemoryReads,
			c.Actions + c.Transfers + c.MemoryWrites + c.Messages,
			c.Scheduling + c.Checking + c.Draining,
			c.Loading - size,
		} {
			r.work[i] += work
		}
	}
	return r, nil
}
