package replay

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/internal/app/scene"
)

// tile is the side of a tile. Tile 0,0 has its middle at the origin.
const tile = 20

// The shapes, each around the origin. Their colours are in the stylesheet.
const (
	sourceShape  = `<rect class="source" x="-8" y="-8" width="16" height="16" rx="4"/>`
	sparkShape   = `<path class="spark" d="M0-4.5 4.5 0 0 4.5-4.5 0z"/>`
	beaconShape  = `<path class="beacon" d="M0-9 2.2-5.3 6.4-6.4 5.3-2.2 9 0 5.3 2.2 6.4 6.4 2.2 5.3 0 9-2.2 5.3-6.4 6.4-5.3 2.2-9 0-5.3-2.2-6.4-6.4-2.2-5.3z"/>`
	glowShape    = `<circle class="glow" r="17"/><circle class="glow" r="12"/>`
	burstShape   = `<circle class="burst" r="11"/>`
	courierShape = `<path class="arrow" d="M8.5 0-6.5 7-3.5 0-6.5-7z"/>`
	crossShape   = `<path class="cross" d="M4-10l6 6m0-6-6 6"/>`
	keeperShape  = `<circle class="keeper" r="8"/><path class="eye" d="M-5.5 0Q0-6 5.5 0Q0 6-5.5 0"/><circle r="1.8"/>`
	depotShape   = `<rect class="depot" x="-8" y="-8" width="16" height="16" rx="2"/>`
	valveShape   = `<path class="valve" d="M-6-8H6L-6 8H6z"/>`
	openShape    = `<path class="valve open" d="M-6-9H6L0-3zM-6 9H6L0 3z"/>`
	wayShape     = `<path class="way" d="M-4-2 0 2 4-2"/>`
)

// A drawing is SVG. It is made of the shapes above and of numbers, and never of anyone's text.
type drawing struct {
	strings.Builder
	last int // the tick that is shown at first
}

func (d *drawing) add(format string, values ...any) { fmt.Fprintf(d, format, values...) }

// during adds a shape that shows from one tick until, but not on, another.
func (d *drawing) during(from, until int, shape string) {
	class := ""
	if until <= d.last {
		class = ` class="off"`
	}
	d.add(`<g data-from="%d" data-until="%d"%s>%s</g>`, from, until, class, shape)
}

// while adds a shape for each stretch of ticks on which something is true.
func (d *drawing) while(frames []habitat.Frame, shape string, holds func(*habitat.Frame) bool) {
	for from := 0; from < len(frames); from++ {
		until := from
		for until < len(frames) && holds(&frames[until]) {
			until++
		}
		if until > from {
			d.during(from, until, shape)
		}
		from = until
	}
}

func at(p habitat.Point, shape string) string {
	return fmt.Sprintf(`<g transform="translate(%d %d)">%s</g>`, p.X*tile, p.Y*tile, shape)
}

func drawMap(w *habitat.Experiment, frames []habitat.Frame) template.HTML {
	d := &drawing{last: len(frames) - 1}
	d.add(`<svg class="map" viewBox="%[1]d %[1]d %d %d" aria-hidden="true"><path class="floor" d="`, -tile, (w.Width+1)*tile, (w.Height+1)*tile)
	for y := range w.Height {
		for x := range w.Width {
			if !slices.Contains(w.Walls, habitat.Point{X: x, Y: y}) {
				d.add("M%d %dh16v16h-16z", x*tile-8, y*tile-8)
			}
		}
	}
	d.add(`"/>`)
	d.addCoordinates(w)
	d.addTrail(frames)
	d.addStations(w, frames)
	if scene.HasKeeper(w) {
		d.addKeeperStations(w, frames)
	} else {
		d.addClosedEdges(frames)
	}
	d.addCourier(frames)
	d.add(`</svg>`)
	return template.HTML(d.String())
}

// addCoordinates numbers the columns and rows, since explanations name tiles by them.
func (d *drawing) addCoordinates(w *habitat.Experiment) {
	for x := range w.Width {
		d.add(`<text x="%d" y="-15">%d</text>`, x*tile, x)
	}
	for y := range w.Height {
		d.add(`<text x="-15" y="%d">%d</text>`, y*tile, y)
	}
}

// addTrail draws each step the first time that it is taken, with a spark or without.
func (d *drawing) addTrail(frames []habitat.Frame) {
	drawn := map[string]bool{}
	for t := 1; t < len(frames); t++ {
		from, to := frames[t-1].State.Cells[scene.Courier], frames[t].State.Cells[scene.Courier]
		class := "trail"
		if to.Cargo.Present {
			class = "trail laden"
		}
		step := fmt.Sprintf(`<path class="%s" d="M%d %d %d %d"/>`, class, from.Position.X*tile, from.Position.Y*tile, to.Position.X*tile, to.Position.Y*tile)
		if from.Position != to.Position && !drawn[step] {
			drawn[step] = true
			d.during(t, len(frames), step)
		}
	}
}

