// Package pace holds the waiting that the adapters share: the back-off between
// connections, and a way for tests to shorten it and the other waits.
//
// The shortening travels in the context given to Run and Send, so that it is
// no part of any adapter's public configuration.
package pace

import (
	"cmp"
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// An Override replaces waits. A zero field changes nothing.
type Override struct {
	// Backoff is the longest wait before another connection or attempt.
	Backoff time.Duration
	// Silence is how long a socket may stay mute before it counts as dead.
	Silence time.Duration
	// Unpaced lifts the adapter's own rate limits. A 429 is still obeyed.
	Unpaced bool
	// PaceDMs keeps the limit on new DMs in spite of Unpaced.
	PaceDMs bool
	// Now is the clock by which rate limits run out.
	Now func() time.Time
}

type overrideKey struct{}

// With returns a context that carries the override.
func With(ctx context.Context, o Override) context.Context {
	return context.WithValue(ctx, overrideKey{}, o)
}

func from(ctx context.Context) Override {
	o, _ := ctx.Value(overrideKey{}).(Override)
	return o
}

// Silence returns how long a socket may stay mute: usual, unless overridden.
func Silence(ctx context.Context, usual time.Duration) time.Duration {
	return cmp.Or(from(ctx).Silence, usual)
}

// Unpaced reports whether the adapter's own rate limits are lifted.
func Unpaced(ctx context.Context) bool { return from(ctx).Unpaced }

// PacesDMs reports whether the adapter's own limit on new DMs applies.
func PacesDMs(ctx context.Context) bool { return !from(ctx).Unpaced || from(ctx).PaceDMs }

// Now tells the time by which rate limits run out.
func Now(ctx context.Context) time.Time {
	if now := from(ctx).Now; now != nil {
		return now()
	}
	return time.Now()
}

const (
	firstWait   = time.Second
	longestWait = time.Minute
	// stableAfter is how long a connection must last to reset the back-off. Otherwise a service that
	// accepts and then drops each connection would be retried too fast.
	stableAfter = time.Minute
)

// A Backoff spaces out attempts with growing, jittered waits. It is for one
// goroutine.
type Backoff struct{ waits *backoff.ExponentialBackOff }

// NewBackoff returns a Backoff whose first wait is about a second.
func NewBackoff() *Backoff {
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval = firstWait
	waits.MaxInterval = longestWait
	waits.Multiplier = 2
	return &Backoff{waits}
}

// Wait sleeps before the next attempt, given how long the last connection
// lived (zero if there was none). It fails only when ctx ends.
func (b *Backoff) Wait(ctx context.Context, lived time.Duration) error {
	if lived >= stableAfter {
		b.waits.Reset()
	}
	wait := b.waits.NextBackOff()
	if limit := from(ctx).Backoff; limit > 0 {
		wait = min(wait, limit)
	}
	return Sleep(ctx, wait)
}

// Sleep waits for d. It fails only when ctx ends.
func Sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
	return ctx.Err()
}
