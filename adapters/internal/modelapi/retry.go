package modelapi

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/internal/base/retries"
	"github.com/agon-chat/agon/session"
)

const (
	tries = 3
	// longestWait is the most that is waited here; longer is the caller's job.
	longestWait = 5 * time.Second
	// longestRetryAfter keeps one wild header from stopping a class for the day.
	longestRetryAfter = 15 * time.Minute
)

// A failure is a failed try, with what decides the next.
type failure struct {
	*session.ModelError
	again    bool   // the same request may well succeed in a moment
	rejected bool   // a plainer request may succeed
	cutOff   bool   // the answer reached the request's limit on output
	body     string // what the server said, in lower case; only ever searched
}

func (f *failure) Unwrap() error { return f.ModelError }

func retry(ctx context.Context, try func() *failure) error {
	waits := pace.NewBackoff()
	for n := 1; ; n++ {
		f := try()
		if f == nil {
			return nil
		}
		if n < tries && retries.Allowed(ctx) && f.again && f.RetryAfter <= longestWait && f.wait(ctx, waits) == nil {
			continue
		}
		// A caller that is shutting down has met no fault of the provider's.
		if errors.Is(ctx.Err(), context.Canceled) {
			return ctx.Err()
		}
		return f
	}
}

// wait adds jitter even to the provider's own figure, or all the calls that
// it turned away together would come back together.
func (f *failure) wait(ctx context.Context, waits *pace.Backoff) error {
	if f.RetryAfter > 0 {
		return pace.Sleep(ctx, f.RetryAfter+rand.N(f.RetryAfter/4+1))
	}
	return waits.Wait(ctx, 0)
}

// retryAfter reads how long a provider asks to be left alone, or returns 0.
func retryAfter(h http.Header, now time.Time) time.Duration {
	var seconds float64
	if ms, err := strconv.ParseFloat(h.Get("Retry-After-Ms"), 64); err == nil {
		seconds = ms / 1000
	} else if s, err := strconv.ParseFloat(h.Get("Retry-After"), 64); err == nil {
		seconds = s
	} else if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		seconds = at.Sub(now).Seconds()
	}
	if seconds > 0 {
		return time.Duration(min(seconds, longestRetryAfter.Seconds()) * float64(time.Second))
	}
	return 0
}
