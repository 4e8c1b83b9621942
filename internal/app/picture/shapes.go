package picture

import (
	"math"

	"github.com/agon-chat/agon/engine/habitat"
	"github.com/agon-chat/agon/internal/base/canvas"
)

// Each shape is centred on x, y and fits a tile of the given size.

// drawSource draws a square, with a spark in it while it has any. An empty source shows a spark's
// outline, so that more than its colour tells it from a wall.
func drawSource(c *canvas.Canvas, x, y, size float64, hasSpark bool) {
	side := 0.84 * size
	c.DrawRoundedRectangle(x-side/2, y-side/2, side, side, side/5)
	c.Paint(canvas.Green)
	if hasSpark {
		drawSpark(c, x, y, size)
		return
	}
	c.DrawRegularPolygon(4, x, y, 0.25*size, math.Pi/4)
	c.Outline(canvas.Green, canvas.Paper, max(1.5, size/20))
}

// drawSpark draws a diamond.
func drawSpark(c *canvas.Canvas, x, y, size float64) {
	c.DrawRegularPolygon(4, x, y, 0.27*size, math.Pi/4)
	c.Outline(canvas.Yellow, canvas.Black, max(1.25, size/28))
}

// drawBeacon draws a sun, black once it has gone dark.
func drawBeacon(c *canvas.Canvas, x, y, size float64, lit bool) {
	const rays = 8
	for i := range 2 * rays {
		radius := size * []float64{0.5, 0.31}[i%2]
		sin, cos := math.Sincos(float64(i) * math.Pi / rays)
		c.LineTo(x+radius*cos, y+radius*sin)
	}
	c.ClosePath()
	body, core := canvas.Orange, canvas.Paper
	if !lit {
		body, core = canvas.Grey, canvas.Black
	}
	c.Outline(body, canvas.Black, max(1.25, size/32))
	c.DrawCircle(x, y, 0.16*size)
	c.Paint(core)
}

// drawCourier draws an arrowhead, with a spark on its back if it carries one.
func drawCourier(c *canvas.Canvas, x, y, size float64, heading habitat.Heading, carrying bool) {
	c.Push()
	c.RotateAbout(float64(heading)*math.Pi/2, x, y)
	for _, corner := range [][2]float64{{0, -0.5}, {0.42, 0.42}, {0, 0.28}, {-0.42, 0.42}} {
		c.LineTo(x+corner[0]*size, y+corner[1]*size)
	}
	c.ClosePath()
	c.Outline(canvas.Blue, canvas.Paper, size/24)
	if carrying {
		drawSpark(c, x, y+0.17*size, 0.7*size)
	}
	c.Pop()
}

// drawBarrier draws a bar across an edge: solid if closed, dotted if it is yet
// to close.
func drawBarrier(c *canvas.Canvas, x, y, size float64, level, closed bool) {
	dx, dy := 0.0, 0.46*size
	if level {
		dx, dy = dy, dx
	}
	width := max(6, size/6)
	if !closed {
		for _, along := range []float64{-0.7, 0, 0.7} {
			c.DrawCircle(x+along*dx, y+along*dy, 0.4*width)
		}
		c.Paint(canvas.Red)
		return
	}
	c.DrawLine(x-dx, y-dy, x+dx, y+dy)
	c.Trace(canvas.Paper, width+3)
	c.DrawLine(x-dx, y-dy, x+dx, y+dy)
	c.Trace(canvas.Red, width)
}

// drawCross marks a failed action.
func drawCross(c *canvas.Canvas, x, y, size float64) {
	arm := size / 11
	c.DrawCircle(x, y, 2.3*arm)
	c.Outline(canvas.Paper, canvas.Red, 2)
	c.DrawLine(x-arm, y-arm, x+arm, y+arm)
	c.DrawLine(x-arm, y+arm, x+arm, y-arm)
	c.Trace(canvas.Red, size/16)
}
