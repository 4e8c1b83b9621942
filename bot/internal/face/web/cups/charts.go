package cups

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/chart"
	"github.com/agon-chat/agon/internal/app/coach"
)

// A field is a contest.Field laid out as charts. Their positions are percentages of the chart's width and height.
type field struct {
	Race    contest.Race
	Leaders []contest.Leader
	Plot    *plot // nil while nobody has a rank

	cases, work, bytes histogram
}

func newField(f contest.Field) field {
	var cases, work, bytes []int
	for _, m := range f.Entrants {
		cases, work, bytes = append(cases, m.Cases), append(work, m.Work), append(bytes, m.Bytes)
	}
	return field{f.Race, f.Leaders, newPlot(f.Race, f.Leaders), newHistogram(cases), newHistogram(work), newHistogram(bytes)}
}

// A plot is the chart of the race. Better scores are higher.
type plot struct {
	From, To time.Time // of the first step and the last
	Marks    []point   // on the scale
	Par      *point
	Lines    []line // the leader's is last, and so on top
}

type point struct {
	X, Y  float64
	Score int
}

type line struct {
	Index  int // among the leaders
	Path   string
	Points []point
}

func newPlot(race contest.Race, leaders []contest.Leader) *plot {
	var times []time.Time
	var scores []int
	for _, l := range leaders {
		for _, step := range l.Steps {
			times, scores = append(times, step.At), append(scores, step.Score)
		}
	}
	if len(times) == 0 {
		return nil
	}
	if race.Par != nil {
		scores = append(scores, *race.Par)
	}
	p := &plot{From: slices.MinFunc(times, time.Time.Compare), To: slices.MaxFunc(times, time.Time.Compare)}
	unit := roundUp((slices.Max(scores) - slices.Min(scores)) / 4)
	low := slices.Min(scores) / unit * unit
	high := max(low+unit, (slices.Max(scores)+unit-1)/unit*unit)
	place := func(at time.Time, score int) point {
		height := percent(float64(score-low), float64(high-low))
		if !race.ByWork {
			height = 100 - height
		}
		const width = 94 // leaves room for the last score to be seen to hold
		return point{math.Round(percent(at.Sub(p.From).Seconds(), p.To.Sub(p.From).Seconds())*width) / 100, height, score}
	}
	for score := low; score <= high; score += unit {
		p.Marks = append(p.Marks, place(p.From, score))
	}
	if race.Par != nil {
		p.Par = new(place(p.From, *race.Par))
	}
	for i, l := range slices.Backward(leaders) {
		drawn := line{Index: i}
		for _, step := range slices.CompactFunc(slices.Clone(l.Steps), func(a, b contest.Step) bool { return a.Score == b.Score }) {
			drawn.Points = append(drawn.Points, place(step.At, step.Score))
		}
		if len(drawn.Points) > 0 {
			drawn.Path = stairs(drawn.Points)
			p.Lines = append(p.Lines, drawn)
		}
	}
	return p
}

// stairs returns an SVG path on which each score holds until the next.
func stairs(points []point) string {
	var path strings.Builder
	fmt.Fprintf(&path, "M%.1f %.1f", points[0].X, points[0].Y)
	for _, p := range points[1:] {
		fmt.Fprintf(&path, "H%.1fV%.1f", p.X, p.Y)
	}
	return path.String() + "H100"
}

func percent(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return math.Round(1000*part/whole) / 10
}

// roundUp returns the first of 1, 2, 5, 10, 20, 50 and so on that is at least n.
func roundUp(n int) int {
	for power := 1; ; power *= 10 {
		for _, digit := range []int{1, 2, 5} {
			if digit*power >= n {
				return digit * power
			}
		}
	}
}

// A histogram counts entrants by one measure. Its last bar also counts any who lie far beyond the rest.
type histogram struct {
	Low, Median, High int
	Open              bool // some lie beyond High
	unit              int
	counts            []int
}

const mostBars = 24

func newHistogram(values []int) histogram {
	if len(values) == 0 {
		return histogram{}
	}
	slices.Sort(values)
	lower, upper := values[len(values)/4], values[len(values)*3/4]
	top := min(values[len(values)-1], max(upper+3*(upper-lower), values[len(values)*98/100]))
	median := (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	h := histogram{Median: median, unit: roundUp((top-values[0])/mostBars + 1)}
	h.Low = values[0] / h.unit * h.unit
	h.counts = make([]int, max((top-h.Low)/h.unit+1, mostBars/4))
	h.High = h.Low + len(h.counts)*h.unit - 1
	h.Open = values[len(values)-1] > h.High
	for _, v := range values {
		h.counts[h.barOf(v)]++
	}
	return h
}

func (h histogram) barOf(value int) int { return max(0, min((value-h.Low)/h.unit, len(h.counts)-1)) }

// A spread is a histogram as one reader sees it.
type spread struct {
	histogram
	Label string
	Bars  []bar
	Own   *point // nil for a reader who is not on the board
}

type bar struct {
	X, Y, Width, Height float64
	From, To, Count     int
	IsOwn               bool
}

func (h histogram) spread(label string, own *int) spread {
	s := spread{histogram: h, Label: label}
	n := float64(len(h.counts))
	for i, count := range h.counts {
		height := percent(float64(count), float64(slices.Max(h.counts)))
		if count > 0 {
			height = max(height, 3)
		}
		from := h.Low + i*h.unit
		s.Bars = append(s.Bars, bar{percent(float64(i)+.06, n), 100 - height, percent(.88, n), height, from, from + h.unit - 1, count, false})
	}
	if own != nil {
		i := h.barOf(*own)
		s.Bars[i].IsOwn = true
		s.Own = &point{X: percent(float64(i)+.5, n), Score: *own}
	}
	return s
}

// Spreads returns the histograms, or none while nobody is on the board.
func (v view) Spreads() []spread {
	if len(v.cases.counts) == 0 {
		return nil
	}
	var cases, work, bytes *int
	if v.Own != nil {
		cases, work, bytes = &v.Own.Measures.Cases, &v.Own.Measures.Work, &v.Own.Measures.Bytes
	}
	return []spread{v.cases.spread("Worlds passed", cases), v.work.spread("Work", work), v.bytes.spread("Program size, in bytes", bytes)}
}

// preview sends the picture for a link preview: the race or, until there is one, some training worlds.
func (p *pages) preview(r *page.Request) error {
	v, err := p.load(r)
	if err != nil {
		return err
	}
	return p.pool.Do(r, func() error {
		if v.Plot != nil {
			return r.Send("image/png", v.picture().Draw().Data)
		}
		primer, err := coach.Introduce(v.Challenges[0])
		if err != nil {
			return err
		}
		return r.Send("image/png", primer.Worlds.Data)
	})
}

func (v view) picture() chart.Race {
	race := chart.Race{Title: v.Title, Measure: "worlds passed", From: v.Plot.From, To: v.Plot.To.Add(time.Minute), Par: v.Race.Par}
	if v.Race.ByWork {
		race.Measure, race.LowerIsBetter = "work", true
	} else if v.CountsClears(v.Board) {
		race.Measure = "challenges cleared"
	}
	for _, l := range v.Leaders {
		drawn := chart.Line{Rank: l.Rank, Name: l.Name}
		for _, step := range l.Steps {
			drawn.Points = append(drawn.Points, chart.Point(step))
		}
		race.Lines = append(race.Lines, drawn)
	}
	return race
}
