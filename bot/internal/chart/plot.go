package chart

import (
	"cmp"
	"image"
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/view"
	"github.com/agon-chat/agon/internal/canvas"
)

// A plot is the frame of a Race: it turns times and scores into pixels.
type plot struct {
	*canvas.Canvas
	left, right, top, bottom float64

	from, to        time.Time
	low, high, step int
	upsideDown      bool
}

func newPlot(c *canvas.Canvas, r Race) plot {
	var scores []int
	var times []time.Time
	for _, line := range r.Lines {
		for _, point := range line.Points {
			scores, times = append(scores, point.Score), append(times, point.At)
		}
	}
	if r.Par != nil {
		scores = append(scores, *r.Par)
	}
	// The scale is no wider than the scores, or a close race would be one thick line.
	if scores == nil || !r.LowerIsBetter && slices.Min(scores) == slices.Max(scores) {
		scores = append(scores, 0)
	}
	times = append(slices.DeleteFunc([]time.Time{r.From, r.To}, time.Time.IsZero), times...)
	p := plot{Canvas: c, upsideDown: r.LowerIsBetter}
	if len(times) > 0 {
		p.from = slices.MinFunc(times, time.Time.Compare).In(cmp.Or(r.Zone, time.UTC))
		p.to = slices.MaxFunc(times, time.Time.Compare)
	}
	if p.to.Sub(p.from) < time.Minute {
		p.to = p.from.Add(time.Minute)
	}
	p.low, p.high, p.step = roundScale(slices.Min(scores), slices.Max(scores))
	p.left = canvas.Margin + c.Measure(view.Number(p.high), canvas.Small) + axisGap
	p.right = canvas.Width - canvas.Margin - labelWidth
	p.top, p.bottom = canvas.HeadingHeight+20, raceHeight-56
	return p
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
	return p.left + (p.right-p.left)*float64(t.Sub(p.from))/float64(p.to.Sub(p.from))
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
		p.Text(view.Number(score), p.left-axisGap, y, canvas.Small, canvas.Grey, canvas.Right)
	}
	marks, layout := p.roomyMarks()
	for _, t := range marks {
		x := p.x(t)
		p.Box(image.Rect(int(x), int(p.bottom), int(x)+2, int(p.bottom)+8), canvas.Grey)
		p.Text(t.Format(layout), x, p.bottom+26, canvas.Small, canvas.Grey, canvas.Centre)
	}
}

// roomyMarks leaves out every other time mark if their words would touch.
func (p plot) roomyMarks() (marks []time.Time, layout string) {
	all, layout := timeMarks(p.from, p.to)
	for _, t := range all {
		if n := len(marks); n == 0 || p.x(t)-p.x(marks[n-1]) > p.Measure(t.Format(layout), canvas.Small)+8 {
			marks = append(marks, t)
		}
	}
	return marks, layout
}

// timeMarks returns a few round times between from and to, on the clock of
// from's zone, and the layout in which to write them.
func timeMarks(from, to time.Time) (marks []time.Time, layout string) {
	const day = 24 * 60
	span := int(to.Sub(from).Minutes())
	step, layout := (span/4/day+1)*day, "2 Jan"
	for _, minutes := range []int{1, 5, 15, 30, 60, 120, 180, 360, 720} {
		if span < 4*minutes {
			step, layout = minutes, "15:04"
			break
		}
	}
	if step == day/2 {
		layout = "Mon 15:04"
	}
	for minutes := 0; ; minutes += step {
		t := time.Date(from.Year(), from.Month(), from.Day(), 0, minutes, 0, 0, from.Location())
		if t.After(to) {
			return marks, layout
		}
		if !t.Before(from) {
			marks = append(marks, t)
		}
	}
}