func (d *drawing) addStations(w *habitat.Experiment, frames []habitat.Frame) {
	source := w.Sources[0].Position
	d.add("%s", at(source, sourceShape))
	d.while(frames, at(source, sparkShape), func(f *habitat.Frame) bool { return len(f.State.Sources[0].Sparks) > 0 })
	for i, b := range w.Beacons {
		d.add(`<g class="dark">%s</g>`, at(b.Position, beaconShape))
		d.while(frames, at(b.Position, glowShape+beaconShape), func(f *habitat.Frame) bool { return !f.State.Beacons[i].Exhausted })
		for _, delivery := range frames[d.last].State.Delivered {
			if delivery.Beacon == b.ID {
				d.during(delivery.Tick, delivery.Tick+4, at(b.Position, burstShape))
			}
		}
		if scene.HasKeeper(w) {
			d.add("%s", at(b.Position, `<text class="bit">`+scene.Digit(b.Accepts)+`</text>`))
		}
	}
}

func (d *drawing) addKeeperStations(w *habitat.Experiment, frames []habitat.Frame) {
	for _, fork := range scene.Chart(w) {
		d.add("%s", at(fork.At, fmt.Sprintf(`<g transform="rotate(%d)">%s</g>`, (int(fork.Way)-int(habitat.South))*90, wayShape)))
	}
	depot, valve, keeper := w.Depots[0].Position, w.Valves[0].Position, w.Cells[scene.Keeper].Position
	d.add("%s%s", at(depot, depotShape), at(keeper, keeperShape))
	d.while(frames, at(depot, sparkShape), func(f *habitat.Frame) bool { return len(f.State.Depots[0].Sparks) > 0 })
	d.while(frames, at(valve, valveShape), func(f *habitat.Frame) bool { return !f.State.Valves[0].Enabled })
	d.while(frames, at(valve, openShape), func(f *habitat.Frame) bool { return f.State.Valves[0].Enabled })
	d.while(frames, at(keeper, `<circle class="wave" r="12"/>`), func(f *habitat.Frame) bool {
		act := scene.Act(f, scene.Keeper)
		return act.Action.Kind == habitat.Send && act.Error == ""
	})
}

func (d *drawing) addClosedEdges(frames []habitat.Frame) {
	var edges []habitat.Edge
	for t := range frames {
		for _, e := range frames[t].State.ClosedEdges {
			if !slices.Contains(edges, e) {
				edges = append(edges, e)
			}
		}
	}
	for _, e := range edges {
		dx, dy := (e.B.Y-e.A.Y)*tile, (e.B.X-e.A.X)*tile // across the way from A to B
		barrier := fmt.Sprintf(`<path class="barrier" d="M%d %dl%d %d"/>`, (e.A.X+e.B.X)*tile/2-dx/2, (e.A.Y+e.B.Y)*tile/2-dy/2, dx, dy)
		d.while(frames, barrier, func(f *habitat.Frame) bool { return slices.Contains(f.State.ClosedEdges, e) })
	}
}

func (d *drawing) addCourier(frames []habitat.Frame) {
	end := frames[d.last].State.Cells[scene.Courier]
	d.add(`<g class="courier" transform="translate(%d %d) rotate(%d)">%s`, end.Position.X*tile, end.Position.Y*tile, turnTo(0, end.Heading), courierShape)
	d.while(frames, sparkShape, func(f *habitat.Frame) bool { return f.State.Cells[scene.Courier].Cargo.Present })
	d.while(frames, crossShape, func(f *habitat.Frame) bool { return scene.Act(f, scene.Courier).Error != "" })
	d.add(`</g>`)
}

// drawLane draws a bar for each signal on a link: tall for 1 and short for 0, and below the line if it was lost.
func drawLane(link habitat.Link, signals []scene.Signal, last int) template.HTML {
	d := &drawing{last: last}
	d.add(`<svg class="lane" viewBox="0 -10 %[1]d 20" preserveAspectRatio="none" aria-hidden="true"><path d="M0 0H%[1]d"/>`, max(last, 1))
	for _, s := range signals {
		height := 4
		if s.Bit {
			height = 10
		}
		class, y := "heard", -height
		switch s.Fate {
		case scene.Static:
			class, y = "static", 0
		case scene.OutOfReach:
			class, y = "far", 0
		case scene.OnItsWay, scene.Heard:
		}
		if s.Link == link.ID {
			d.during(s.SentTick, last+1, fmt.Sprintf(`<rect class="%s" x="%d" y="%d" width=".7" height="%d"/>`, class, s.SentTick-1, y, height))
		}
	}
	d.add(`</svg>`)
	return template.HTML(d.String())
}
