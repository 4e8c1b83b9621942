package picture

import (
	"image"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/internal/base/canvas"
)

// drawTrail draws where the courier has walked. The line keeps to the right of its direction, so that
// the way there and the way back both show. Its corners lie on a grid of quarter tiles, so that the
// dots of two laps coincide.
func (b board) drawTrail(frames []habitat.Frame) {
	lane := b.tile / 8
	right := func(v image.Point) image.Point { return image.Pt(-v.Y, v.X) }
	var pen, was image.Point // the line's end, and its last step, of length lane
	for t := 1; t < len(frames); t++ {
		from := frames[t-1].State.Cells[0].Position
		courier := &frames[t].State.Cells[0]
		along := image.Pt(courier.Position.X-from.X, courier.Position.Y-from.Y).Mul(lane)
		if along == (image.Point{}) {
			continue
		}
		lineTo := func(p image.Point) {
			drawTrack(b.Canvas, pen, p, 2*lane, courier.Cargo.Present)
			pen = p
		}
		// The line stopped short of the tile's middle, so continue it round the corner.
		middle := b.middle(from)
		switch along {
		case was, right(was):
		case was.Mul(-1):
			lineTo(middle.Add(right(was)).Add(was))
			lineTo(middle.Add(right(along)).Add(was))
		case right(was).Mul(-1):
			lineTo(middle.Add(right(was)).Add(was))
		default: // the first step
			pen = middle.Add(right(along)).Add(along)
		}
		lineTo(b.middle(courier.Position).Add(right(along)).Sub(along))
		was = along
	}
}

// drawTrack draws a level or upright piece of trail: solid with a spark,
// dotted without. Boxes are far quicker than paths, and every frame has many.
func drawTrack(c *canvas.Canvas, from, to image.Point, spacing int, carrying bool) {
	line := image.Rectangle{from, to}.Canon()
	if carrying {
		c.Box(line.Inset(-3), canvas.Orange)
		return
	}
	for y := line.Min.Y; y <= line.Max.Y; y += spacing {
		for x := line.Min.X; x <= line.Max.X; x += spacing {
			c.Box(image.Rect(x-2, y-2, x+3, y+3), canvas.Blue)
		}
	}
}
