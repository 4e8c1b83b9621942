package chart

import (
	"cmp"
	"fmt"
	"image/color"
	"strconv"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/internal/base/canvas"
)

// Stacks is a chart of groups of students, each split by whether they have something wrong or right.
type Stacks struct {
	Title, Subtitle string
	Rows            []Stack // the first 20 are drawn
}

// A Stack is one row of Stacks. The length of its bar is its number of students.
type Stack struct {
	Label                          string
	Wrong, Right, Neither, Unknown int
	// Later says that these are students of the row above, on a later occasion.
	Later bool
}

func (s Stack) counts() [4]int { return [4]int{s.Wrong, s.Right, s.Neither, s.Unknown} }
func (s Stack) total() int     { return s.Wrong + s.Right + s.Neither + s.Unknown }

// stackParts are in the order of Stack.counts.
var stackParts = [4]struct {
	name      string
	ink, text color.RGBA
}{
	{"Makes the error", canvas.Red, canvas.Paper},
	{"Gets it right", canvas.Blue, canvas.Paper},
	{"Shows neither", canvas.Mist, canvas.Black},
	{"Not yet", canvas.Sand, canvas.Black},
}

// Draw returns the chart as a file.
func (s Stacks) Draw() chat.Attachment {
	const legendHeight, stackHeight = 44, 78
	rows, most := s.Rows[:min(len(s.Rows), maxBars)], 1
	for _, row := range rows {
		most = max(most, row.total())
	}
	c := canvas.New(canvas.HeadingHeight + legendHeight + len(rows)*stackHeight + canvas.Margin/2)
	c.Heading(cmp.Or(canvas.Legible(s.Title), "Misconceptions"), canvas.Legible(s.Subtitle))
	x := float64(canvas.Margin)
	for _, part := range stackParts {
		c.DrawRectangle(x, canvas.HeadingHeight+4, 18, 18)
		c.Paint(part.ink)
		x += 26 + c.Text(part.name, x+26, canvas.HeadingHeight+12, canvas.Small, canvas.Black, canvas.Left) + 22
	}
	alt := []string{"Bar chart: " + sentence(s.Title), sentence(s.Subtitle)}
	for i, row := range rows {
		row.draw(c, float64(canvas.HeadingHeight+legendHeight+i*stackHeight), i+1, most)
		alt = append(alt, fmt.Sprintf("%s Of %d, %d make the error and %d get it right.", sentence(row.Label), row.total(), row.Wrong, row.Right))
	}
	return chat.Attachment{Name: "insights.png", Data: c.PNG(), Alt: canvas.Alt(alt...)}
}

func (s Stack) draw(c *canvas.Canvas, top float64, number, most int) {
	const height = 30
	style, ink, figure := canvas.Strong, canvas.Black, fmt.Sprintf("%d of %d", s.Wrong, s.total())
	if s.Later {
		style, ink, figure = canvas.Body, canvas.Blue, fmt.Sprintf("%d of %d now right", s.Right, s.total())
	}
	room := barWidth - c.Text(figure, canvas.Width-canvas.Margin, top+16, canvas.Strong, ink, canvas.Right) - 16
	label := cmp.Or(canvas.Legible(s.Label), fmt.Sprintf("No. %d", number))
	c.Text(c.Fit(label, style, room), canvas.Margin, top+16, style, canvas.Black, canvas.Left)
	x := float64(canvas.Margin)
	for i, count := range s.counts() {
		width, text := barWidth*float64(count)/float64(most), strconv.Itoa(count)
		if count == 0 {
			continue
		}
		c.DrawRectangle(x, top+35, max(1, width-2), height) // the gap parts colours that look alike in grey
		c.Paint(stackParts[i].ink)
		if c.Measure(text, canvas.Small)+12 < width {
			c.Text(text, x+6, top+34+height/2, canvas.Small, stackParts[i].text, canvas.Left)
		}
		x += width
	}
}
