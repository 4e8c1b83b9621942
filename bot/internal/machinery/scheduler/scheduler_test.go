package scheduler

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"

	"github.com/agon-chat/agon/bot/internal/machinery/job"
	"github.com/agon-chat/agon/session"
)

// A provider answers a call of one student's, taking its time on the test's clock.
type provider func(student int) error

type providerOf struct {
	provider
	student int
}

func (p providerOf) Complete(context.Context, session.Request) (session.Response, error) {
	return session.Response{}, p.provider(p.student)
}

var (
	errDown      = &session.ModelError{Failure: session.FailUnavailable, Reason: "down"}
	errThrottled = &session.ModelError{Failure: session.FailUnavailable, Reason: "429", Throttled: true}
)

func takes(d time.Duration) provider {
	return func(int) error { time.Sleep(d); return nil }
}

// refusing puts a check in front of a provider. A refusal takes a round trip.
func (p provider) refusing(check func(student int) error) provider {
	return func(student int) error {
		if err := check(student); err != nil {
			time.Sleep(5 * time.Millisecond)
			return err
		}
		return p(student)
	}
}

// A hall is students who each take another turn as soon as they have a reply,
// and a queue that starts their jobs as the real one would.
type hall struct {
	*Scheduler
	provider provider
	wake     chan struct{}

	mu                   sync.Mutex
	waiting              []*turn // oldest first
	jobs, running        int
	calls, refused, peak int
	done                 []*turn
}

type turn struct {
	job, student, answers int
	began, ended, due     time.Time
}

func play(maxCalls, students int, length time.Duration, p provider) *hall {
	h := &hall{Scheduler: New(maxCalls, time.Now, slog.New(slog.DiscardHandler)), provider: p, wake: make(chan struct{}, 1)}
	for student := range students {
		h.add(student)
	}
	var jobs sync.WaitGroup
	tick := time.Tick(time.Second)
	end := time.Now().Add(length)
	for time.Now().Before(end) {
		for t := h.next(); t != nil; t = h.next() {
			jobs.Go(func() { h.run(t) })
			synctest.Wait()
		}
		select {
		case <-tick:
		case <-h.wake:
		}
		synctest.Wait()
	}
	jobs.Wait()
	return h
}

func (h *hall) add(student int) {
	h.jobs++
	h.waiting = append(h.waiting, &turn{job: h.jobs, student: student, began: time.Now()})
}

func (h *hall) next() *turn {
	h.mu.Lock()
	defer h.mu.Unlock()
	admission := h.Admit(h.running)
	i := slices.IndexFunc(h.waiting, func(t *turn) bool { return !t.due.After(time.Now()) })
	if admission.Room <= 0 || i < 0 {
		return nil
	}
	if admission.Newest {
		i = len(h.waiting) - 1
	}
	t := h.waiting[i]
	h.waiting = slices.Delete(h.waiting, i, i+1)
	h.running++
	return t
}

func (h *hall) run(t *turn) {
	caller := h.For(int64(t.job))
	for {
		_, err := caller.Model(providerOf{h.count, t.student}).Complete(context.Background(), session.Request{})
		if err == nil {
			t.answers++
		} else if !errors.Is(err, job.ErrRequeue) && !errors.Is(caller.Retry(AsModelError(err)), job.ErrRequeue) {
			t.due = time.Now().Add(time.Second)
		}
		if err != nil || t.answers == 2 || !caller.MayGoOn() {
			break
		}
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.running--
	if t.answers == 2 {
		t.ended = time.Now()
		h.done = append(h.done, t)
		h.add(t.student)
	} else {
		i, _ := slices.BinarySearchFunc(h.waiting, t, func(a, b *turn) int { return a.job - b.job })
		h.waiting = slices.Insert(h.waiting, i, t)
	}
	select {
	case h.wake <- struct{}{}:
	default:
	}
}

func (h *hall) count(student int) error {
	inFlight := h.Status().InFlight
	err := h.provider(student)
	time.Sleep(time.Duration(student)) // so that no two calls end in the same instant, in an order left to chance
	h.mu.Lock()
	defer h.mu.Unlock()
	h.calls = h.calls + 1
	h.peak = max(h.peak, inFlight)
	if err != nil {
		h.refused++
	}
	return err
}

// longest returns the longest of the turns that began after a moment.
func (h *hall) longest(t *testing.T, after time.Time) (longest time.Duration) {
	for _, turn := range h.done {
		if turn.began.After(after) {
			longest = max(longest, turn.ended.Sub(turn.began))
		}
	}
	if longest == 0 {
		t.Fatal("no turn was done")
	}
	return longest
}

// bubble runs a subtest in a synctest bubble, which has its own clock.
func bubble(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, test) })
}

