package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/agon-chat/agon/internal/app/coach"
)

type tryCmd struct {
	Challenges rangeArg `arg:"" name:"id" help:"A challenge, or a range: 7, challenge-0007 or 1001-1004."`
	File       string   `arg:"" help:"A program or a submission, or - for standard input."`
	Case       *int     `placeholder:"N" help:"Trace world N, from 1, tick by tick."`
	Worlds     *int     `placeholder:"N" help:"Use N fresh worlds in place of the training ones, and give a confidence interval."`
	Seed       *uint64  `placeholder:"S" help:"Choose the fresh worlds. The default is 1."`
	Against    string   `placeholder:"FILE" help:"Compare with this program, in place of par, on the same worlds."`
	GIF        string   `placeholder:"FILE" help:"Save an animation of the world that is explained."`
	JSON       bool     `help:"Print JSON in place of text."`
}

// Validate refuses flags that cannot go together.
func (c *tryCmd) Validate() error {
	switch {
	case c.Worlds != nil && (*c.Worlds < 1 || *c.Worlds > coach.MaxFresh):
		return fmt.Errorf("--worlds takes a number from 1 to %d", coach.MaxFresh)
	case c.Seed != nil && c.Worlds == nil:
		return errors.New("--seed chooses fresh worlds, so it needs --worlds")
	case c.Case != nil && (len(c.Challenges.ids) > 1 || c.Against != ""):
		return errors.New("--case traces one program in one challenge, so it takes no range and no --against")
	case c.File == "-" && c.Against == "-":
		return errors.New("only one of the two programs can come from standard input")
	}
	return nil
}

func (c *tryCmd) Run(ctx context.Context, t *terminal) error {
	file, err := t.readProgramFor(c.File, c.Challenges.ids...)
	if err != nil {
		return err
	}
	id := c.Challenges.ids[0]
	switch {
	case c.Case != nil:
		run, err := c.sample().Watch(id, *c.Case, file.Programs())
		if err != nil {
			return err
		}
		return c.finish(t, run, run.Trace()+"\n"+run.Explanation+"\n", run)
	case c.Worlds != nil || c.Against != "" || len(c.Challenges.ids) > 1:
		return c.measure(ctx, t, file)
	}
	report, err := coach.Try(id, file.Programs()...)
	if err != nil {
		return err
	}
	return c.finish(t, report, reportText(report), report.Example)
}

func (c *tryCmd) sample() coach.Sample {
	if c.Worlds == nil {
		return coach.Sample{}
	}
	return coach.Sample{Fresh: *c.Worlds, Seed: *cmp.Or(c.Seed, new(uint64(1)))}
}

// finish prints the record as JSON, or else the text, and draws the explained world if asked. It
// returns errNotPassed if that world failed, as it has whenever any world did.
func (c *tryCmd) finish(t *terminal, record any, text string, explained coach.Case) (err error) {
	if c.JSON {
		err = t.printRecord(record)
	} else {
		_, err = io.WriteString(t.out, text)
	}
	if err == nil && c.GIF != "" {
		err = os.WriteFile(c.GIF, explained.Animation().Data, 0o644)
	}
	if err == nil && !explained.Passed {
		return errNotPassed
	}
	return err
}

func reportText(r coach.Report) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\n%-20s %10s %10s\n", r.Verdict(), "Work", "yours", "par")
	for _, share := range r.Work {
		fmt.Fprintf(&text, "%-20s %10s %10s\n", share.Part, coach.Number(share.Work), coach.Number(share.Par))
	}
	fmt.Fprintf(&text, "\nRule  fired  failed\n")
	for _, rule := range r.Rules {
		if rule.Cell != "" && rule.Number == 1 {
			fmt.Fprintf(&text, "%21s[%s]\n", "", rule.Cell)
		}
		fmt.Fprintf(&text, "%4d %6d %7d  %s\n", rule.Number, rule.Fired, rule.Failed, rule.Text)
	}
	for _, note := range r.Notes() {
		fmt.Fprintln(&text, note)
	}
	if len(r.Failed) > 0 {
		fmt.Fprintf(&text, "\nWorlds failed: %s\n\n", strings.Trim(fmt.Sprint(r.Failed), "[]"))
		fmt.Fprintf(&text, "World %d: %s\n", r.Example.Number, r.Example.Explanation)
		fmt.Fprintf(&text, "Add --case %d to see it tick by tick, or --gif FILE to draw it.\n", r.Example.Number)
	}
	return text.String()
}
