package classwork

import (
	"math"

	"github.com/agon-chat/agon/bot/internal/core/dialogue/insights"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

// This file works out the shapes of charts. The templates draw them as SVG, and lengths are percentages.

// A bar is a whole, split into parts.
type bar []part

type part struct {
	Label    phrase.Phrase
	Count    int
	Tone     string // a class of the stylesheet
	Path     string // of a page that lists those counted, if there is one
	X, Width float64
}

func barOf(parts ...part) bar {
	total, before := 0, 0
	for _, p := range parts {
		total += p.Count
	}
	for i, p := range parts {
		parts[i].X, parts[i].Width = percent(before, total), percent(p.Count, total)
		before += p.Count
	}
	return parts
}

func percent(n, of int) float64 { return tenths(100 * float64(n) / float64(max(of, 1))) }

func tenths(x float64) float64 { return math.Round(x*10)/10 + 0 } // adding 0 turns -0 into 0

// A column counts the scores from From up to, but not including, ten more. The last includes 100.
type column struct {
	From, Count int
	Top, Height float64
}

func columnsOf(class report.Students) []column {
	const foot, tallest = 86, 74 // which leave room for the labels below and above
	columns, most := make([]column, 10), 0
	for _, student := range class {
		if student.Score != nil {
			c := &columns[min(int(*student.Score)/10, 9)]
			c.Count++
			most = max(most, c.Count)
		}
	}
	for i, c := range columns {
		height := tenths(percent(c.Count, most) * tallest / 100)
		columns[i] = column{From: 10 * i, Count: c.Count, Top: tenths(foot - height), Height: height}
	}
	return columns
}

// A dot stands for the attempts with one pair of scores. X is staff's score, and Y is 100 less the judge's.
type dot struct{ X, Y, Radius float64 }

func dotsOf(pairs []insights.ScorePair) (dots []dot) {
	counts := map[dot]int{}
	for _, p := range pairs {
		d := dot{X: math.Round(p.Staff), Y: 100 - p.Judge}
		if counts[d] == 0 {
			dots = append(dots, d)
		}
		counts[d]++
	}
	for i, d := range dots {
		dots[i].Radius = tenths(min(6, 1+math.Sqrt(float64(counts[d]))))
	}
	return dots
}