func TestCallsGrowToAHallWithinSeconds(t *testing.T) {
	for students, within := range map[int]time.Duration{300: 8 * time.Second, 500: 12 * time.Second, 1500: 20 * time.Second} {
		bubble(t, fmt.Sprint(students), func(t *testing.T) {
			began := time.Now()
			h := play(0, students, time.Minute, takes(2*time.Second))
			if longest := h.longest(t, began.Add(within)); longest > 4400*time.Millisecond {
				t.Errorf("a turn took %v", longest)
			}
		})
	}
}

func TestAnswersOfUnevenLengthDoNotShrinkTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		random := rand.New(rand.NewPCG(1, 2))
		h := play(0, 300, 2*time.Minute, func(int) error {
			mu.Lock()
			d := time.Duration(math.Exp(0.4*random.NormFloat64()) * float64(2*time.Second))
			mu.Unlock()
			return takes(d)(0)
		})
		if most := 300 * 120 / 4.33; float64(len(h.done)) < 0.85*most {
			t.Errorf("%d turns were done, of a possible %.0f", len(h.done), most)
		}
	})
}

func TestAProviderThatIsSlowForEveryoneGetsItsCallsBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slowFrom := time.Now().Add(20 * time.Second)
		h := play(0, 300, 3*time.Minute, func(int) error {
			if time.Now().After(slowFrom) {
				return takes(8 * time.Second)(0)
			}
			return takes(2 * time.Second)(0)
		})
		if longest := h.longest(t, slowFrom.Add(time.Minute)); longest > 17*time.Second {
			t.Errorf("a turn took %v", longest)
		}
	})
}

func TestALocalServerIsNotSwamped(t *testing.T) {
	for _, c := range []struct {
		slots int
		each  time.Duration
	}{{1, 2 * time.Second}, {4, 5 * time.Second}, {1, 200 * time.Millisecond}, {32, 2 * time.Second}} {
		bubble(t, fmt.Sprint(c.slots, " slots"), func(t *testing.T) {
			slots := make(chan struct{}, c.slots)
			length := 150 * c.each
			h := play(0, 300, length, func(int) error {
				slots <- struct{}{}
				defer func() { <-slots }()
				return takes(c.each)(0)
			})
			if h.peak > firstLimit+10*c.slots || h.Status().Limit > max(6*c.slots, firstLimit) || h.calls < 140*c.slots {
				t.Errorf("%+v: %d calls, at most %d at once, and a limit of %d at the end", c, h.calls, h.peak, h.Status().Limit)
			}
		})
	}
}

func TestASetValueIsTheCap(t *testing.T) {
	for _, maxCalls := range []int{1, 40} {
		synctest.Test(t, func(t *testing.T) {
			if h := play(maxCalls, 300, time.Minute, takes(2*time.Second)); h.peak != maxCalls {
				t.Errorf("%d calls at once, want %d", h.peak, maxCalls)
			}
		})
	}
}

