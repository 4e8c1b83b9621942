package canvas

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
)

// The inks.
var (
	Paper = color.RGBA{0xFF, 0xFF, 0xFF, 0xFF}
	Sand  = color.RGBA{0xF6, 0xF1, 0xE7, 0xFF}
	Mist  = color.RGBA{0xDD, 0xD9, 0xD0, 0xFF}
	Grey  = color.RGBA{0x66, 0x6E, 0x7D, 0xFF}
	Slate = color.RGBA{0x3D, 0x48, 0x5E, 0xFF}
	Black = color.RGBA{0x1A, 0x20, 0x2E, 0xFF}

	Blue   = color.RGBA{0x00, 0x72, 0xB2, 0xFF}
	Sky    = color.RGBA{0x56, 0xB4, 0xE9, 0xFF}
	Green  = color.RGBA{0x00, 0x9E, 0x73, 0xFF}
	Yellow = color.RGBA{0xF0, 0xE4, 0x42, 0xFF}
	Orange = color.RGBA{0xE6, 0x9F, 0x00, 0xFF}
	Red    = color.RGBA{0xD5, 0x5E, 0x00, 0xFF}
	Purple = color.RGBA{0xCC, 0x79, 0xA7, 0xFF}
)

// palette holds the inks and three blends of each pair, for smooth edges.
var palette = func() color.Palette {
	inks := []color.RGBA{Paper, Sand, Mist, Grey, Slate, Black, Blue, Sky, Green, Yellow, Orange, Red, Purple}
	var p color.Palette
	for i, a := range inks {
		p = append(p, a)
		for _, b := range inks[:i] {
			p = append(p, Blend(a, b, 1), Blend(a, b, 2), Blend(a, b, 3))
		}
	}
	return p
}()

// stored is the palette as files have it, with a colour for "unchanged" first.
var stored = append(color.Palette{color.Transparent}, palette...)

// Blend returns a mixed with the given number of quarters of b.
func Blend(a, b color.RGBA, quarters int) color.RGBA {
	mix := func(a, b uint8) uint8 { return uint8((int(a)*(4-quarters) + int(b)*quarters) / 4) }
	return color.RGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 0xFF}
}

func fill(pixels *image.RGBA, r image.Rectangle, ink color.RGBA) {
	draw.Draw(pixels, r, image.NewUniform(ink), image.Point{}, draw.Src)
}

// row returns the bytes of line y of pixels, as far as it lies within r.
func row(pixels *image.RGBA, r image.Rectangle, y int) []byte {
	return pixels.Pix[pixels.PixOffset(r.Min.X, y):][:4*r.Dx()]
}

// paletted returns part of the picture in the palette's colours. Pixels that
// are as they were in before, if that is given, are transparent.
func (c *Canvas) paletted(r image.Rectangle, before *image.RGBA) *image.Paletted {
	out := image.NewPaletted(r, stored)
	var last uint32 // the previous pixel, whose index can usually be reused
	var index uint8
	for y := r.Min.Y; y < r.Max.Y; y++ {
		line := row(c.pixels, r, y)
		var old []byte
		if before != nil {
			old = row(before, r, y)
		}
		if bytes.Equal(line, old) {
			continue
		}
		for x := range r.Dx() {
			pixel := binary.LittleEndian.Uint32(line[4*x:])
			if old != nil && pixel == binary.LittleEndian.Uint32(old[4*x:]) {
				continue
			}
			if pixel != last {
				last, index = pixel, c.index(pixel)
			}
			out.Pix[(y-r.Min.Y)*out.Stride+x] = index
		}
	}
	return out
}

func (c *Canvas) index(pixel uint32) uint8 {
	index, ok := c.indices[pixel]
	if !ok {
		index = uint8(1 + palette.Index(color.RGBA{uint8(pixel), uint8(pixel >> 8), uint8(pixel >> 16), 0xFF}))
		c.indices[pixel] = index
	}
	return index
}
