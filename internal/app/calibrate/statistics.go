package calibrate

import (
	"math"
	"math/rand/v2"
	"slices"
)

// An Interval holds a figure's true value with 95% confidence. Both ends are NaN if none can be given.
type Interval struct{ Low, High float64 }

const (
	resamples = 1000

	// With fewer transcripts than this, resampling says nothing.
	leastForInterval = 5
)

// bootstrap returns an interval for each figure that measure gives. It draws
// whole transcripts, since the repeats of one are not independent. The seed is
// fixed, so the same grades always give the same report.
func bootstrap(cases []Case, measure func([]Case) []float64) []Interval {
	values := make([][]float64, len(measure(cases)))
	random := rand.New(rand.NewPCG(1, 2))
	sample := make([]Case, len(cases))
	for round := 0; round < resamples && len(cases) >= leastForInterval; round++ {
		for i := range sample {
			sample[i] = cases[random.IntN(len(cases))]
		}
		for i, value := range measure(sample) {
			if !math.IsNaN(value) {
				values[i] = append(values[i], value)
			}
		}
	}
	intervals := make([]Interval, len(values))
	for i, list := range values {
		intervals[i] = Interval{math.NaN(), math.NaN()}
		if slices.Sort(list); len(list) >= resamples*9/10 {
			tail := len(list) / 40
			intervals[i] = Interval{list[tail], list[len(list)-1-tail]}
		}
	}
	return intervals
}

// wilson is the interval of a share of n trials. Unlike resampling, it leaves room for doubt when every trial agrees.
func wilson(share float64, n int) Interval {
	const z = 1.96
	pull := z * z / float64(n)
	centre, reach := share+pull/2, math.Sqrt(pull*share*(1-share)+pull*pull/4)
	return Interval{max(0, (centre-reach)/(1+pull)), min(1, (centre+reach)/(1+pull))}
}

// kappa is Cohen's, with quadratic weights: one less the ratio of the mean
// squared disagreement to what it would be if the scores were paired at
// random. The latter is the two variances plus the squared gap of the means.
func kappa(a, b []float64) float64 {
	meanA, meanB := mean(a), mean(b)
	var observed, chance float64
	for i := range a {
		observed += square(a[i] - b[i])
		chance += square(a[i]-meanA) + square(b[i]-meanB) + square(meanA-meanB)
	}
	return 1 - observed/chance
}

// spearman is the correlation of two lists' ranks. It is NaN if either list has only one value.
func spearman(a, b []float64) float64 {
	a, b = ranks(a), ranks(b)
	middle := mean(a)
	var both, onlyA, onlyB float64
	for i := range a {
		both += (a[i] - middle) * (b[i] - middle)
		onlyA += square(a[i] - middle)
		onlyB += square(b[i] - middle)
	}
	return both / math.Sqrt(onlyA*onlyB)
}

// ranks gives equal values the mean of their ranks.
func ranks(values []float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	list := make([]float64, len(values))
	for i, value := range values {
		first, _ := slices.BinarySearch(sorted, value)
		end, _ := slices.BinarySearch(sorted, math.Nextafter(value, math.Inf(1)))
		list[i] = float64(first+1+end) / 2
	}
	return list
}

// predictEach predicts each y, from 0 to 100, by the straight line that best fits all the other points.
func predictEach(x, y []float64) []float64 {
	var sumX, sumY, sumXX, sumXY float64
	for i := range x {
		sumX += x[i]
		sumY += y[i]
		sumXX += x[i] * x[i]
		sumXY += x[i] * y[i]
	}
	others := float64(len(x) - 1)
	predicted := make([]float64, len(x))
	for i := range x {
		meanX, meanY := (sumX-x[i])/others, (sumY-y[i])/others
		slope := 0.0
		if variance := (sumXX-x[i]*x[i])/others - meanX*meanX; variance > 1e-9 {
			slope = ((sumXY-x[i]*y[i])/others - meanX*meanY) / variance
		}
		predicted[i] = min(100, max(0, meanY+slope*(x[i]-meanX)))
	}
	return predicted
}

func square(x float64) float64 { return x * x }

func mean(xs []float64) float64 {
	var sum float64
	for _, x := range xs {
		sum += x
	}
	return sum / float64(len(xs))
}
