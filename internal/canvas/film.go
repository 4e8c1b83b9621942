package canvas

import (
	"bytes"
	"image"
	"image/gif"
	"slices"
	"time"
)

// A Film is an animation drawn on one canvas. Each frame stores only the
// pixels that differ from the frame before.
type Film struct {
	canvas   *Canvas
	backdrop []byte
	shown    *image.RGBA
	gif      gif.GIF
}

// Film starts an animation, with what is on the canvas as its backdrop.
func (c *Canvas) Film() *Film {
	return &Film{canvas: c, backdrop: slices.Clone(c.pixels.Pix)}
}

// Shoot shows the canvas for the given time, then wipes it to the backdrop.
func (f *Film) Shoot(d time.Duration) {
	pixels := f.canvas.pixels
	frame := f.canvas.paletted(f.changed(), f.shown)
	f.gif.Image = append(f.gif.Image, frame)
	f.gif.Delay = append(f.gif.Delay, int(d/(10*time.Millisecond)))
	f.gif.Disposal = append(f.gif.Disposal, gif.DisposalNone)
	if f.shown == nil {
		f.shown = image.NewRGBA(pixels.Rect)
		f.gif.Config = image.Config{ColorModel: frame.Palette, Width: Width, Height: pixels.Rect.Dy()}
	}
	copy(f.shown.Pix, pixels.Pix)
	copy(pixels.Pix, f.backdrop)
}

// changed returns a rectangle, never empty, around all that differs from the
// last frame.
func (f *Film) changed() image.Rectangle {
	const strip = 48 // pixels compared at a time; it divides Width
	pixels := f.canvas.pixels
	if f.shown == nil {
		return pixels.Rect
	}
	var box image.Rectangle
	for y := range pixels.Rect.Dy() {
		if bytes.Equal(row(pixels, pixels.Rect, y), row(f.shown, pixels.Rect, y)) {
			continue
		}
		for x := 0; x < Width; x += strip {
			if r := image.Rect(x, y, x+strip, y+1); !bytes.Equal(row(pixels, r, y), row(f.shown, r, y)) {
				box = box.Union(r)
			}
		}
	}
	if box.Empty() {
		return image.Rect(0, 0, 1, 1)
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
