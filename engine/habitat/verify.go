package habitat

import "github.com/agon-chat/agon/engine/internal/jsondoc"

const receiptSchema = "platonik-receipt-v1"

// Verify runs the experiment in a receipt again and compares all that the
// receipt says. An error names the first thing that differs.
func Verify(receipt []byte) (Run, error) {
	limit := jsondoc.Limit{What: "a receipt", Bytes: MaxRecordFile}
	return jsondoc.Read(receipt, limit, func(v jsondoc.Value) Run {
		v.Schema(receiptSchema)
		experiment := v.Field("experiment")
		world, err := NewWorld(readExperiment(experiment))
		experiment.Check(err)
		if !v.OK() {
			return Run{}
		}
		want := getBuffer()
		defer putBuffer(want)
		var run Run
		*want, run = world.AppendReceipt(*want)
		v.Match(*want)
		return run
	})
}

// MarshalJSON returns the report of a verified receipt.
func (r Run) MarshalJSON() ([]byte, error) {
	return buffer(`{"schema":"platonik-verification-v1","verified":true`).
		bool(`,"passed":`, r.Outcome.Passed).
		word(`,"protocol":`, r.Protocol).
		word(`,"experiment_hash":`, r.ExperimentHash).
		word(`,"result_hash":`, r.ResultHash).
		int(`,"ticks_completed":`, r.TicksCompleted).
		int(`,"work":`, r.Costs.Total()).raw(`}`), nil
}
