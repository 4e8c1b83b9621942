package scheduler

import (
	"math"
	"time"

	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/session"
)

const (
	// paceLife is how long a rate limit is remembered.
	paceLife = 2 * time.Minute
	// paceCredit is how much unused time calls may make up for, since the queue wakes only once a
	// second.
	paceCredit = time.Second
)

// A pace keeps calls under a provider's rate limit. At each of two refusals the
// allowance was used up, so the calls accepted between them give its rate.
type pace struct {
	cause       *session.ModelError
	throttledAt time.Time // when the latest rate limit paused calls
	period      int       // counts such pauses
	accepted    int       // calls of this period that were not refused

	acceptedBefore int           // calls of the period before that were not refused
	lengthBefore   time.Duration // the length of the period before

	next time.Time // when the next call may start
}

func (p *pace) on(now time.Time) bool {
	return p.acceptedBefore > 0 && p.lengthBefore > 0 && p.lengthBefore < paceLife && now.Sub(p.throttledAt) < paceLife
}

func (p *pace) throttled(now time.Time, cause *session.ModelError) {
	*p = pace{cause: cause, throttledAt: now, period: p.period + 1, acceptedBefore: p.accepted, lengthBefore: now.Sub(p.throttledAt)}
}

func (p *pace) refused(c call) {
	switch c.period {
	case p.period:
		p.accepted--
	case p.period - 1:
		p.acceptedBefore--
	}
}

// resume restarts the pace after a pause, so that the time spent paused allows no burst of calls.
func (p *pace) resume(now time.Time) {
	if p.next.Before(now) {
		p.next = now
	}
}

// gap returns the time between calls. The pace stays a little under the
// measured rate for half a minute, and then rises faster and faster, in case the limit has gone.
func (p *pace) gap(now time.Time) time.Duration {
	growth := math.Exp2(math.Pow(now.Sub(p.throttledAt).Minutes(), 3))
	return time.Duration(float64(p.lengthBefore) / (0.9 * float64(p.acceptedBefore) * growth))
}

// start returns the moment from which the next call's gap is counted.
func (p *pace) start(now time.Time) time.Time {
	// Just after a refusal the provider has no allowance saved up for two calls in quick succession.
	credit := min(paceCredit, now.Sub(p.throttledAt)/20)
	if earliest := now.Add(-credit); p.next.Before(earliest) {
		return earliest
	}
	return p.next
}

// allowance returns how many calls may start now, if p.next has come.
func (p *pace) allowance(now time.Time) int {
	if !p.on(now) {
		return job.Unlimited
	}
	return 1 + int(now.Sub(p.start(now))/max(p.gap(now), time.Microsecond))
}

// begin counts a call.
func (p *pace) begin(now time.Time) {
	p.accepted++
	if p.on(now) {
		p.next = p.start(now).Add(min(p.gap(now), longestProbeGap))
	}
}