// rateLimits are the usual ways to allow so many calls a minute.
var rateLimits = map[string]func(perMinute int) func() error{
	"bucket": func(n int) func() error {
		bucket := rate.NewLimiter(rate.Limit(n)/60, n)
		return func() error {
			if bucket.Allow() {
				return nil
			}
			return &session.ModelError{Failure: session.FailUnavailable, Throttled: true, RetryAfter: time.Second}
		}
	},
	"fixed window": func(n int) func() error {
		used := map[time.Time]int{}
		return func() error {
			minute := time.Now().Truncate(time.Minute)
			used[minute]++
			if used[minute] <= n {
				return nil
			}
			return &session.ModelError{Failure: session.FailUnavailable, Throttled: true, RetryAfter: time.Until(minute.Add(time.Minute))}
		}
	},
	"sliding window, with no Retry-After": func(n int) func() error {
		var calls []time.Time
		return func() error {
			if len(calls) >= n && time.Since(calls[len(calls)-n]) < time.Minute {
				return errThrottled
			}
			calls = append(calls, time.Now())
			return nil
		}
	},
}

func TestFewCallsAreRefusedUnderARateLimitAndMostOfItIsUsed(t *testing.T) {
	for name, limit := range rateLimits {
		for _, perMinute := range []int{60, 500} {
			for _, each := range []time.Duration{100 * time.Millisecond, 2 * time.Second} {
				bubble(t, name, func(t *testing.T) {
					var mu sync.Mutex
					check := limit(perMinute)
					h := play(0, 300, 5*time.Minute, takes(each).refusing(func(int) error {
						mu.Lock()
						defer mu.Unlock()
						return check()
					}))
					t.Logf("%s, %d a minute, %v each: %d of %d refused", name, perMinute, each, h.refused, h.calls)
					if h.refused*10 >= h.calls || h.calls-h.refused < 4*perMinute {
						t.Errorf("too many were refused, or too few answered")
					}
				})
			}
		}
	}
}

func TestAfterABlipEveryoneIsSoonAnswered(t *testing.T) {
	for _, failure := range []error{errDown, errThrottled} {
		synctest.Test(t, func(t *testing.T) {
			from := time.Now().Add(20 * time.Second)
			until := from.Add(10 * time.Second)
			h := play(0, 300, time.Minute, takes(2*time.Second).refusing(func(int) error {
				if now := time.Now(); now.After(from) && now.Before(until) {
					return failure
				}
				return nil
			}))
			if longest := h.longest(t, from.Add(-5*time.Second)); longest > 28*time.Second || h.refused > 300 {
				t.Errorf("%v: a turn took %v, and %d calls were refused", failure, longest, h.refused)
			}
		})
	}
}

func TestJobsThatAlwaysFailDoNotKeepUpAPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := play(0, 20, time.Minute, takes(time.Second).refusing(func(student int) error {
			if student < 5 {
				return errDown
			}
			return nil
		}))
		if len(h.done) < 15 {
			t.Errorf("only %d turns were done", len(h.done))
		}
	})
}

func TestAProbeThatHangsIsNotWaitedFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		mended := time.Now().Add(125 * time.Second)
		h := play(0, 50, 160*time.Second, func(int) error {
			if time.Now().After(mended) {
				return takes(time.Second)(0)
			}
			time.Sleep(2 * time.Minute)
			return errDown
		})
		if len(h.done) < 50 {
			t.Errorf("only %d turns were done", len(h.done))
		}
	})
}

func TestAFailureNowAndThenPausesNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls atomic.Int64
		began := time.Now()
		h := play(0, 300, time.Minute, takes(2*time.Second).refusing(func(int) error {
			if calls.Add(1)%50 == 0 {
				return errDown
			}
			return nil
		}))
		if longest := h.longest(t, began.Add(10*time.Second)); longest > 10*time.Second || h.Status().Limit < 300 {
			t.Errorf("a turn took %v, and the limit is %d", longest, h.Status().Limit)
		}
	})
}
