package chart

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/internal/base/canvas"
)

// MaxLines is the most entrants that a Race can tell apart.
const MaxLines = 8

// A Race is a chart of how entrants' scores moved during a contest.
type Race struct {
	Title         string
	Measure       string // what a score counts: "cases passed", "work"
	LowerIsBetter bool   // better scores are always drawn higher
	From, To      time.Time
	Zone          *time.Location // the zone of the dates; nil for UTC
	Par           *int           // nil for none
	Lines         []Line         // best first; those past MaxLines are left out
}

// A Line is one entrant in a Race.
type Line struct {
	Rank   int // if zero, the line's position in Race.Lines is used
	Name   string
	Points []Point // oldest first; each score holds until the next
}

// A Point is a score and when it was reached.
type Point struct {
	At    time.Time
	Score int
}

const (
	raceHeight  = 560
	labelWidth  = 280
	labelHeight = 36
	axisGap     = 18 // keeps a marker at the very start clear of the scale
)

// Draw returns the chart as a file.
func (r Race) Draw() chat.Attachment {
	r.Lines = r.drawnLines()
	c := canvas.New(raceHeight)
	subtitle := "Best so far: " + r.Measure
	if r.LowerIsBetter {
		subtitle += " (less is better, and drawn higher)"
	}
	c.Heading(cmp.Or(canvas.Legible(r.Title), "The race"), subtitle)
	p := newPlot(c, r)
	p.drawAxes()
	var labels []label
	if r.Par != nil {
		y := p.y(*r.Par)
		c.DrawLine(p.left, y, p.right, y)
		c.Trace(canvas.Grey, 2, 2, 6)
		labels = append(labels, label{name: "par", score: *r.Par, from: y})
	}
	// The leader is drawn last, and so on top.
	for i, line := range slices.Backward(r.Lines) {
		p.drawLine(line, &pens[i])
		labels = slices.Insert(labels, 0, label{name: line.label(), score: line.final(), from: p.y(line.final()), pen: &pens[i]})
	}
	p.drawLabels(labels)
	return chat.Attachment{Name: "race.png", Data: c.PNG(), Alt: r.alt()}
}

func (r Race) drawnLines() []Line {
	var lines []Line
	for i, line := range r.Lines {
		if len(line.Points) > 0 && len(lines) < MaxLines {
			line.Rank = cmp.Or(line.Rank, i+1)
			lines = append(lines, line)
		}
	}
	return lines
}

// label returns the line's rank and name, or "(see board)" if the typeface cannot draw the name.
func (l Line) label() string {
	return fmt.Sprintf("#%d %s", l.Rank, cmp.Or(canvas.Legible(l.Name), "(see board)"))
}

func (l Line) final() int { return l.Points[len(l.Points)-1].Score }

func (r Race) alt() string {
	alt := []string{"Line chart: " + sentence(r.Title), "Each entrant's best " + r.Measure + " over time."}
	if r.Par != nil {
		alt = append(alt, fmt.Sprintf("Par is %d.", *r.Par))
	}
	for _, l := range r.Lines {
		progress := fmt.Sprintf("went from %d to %d", l.Points[0].Score, l.final())
		if l.Points[0].Score == l.final() {
			progress = fmt.Sprintf("scored %d", l.final())
		}
		alt = append(alt, fmt.Sprintf("Rank %d, %.40s, %s.", l.Rank, l.Name, progress))
	}
	return canvas.Alt(alt...)
}

func (p plot) drawLine(line Line, pen *pen) {
	y := p.y(line.Points[0].Score)
	for _, point := range line.Points {
		p.LineTo(p.x(point.At), y)
		y = p.y(point.Score)
		p.LineTo(p.x(point.At), y)
	}
	p.LineTo(p.right, y)
	p.Trace(pen.ink, 3, pen.dashes...)
	for i, point := range line.Points {
		if i == 0 || point.Score != line.Points[i-1].Score {
			pen.mark(p.Canvas, p.x(point.At), p.y(point.Score))
		}
	}
}

// A label names a line at its right-hand end.
type label struct {
	name    string
	score   int
	from, y float64 // the heights of the line's end and of the label
	pen     *pen    // nil for par
}

// spread moves labels apart, keeping their order, between top and bottom.
func spread(labels []label, top, bottom float64) {
	slices.SortStableFunc(labels, func(a, b label) int { return cmp.Compare(a.from, b.from) })
	for i := range labels {
		labels[i].y = max(labels[i].from, top)
		top = labels[i].y + labelHeight
	}
	for i := range slices.Backward(labels) {
		labels[i].y = min(labels[i].y, bottom)
		bottom = labels[i].y - labelHeight
	}
}

func (p plot) drawLabels(labels []label) {
	spread(labels, p.top, p.bottom)
	const edge = canvas.Width - canvas.Margin
	for _, l := range labels {
		x := p.right + 50
		ink := canvas.Grey
		// The connecting line turns level before the column of markers, so that it crosses no other
		// marker.
		p.LineTo(p.right, l.from)
		p.LineTo(x-16, l.y)
		p.LineTo(x, l.y)
		if l.pen == nil {
			p.Trace(ink, 2, 2, 6)
		} else {
			p.Trace(l.pen.ink, 2)
			l.pen.mark(p.Canvas, x, l.y)
			ink = canvas.Black
		}
		x += 14
		room := edge - x - p.Text(phrase.Number(l.score), edge, l.y, canvas.Small, canvas.Grey, canvas.Right) - 8
		p.Text(p.Fit(l.name, canvas.Small, room), x, l.y, canvas.Small, ink, canvas.Left)
	}
}
