package picture

import (
	"image"
	"slices"
	"strconv"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/internal/app/scene"
	"github.com/agon-chat/agon/internal/base/canvas"
)

// rim is the width of the wall around a world.
const rim = 6

// A board is a world laid out on a canvas.
type board struct {
	*canvas.Canvas
	world  *habitat.Experiment
	origin image.Point // the top left corner of tile 0,0
	tile   int
}

func (b board) square(p habitat.Point) image.Rectangle {
	return image.Rect(0, 0, b.tile, b.tile).Add(b.origin).Add(image.Pt(p.X, p.Y).Mul(b.tile))
}

func (b board) middle(p habitat.Point) image.Point {
	return b.square(p).Min.Add(image.Pt(b.tile/2, b.tile/2))
}

func (b board) centre(p habitat.Point) (x, y float64) {
	m := b.middle(p)
	return float64(m.X), float64(m.Y)
}

// between returns the middle of the edge that two neighbours share.
func (b board) between(p, q habitat.Point) (x, y float64) {
	sum := b.middle(p).Add(b.middle(q))
	return float64(sum.X) / 2, float64(sum.Y) / 2
}

// drawGround draws what never changes: the rock, and the floor cut out of it.
func (b board) drawGround() {
	w := b.world
	b.DrawRoundedRectangle(float64(b.origin.X-rim), float64(b.origin.Y-rim),
		float64(w.Width*b.tile+2*rim), float64(w.Height*b.tile+2*rim), rim+2)
	b.Paint(canvas.Slate)
	for y := range w.Height {
		for x := range w.Width {
			if p := (habitat.Point{X: x, Y: y}); !slices.Contains(w.Walls, p) {
				r := b.square(p)
				b.Box(r, canvas.Mist)
				b.Box(image.Rectangle{r.Min, r.Max.Sub(image.Pt(1, 1))}, canvas.Sand)
			}
		}
	}
	if scene.HasKeeper(w) {
		b.drawChart()
		b.labelBeacons()
	}
}

// drawCoordinates numbers the columns and rows, so that words can name a tile.
func (b board) drawCoordinates() {
	for i := range b.world.Width {
		x, _ := b.centre(habitat.Point{X: i})
		b.Text(strconv.Itoa(i), x, float64(b.origin.Y-rim-14), canvas.Small, canvas.Grey, canvas.Centre)
	}
	for i := range b.world.Height {
		_, y := b.centre(habitat.Point{Y: i})
		b.Text(strconv.Itoa(i), float64(b.origin.X-rim-6), y, canvas.Small, canvas.Grey, canvas.Right)
	}
}

// drawStations draws the source, the beacons and any keeper's things, as they
// are in a state, or at the start if that is nil.
func (b board) drawStations(state *habitat.State) {
	sparks := b.world.Sources[0].Sparks
	if state != nil {
		sparks = state.Sources[0].Sparks
	}
	x, y := b.centre(b.world.Sources[0].Position)
	drawSource(b.Canvas, x, y, float64(b.tile), len(sparks) > 0)
	for i, beacon := range b.world.Beacons {
		x, y = b.centre(beacon.Position)
		drawBeacon(b.Canvas, x, y, float64(b.tile), state == nil || !state.Beacons[i].Exhausted)
	}
	if scene.HasKeeper(b.world) {
		b.drawKeeperStations(state != nil && len(state.Depots[0].Sparks) > 0, state != nil && state.Valves[0].Enabled)
	}
}

func (b board) drawEdge(e habitat.Edge, closed bool) {
	x, y := b.between(e.A, e.B)
	drawBarrier(b.Canvas, x, y, float64(b.tile), e.A.X == e.B.X, closed)
}
