package canvas

import (
	"bytes"
	"image"
	"image/draw"
	"image/gif"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func TestLegible(t *testing.T) {
	for text, want := range map[string]string{
		"Zoe\u0308 🎉": "Zoë", "Nguyễn": "Nguyen", "Олена": "Олена", "李 Ming": "", "a\n\u202eb\x00": "a b", "": "",
	} {
		if got := legible(text, func(rune) bool { return false }); got != want {
			t.Errorf("Legible(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestLongTextIsCut(t *testing.T) {
	c := New(1)
	long := strings.Repeat("Wé ", 3000)
	if got := c.Fit(long, Body, 200); c.Measure(got, Body) > 200 || c.Measure(got, Body) < 150 || !strings.HasSuffix(got, "…") {
		t.Errorf("Fit gives %q", got)
	}
	if got := Alt(long); utf8.RuneCountInString(got) != longestAlt {
		t.Errorf("Alt gives %d characters", utf8.RuneCountInString(got))
	}
}

func TestAFilmPlaysBackAsDrawn(t *testing.T) {
	c := New(40)
	c.Box(image.Rect(0, 0, 300, 20), Sand)
	film := c.Film(20)
	var drawn [][]byte
	for _, x := range []int{0, 290, 290, Width - 20} {
		c.Box(image.Rect(x, 10, x+20, 40), Blue)
		drawn = append(drawn, bytes.Clone(c.pixels.Pix))
		film.Shoot(time.Second)
	}
	file, err := gif.DecodeAll(bytes.NewReader(film.GIF()))
	if err != nil {
		t.Fatal(err)
	}
	screen := image.NewRGBA(c.pixels.Rect)
	var seen [][]byte // at the end of each second
	elapsed := 0
	for i, frame := range file.Image {
		draw.Draw(screen, frame.Rect, frame, frame.Rect.Min, draw.Over)
		for elapsed += file.Delay[i]; len(seen) < elapsed/100; {
			seen = append(seen, bytes.Clone(screen.Pix))
		}
	}
	if elapsed != 400 || !slices.EqualFunc(seen, drawn, bytes.Equal) {
		t.Errorf("the film is not as it was drawn; its delays are %v", file.Delay)
	}
}

func TestANameIsDrawnInAFontOfTheMachine(t *testing.T) {
	const name = "王伟"
	if !systemHas('王') {
		t.Skip("this machine has no Chinese font")
	}
	draw := func(text string) []byte {
		c := New(60)
		c.Text(Legible(text), Margin, 30, Body, Black, Left)
		return c.pixels.Pix
	}
	if Legible(name+" 🎉") != name || bytes.Equal(draw(name), draw("")) || bytes.Equal(draw(name), draw("李娜")) {
		t.Errorf("%s is drawn as %q, or as any other name is", name, Legible(name))
	}
}
