// Package picture draws the worlds of challenges, and runs in them.
//
// It draws what a challenge's world has: walls, one source, one beacon, one
// courier and edges that close. Each thing has a shape of its own as well as a
// colour, and every picture carries its legend and a description in words.
package picture

import (
	"fmt"
	"image"
	"strings"

	"github.com/agon-chat/agon/engine/habitat"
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
	const (
		gap     = 20
		column  = (canvas.Width - 2*canvas.Margin - gap) / 2
		caption = 34
	)
	var columns, rows int
	for _, w := range worlds {
		columns, rows = max(columns, w.Width), max(rows, w.Height)
	}
	tile := (column - 2*rim) / max(columns, 1)
	panel := image.Pt(column+gap, caption+rows*tile+2*rim+gap/2)
	legendTop := canvas.HeadingHeight + (len(worlds)+1)/2*panel.Y

	c := canvas.New(legendTop + legendRow + canvas.Margin/2)
	c.Heading(title, "The courier starts on the source, facing east (to the right).")
	alt := []string{title + ". Maps in which the courier starts on the source, facing east; (0, 0) is the top left tile."}
	keys := []key{sourceKey, beaconKey, wallKey}
	for i := range worlds {
		w := &worlds[i]
		at := image.Pt(canvas.Margin+i%2*panel.X, canvas.HeadingHeight+i/2*panel.Y)
		x, y := float64(at.X), float64(at.Y+caption/2)
		x += c.Text(fmt.Sprint(i+1), x, y, canvas.Strong, canvas.Black, canvas.Left) + 10
		x += c.Text(fmt.Sprintf("%d sparks, %d ticks", len(w.Sources[0].Sparks), w.Ticks), x, y, canvas.Small, canvas.Grey, canvas.Left)

		b := board{c, w, at.Add(image.Pt(rim, caption+rim)), tile}
		b.drawGround()
		b.drawStations(len(w.Sources[0].Sparks), true)
		for _, closure := range closures(w) {
			b.drawEdge(closure.Event.Edge, true)
			drawBarrier(c, x+22, y, 20, false, true)
			c.Text(fmt.Sprintf("at %d", closure.Tick), x+34, y, canvas.Small, canvas.Grey, canvas.Left)
			keys = append(keys[:3], closesKey)
		}
		alt = append(alt, fmt.Sprintf("World %d is %s.", i+1, describe(w)))
	}
	drawLegend(c, legendTop, keys...)
	return Picture{"worlds.png", c.PNG(), canvas.Alt(alt...)}
}

func closures(w *habitat.Experiment) []habitat.TimedEvent {
	var found []habitat.TimedEvent
	for _, e := range w.Events {
		if e.Event.Kind == habitat.EdgeBlocked && e.Event.Blocked {
			found = append(found, e)
		}
	}
	return found
}

func describe(w *habitat.Experiment) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d by %d tiles, with %d sparks to carry from %s to the beacon at %s in %d ticks",
		w.Width, w.Height, len(w.Sources[0].Sparks), w.Sources[0].Position, w.Beacons[0].Position, w.Ticks)
	for _, e := range closures(w) {
		fmt.Fprintf(&text, "; the edge from %s to %s closes at tick %d", e.Event.Edge.A, e.Event.Edge.B, e.Tick)
	}
	return text.String()
}
