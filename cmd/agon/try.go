package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/internal/app/coach"
)

type tryCmd struct {
	Challenge challengeArg `arg:"" name:"id" help:"A challenge: 7 or challenge-0007."`
	File      string       `arg:"" help:"A program or a submission, or - for standard input."`
	Case      *int         `placeholder:"N" help:"Trace training world N, from 1, tick by tick."`
	GIF       string       `placeholder:"FILE" help:"Save an animation of the world that is explained."`
	JSON      bool         `help:"Print JSON in place of text."`
}

func (c *tryCmd) Run(t *terminal) error {
	submission, err := t.readSubmission(c.File, c.Challenge.ID)
	if err != nil {
		return err
	}
	if c.Case != nil {
		return c.watch(t, submission)
	}
	report, err := coach.Try(submission.Challenge, submission.Program)
	if err != nil {
		return err
	}
	return c.finish(t, report, reportText(report), report.Example)
}

func (c *tryCmd) watch(t *terminal, s challenge.Submission) error {
	run, err := coach.Watch(s.Challenge, s.Program, *c.Case)
	if err != nil {
		return err
	}
	return c.finish(t, run, run.Trace()+"\n"+run.Explanation+"\n", run)
}

// finish prints a record, or else its text, and draws the world that it
// explains. That world has passed only if all have.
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
	for i, rule := range r.Rules {
		fmt.Fprintf(&text, "%4d %6d %7d  %s\n", i+1, rule.Fired, rule.Failed, rule.Text)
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
