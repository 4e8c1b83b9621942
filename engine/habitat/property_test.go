package habitat

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/agon-chat/agon/engine/internal/digest"
	check "github.com/agon-chat/agon/engine/internal/enginetest"
)

func TestMain(m *testing.M) { check.Main(m) }

func receiptOf(e Experiment) Receipt { return check.Must(NewWorld(e)).Receipt() }

func anyYard(t *rapid.T) Experiment { return randomYard(rapid.Uint64().Draw(t, "seed")) }

// The golden file also counts what happened, to show which laws the runs meet.
func TestReceiptsNeverChange(t *testing.T) {
	var hashes []byte
	seen := map[string]int{}
	for seed := range uint64(600) {
		world := check.Must(NewWorld(randomYard(seed)))
		_, run := world.AppendReceipt(nil)
		hashes = append(hashes, run.ExperimentHash+run.ResultHash...)
		seen["status "+string(run.Status)]++
		for _, f := range world.Receipt().Result.Frames {
			for _, a := range f.Activations {
				seen[strings.TrimSpace(fmt.Sprint("action ", a.Action.Kind, " ", string(a.Error)))]++
			}
			for _, entry := range f.Signals {
				seen["signal "+entry.Outcome]++
			}
		}
	}
	got := digest.Of(hashes) + "\n"
	for _, what := range slices.Sorted(maps.Keys(seen)) {
		got += fmt.Sprintf("%s\t%d\n", what, seen[what])
	}
	check.Golden(t, "yards.golden", got)
}

func TestAllThreeWaysOfRunningAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		world := check.Must(NewWorld(anyYard(t)))
		text, run := world.AppendReceipt([]byte("before"))
		receipt := world.Receipt()
		check.Equal(t, world.Score(), receipt.Result.Summary)
		check.Equal(t, world.Score(), run.Summary)
		check.Equal(t, string(text), "before"+string(check.Must(receipt.MarshalJSON())))
		check.Equal(t, check.Must(Verify(text[len("before"):])), run)
		check.Equal(t, run.Outcome.Conserved, true)
	})
}

func TestExperimentsSurviveJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := check.Must(anyYard(t).MarshalJSON())
		again := check.Must(ParseExperiment(text))
		check.Equal(t, string(check.Must(again.MarshalJSON())), string(text))
	})
}

// A run with too little fuel spends all of it, and until then is the same run.
func TestFuelIsSpentUnitByUnit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		e := anyYard(t)
		e.Fuel = 9999 // four digits, as below, so that loading costs the same
		whole := receiptOf(e).Result
		e.Fuel = rapid.IntRange(min(9998, whole.Costs.Loading-5), min(9998, whole.Costs.Total()-1)).Draw(t, "fuel")
		short := receiptOf(e).Result
		check.Equal(t, short.Status, FuelExhausted)
		check.Equal(t, short.Costs.Total(), e.Fuel)
		last := len(short.Frames) - 1
		check.Equal(t, short.Frames[last].Complete, false)
		check.Equal(t, short.TicksCompleted, max(0, last-1))
		check.Equal(t, short.Frames[:last], whole.Frames[:last])
	})
}

func TestScoringAllocatesNothing(t *testing.T) {
	for seed := range uint64(20) {
		world := check.Must(NewWorld(randomYard(seed)))
		// The machine is held here because a sync.Pool may drop it at any time.
		m := new(machine)
		check.Equal(t, testing.AllocsPerRun(2, func() { m.run(world, nil) }), 0)
	}
}
