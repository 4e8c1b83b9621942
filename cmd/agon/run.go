package main

import (
	"fmt"

	"github.com/agon-chat/agon/engine/habitat"
)

type runCmd struct {
	File string `arg:"" help:"An experiment, or - for standard input."`
}

func (c *runCmd) Run(t *terminal) error {
	experiment, err := readRecord(t, c.File, "an experiment file", habitat.MaxExperimentFile, habitat.ParseExperiment)
	if err != nil {
		return err
	}
	world, err := habitat.NewWorld(experiment)
	if err != nil {
		return err
	}
	receipt, run := world.AppendReceipt(nil)
	verdict := "Did not pass"
	if run.Outcome.Passed {
		verdict = "Passed"
	}
	summary := fmt.Sprintf("%s: %d ticks, %d work, status %s.", verdict, run.TicksCompleted, run.Costs.Total(), run.Status)
	return t.printRun(receipt, run.Outcome.Passed, summary)
}
