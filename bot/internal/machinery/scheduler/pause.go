package scheduler

import (
	"maps"
	"time"

	"github.com/agon-chat/agon/session"
)

const (
	// outageJobs is how many different jobs must fail to show an outage. Fewer may fail by chance, or
	// because of their own requests.
	outageJobs = 3

	// forgetAfter is how long a job's failure is remembered. It is longer than any back-off.
	forgetAfter = 10 * time.Minute

	shortestProbeGap = time.Second
	longestProbeGap  = 15 * time.Second
	// repeatedLimitGap is the first gap under a rate limit that has come before and does not say how long to wait.
	repeatedLimitGap = 8 * time.Second
)

// A pause stops all calls but a probe now and then. The probe is a job's real call.
type pause struct {
	// failedAt holds the jobs whose last call failed. Only a job's first failure is counted, since a
	// repeat says nothing new about the provider.
	failedAt map[int64]time.Time
	// failures counts the current run of failures. The run ends when a call sent after its first
	// failure succeeds.
	failures    int
	repeats     int   // failures in the run that were not counted
	firstFailed int64 // the number of the run's first call

	cause     *session.ModelError // nil unless calls are paused
	since     time.Time
	nextProbe time.Time
	probes    int
}

func (p *pause) on() bool { return p.cause != nil }

// beginProbe counts a probe, and sets a time for the next probe in case this call hangs.
func (p *pause) beginProbe(now time.Time) {
	p.nextProbe = now.Add(longestProbeGap)
	p.probes++
}

// answered ends a pause or a run of failures, unless the call was sent before they began.
func (p *pause) answered(c call) {
	delete(p.failedAt, c.job)
	if c.probe || !p.on() && c.number > p.firstFailed {
		*p = pause{failedAt: p.failedAt}
	}
}

// countFailure records a failed call, and reports an outage: a third of the latest calls have failed,
// for several jobs. sent is the number of the latest call.
func (p *pause) countFailure(c call, now time.Time, sent int64) bool {
	maps.DeleteFunc(p.failedAt, func(_ int64, at time.Time) bool { return now.Sub(at) > forgetAfter })
	_, again := p.failedAt[c.job]
	p.failedAt[c.job] = now
	if again {
		p.repeats++
		return false
	}
	if p.failures == 0 {
		p.firstFailed = c.number
		p.repeats = 0
	}
	p.failures++
	return p.failures >= outageJobs && int64(3*(p.failures+p.repeats)) > sent-p.firstFailed
}

// failed begins a pause if a failure calls for one, and sets the time of the next probe.
func (p *pause) failed(c call, now time.Time, sent int64, failure *session.ModelError) {
	outage := p.countFailure(c, now, sent)
	switch {
	case p.on() && c.probe:
	case !p.on() && (outage || failure.Throttled || failure.RetryAfter > 0):
		p.since = now
	default:
		return
	}
	// The gap grows with the pause, and faster under a rate limit, where a refused probe may use up
	// allowance.
	gap := now.Sub(p.since)
	if !failure.Throttled {
		gap /= 4
	}
	p.cause = failure
	p.nextProbe = now.Add(max(failure.RetryAfter, min(max(gap, shortestProbeGap), longestProbeGap)))
}
