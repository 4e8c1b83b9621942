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
	// longestWait is the longest Retry-After that is waited out here. The caller deals with longer
	// waits.
	longestWait = 5 * time.Second
	// longestRetryAfter caps Retry-After, so that one bad header cannot stop a class for the day.
	longestRetryAfter = 15 * time.Minute
)

// A failure is a failed try, with the facts that decide whether to retry.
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
		if n < tries && retries.Allowed(ctx) && f.again && f.RetryAfter <= longestWait {
			if err := f.wait(ctx, waits); err == nil {
				continue
			}
		}
		// A cancelled call, as at shutdown, is not a failure of the provider.
		if errors.Is(ctx.Err(), context.Canceled) {
			return ctx.Err()
		}
		return f
	}
}

// wait sleeps before a retry. It adds jitter even to Retry-After, so that calls refused together do
// not all return together.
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
