package coach

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/picture"
	"github.com/agon-chat/agon/internal/app/scene"
)

// A Case is a program's run in one world.
type Case struct {
	Number int  `json:"number"` // from 1
	Passed bool `json:"passed"`
	Work   int  `json:"work"`
	// Explanation says how the run ended and why, in a few sentences.
	Explanation string `json:"explanation"`

	title  string
	runLog runLog
}

// Explain runs a world that has its programs in it. The world must be like a
// challenge's, and the title and number say which it is.
func Explain(title string, number int, world habitat.World) Case {
	return newCase(title, number, world.Receipt())
}

func newCase(title string, number int, receipt habitat.Receipt) Case {
	s := newRunLog(receipt)
	return Case{
		Number:      number,
		Passed:      s.passed(),
		Work:        s.Result.Costs.Total(),
		Explanation: strings.Join(s.explain(), " "),
		title:       fmt.Sprintf("%s, world %d", title, number),
		runLog:      s,
	}
}

// Animation draws the run.
func (c Case) Animation() picture.Picture { return c.Run().Draw() }

// Run returns the world, and its frames as far as the tick that decided the run.
func (c Case) Run() picture.Run {
	s := c.runLog
	return picture.Run{Title: c.title, World: s.Experiment, Frames: s.Result.Frames[:s.end+1], Passed: c.Passed, Ending: s.ending}
}

// Trace returns a map of the world, then a line for each tick with the state
// that it left. It is meant for a fixed-width font.
func (c Case) Trace() string {
	var text strings.Builder
	s := c.runLog
	fmt.Fprintf(&text, "%s\n\n%s\n", c.title, textMap(&s.Experiment))
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	hasKeeper := scene.HasKeeper(&s.Experiment)
	signals := scene.Signals(s.Result.Frames)
	fmt.Fprint(table, "tick\trule\taction\tat\tfacing\tcargo\tmemory\t")
	if hasKeeper {
		fmt.Fprint(table, "keeper\taction\tmemory\tsignals sent\t")
	}
	fmt.Fprintln(table, "charge\twork")
	for t, frame := range s.Result.Frames {
		courier := s.courier(t)
		cargo := "-"
		if courier.Cargo.Present {
			cargo = "spark"
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\t%s\t", t, ruleColumns(s.act(t)), courier.Position, courier.Heading, cargo, memoryText(courier.Memory))
		if hasKeeper {
			fmt.Fprintf(table, "%s\t%s\t%s\t",
				ruleColumns(scene.Act(&frame, scene.Keeper)), memoryText(frame.State.Cells[scene.Keeper].Memory), s.signalNotes(signals, t))
		}
		fmt.Fprintf(table, "%d\t%d%s\n", s.beacon(t).Charge, frame.Costs.Total(), s.notes(t))
	}
	table.Flush()
	return text.String()
}

// ruleColumns returns a rule's number and its action, with a tab between them.
func ruleColumns(a habitat.Activation) string {
	if a.Rule == habitat.NoRule {
		return "-\t-"
	}
	return fmt.Sprintf("%d\t%s", a.Rule+1, notation.FormatAction(a.Action))
}

func memoryText(memory [habitat.Slots]uint8) string { return strings.Trim(fmt.Sprint(memory), "[]") }

// notes returns what is remarkable about tick t, to end its line of a trace.
func (s runLog) notes(t int) string {
	var notes string
	for _, e := range s.Result.Frames[t].Events {
		switch e.Kind {
		case habitat.EdgeBlocked:
			notes += fmt.Sprintf("  The edge between %s and %s closed.", e.Edge.A, e.Edge.B)
		case habitat.ClearMemory:
			notes += "  The keeper's memory was wiped."
		case habitat.ValveEnabled:
			notes += "  The valve opened."
		case habitat.LinkEnabled: // shown with each signal's outcome instead
		}
	}
	if failure := s.act(t).Error; failure != "" {
		notes += "  Failed: " + Reason(failure) + "."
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
	legend := "S source, B beacon, # wall"
	chart := ""
	if scene.HasKeeper(w) {
		legend = "S source, D depot, K keeper, V valve, 0 and 1 beacons, # wall"
		put(w.Depots[0].Position, 'D')
		put(w.Cells[scene.Keeper].Position, 'K')
		put(w.Valves[0].Position, 'V')
		for _, beacon := range w.Beacons {
			put(beacon.Position, scene.Digit(beacon.Accepts)[0])
		}
		chart = fmt.Sprintf("\nThe chart is %s: %s. The spark's bit is %s.\n",
			memoryText(w.Cells[scene.Keeper].Memory), scene.ChartText(w), scene.Digit(w.Sources[0].Sparks[0].Bit))
	}
	text := []byte(" ")
	for x := range w.Width {
		text = fmt.Appendf(text, " %d", x%10)
	}
	text = fmt.Appendf(text, "   %s\n", legend)
	for y, row := range rows {
		text = fmt.Appendf(text, "%d%s", y%10, row)
	}
	return string(text) + chart
}
