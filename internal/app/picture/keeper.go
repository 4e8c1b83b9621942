package picture

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/internal/app/scene"
	"github.com/agon-chat/agon/internal/base/canvas"
)

// The layout of what a run with a keeper adds between the gauges and the board.
const (
	keeperY    = 152
	chartY     = 184
	lanesTop   = 206
	laneHeight = 36
	lanesLeft  = canvas.Margin + 116
	lanesWidth = canvas.Width - canvas.Margin - lanesLeft
)

// keeperHeight returns how far the keeper's rows push the board down.
func keeperHeight(w *habitat.Experiment) int {
	if !scene.HasKeeper(w) {
		return 0
	}
	return lanesTop + len(w.Links)*laneHeight - gaugeY - 10
}

var (
	keeperKey = key{"keeper", func(c *canvas.Canvas, x, y float64) { drawKeeper(c, x, y, keySize) }}
	depotKey  = key{"depot", func(c *canvas.Canvas, x, y float64) { drawDepot(c, x, y, keySize, false) }}
	valveKey  = key{"valve", func(c *canvas.Canvas, x, y float64) { drawValve(c, x, y, keySize, false) }}
	openKey   = key{"open valve", func(c *canvas.Canvas, x, y float64) { drawValve(c, x, y, keySize, true) }}
	chartKey  = key{"way on", func(c *canvas.Canvas, x, y float64) { drawWay(c, x, y, keySize, habitat.North) }}

	signalKeys = []key{
		signalKey("heard 1", true, scene.Heard), signalKey("heard 0", false, scene.Heard),
		signalKey("lost to static", true, scene.Static), signalKey("out of reach", true, scene.OutOfReach),
	}
)

func signalKey(name string, bit bool, fate scene.Fate) key {
	return key{name, func(c *canvas.Canvas, x, y float64) {
		c.Box(image.Rect(-12, 0, 12, 1).Add(image.Pt(int(x), int(y))), canvas.Grey)
		drawSignal(c, int(x)-4, int(y), 8, bit, fate)
	}}
}

// drawKeeper draws a disc with an eye.
func drawKeeper(c *canvas.Canvas, x, y, size float64) {
	c.DrawCircle(x, y, 0.42*size)
	c.Outline(canvas.Purple, canvas.Black, max(1.25, size/32))
	c.DrawEllipse(x, y, 0.28*size, 0.16*size)
	c.Paint(canvas.Paper)
	c.DrawCircle(x, y, 0.11*size)
	c.Paint(canvas.Black)
}

// drawDepot draws a square frame, with a spark in it if it holds one.
func drawDepot(c *canvas.Canvas, x, y, size float64, hasSpark bool) {
	side := 0.84 * size
	c.DrawRectangle(x-side/2, y-side/2, side, side)
	c.Outline(canvas.Paper, canvas.Sky, size/7)
	if hasSpark {
		drawSpark(c, x, y, size)
	}
}

// drawValve draws two triangles tip to tip: black while shut, green and apart
// when open.
func drawValve(c *canvas.Canvas, x, y, size float64, open bool) {
	ink, gap := canvas.Black, 0.0
	if open {
		ink, gap = canvas.Green, 0.14*size
	}
	for _, side := range []float64{-1, 1} {
		c.MoveTo(x, y+side*gap)
		c.LineTo(x-0.3*size, y+side*0.42*size)
		c.LineTo(x+0.3*size, y+side*0.42*size)
		c.ClosePath()
	}
	c.Paint(ink)
}

// drawWay draws an arrow that points north or south.
func drawWay(c *canvas.Canvas, x, y, size float64, way habitat.Heading) {
	tip := 0.2 * size
	if way == habitat.North {
		tip = -tip
	}
	c.MoveTo(x-0.26*size, y-tip)
	c.LineTo(x, y+tip)
	c.LineTo(x+0.26*size, y-tip)
	c.Trace(canvas.Purple, max(2, size/8))
}

// drawChart marks the arm of each fork that leads on.
func (b board) drawChart() {
	for _, fork := range scene.Chart(b.world) {
		x, y := b.centre(fork.At)
		drawWay(b.Canvas, x, y, float64(b.tile), fork.Way)
	}
}

