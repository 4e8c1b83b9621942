package habitat

import (
	"errors"
	"slices"

	"github.com/agon-chat/agon/engine/internal/digest"
)

// A Run holds a receipt's hashes and totals.
type Run struct {
	Protocol       string
	ExperimentHash string
	ResultHash     string
	Summary
}

// AppendReceipt runs w and appends its receipt, as canonical JSON, to dst.
// Frames are encoded as they happen, and never kept.
func (w World) AppendReceipt(dst []byte) ([]byte, Run) {
	experiment := getBuffer()
	defer putBuffer(experiment)
	*experiment = experiment.experiment(&w.layout.Experiment, func(i int) []byte { return w.programs[i].canonical })
	// The totals come before the frames in a receipt. Running once more to get the totals is cheaper
	// than moving the frames afterwards.
	return buffer(dst).receipt(w.layout.Version, *experiment, w.Score(), func(watch func(*Frame)) { w.run(watch) })
}

// Receipt runs w and returns its receipt as Go values.
func (w World) Receipt() Receipt {
	r := Receipt{Experiment: w.Experiment()}
	r.Result.Frames = make([]Frame, 0, w.layout.Ticks+1)
	r.Result.Summary = w.run(func(f *Frame) {
		kept := Frame{
			Tick: f.Tick, Complete: f.Complete, Costs: f.Costs,
			Events: clone(f.Events), Signals: clone(f.Signals), Activations: clone(f.Activations),
		}
		kept.State.set(&f.State)
		r.Result.Frames = append(r.Result.Frames, kept)
	})
	return r
}

// clone copies a list. It returns nil for an empty list, so that a receipt does not depend on the
// machine's earlier runs.
func clone[T any](items []T) []T {
	if len(items) == 0 {
		return nil
	}
	return slices.Clone(items)
}

// MarshalJSON returns the canonical JSON of r, with its hashes.
func (r Receipt) MarshalJSON() ([]byte, error) {
	if len(r.Result.Frames) == 0 {
		return nil, errors.New("a receipt has at least one frame")
	}
	experiment, err := r.Experiment.MarshalJSON()
	b, _ := buffer(nil).receipt(r.Experiment.Version, experiment, r.Result.Summary, func(watch func(*Frame)) {
		for i := range r.Result.Frames {
			watch(&r.Result.Frames[i])
		}
	})
	return b, err
}

func (b buffer) receipt(version int, experiment []byte, s Summary, frames func(watch func(*Frame))) (buffer, Run) {
	run := Run{Protocol: "platonik-habitat-v1", ExperimentHash: digest.Of(experiment), Summary: s}
	if version == 2 {
		run.Protocol = "platonik-habitat-v2"
	}
	b = b.word(`{"schema":`, receiptSchema).word(`,"protocol":`, run.Protocol).word(`,"experiment_hash":`, run.ExperimentHash)
	// Write a placeholder of the right length, and overwrite it once the result's hash is known.
	b = b.word(`,"result_hash":`, run.ExperimentHash)
	place := len(b) - len(`"`) - len(run.ExperimentHash)
	b = append(b.raw(`,"experiment":`), experiment...).raw(`,"result":`)
	start := len(b)
	b = b.result(&run, frames)
	run.ResultHash = digest.Of(b[start:])
	copy(b[place:], run.ResultHash)
	return b.raw(`}`), run
}

func (b buffer) result(run *Run, frames func(watch func(*Frame))) buffer {
	b = b.word(`{"protocol":`, run.Protocol).word(`,"status":`, string(run.Status)).
		int(`,"ticks_completed":`, run.TicksCompleted).int(`,"initial_sparks":`, run.InitialSparks).costs(&run.Costs).
		bool(`,"outcome":{"all_beacons_positive":`, run.Outcome.AllBeaconsPositive).
		bool(`,"quotas_met":`, run.Outcome.QuotasMet).
		bool(`,"conserved":`, run.Outcome.Conserved).
		bool(`,"passed":`, run.Outcome.Passed).raw(`},"frames":[`)
	lastTick := run.TicksCompleted
	frames(func(f *Frame) {
		b = b.frame(f)
		if !f.Complete || f.Tick == lastTick && run.Status != FuelExhausted {
			b = b.raw(`],"final_state":`).state(&f.State)
		} else {
			b = b.raw(`,`)
		}
	})
	return b.raw(`}`)
}
