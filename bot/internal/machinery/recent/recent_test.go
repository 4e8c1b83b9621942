package recent

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestReadersShareOneValueAndNeverWaitForTheNext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var c Cache[string, int]
		made := 0
		get := func() int {
			n, _ := c.Get("key", time.Now, func() (int, error) {
				time.Sleep(50 * time.Millisecond)
				made++
				return made, nil
			})
			return n
		}
		for _, step := range []struct {
			why   string
			pause time.Duration
			want  int
		}{
			{"with no value, the second reader waits for the first", 0, 1},
			{"the value is fresh", 900 * time.Millisecond, 1},
			{"while the next value is made, the old one serves", 200 * time.Millisecond, 1},
			{"the next value is there", 100 * time.Millisecond, 2},
			{"a value long out of date does not serve", time.Minute, 3},
		} {
			time.Sleep(step.pause)
			go get()
			synctest.Wait()
			if got := get(); got != step.want {
				t.Errorf("%s: got %d, want %d", step.why, got, step.want)
			}
		}
	})
}

func TestErrorsAreNotKeptAndKeysAreBounded(t *testing.T) {
	var c Cache[int, int]
	now := func() time.Time { return time.Unix(1, 0) }
	if _, err := c.Get(0, now, func() (int, error) { return 0, errors.ErrUnsupported }); err == nil {
		t.Error("the error is lost")
	}
	for key := range 2 * mostKeys {
		if got, err := c.Get(key, now, func() (int, error) { return key + 1, nil }); got != key+1 || err != nil {
			t.Fatalf("Get(%d) = %d, %v", key, got, err)
		}
	}
	if len(c.slots) != mostKeys {
		t.Errorf("%d keys are kept", len(c.slots))
	}
}
