package chart

import (
	"cmp"
	"slices"
	"time"
)

// A stretch is a part of the time axis. Long times in which nothing happened lie between stretches.
type stretch struct {
	from, to    time.Time
	left, right float64 // in pixels
}

const (
	maxStretches = 3
	gapWidth     = 16
	leastShare   = 0.3 // the least width of a stretch, as a share of the longest stretch's
)

// stretchesOf splits sorted times into stretches, at each gap that is over twice as long as the time
// that would remain.
func stretchesOf(times []time.Time) []stretch {
	gap := func(i int) time.Duration { return times[i+1].Sub(times[i]) }
	longest := make([]int, len(times)-1)
	for i := range longest {
		longest[i] = i
	}
	slices.SortStableFunc(longest, func(a, b int) int { return cmp.Compare(gap(b), gap(a)) })

	var cuts []int
	left := times[len(times)-1].Sub(times[0])
	for n := 1; n < maxStretches && n+2 <= len(longest); n++ {
		shortestCut := gap(longest[n-1])
		left -= shortestCut
		if shortestCut > 2*left && shortestCut > time.Hour {
			cuts = slices.Sorted(slices.Values(longest[:n]))
		}
	}
	stretches := []stretch{{from: times[0]}}
	for _, i := range cuts {
		stretches[len(stretches)-1].to = times[i]
		stretches = append(stretches, stretch{from: times[i+1]})
	}
	stretches[len(stretches)-1].to = times[len(times)-1]
	return stretches
}

// layOut shares the pixels from left to right among stretches, by their lengths.
func layOut(stretches []stretch, left, right float64) {
	var longest, total float64
	for i, s := range stretches {
		if s.to.Sub(s.from) < time.Minute {
			stretches[i].to = s.from.Add(time.Minute)
		}
		longest = max(longest, stretches[i].length())
	}
	for _, s := range stretches {
		total += max(s.length(), leastShare*longest)
	}
	scale := (right - left - gapWidth*float64(len(stretches)-1)) / total
	for i, s := range stretches {
		stretches[i].left, stretches[i].right = left, left+scale*max(s.length(), leastShare*longest)
		left = stretches[i].right + gapWidth
	}
}

func (s stretch) length() float64 { return float64(s.to.Sub(s.from)) }

func (s stretch) x(t time.Time) float64 {
	return s.left + (s.right-s.left)*float64(t.Sub(s.from))/s.length()
}

// A mark is a time that is written under the axis.
type mark struct {
	x    float64
	text string
}

// marks returns a stretch's marks. Unless the stretch is alone on the axis, its first mark includes
// the date.
func (s stretch) marks(alone bool) (marks []mark) {
	times, layout := timeMarks(s.from, s.to)
	if len(times) == 0 {
		times = []time.Time{s.from}
	}
	for _, t := range times {
		marks = append(marks, mark{s.x(t), t.Format(layout)})
	}
	if !alone && layout == "15:04" {
		marks[0].text = times[0].Format("2 Jan 15:04")
	}
	return marks
}

// timeMarks returns a few round times between from and to, on the clock of
// from's zone, and the layout in which to write them.
func timeMarks(from, to time.Time) (marks []time.Time, layout string) {
	const day = 24 * 60
	span := int(to.Sub(from).Minutes())
	step := (span/4/day + 1) * day
	layout = "2 Jan"
	for _, minutes := range []int{1, 5, 15, 30, 60, 120, 180, 360, 720} {
		if span < 4*minutes {
			step = minutes
			layout = "15:04"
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
