package canvas

import (
	"image/color"
	"io"
	"log"
	"slices"
	"sync"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

// systemFonts are the machine's, for letters that the built-in typeface lacks. Hold systemLock while using them.
var (
	systemFonts = sync.OnceValue(func() *fontscan.FontMap {
		fonts := fontscan.NewFontMap(log.New(io.Discard, "", 0))
		fonts.UseSystemFonts("") //nolint:errcheck // then it has none, and such letters are not drawn
		fonts.SetQuery(fontscan.Query{Families: []string{fontscan.SansSerif}})
		return fonts
	})
	systemLock sync.Mutex
)

// systemHas reports whether one of the machine's fonts has a letter.
func systemHas(r rune) bool {
	systemLock.Lock()
	defer systemLock.Unlock()
	systemFonts().SetScript(language.LookupScript(r))
	face := systemFonts().ResolveFace(r)
	if face == nil {
		return false
	}
	_, has := face.NominalGlyph(r)
	return has
}

// shape sets a line in the machine's fonts, with letters joined as their scripts demand. Its runs are in order from the left.
func shape(text string, s Style) (runs shaping.Line, width float64) {
	runes := []rune(text)
	whole := shaping.Input{Text: runes, RunEnd: len(runes), Direction: di.DirectionLTR, Size: fixed.I(int(s.size))}
	var shaper shaping.HarfbuzzShaper
	for _, input := range new(shaping.Segmenter).Split(whole, systemFonts()) {
		run := shaper.Shape(input)
		// Neighbouring runs that go from right to left are read in that order too.
		at := len(runs)
		for run.Direction == di.DirectionRTL && at > 0 && runs[at-1].Direction == di.DirectionRTL {
			at--
		}
		runs = slices.Insert(runs, at, run)
		width += pixels(run.Advance)
	}
	return runs, width
}

func pixels(n fixed.Int26_6) float64 { return float64(n) / 64 }

func measureWithSystem(text string, s Style) float64 {
	systemLock.Lock()
	defer systemLock.Unlock()
	_, width := shape(text, s)
	return width
}

// drawWithSystem draws a line from a point on its baseline.
func (c *Canvas) drawWithSystem(text string, x, y float64, s Style, ink color.RGBA) {
	systemLock.Lock()
	defer systemLock.Unlock()
	runs, _ := shape(text, s)
	for _, run := range runs {
		scale := s.size / float64(run.Face.Upem())
		for _, g := range run.Glyphs {
			outline, _ := run.Face.GlyphData(g.GlyphID).(font.GlyphOutline)
			c.Push()
			c.Translate(x+pixels(g.XOffset), y-pixels(g.YOffset))
			c.Scale(scale, -scale)
			c.trace(outline)
			c.SetColor(ink)
			c.Fill()
			c.Pop()
			x += pixels(g.Advance)
		}
	}
}

func (c *Canvas) trace(outline font.GlyphOutline) {
	for _, segment := range outline.Segments {
		var x, y [3]float64
		for i, point := range segment.Args {
			x[i], y[i] = float64(point.X), float64(point.Y)
		}
		switch segment.Op {
		case opentype.SegmentOpMoveTo:
			c.MoveTo(x[0], y[0])
		case opentype.SegmentOpLineTo:
			c.LineTo(x[0], y[0])
		case opentype.SegmentOpQuadTo:
			c.QuadraticTo(x[0], y[0], x[1], y[1])
		case opentype.SegmentOpCubeTo:
			c.CubicTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
}
