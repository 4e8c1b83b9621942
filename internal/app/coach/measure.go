package coach

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/habitat"
)

// MaxFresh is the most fresh worlds in one sample.
const MaxFresh = 1_000_000

// A Sample chooses worlds of a challenge. The zero Sample is the training worlds.
type Sample struct {
	Fresh int    // how many worlds to draw, up to MaxFresh
	Seed  uint64 // chooses the fresh worlds
}

func (s Sample) size() int { return cmp.Or(s.Fresh, Cases) }

// batchSize returns how many worlds are held at once. Fresh ones are drawn a
// few at a time, to save memory.
func (s Sample) batchSize() int {
	if s.Fresh == 0 {
		return Cases
	}
	return 16
}

// batch returns the sample's i'th set of worlds.
func (s Sample) batch(id challenge.ID, i int) (*challenge.Cases, error) {
	if s.Fresh == 0 {
		t, err := trainingOf(id)
		if err != nil {
			return nil, err
		}
		return t.cases, nil
	}
	skip := i * s.batchSize()
	return challenge.Fresh(id, s.Seed, uint64(skip), min(s.batchSize(), s.Fresh-skip))
}

// Watch runs programs in one world of the sample, counted from 1.
func (s Sample) Watch(id challenge.ID, number int, programs challenge.Programs) (Case, error) {
	if number < 1 || number > s.size() {
		return Case{}, fmt.Errorf("There is no world %d. Choose one from 1 to %d.", number, s.size())
	}
	cases, err := s.batch(id, (number-1)/s.batchSize())
	if err != nil {
		return Case{}, err
	}
	worlds, err := cases.Graft(programs)
	if err != nil {
		return Case{}, err
	}
	return Explain(title(id), number, worlds[(number-1)%s.batchSize()]), nil
}

// A Measurement compares two entries on the same worlds.
type Measurement struct {
	Challenge challenge.ID `json:"challenge"`
	Worlds    int          `json:"worlds"`
	Mine      Tally        `json:"program"`
	Other     Tally        `json:"against"`
	// Difference is the first entry's share of worlds passed, less the other's.
	Difference Estimate `json:"difference"`
	// Failed holds the numbers, from 1, of the first worlds that the first entry failed.
	Failed []int `json:"first_failed"`
}

// maxFailuresListed bounds Measurement.Failed.
const maxFailuresListed = 10

// A Tally is one entry's side of a measurement.
type Tally struct {
	Passed int      `json:"passed"`
	Alone  int      `json:"passed_alone"` // worlds that it passed and the other entry failed
	Work   int      `json:"total_work"`
	Share  Estimate `json:"share"` // the estimated share of all the band's worlds that the entry would pass
}

// An Estimate is a share, with its 95% confidence interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Measure runs two entries on a sample, on all cores. It holds only one batch
// of worlds for each core, and its result does not depend on their number.
func (s Sample) Measure(ctx context.Context, id challenge.ID, mine, other challenge.Programs) (Measurement, error) {
	if s.Fresh < 0 || s.Fresh > MaxFresh {
		return Measurement{}, fmt.Errorf("A sample has from 1 to %s worlds, not %d.", Number(MaxFresh), s.Fresh)
	}
	batches := make([]Measurement, (s.size()+s.batchSize()-1)/s.batchSize())
	workers, running := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range batches {
		workers.Go(func() (err error) {
			if err := running.Err(); err != nil {
				return err
			}
			batches[i], err = s.measureBatch(id, i, mine, other)
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return Measurement{}, err
	}
	m := Measurement{Challenge: id, Worlds: s.size(), Failed: []int{}}
	for _, batch := range batches {
		m.Mine.add(batch.Mine)
		m.Other.add(batch.Other)
		m.Failed = append(m.Failed, batch.Failed[:min(len(batch.Failed), maxFailuresListed-len(m.Failed))]...)
	}
	m.Mine.Share, m.Other.Share = wilson(m.Mine.Passed, m.Worlds), wilson(m.Other.Passed, m.Worlds)
	m.Difference = pairedDifference(m.Mine.Alone, m.Other.Alone, m.Worlds)
	return m, nil
}

func (s Sample) measureBatch(id challenge.ID, batch int, mine, other challenge.Programs) (m Measurement, err error) {
	cases, err := s.batch(id, batch)
	if err != nil {
		return m, err
	}
	myWorlds, err := cases.Graft(mine)
	if err != nil {
		return m, err
	}
	otherWorlds, err := cases.Graft(other)
	if err != nil {
		return m, err
	}
	for i := range myWorlds {
		myRun, otherRun := myWorlds[i].Score(), otherWorlds[i].Score()
		m.Mine.count(myRun, otherRun)
		m.Other.count(otherRun, myRun)
		if !myRun.Outcome.Passed && len(m.Failed) < maxFailuresListed {
			m.Failed = append(m.Failed, batch*s.batchSize()+i+1)
		}
	}
	return m, nil
}

func (t *Tally) count(own, other habitat.Summary) {
	t.Work += own.Costs.Total()
	if own.Outcome.Passed {
		t.Passed++
		if !other.Outcome.Passed {
			t.Alone++
		}
	}
}

func (t *Tally) add(more Tally) {
	t.Passed += more.Passed
	t.Alone += more.Alone
	t.Work += more.Work
}

// z95 is the number of standard errors to each side of a 95% interval.
const z95 = 1.959964

// wilson returns Wilson's score interval, which stays sound near 0 and 1.
func wilson(passed, worlds int) Estimate {
	k, n := float64(passed), float64(worlds)
	middle := (k + z95*z95/2) / (n + z95*z95)
	half := z95 * math.Sqrt(k*(n-k)/n+z95*z95/4) / (n + z95*z95)
	return Estimate{k / n, max(0, middle-half), min(1, middle+half)}
}

// pairedDifference returns Agresti and Min's interval for the difference of two
// shares on the same worlds, from the worlds that only one entry passed. It adds
// half a world to each of the four possible outcomes.
func pairedDifference(onlyMine, onlyOther, worlds int) Estimate {
	b, c, n := float64(onlyMine)+0.5, float64(onlyOther)+0.5, float64(worlds)+2
	middle, half := (b-c)/n, z95*math.Sqrt(b+c-(b-c)*(b-c)/n)/n
	return Estimate{(b - c) / float64(worlds), max(-1, middle-half), min(1, middle+half)}
}
