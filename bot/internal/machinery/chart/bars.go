// Package chart draws the bot's charts from plain data, each as a PNG with
// alternative text.
//
// Labels come from people, so any of them may be too long or in a script that
// the typeface lacks. A long one is shortened and an undrawable one gives way
// to its number; the alternative text has them as typed.
package chart

import (
	"cmp"
	"fmt"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/internal/base/canvas"
)

// Bars is a chart of counts out of one total, such as how many of a class
// reached each checkpoint.
type Bars struct {
	Title    string
	Section  string // the class section, if the chart shows only one
	Subtitle string
	Total    int
	Rows     []Bar // the first 20 are drawn
}

// A Bar is one row of Bars.
type Bar struct {
	Label string
	Count int
	// Highlight, if set, marks the bar out with a few words: "9 held up here".
	Highlight string
}

const (
	maxBars   = 20
	rowHeight = 72
	barHeight = 24
	barWidth  = canvas.Width - 2*canvas.Margin
)

// Draw returns the chart as a file.
func (b Bars) Draw() chat.Attachment {
	rows := b.Rows[:min(len(b.Rows), maxBars)]
	c := canvas.New(canvas.HeadingHeight + len(rows)*rowHeight + canvas.Margin/2)
	if b.Section != "" { // the section goes first, since a long title is cut short
		b.Title = "Section " + b.Section + " · " + b.Title
	}
	c.Heading(cmp.Or(canvas.Legible(b.Title), "Progress"), canvas.Legible(b.Subtitle))
	alt := []string{"Bar chart: " + sentence(b.Title), sentence(b.Subtitle)}
	for i, bar := range rows {
		count := fmt.Sprintf("%d of %d", bar.Count, b.Total)
		top := float64(canvas.HeadingHeight + i*rowHeight)
		bar.drawLabel(c, top+16, i+1, count)
		bar.drawBar(c, top+35, b.Total)
		if bar.Highlight != "" {
			count += " (" + bar.Highlight + ")"
		}
		alt = append(alt, bar.Label+": "+count+".")
	}
	return chat.Attachment{Name: "progress.png", Data: c.PNG(), Alt: canvas.Alt(alt...)}
}

func (b Bar) drawLabel(c *canvas.Canvas, y float64, number int, count string) {
	room := barWidth - c.Text(count, canvas.Width-canvas.Margin, y, canvas.Strong, canvas.Black, canvas.Right) - 16
	label := cmp.Or(canvas.Legible(b.Label), fmt.Sprintf("No. %d", number))
	if b.Highlight == "" {
		c.Text(c.Fit(label, canvas.Body, room), canvas.Margin, y, canvas.Body, canvas.Black, canvas.Left)
		return
	}
	note := c.Fit(canvas.Legible(b.Highlight), canvas.Small, room/2)
	noteWidth := c.Measure(note, canvas.Small) + 20
	label = c.Fit(label, canvas.Strong, room-noteWidth-12)
	x := canvas.Margin + c.Text(label, canvas.Margin, y, canvas.Strong, canvas.Black, canvas.Left) + 12
	if note != "" {
		c.DrawRoundedRectangle(x, y-14, noteWidth, 28, 14)
		c.Paint(canvas.Blend(canvas.Paper, canvas.Orange, 2))
		c.Text(note, x+10, y-1, canvas.Small, canvas.Black, canvas.Left)
	}
}

func (b Bar) drawBar(c *canvas.Canvas, y float64, total int) {
	const radius = 5
	c.DrawRoundedRectangle(canvas.Margin, y, barWidth, barHeight, radius)
	c.Paint(canvas.Blend(canvas.Sand, canvas.Mist, 2))
	if b.Count <= 0 || total <= 0 {
		return
	}
	ink := canvas.Blue
	if b.Highlight != "" {
		ink = canvas.Red
	}
	share := min(1, float64(b.Count)/float64(total))
	c.DrawRoundedRectangle(canvas.Margin, y, max(2*radius, share*barWidth), barHeight, radius)
	c.Paint(ink)
}

// sentence ends text with a full stop, unless it is empty or has its own.
func sentence(text string) string {
	if text == "" || text[len(text)-1] == '.' || text[len(text)-1] == '?' {
		return text
	}
	return text + "."
}
