package coach

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/picture"
)

// A Case is a program's run in one training world.
type Case struct {
	Number int  `json:"number"` // from 1
	Passed bool `json:"passed"`
	Work   int  `json:"work"`
	// Explanation says how the run ended and why, in a few sentences.
	Explanation string `json:"explanation"`

	title string
	story story
}

func newCase(title string, number int, receipt habitat.Receipt) Case {
	s := newStory(receipt)
	return Case{
		Number:      number,
		Passed:      s.Result.Outcome.Passed,
		Work:        s.Result.Costs.Total(),
		Explanation: strings.Join(s.explain(), " "),
		title:       fmt.Sprintf("%s, world %d", title, number),
		story:       s,
	}
}

// Animation draws the run as far as the tick that decided it.
func (c Case) Animation() picture.Picture {
	s := c.story
	return picture.Run{Title: c.title, World: s.Experiment, Frames: s.Result.Frames[:s.end+1], Passed: c.Passed, Ending: s.ending}.Draw()
}

// Trace returns a map of the world, then a line for each tick with the state
// that it left. It is meant for a fixed-width font.
func (c Case) Trace() string {
	var text strings.Builder
	s := c.story
	fmt.Fprintf(&text, "%s\n\n%s\n", c.title, textMap(&s.Experiment))
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "tick\trule\taction\tat\tfacing\tcargo\tmemory\tcharge\twork")
	for t, frame := range s.Result.Frames {
		a, courier := s.act(t), s.courier(t)
		rule, action, cargo := "-", "-", "-"
		if a.Rule != habitat.NoRule {
			rule, action = fmt.Sprint(a.Rule+1), notation.FormatAction(a.Action)
		}
		if courier.Cargo.Present {
			cargo = "spark"
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\t%s\t%s\t%d\t%d%s\n", t, rule, action, courier.Position, courier.Heading,
			cargo, strings.Trim(fmt.Sprint(courier.Memory), "[]"), s.beacon(t).Charge, frame.Costs.Total(), s.notes(t))
	}
	table.Flush()
	return text.String()
}

// notes returns what is remarkable about tick t, to end its line of a trace.
func (s story) notes(t int) string {
	var notes string
	for _, e := range s.Result.Frames[t].Events {
		notes += fmt.Sprintf("  The edge between %s and %s closed.", e.Edge.A, e.Edge.B)
	}
	if failure := s.act(t).Error; failure != "" {
		notes += "  Failed: " + reason(failure) + "."
	}
	if t == s.end {
		notes += "  " + s.ending + "."
	}
	return notes
}

func textMap(w *habitat.Experiment) string {
	rows := make([][]byte, w.Height)
	for y := range rows {
		rows[y] = []byte(strings.Repeat(" .", w.Width) + "\n")
	}
	put := func(p habitat.Point, mark byte) { rows[p.Y][2*p.X+1] = mark }
	for _, wall := range w.Walls {
		put(wall, '#')
	}
	put(w.Sources[0].Position, 'S')
	put(w.Beacons[0].Position, 'B')
	text := []byte(" ")
	for x := range w.Width {
		text = fmt.Appendf(text, " %d", x%10)
	}
	text = append(text, "   S source, B beacon, # wall\n"...)
	for y, row := range rows {
		text = fmt.Appendf(text, "%d%s", y%10, row)
	}
	return string(text)
}
