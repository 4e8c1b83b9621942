package coach

import (
	"sync"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/internal/base/memo"
)

// A training holds a challenge's training worlds and par's results, cached between tries.
type training struct {
	id     challenge.ID
	cases  *challenge.Cases
	par    trial
	primer func() (Primer, error)
}

// maxCached is how many challenges' trainings are cached: enough for the practice contest and a few
// others. There must be a bound, since anyone can ask for any of three thousand.
const maxCached = 64

var kept = memo.New[challenge.ID, *training](maxCached)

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
	passed []bool // by world
	score  challenge.Score
	work   [len(workParts)]int
}

var workParts = [...]string{"program size", "conditions", "actions", "rules tried, upkeep", "world size"}

func (t *training) run(programs challenge.Programs) (trial, error) {
	var r trial
	var err error
	r.worlds, err = t.cases.Graft(programs)
	if err != nil {
		return r, err
	}
	r.score, err = t.cases.ScorePrograms(programs)
	if err != nil {
		return r, err
	}
	programBytes := 0
	for _, p := range programs {
		canonical, _ := p.MarshalJSON() // Program.MarshalJSON never fails
		programBytes += len(canonical)
	}
	for _, w := range r.worlds {
		summary := w.Score()
		r.passed = append(r.passed, summary.Outcome.Passed)
		c := summary.Costs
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

// TrainingWorlds returns the worlds on which [Try] runs a program, with par in their cells.
func TrainingWorlds(id challenge.ID) ([]habitat.Experiment, error) {
	t, err := trainingOf(id)
	if err != nil {
		return nil, err
	}
	var worlds []habitat.Experiment
	for _, w := range t.par.worlds {
		worlds = append(worlds, w.Experiment())
	}
	return worlds, nil
}
