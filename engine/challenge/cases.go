package challenge

import (
	"fmt"
	"math/bits"
	"reflect"
	"slices"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/internal/splitmix"
)

// MaxCases is the most cases that a set may have.
const MaxCases = 256

// splitCases is how many training cases, and how many eval cases, are published.
const splitCases = 4

// caseStride is the distance between the streams of one case and the next.
const caseStride = 0x9e3779b9

// Cases is a set of worlds of one challenge. It never changes and is safe for
// concurrent use. Deriving a world costs many times what scoring a program on
// it does, so keep the set.
type Cases struct {
	id          ID
	experiments []habitat.Experiment
	worlds      []habitat.World
}

// Training returns the first n cases of a challenge's training root. The first
// four are those of its bundle.
func Training(id ID, n int) (*Cases, error) { return Derive(id, splitRoot(id, 1), n) }

// Eval returns a challenge's published eval cases.
func Eval(id ID) (*Cases, error) {
	_, eval, err := published(id)
	return eval, err
}

// Derive returns the first n cases of any root, in a challenge's family and band.
func Derive(id ID, root uint64, n int) (*Cases, error) { return derive(id, root, n, nil) }

// Fresh returns n cases from an endless list that a seed chooses, after
// skipping some. The list's root is neither the training nor the eval root.
func Fresh(id ID, seed, skip uint64, n int) (*Cases, error) {
	s := splitmix.Stream(splitRoot(id, 3) ^ seed)
	return Derive(id, s.Next()+skip*caseStride, n)
}

func published(id ID) (train, eval *Cases, err error) {
	train, err = Training(id, splitCases)
	if err != nil {
		return nil, nil, err
	}
	eval, err = derive(id, splitRoot(id, 2), splitCases, train.experiments)
	return train, eval, err
}

func splitRoot(id ID, split uint64) uint64 {
	s := splitmix.Stream(uint64(id) ^ split<<33 ^ 1<<48)
	return s.Next() ^ bits.RotateLeft64(s.Next(), 31)
}

// derive returns cases that differ from one another and from those taken.
func derive(id ID, root uint64, n int, taken []habitat.Experiment) (*Cases, error) {
	if err := id.Validate(); err != nil {
		return nil, err
	}
	if n < 1 || n > MaxCases {
		return nil, fmt.Errorf("a set has from 1 to %d cases, not %d", MaxCases, n)
	}
	c := &Cases{id: id}
	for i := range uint64(n) {
		if err := c.add(splitmix.Stream(root+i*caseStride), taken); err != nil {
			return nil, fmt.Errorf("deriving case %d of %v: %w", i+1, id, err)
		}
	}
	return c, nil
}

// add draws worlds until it finds a new world that its witness program passes, and adds it to c.
func (c *Cases) add(outer splitmix.Stream, taken []habitat.Experiment) error {
	const attempts = 512
	for range attempts {
		s := splitmix.Stream(outer.Next())
		e, witness, ok := c.id.family().draw(&s, c.id.Band())
		same := func(other habitat.Experiment) bool { return other.Seed == e.Seed && reflect.DeepEqual(other, e) }
		if !ok || slices.ContainsFunc(taken, same) || slices.ContainsFunc(c.experiments, same) {
			continue
		}
		world, err := habitat.NewWorld(e)
		if err != nil {
			return err
		}
		tried, err := graft(world, witness)
		if err != nil {
			return err
		}
		if tried.Score().Outcome.Passed {
			c.experiments = append(c.experiments, e)
			c.worlds = append(c.worlds, world)
			return nil
		}
	}
	return fmt.Errorf("none of %d worlds could be solved", attempts)
}

func graft(world habitat.World, p habitat.Program) (habitat.World, error) {
	compiled, err := habitat.Compile(p)
	if err != nil {
		return habitat.World{}, err
	}
	return world.Graft(courierID, compiled)
}

// Len returns the number of cases.
func (c *Cases) Len() int { return len(c.worlds) }

// Worlds is [Cases.Graft] for a family with one cell.
func (c *Cases) Worlds(p habitat.Program) ([]habitat.World, error) { return c.Graft(Programs{p}) }

// Graft returns the cases with the programs in their cells, ready to run.
func (c *Cases) Graft(ps Programs) ([]habitat.World, error) {
	if err := ps.Check(c.id); err != nil {
		return nil, err
	}
	worlds := slices.Clone(c.worlds)
	for cell, p := range ps {
		compiled, err := habitat.Compile(p)
		if err != nil {
			return nil, err
		}
		for i, world := range worlds {
			worlds[i], err = world.Graft(uint16(cell+1), compiled)
			if err != nil {
				return nil, err
			}
		}
	}
	return worlds, nil
}