// drawKeeperStations draws the depot, the valve and the keeper.
func (b board) drawKeeperStations(hasSpark, open bool) {
	w := b.world
	size := float64(b.tile)
	x, y := b.centre(w.Depots[0].Position)
	drawDepot(b.Canvas, x, y, size, hasSpark)
	x, y = b.centre(w.Valves[0].Position)
	drawValve(b.Canvas, x, y, size, open)
	x, y = b.centre(w.Cells[scene.Keeper].Position)
	drawKeeper(b.Canvas, x, y, size)
}

// labelBeacons writes the bit that each beacon accepts on the wall beside it.
func (b board) labelBeacons() {
	for _, beacon := range b.world.Beacons {
		away := habitat.North
		if beacon.Position.Y > b.world.Valves[0].Position.Y {
			away = habitat.South
		}
		x, y := b.centre(beacon.Position.Step(away))
		b.Text(scene.Digit(beacon.Accepts), x, y, canvas.Small, canvas.Paper, canvas.Centre)
	}
}

// drawLanes draws an empty timeline for each link.
func (r Run) drawLanes(c *canvas.Canvas) {
	for i, link := range r.World.Links {
		name := scene.Sender(&r.World, link.From)
		y := laneY(i)
		if !link.From.Depot {
			name += fmt.Sprint(" ", link.From.Port)
		}
		c.Text(name, canvas.Margin, float64(y), canvas.Small, canvas.Grey, canvas.Left)
		c.Box(image.Rect(lanesLeft, y, lanesLeft+lanesWidth, y+1), canvas.Grey)
	}
}

func laneY(link int) int { return lanesTop + link*laneHeight + laneHeight/2 }

// drawSignal draws a bar that is long for 1 and short for 0. It stands above
// its line unless the signal was lost.
func drawSignal(c *canvas.Canvas, left, line, width int, bit bool, fate scene.Fate) {
	length := 6
	if bit {
		length = 15
	}
	above, below := image.Rect(left, line-length, left+width, line), image.Rect(left, line+1, left+width, line+1+length)
	switch fate {
	case scene.OnItsWay:
		c.Box(above, canvas.Sky)
	case scene.Heard:
		c.Box(above, canvas.Blue)
	case scene.Static:
		c.Box(below, canvas.Red)
	case scene.OutOfReach:
		below.Max.X = left + 2
		c.Box(below.Add(image.Pt(width/2-1, 0)), canvas.Grey)
	}
}

// drawKeeperRows shows the keeper's rule and memory at tick t, and each signal
// so far at the tick on which it was sent.
func (r Run) drawKeeperRows(c *canvas.Canvas, t int) {
	w := &r.World
	frame := &r.Frames[t]
	c.Text("Keeper", canvas.Margin, keeperY, canvas.Small, canvas.Grey, canvas.Left)
	if t > 0 {
		c.Text(ruleText(scene.Act(frame, scene.Keeper)), lanesLeft, keeperY, canvas.Small, canvas.Black, canvas.Left)
	}
	memory := "Memory " + memoryText(frame.State.Cells[scene.Keeper].Memory)
	c.Text(memory, canvas.Width-canvas.Margin, keeperY, canvas.Small, canvas.Grey, canvas.Right)
	c.Text("Chart", canvas.Margin, chartY, canvas.Small, canvas.Grey, canvas.Left)
	c.Text(scene.ChartText(w), lanesLeft, chartY, canvas.Small, canvas.Black, canvas.Left)

	step := lanesWidth / w.Ticks
	for _, signal := range scene.Signals(r.Frames[:t+1]) {
		lane := slices.IndexFunc(w.Links, func(l habitat.Link) bool { return l.ID == signal.Link })
		drawSignal(c, lanesLeft+(signal.SentTick-1)*lanesWidth/w.Ticks, laneY(lane), step-1, signal.Bit, signal.Fate)
	}
}

func memoryText(memory [habitat.Slots]uint8) string { return strings.Trim(fmt.Sprint(memory), "[]") }

func describeWithKeeper(w *habitat.Experiment) string {
	return fmt.Sprintf("%d by %d tiles, with forks that lead %s, and a spark at %s for beacon %s, in %d ticks",
		w.Width, w.Height, scene.ChartText(w), w.Sources[0].Position, scene.Digit(w.Sources[0].Sparks[0].Bit), w.Ticks)
}
