package habitat

import (
	"fmt"
	"testing"

	check "github.com/agon-chat/agon/engine/internal/enginetest"
)

func TestPublishedExperiments(t *testing.T) {
	for _, row := range check.Table(t, "experiments.tsv") {
		t.Run(row[0], func(t *testing.T) {
			e, err := ParseExperiment(check.Conformance(t, "experiments/"+row[0]+".json"))
			check.Check(t, err)
			receipt, run := check.Must(NewWorld(e)).AppendReceipt(nil)
			got := []string{fmt.Sprint(run.Outcome.Passed), fmt.Sprint(run.Costs.Total()), run.ExperimentHash, run.ResultHash}
			check.Equal(t, got, row[1:])
			check.Equal(t, check.Must(Verify(receipt)), run)
		})
	}
}
