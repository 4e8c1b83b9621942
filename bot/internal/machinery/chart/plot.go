package chart

import (
	"cmp"
	"image"
	"math"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/internal/base/canvas"
)

// A plot is the frame of a Race: it turns times and scores into pixels.
type plot struct {
	*canvas.Canvas
	left, right, top, bottom float64

	stretches       []stretch
	low, high, step int
	upsideDown      bool
}

func newPlot(c *canvas.Canvas, r Race) plot {
	var scores []int
	var times []time.Time
	for _, line := range r.Lines {
		for _, point := range line.Points {
			scores = append(scores, point.Score)
			times = append(times, point.At)
		}
	}
	if r.Par != nil {
		scores = append(scores, *r.Par)
	}
	// The scale is no wider than the scores, or a close race would be one thick line.
	if scores == nil || !r.LowerIsBetter && slices.Min(scores) == slices.Max(scores) {
		scores = append(scores, 0)
	}
	p := plot{Canvas: c, upsideDown: r.LowerIsBetter, stretches: r.stretches(times)}
	p.low, p.high, p.step = roundScale(slices.Min(scores), slices.Max(scores))
	p.left = canvas.Margin + c.Measure(phrase.Number(p.high), canvas.Small) + axisGap
	p.right = canvas.Width - canvas.Margin - labelWidth
	p.top, p.bottom = canvas.HeadingHeight+20, raceHeight-56
	layOut(p.stretches, p.left, p.right)
	return p
}

// stretches returns the parts of the time axis. It reaches r.From and r.To
// only if they are near the times at which scores came.
func (r Race) stretches(times []time.Time) []stretch {
	ends := slices.DeleteFunc([]time.Time{r.From, r.To}, time.Time.IsZero)
	slices.SortFunc(times, time.Time.Compare)
	for _, end := range ends {
		n := len(times) - 1
		if n < 1 || max(times[0].Sub(end), end.Sub(times[n])) <= times[n].Sub(times[0]) {
			times = append(times, end)
			slices.SortFunc(times, time.Time.Compare)
		}
	}
	if len(times) == 0 {
		times = []time.Time{{}}
	}
	for i, t := range times {
		times[i] = t.In(cmp.Or(r.Zone, time.UTC))
	}
	return stretchesOf(times)
}

// roundScale widens a range of scores to a few round steps.
func roundScale(least, most int) (low, high, step int) {
	for power := 1; ; power *= 10 {
		for _, step := range []int{power, 2 * power, 5 * power} {
			if (most-least)/step < 7 {
				low = least / step * step
				return low, max(low+step, (most+step-1)/step*step), step
			}
		}
	}
}

func (p plot) x(t time.Time) float64 {
	i := slices.IndexFunc(p.stretches, func(s stretch) bool { return !t.After(s.to) })
	return p.stretches[i].x(t)
}

func (p plot) y(score int) float64 {
	share := float64(score-p.low) / float64(p.high-p.low)
	if p.upsideDown {
		share = 1 - share
	}
	return p.bottom - (p.bottom-p.top)*share
}

func (p plot) drawAxes() {
	for score := p.low; score <= p.high; score += p.step {
		y := p.y(score)
		p.Box(image.Rect(int(p.left), int(y), int(p.right), int(y)+1), canvas.Mist)
		p.Text(phrase.Number(score), p.left-axisGap, y, canvas.Small, canvas.Grey, canvas.Right)
	}
	for _, s := range p.stretches[1:] {
		p.Box(image.Rect(int(s.left)-gapWidth+4, int(p.top), int(s.left)-4, int(p.bottom)+8), canvas.Mist)
	}
	for _, m := range p.spacedMarks() {
		p.Box(image.Rect(int(m.x), int(p.bottom), int(m.x)+2, int(p.bottom)+8), canvas.Grey)
		p.Text(m.text, m.x, p.bottom+26, canvas.Small, canvas.Grey, canvas.Centre)
	}
}

// spacedMarks returns the time marks, without those whose text would touch the previous mark's.
func (p plot) spacedMarks() (marks []mark) {
	taken := math.Inf(-1)
	for _, s := range p.stretches {
		for _, m := range s.marks(len(p.stretches) == 1) {
			if half := p.Measure(m.text, canvas.Small) / 2; m.x-half > taken+8 {
				marks = append(marks, m)
				taken = m.x + half
			}
		}
	}
	return marks
}
