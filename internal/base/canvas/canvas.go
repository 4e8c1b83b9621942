// Package canvas gives every picture that Agon draws the same look: one width,
// one typeface and one small set of inks.
//
// A picture is 720 pixels wide and is read on a phone at about half that, so
// no text is smaller than [Small]. Colour never carries a meaning alone; the
// inks are those of Okabe and Ito, which colour-blind readers can tell apart.
// Because the inks are few, one fixed palette holds them and their blends, and
// pictures are stored at a byte a pixel.
package canvas

import (
	"bytes"
	"image"
	"image/color"
	"image/png"

	"github.com/fogleman/gg"
	"golang.org/x/image/font"
)

// The measures of every picture, in pixels.
const (
	Width  = 720
	Margin = 24
)

// A Canvas is a picture being drawn. It belongs to one goroutine.
type Canvas struct {
	*gg.Context
	pixels  *image.RGBA
	faces   map[Style]font.Face
	indices map[uint32]uint8 // caches each pixel value's index in the palette
}

// New returns a blank canvas.
func New(height int) *Canvas {
	pixels := image.NewRGBA(image.Rect(0, 0, Width, height))
	c := &Canvas{gg.NewContextForRGBA(pixels), pixels, map[Style]font.Face{}, map[uint32]uint8{}}
	c.Box(pixels.Rect, Paper)
	return c
}

// Box fills a rectangle of whole pixels.
func (c *Canvas) Box(r image.Rectangle, ink color.RGBA) {
	fill(c.pixels, r, ink)
}

// Paint fills the current path.
func (c *Canvas) Paint(ink color.RGBA) {
	c.SetColor(ink)
	c.Fill()
}

// Trace draws along the current path, in dashes if any are given.
func (c *Canvas) Trace(ink color.RGBA, width float64, dashes ...float64) {
	c.SetColor(ink)
	c.SetLineWidth(width)
	c.SetDash(dashes...)
	c.Stroke()
}

// Outline fills the current path and draws a border along it.
func (c *Canvas) Outline(inside, border color.RGBA, width float64) {
	c.SetColor(inside)
	c.FillPreserve()
	c.Trace(border, width)
}

// PNG returns the picture as a file.
func (c *Canvas) PNG() []byte {
	var file bytes.Buffer
	// Encoding fails only on an empty image or a failing writer.
	_ = png.Encode(&file, c.paletted(c.pixels.Rect, nil))
	return file.Bytes()
}
