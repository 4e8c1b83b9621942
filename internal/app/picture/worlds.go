// Package picture draws the worlds of challenges, and runs in them.
//
// It draws what a challenge's world has: walls, a source, beacons, a courier,
// edges that close, and perhaps a keeper with its depot, valve and signals.
// Each thing has a shape of its own as well as a
// colour, and every picture carries its legend and a description in words.
package picture

import (
	"fmt"
	"image"
	"strings"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/internal/app/scene"
	"github.com/agon-chat/agon/internal/base/canvas"
)

// A Picture is an image file.
type Picture struct {
	Name string
	Data []byte
	Alt  string // what it shows, in words
}

// Worlds draws worlds as they start, two to a row, as a PNG.
func Worlds(title string, worlds []habitat.Experiment) Picture {
	return drawWorlds(title, worlds, false)
}

// Lesson is [Worlds] with the courier drawn where it starts, for a reader who is new to the game.
func Lesson(title string, worlds []habitat.Experiment) Picture {
	return drawWorlds(title, worlds, true)
}

func drawWorlds(title string, worlds []habitat.Experiment, showCourier bool) Picture {
	const (
		gap           = 20
		column        = (canvas.Width - 2*canvas.Margin - gap) / 2
		captionHeight = 34
	)
	var columns, rows int
	for _, w := range worlds {
		columns, rows = max(columns, w.Width), max(rows, w.Height)
	}
	tile := (column - 2*rim) / max(columns, 1)
	panel := image.Pt(column+gap, captionHeight+rows*tile+2*rim+gap/2)
	legendTop := canvas.HeadingHeight + (len(worlds)+1)/2*panel.Y

	c := canvas.New(legendTop + legendRow + canvas.Margin/2)
	note := "The courier starts on the source, facing east (to the right)."
	start := "source"
	keys := []key{sourceKey, beaconKey, wallKey}
	if len(worlds) > 0 && scene.HasKeeper(&worlds[0]) {
		note = "The courier starts on the depot. Each caption begins with the chart."
		start = "depot"
		keys = []key{sourceKey, beaconKey, keeperKey, depotKey, valveKey, chartKey}
	}
	c.Heading(title, note)
	alt := []string{fmt.Sprintf("%s. Maps in which the courier starts on the %s, facing east; (0, 0) is the top left tile.", title, start)}
	for i := range worlds {
		w := &worlds[i]
		at := image.Pt(canvas.Margin+i%2*panel.X, canvas.HeadingHeight+i/2*panel.Y)
		x, y := float64(at.X), float64(at.Y+captionHeight/2)
		x += c.Text(fmt.Sprint(i+1), x, y, canvas.Strong, canvas.Black, canvas.Left) + 10
		x += c.Text(caption(w), x, y, canvas.Small, canvas.Grey, canvas.Left)

		b := board{c, w, at.Add(image.Pt(rim, captionHeight+rim)), tile}
		b.drawGround()
		b.drawStations(nil)
		if showCourier {
			x, y := b.centre(w.Cells[scene.Courier].Position)
			drawCourier(c, x, y, float64(tile), habitat.East, false)
		}
		for _, closure := range closures(w) {
			b.drawEdge(closure.Event.Edge, true)
			drawBarrier(c, x+22, y, 20, false, true)
			c.Text(fmt.Sprintf("at %d", closure.Tick), x+34, y, canvas.Small, canvas.Grey, canvas.Left)
			keys = append(keys[:3], closesKey)
		}
		alt = append(alt, fmt.Sprintf("World %d is %s.", i+1, describe(w)))
	}
	if showCourier {
		keys = append([]key{courierKey}, keys[:min(len(keys), 5)]...) // a row has room for six
	}
	drawLegend(c, legendTop, keys...)
	return Picture{"worlds.png", c.PNG(), canvas.Alt(alt...)}
}

func caption(w *habitat.Experiment) string {
	if scene.HasKeeper(w) {
		return fmt.Sprintf("%s, bit %s, %d ticks", memoryText(w.Cells[scene.Keeper].Memory), scene.Digit(w.Sources[0].Sparks[0].Bit), w.Ticks)
	}
	if len(w.Sources[0].Sparks) == 0 {
		return fmt.Sprintf("%d ticks", w.Ticks)
	}
	return fmt.Sprintf("%s, %d ticks", sparksText(w), w.Ticks)
}

func sparksText(w *habitat.Experiment) string {
	if n := len(w.Sources[0].Sparks); n != 1 {
		return fmt.Sprintf("%d sparks", n)
	}
	return "1 spark"
}

// closures returns the events that close an edge in the courier's way. The edge
// before a valve is left out: it is closed for the whole run.
func closures(w *habitat.Experiment) []habitat.TimedEvent {
	if scene.HasKeeper(w) {
		return nil
	}
	var found []habitat.TimedEvent
	for _, e := range w.Events {
		if e.Event.Kind == habitat.EdgeBlocked && e.Event.Blocked {
			found = append(found, e)
		}
	}
	return found
}

func describe(w *habitat.Experiment) string {
	if scene.HasKeeper(w) {
		return describeWithKeeper(w)
	}
	if len(w.Sources[0].Sparks) == 0 {
		return fmt.Sprintf("%d by %d tiles, with a walk from %s to the beacon at %s in %d ticks",
			w.Width, w.Height, w.Sources[0].Position, w.Beacons[0].Position, w.Ticks)
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%d by %d tiles, with %s to carry from %s to the beacon at %s in %d ticks",
		w.Width, w.Height, sparksText(w), w.Sources[0].Position, w.Beacons[0].Position, w.Ticks)
	for _, e := range closures(w) {
		fmt.Fprintf(&text, "; the edge from %s to %s closes at tick %d", e.Event.Edge.A, e.Event.Edge.B, e.Tick)
	}
	return text.String()
}
