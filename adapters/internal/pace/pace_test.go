package pace

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func waited(ctx context.Context, t *testing.T, b *Backoff, lived time.Duration) time.Duration {
	t.Helper()
	start := time.Now()
	if err := b.Wait(ctx, lived); err != nil {
		t.Fatal(err)
	}
	return time.Since(start)
}

func TestOnlyASettledConnectionResetsTheWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := NewBackoff()
		var last time.Duration
		for range 10 {
			last = waited(t.Context(), t, b, stableAfter-time.Second)
		}
		if last < longestWait/2 || last > 2*longestWait {
			t.Errorf("after ten short connections waited %v, want about %v", last, longestWait)
		}
		if got := waited(t.Context(), t, b, stableAfter); got > 2*firstWait {
			t.Errorf("after a settled connection waited %v, want about %v", got, firstWait)
		}
	})
}

func TestOverride(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		plain := t.Context()
		if Unpaced(plain) || Silence(plain, time.Hour) != time.Hour {
			t.Error("a plain context changed the waits")
		}
		quick := With(plain, Override{Backoff: time.Millisecond, Silence: time.Second, Unpaced: true})
		if !Unpaced(quick) || Silence(quick, time.Hour) != time.Second || waited(quick, t, NewBackoff(), 0) != time.Millisecond {
			t.Error("the override was not obeyed")
		}
	})
}
