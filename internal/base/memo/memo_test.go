package memo

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestAValueIsDerivedOnceHoweverManyAsk(t *testing.T) {
	c := New[string, int](2)
	var calls atomic.Int32
	var askers sync.WaitGroup
	for range 20 {
		askers.Go(func() {
			if v, _ := c.Get("key", func() (int, error) { return int(calls.Add(1)), nil }); v != 1 {
				t.Errorf("got the value of call %d", v)
			}
		})
	}
	askers.Wait()
}

func TestTheCacheKeepsToItsLimit(t *testing.T) {
	c := New[int, int](3)
	for key := range 10 {
		if v, _ := c.Get(key, func() (int, error) { return -key, nil }); v != -key || len(c.kept) != min(key+1, 3) {
			t.Errorf("key %d has value %d, with %d kept", key, v, len(c.kept))
		}
	}
}
