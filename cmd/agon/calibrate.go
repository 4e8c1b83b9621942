package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/agon-chat/agon/internal/app/calibrate"
	"github.com/agon-chat/agon/internal/app/transcripts"
)

type calibrateCmd struct {
	File    string     `arg:"" help:"A file from 'export ID json' with teachers' scores, or examples/calibration.json."`
	Repeats int        `default:"1" help:"How often to grade each transcript. More than 1 also measures the spread."`
	Models  modelFlags `embed:""`
}

const (
	maxRepeats   = 100
	defaultCalls = 16
)

func (c calibrateCmd) Run(ctx context.Context, t *terminal) error {
	if c.Repeats < 1 || c.Repeats > maxRepeats {
		return fmt.Errorf("--repeats must be from 1 to %d", maxRepeats)
	}
	data, err := t.readFile(c.File, "a file of transcripts", transcripts.MaxSize)
	if err != nil {
		return err
	}
	for _, warning := range transcripts.UnknownKeys(data) {
		fmt.Fprintf(t.err, "agon: %s: %s\n", c.File, warning)
	}
	file, err := transcripts.Read(data)
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	// Only the judge is measured, so allow AGON_JUDGE_MODEL without AGON_MODEL.
	c.Models.Model = cmp.Or(c.Models.Model, c.Models.JudgeModel)
	_, judge, err := c.Models.models()
	if err != nil {
		return err
	}
	if judge == nil {
		return errors.New("there is no model to measure: set AGON_MODEL to openai/NAME, anthropic/NAME or ollama/NAME")
	}
	result, err := calibrate.Run(ctx, judge, file, calibrate.Options{
		Repeats: c.Repeats, Calls: cmp.Or(c.Models.calls(), defaultCalls), Progress: t.gradingProgress,
	})
	if err != nil {
		return fmt.Errorf("%s: %w", c.File, err)
	}
	fmt.Fprint(t.out, result.Report(file.Note))
	if len(result.Failures) > 0 {
		return errNotPassed
	}
	return nil
}

func (t *terminal) gradingProgress(done, total int) {
	switch {
	case !isTerminal(t.err):
	case done < total:
		fmt.Fprintf(t.err, "\rGrading: %d of %d", done, total)
	default:
		fmt.Fprint(t.err, "\r\x1b[K")
	}
}
