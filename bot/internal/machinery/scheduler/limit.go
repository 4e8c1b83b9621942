package scheduler

import (
	"cmp"
	"time"

	"github.com/agon-chat/agon/session"
)

const (
	firstLimit   = 16
	highestLimit = 2000
	// lowestLimit keeps a server that takes one call at a time from standing idle.
	lowestLimit = 2

	// While nothing has slowed, each answer raises the limit by growth, up to
	// headroom times the calls that the server was working on.
	growth   = 3
	headroom = 8

	// carefulPeriod is how long after an overload the limit grows by only carefulGrowth for each
	// answer.
	carefulPeriod = 10 * time.Minute
	carefulGrowth = 0.1

	// tooSlow is the multiple of their usual time above which calls suggest an overloaded server.
	tooSlow = 4
	// instant is the time below which an answer is ignored when learning how long calls usually take.
	instant = 100 * time.Millisecond
	// trialAnswers is the fewest answers that show whether a lower limit has helped.
	trialAnswers = 8
)

// A limit finds how many calls a provider can work on at once.
//
// A server with too many calls queues them, so they take longer. When that seems to happen the limit
// is halved, as a trial. If the server then gets as much done as before, it was overloaded. If not, it
// is slow for another reason: the limit is put back, and the longer time becomes the usual time.
type limit struct {
	value      float64
	highest    float64
	proven     int       // the most calls in flight at which a call has succeeded since the last pause
	lowered    time.Time // when the limit was last lowered; earlier calls are ignored
	overloaded time.Time // when a trial last found the server overloaded

	times  map[session.Call]callTimes
	recent load // a running mean
	trial  *trial
}

// callTimes are how many seconds one kind of call takes.
type callTimes struct {
	recent float64 // a running mean
	usual  float64 // the time with no queue, taken as the lowest value of recent
}

// A load describes answered calls.
type load struct {
	inFlight float64 // calls in flight when they began
	slowness float64 // their time over the usual time
}

// working estimates how many calls the server works on at once.
func (l load) working() float64 { return l.inFlight / l.slowness }

// toward moves a mean by one nth of the way to a sample.
func (l load) toward(sample load, n float64) load {
	return load{l.inFlight + (sample.inFlight-l.inFlight)/n, l.slowness + (sample.slowness-l.slowness)/n}
}

// A trial is a halving of the limit whose effect is not yet known.
type trial struct {
	limitBefore float64
	loadBefore  load
	answers     int
}

func newLimit(maxCalls int) limit {
	return limit{
		value: float64(cmp.Or(maxCalls, firstLimit)), highest: float64(cmp.Or(maxCalls, highestLimit)),
		times: map[session.Call]callTimes{}, recent: load{1, 1},
	}
}

func (l *limit) calls() int { return int(l.value) }

func (l *limit) set(value float64) { l.value = min(max(value, lowestLimit), l.highest) }

// halve sets the limit to half of a number of calls that proved too many.
func (l *limit) halve(calls float64, now time.Time) {
	l.set(min(l.value, calls) / 2)
	l.lowered = now
}

// paused halves the limit after call c has failed and begun a pause.
func (l *limit) paused(c call, now time.Time) {
	l.halve(float64(max(c.inFlight, l.proven)), now)
	l.proven = 0
	l.trial = nil
}

func (l *limit) answered(c call, now time.Time) {
	if c.began.Before(l.lowered) {
		return
	}
	l.proven = max(l.proven, c.inFlight)
	sample := load{float64(c.inFlight), l.slowness(c, now.Sub(c.began))}
	if l.trial != nil {
		l.continueTrial(sample)
		return
	}
	// The mean covers about half a round of calls, so that a few long answers do not move it far.
	l.recent = l.recent.toward(sample, min(max(sample.inFlight/2, 4), 32))
	switch {
	case l.recent.slowness > tooSlow && c.inFlight > lowestLimit:
		l.trial = &trial{limitBefore: l.value, loadBefore: l.recent}
		l.halve(l.recent.inFlight, now)
	case l.value >= headroom*sample.working():
	case now.Sub(l.overloaded) < carefulPeriod:
		l.set(l.value + carefulGrowth)
	default:
		l.set(l.value + growth)
	}
}

// slowness returns a call's time over the usual time for its kind, and learns from it.
func (l *limit) slowness(c call, took time.Duration) float64 {
	if took < instant {
		return 1
	}
	t, known := l.times[c.kind]
	if !known {
		t = callTimes{recent: took.Seconds(), usual: took.Seconds() / l.recent.slowness}
	}
	t.recent += (took.Seconds() - t.recent) / 8
	t.usual = min(t.usual, t.recent)
	l.times[c.kind] = t
	return took.Seconds() / t.usual
}

func (l *limit) continueTrial(sample load) {
	t := l.trial
	t.answers++
	l.recent = l.recent.toward(sample, float64(t.answers))
	if t.answers < max(trialAnswers, l.calls()) {
		return
	}
	l.trial = nil
	if l.recent.working() > 0.8*t.loadBefore.working() {
		l.overloaded = l.lowered
		return
	}
	for kind, times := range l.times {
		times.usual *= l.recent.slowness
		l.times[kind] = times
	}
	l.value = t.limitBefore
	l.recent.slowness = 1
}
