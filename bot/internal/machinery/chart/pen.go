package chart

import (
	"image/color"
	"math"

	"github.com/agon-chat/agon/internal/base/canvas"
)

// A pen draws one entrant's line. No two share a marker, so the chart can be
// read without its colours.
type pen struct {
	ink    color.RGBA
	dashes []float64
	sides  int // of the marker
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
	radius := 6 + 12/float64(p.sides) // fewer sides enclose less
	if p.hollow {
		c.DrawRegularPolygon(p.sides, x, y, radius-1, p.turn)
		c.Outline(canvas.Paper, p.ink, 3)
		return
	}
	c.DrawRegularPolygon(p.sides, x, y, radius+1, p.turn)
	c.Outline(p.ink, canvas.Paper, 1)
}
