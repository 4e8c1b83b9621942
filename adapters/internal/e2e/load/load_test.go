package load

import (
	"testing"
	"time"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
)

// Nobody would otherwise notice that a benchmark had stopped working.
func TestEachBenchmarkRunsSmall(t *testing.T) {
	const people = 5
	runs := []figures{fill(t, people).measure(t, rig.Bolt, 2), apiRush(t, rig.Bolt.New(t), people, 0)}
	for _, platform := range platforms {
		runs = append(runs,
			deadline(t, rig.Bolt.New(t), platform.open(t), people, 0),
			pilotRush(t, rig.Bolt.New(t), platform.open(t), people, 0),
			hall{students: people, call: 20 * time.Millisecond}.play(t, rig.Bolt.New(t), platform.open(t)))
	}
	for _, f := range runs {
		for unit, value := range f {
			if value < 0 || value == 0 && unit == "heap-MB" {
				t.Errorf("%s is %v", unit, value)
			}
		}
	}
}

func TestPercentileIsByNearestRank(t *testing.T) {
	var s sample
	for i := range 200 {
		s.add(time.Duration(200-i) * time.Millisecond)
	}
	for p, want := range map[int]float64{1: 2, 50: 100, 99: 198, 100: 200} {
		if got := s.percentile(p); got != want {
			t.Errorf("p%d is %v, not %v", p, got, want)
		}
	}
}
