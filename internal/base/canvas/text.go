package canvas

import (
	"image"
	"image/color"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/norm"
)

// A Style is a size and a weight of type.
type Style struct {
	size float64
	bold bool
}

// The styles.
var (
	Title  = Style{30, true}
	Strong = Style{23, true}
	Body   = Style{23, false}
	Small  = Style{20, false}
)

var (
	regular = sync.OnceValue(func() *sfnt.Font { return must(opentype.Parse(goregular.TTF)) })
	bold    = sync.OnceValue(func() *sfnt.Font { return must(opentype.Parse(gobold.TTF)) })
)

// must panics on an error. It is used only for the fonts, which are compiled in.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (c *Canvas) face(s Style) font.Face {
	if c.faces[s] == nil {
		typeface := regular
		if s.bold {
			typeface = bold
		}
		c.faces[s] = must(opentype.NewFace(typeface(), &opentype.FaceOptions{Size: s.size, DPI: 72}))
	}
	return c.faces[s]
}

// An Align says which part of a text stands at its position.
type Align float64

// The alignments.
const (
	Left   Align = 0
	Centre Align = 0.5
	Right  Align = 1
)

// Text writes one line whose middle is at height y, and returns its width.
func (c *Canvas) Text(text string, x, y float64, s Style, ink color.RGBA, align Align) float64 {
	width := c.Measure(text, s)
	dot := fixed.P(int(x-width*float64(align)), int(y+0.36*s.size))
	if needsSystem(text) {
		c.drawWithSystem(text, pixels(dot.X), pixels(dot.Y), s, ink)
	} else {
		(&font.Drawer{Dst: c.pixels, Src: image.NewUniform(ink), Face: c.face(s), Dot: dot}).DrawString(text)
	}
	return width
}

// Measure returns the width of one line.
func (c *Canvas) Measure(text string, s Style) float64 {
	if needsSystem(text) {
		return measureWithSystem(text, s)
	}
	return float64(font.MeasureString(c.face(s), text).Ceil())
}

// Fit shortens text to the given width.
func (c *Canvas) Fit(text string, s Style, width float64) string {
	runes := []rune(text)
	runes = runes[:min(len(runes), Width/4)] // no letter is narrower than 4 pixels
	for len(runes) > 0 && c.Measure(text, s) > width {
		runes = runes[:len(runes)-1]
		text = strings.TrimSpace(string(runes)) + "…"
	}
	return text
}

func needsSystem(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return isWritten(r) && !drawable(r) && systemHas(r) })
}

func isWritten(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Mn, unicode.Mc, unicode.Nd) && !unicode.Is(unicode.Variation_Selector, r)
}

// Legible returns what the built-in typeface and the machine's fonts can show of a person's text. Symbols
// that the first lacks are dropped, and so are accents that both lack. If both lack a letter, the rest
// would mislead, and the result is empty.
func Legible(text string) string { return legible(text, systemHas) }

func legible(text string, systemHas func(rune) bool) string {
	var out []rune
	for _, r := range norm.NFC.String(text) {
		plain := []rune(norm.NFKD.String(string(r)))[0]
		switch {
		case unicode.IsSpace(r):
			out = append(out, ' ')
		case drawable(r), isWritten(r) && systemHas(r):
			out = append(out, r)
		case drawable(plain):
			out = append(out, plain)
		case unicode.IsLetter(r):
			return ""
		}
	}
	return strings.Join(strings.Fields(string(out)), " ")
}

func drawable(r rune) bool {
	glyph, err := regular().GlyphIndex(nil, r)
	return err == nil && glyph != 0 && unicode.IsGraphic(r)
}

// HeadingHeight is the room that Heading takes at the top of a picture.
const HeadingHeight = 96

// Heading writes a picture's title, and a quieter line below it.
func (c *Canvas) Heading(title, subtitle string) {
	c.Text(c.Fit(title, Title, Width-2*Margin), Margin, 36, Title, Black, Left)
	c.Text(c.Fit(subtitle, Small, Width-2*Margin), Margin, 70, Small, Grey, Left)
}

// longestAlt is within what both Slack and Discord accept.
const longestAlt = 1000

// Alt joins sentences into a picture's alternative text, cut to a length that
// every platform takes.
func Alt(sentences ...string) string {
	text := []rune(strings.Join(strings.Fields(strings.Join(sentences, " ")), " "))
	if len(text) > longestAlt {
		text = append(text[:longestAlt-1], '…')
	}
	return string(text)
}
