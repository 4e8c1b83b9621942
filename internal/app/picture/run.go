package picture

import (
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/scene"
	"github.com/agon-chat/agon/internal/base/canvas"
)

// A Run is a courier's ticks in one world.
type Run struct {
	Title  string
	World  habitat.Experiment
	Frames []habitat.Frame // from frame 0 to the last that is worth seeing
	Passed bool
	Ending string // how it ended, in a few words
}

// The layout of a run, from the top down, and its pace.
const (
	bannerY  = 80
	gaugeY   = 120
	boardTop = 176

	tickTime  = 200 * time.Millisecond
	eventTime = 600 * time.Millisecond // a pickup, a drop, an edge closing
	endTime   = 1500 * time.Millisecond
)

// Draw returns the run as a GIF. It opens on the ending, since a reader who
// has animation switched off sees only the first frame.
func (r Run) Draw() Picture {
	w := &r.World
	const numbers = 20 // the width left for the row numbers
	tile := min(64, (canvas.Width-2*canvas.Margin-numbers-2*rim)/w.Width) / 8 * 8
	top := boardTop + keeperHeight(w)
	legend := r.legend()
	legendTop := top + w.Height*tile + rim + 12
	c := canvas.New(legendTop + len(legend)*legendRow + canvas.Margin/2)
	b := board{c, w, image.Pt((canvas.Width+numbers-w.Width*tile)/2, top), tile}

	c.Text(c.Fit(r.Title, canvas.Title, canvas.Width-2*canvas.Margin), canvas.Margin, 36, canvas.Title, canvas.Black, canvas.Left)
	b.drawGround()
	b.drawCoordinates()
	for i, keys := range legend {
		drawLegend(c, legendTop+i*legendRow, keys...)
	}
	if scene.HasKeeper(w) {
		r.drawLanes(c)
	}

	film := c.Film(top - 2*rim)
	last := len(r.Frames) - 1
	r.drawFrame(b, last)
	film.Shoot(endTime)
	for t := range r.Frames {
		r.drawFrame(b, t)
		film.Shoot(r.pause(t))
	}
	alt := canvas.Alt("Animation: "+r.Title+".", "The world is "+describe(w)+".", r.Ending+",",
		fmt.Sprintf("with the courier at %s.", r.Frames[last].State.Cells[0].Position))
	return Picture{"run.gif", film.GIF(), alt}
}

// legend returns the keys, row by row.
func (r Run) legend() [][]key {
	things, marks := []key{courierKey, sourceKey, beaconKey, sparkKey, wallKey}, []key{carryingKey, emptyKey, failedKey}
	switch {
	case scene.HasKeeper(&r.World):
		return [][]key{things, {keeperKey, depotKey, valveKey, openKey, chartKey}, signalKeys, marks}
	case len(closures(&r.World)) > 0:
		marks = append(marks, willCloseKey, closedKey)
	}
	return [][]key{things, marks}
}

// isEventful reports whether the world changed at tick t, or a signal was heard.
func (r Run) isEventful(t int) bool {
	frame := &r.Frames[t]
	return len(frame.Events) > 0 || slices.ContainsFunc(frame.Signals, func(e habitat.LogEntry) bool { return e.Outcome == "delivered" })
}

func (r Run) pause(t int) time.Duration {
	switch {
	case t == len(r.Frames)-1:
		return endTime
	case t == 0 || r.isEventful(t) || r.courier(t).Cargo != r.courier(t-1).Cargo:
		return eventTime
	}
	return tickTime
}

func (r Run) courier(t int) *habitat.CellState { return &r.Frames[t].State.Cells[0] }

func (r Run) drawFrame(b board, t int) {
	frame := &r.Frames[t]
	courier := r.courier(t)
	b.drawTrail(r.Frames[:t+1])
	b.drawStations(&frame.State)
	for _, closure := range closures(b.world) {
		b.drawEdge(closure.Event.Edge, slices.Contains(frame.State.ClosedEdges, closure.Event.Edge))
	}
	x, y := b.centre(courier.Position)
	drawCourier(b.Canvas, x, y, float64(b.tile), courier.Heading, courier.Cargo.Present)
	if a := scene.Act(frame, scene.Courier); a.Error == habitat.MovementBlocked {
		x, y = b.between(courier.Position, courier.Position.Step(courier.Heading.Turn(a.Action.Direction)))
		drawCross(b.Canvas, x, y, float64(b.tile))
	} else if a.Error != "" {
		corner := b.square(courier.Position).Inset(b.tile / 8).Max
		drawCross(b.Canvas, float64(corner.X), float64(corner.Y), float64(b.tile))
	}
	r.drawBanner(b.Canvas, t)
	r.drawGauges(b.Canvas, &frame.State)
	if scene.HasKeeper(b.world) {
		r.drawKeeperRows(b.Canvas, t)
	}
}

// drawBanner says what the tick did or, on the last, how the run ended.
func (r Run) drawBanner(c *canvas.Canvas, t int) {
	const width = canvas.Width - 2*canvas.Margin
	if t == len(r.Frames)-1 {
		ink, verdict := canvas.Red, "Failed. "
		if r.Passed {
			ink, verdict = canvas.Blue, "Passed. "
		}
		c.DrawRoundedRectangle(canvas.Margin, bannerY-19, width, 38, 8)
		c.Paint(canvas.Blend(ink, canvas.Black, 1))
		c.Text(c.Fit(verdict+r.Ending, canvas.Strong, width-24), canvas.Margin+12, bannerY, canvas.Strong, canvas.Paper, canvas.Left)
		return
	}
	c.Text(fmt.Sprintf("Tick %d", t), canvas.Margin, bannerY, canvas.Strong, canvas.Black, canvas.Left)
	if t > 0 {
		c.Text(ruleText(scene.Act(&r.Frames[t], scene.Courier)), canvas.Margin+116, bannerY, canvas.Body, canvas.Black, canvas.Left)
	}
}

func ruleText(a habitat.Activation) string {
	if a.Rule == habitat.NoRule {
		return "no rule matches"
	}
	return fmt.Sprintf("rule %d: %s", a.Rule+1, notation.FormatAction(a.Action))
}

// drawGauges shows the beacon's charge, against the most that it has in this
// run, and its deliveries.
func (r Run) drawGauges(c *canvas.Canvas, state *habitat.State) {
	const left, width = canvas.Margin + 116, 300
	goal := scene.Goal(&r.World)
	beacon := state.Beacons[goal]
	fullest := 1
	for i := range r.Frames {
		fullest = max(fullest, r.Frames[i].State.Beacons[goal].Charge)
	}
	c.Text(fmt.Sprintf("Charge %d", beacon.Charge), canvas.Margin, gaugeY, canvas.Small, canvas.Grey, canvas.Left)
	bar := image.Rect(left, gaugeY-7, left+width, gaugeY+7)
	c.Box(bar, canvas.Mist)
	bar.Max.X = left + width*beacon.Charge/fullest
	c.Box(bar, canvas.Orange)
	tally := fmt.Sprintf("Delivered %d of %d", beacon.Delivered, r.World.Beacons[goal].RequiredDeliveries)
	if scene.HasKeeper(&r.World) {
		tally = fmt.Sprintf("Beacon %s has %d of 1", scene.Digit(r.World.Beacons[goal].Accepts), beacon.Delivered)
	}
	if len(r.World.Sources[0].Sparks) > 0 {
		c.Text(tally, canvas.Width-canvas.Margin, gaugeY, canvas.Small, canvas.Grey, canvas.Right)
	}
}
