package chart

import (
	"image/color"
	"math"

	"github.com/agon-chat/agon/internal/base/canvas"
)

// A pen is the style of one entrant's line. Each pen has its own marker, so the chart can be read
// without colour.
type pen struct {
	ink    color.RGBA
	dashes []float64
	sides  int // the marker's number of sides
	turn   float64
	hollow bool
}

const round = 24 // sides enough for a circle

var pens = [MaxLines]pen{
	{ink: canvas.Blue, sides: round},
	{ink: canvas.Red, sides: 4},
	{ink: canvas.Green, sides: 3},
	{ink: canvas.Black, sides: 4, turn: math.Pi / 4},
	{ink: canvas.Orange, sides: round, hollow: true, dashes: []float64{10, 7}},
	{ink: canvas.Purple, sides: 4, hollow: true, dashes: []float64{10, 7}},
	{ink: canvas.Sky, sides: 3, hollow: true, dashes: []float64{10, 7}},
	{ink: canvas.Grey, sides: 4, turn: math.Pi / 4, hollow: true, dashes: []float64{10, 7}},
}

func (p *pen) mark(c *canvas.Canvas, x, y float64) {
	radius := 6 + 12/float64(p.sides) // a marker with fewer sides looks smaller, so enlarge it
	if p.hollow {
		c.DrawRegularPolygon(p.sides, x, y, radius-1, p.turn)
		c.Outline(canvas.Paper, p.ink, 3)
		return
	}
	c.DrawRegularPolygon(p.sides, x, y, radius+1, p.turn)
	c.Outline(p.ink, canvas.Paper, 1)
}
