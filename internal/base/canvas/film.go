package canvas

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
	"slices"
	"time"
)

// A Film is an animation drawn on one canvas.
//
// A GIF frame is one rectangle, and costs time and bytes by its area. So a
// film stores only what has changed, and stores the caption and the scene
// below it as two frames a moment apart: one rectangle around both would take
// in most of the picture.
type Film struct {
	canvas         *Canvas
	caption, scene image.Rectangle
	backdrop       []byte
	shown          *image.RGBA
	gif            gif.GIF
}

// shortestDelay is the shortest delay between frames that browsers honour.
const shortestDelay = 20 * time.Millisecond

// Film starts an animation, with what is on the canvas as its backdrop.
func (c *Canvas) Film(captionHeight int) *Film {
	f := &Film{canvas: c, caption: c.pixels.Rect, scene: c.pixels.Rect, backdrop: slices.Clone(c.pixels.Pix)}
	f.caption.Max.Y, f.scene.Min.Y = captionHeight, captionHeight
	return f
}

// Shoot shows the canvas for the given time, then wipes it to the backdrop.
func (f *Film) Shoot(d time.Duration) {
	pixels := f.canvas.pixels
	if f.shown == nil {
		f.shown = image.NewRGBA(pixels.Rect)
		f.add(pixels.Rect, d)
		f.gif.Config = image.Config{ColorModel: f.gif.Image[0].Palette, Width: Width, Height: pixels.Rect.Dy()}
	} else {
		f.add(f.changed(f.caption), shortestDelay)
		f.add(f.changed(f.scene), d-shortestDelay)
	}
	copy(pixels.Pix, f.backdrop)
}

// add makes a frame of one part of the canvas.
func (f *Film) add(r image.Rectangle, d time.Duration) {
	delay := int(d / (10 * time.Millisecond))
	if r.Empty() {
		f.gif.Delay[len(f.gif.Delay)-1] += delay
		return
	}
	f.gif.Image = append(f.gif.Image, f.canvas.paletted(r, f.shown))
	f.gif.Delay = append(f.gif.Delay, delay)
	f.gif.Disposal = append(f.gif.Disposal, gif.DisposalNone)
	draw.Draw(f.shown, r, f.canvas.pixels, r.Min, draw.Src)
}

// changed returns a rectangle around all that differs, within some rows, from
// what is shown.
func (f *Film) changed(rows image.Rectangle) (box image.Rectangle) {
	const strip = 24 // pixels compared at a time; it divides Width
	pixels := f.canvas.pixels
	for y := rows.Min.Y; y < rows.Max.Y; y++ {
		if bytes.Equal(row(pixels, rows, y), row(f.shown, rows, y)) {
			continue
		}
		for x := 0; x < Width; x += strip {
			if r := image.Rect(x, y, x+strip, y+1); !bytes.Equal(row(pixels, r, y), row(f.shown, r, y)) {
				box = box.Union(r)
			}
		}
	}
	return box
}

// GIF returns the frames shot so far, at least one, as a file that loops.
func (f *Film) GIF() []byte {
	var file bytes.Buffer
	// Encoding fails only with no frame or a failing writer.
	_ = gif.EncodeAll(&file, &f.gif)
	return file.Bytes()
}
