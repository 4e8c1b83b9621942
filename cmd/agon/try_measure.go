package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/coach"
)

// rangeArg is an argument that names one challenge, or a range such as 1001-1004.
type rangeArg struct{ ids []challenge.ID }

func (a *rangeArg) UnmarshalText(text []byte) error {
	from, to, isRange := strings.Cut(strings.ReplaceAll(strings.ToLower(string(text)), "challenge-", ""), "-")
	if !isRange {
		to = from
	}
	first, err := challenge.ParseID(from)
	if err != nil {
		return err
	}
	last, err := challenge.ParseID(to)
	if err != nil {
		return err
	}
	if last < first {
		return fmt.Errorf("the range %d-%d runs backwards. Did you mean %d-%d?", first, last, last, first)
	}
	for id := first; id <= last; id++ {
		if err := id.Validate(); err != nil {
			return err
		}
		a.ids = append(a.ids, id)
	}
	return nil
}

// measure compares a program with par, or with another, on each challenge.
func (c *tryCmd) measure(ctx context.Context, t *terminal, mine notation.File) error {
	var other notation.File
	if c.Against != "" {
		var err error
		other, err = t.readProgramFor(c.Against, c.Challenges.ids...)
		if err != nil {
			return err
		}
	}
	var all []coach.Measurement
	for _, id := range c.Challenges.ids {
		against := id.Par()
		if c.Against != "" {
			against = other.Programs()
		}
		m, err := c.sample().Measure(ctx, id, mine.Programs(), against)
		if err != nil {
			return err
		}
		all = append(all, m)
	}
	// Explain the first world that failed or, if none did, the first of all.
	id, number := all[0].Challenge, 1
	if i := slices.IndexFunc(all, func(m coach.Measurement) bool { return len(m.Failed) > 0 }); i >= 0 {
		id, number = all[i].Challenge, all[i].Failed[0]
	}
	example, err := c.sample().Watch(id, number, mine.Programs())
	if err != nil {
		return err
	}
	text := c.measurementsText(all)
	if !example.Passed {
		text += fmt.Sprintf("\nChallenge %d, world %d: %s\n", id, number, example.Explanation)
		text += fmt.Sprintf("To see it tick by tick, run: agon challenge try %d %s%s --case %d\n", id, c.File, c.sampleFlags(), number)
	}
	return c.finish(t, map[string]any{"measurements": all}, text, example)
}

// sampleFlags returns the flags that choose the same worlds again.
func (c *tryCmd) sampleFlags() string {
	if c.Worlds == nil {
		return ""
	}
	return fmt.Sprintf(" --worlds %d --seed %d", *c.Worlds, c.sample().Seed)
}

func (c *tryCmd) measurementsText(all []coach.Measurement) string {
	var text strings.Builder
	if c.Worlds == nil {
		fmt.Fprintf(&text, "On %d training worlds.", coach.Cases)
	} else {
		fmt.Fprintf(&text, "On %s fresh worlds, from seed %d.", coach.Number(*c.Worlds), c.sample().Seed)
	}
	text.WriteString(" Ranges are 95% confidence intervals.\n")
	for _, m := range all {
		fmt.Fprintf(&text, "\nChallenge %d (%s, band %d)\n", m.Challenge, m.Challenge.Family(), m.Challenge.Band())
		table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', tabwriter.AlignRight)
		fmt.Fprint(table, "Passed\tShare\tRange\tPassed alone\tWork a world\t\n")
		row := func(name string, tally coach.Tally) {
			fmt.Fprintf(table, "%s\t%.1f%%\t%.1f to %.1f\t%s\t%s\t  %s\n", coach.Number(tally.Passed), 100*tally.Share.Value,
				100*tally.Share.Low, 100*tally.Share.High, coach.Number(tally.Alone), coach.Number(tally.Work/m.Worlds), name)
		}
		row("yours", m.Mine)
		row(cmp.Or(c.Against, "par"), m.Other)
		table.Flush()
		d := m.Difference
		verdict := "These worlds do not show that either passes more."
		if d.Low > 0 {
			verdict = "Yours passes more."
		} else if d.High < 0 {
			verdict = "Yours passes fewer."
		}
		fmt.Fprintf(&text, "The difference is %+.1f points (%+.1f to %+.1f). %s\n", 100*d.Value, 100*d.Low, 100*d.High, verdict)
	}
	return text.String()
}
