package fakechat

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
)

func TestAwaitSeesAnEditButNothingBeforeFrom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log Log
		log.Add(Post{Text: "done"})
		pending := log.Add(Post{Text: "working"})
		found := make(chan int)
		go func() {
			_, index, _ := log.Await(t.Context(), 1, func(p Post) bool { return p.Text == "done" })
			found <- index
		}()
		synctest.Wait()
		log.Update(0, func(p *Post) { p.Edits++ })
		log.Update(pending, func(p *Post) { p.Text = "done" })
		if got := <-found; got != pending {
			t.Errorf("found post %d, want %d", got, pending)
		}
	})
}

func TestAwaitEndsWithItsContext(t *testing.T) {
	var log Log
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := log.Await(ctx, 0, func(Post) bool { return true }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want a cancellation", err)
	}
}

func TestAFaultHappensOnceForEachArming(t *testing.T) {
	var armed Armed
	armed.Arm(RateLimit)
	if armed.Take(FailAfter) || !armed.Take(RateLimit) || armed.Take(RateLimit) {
		t.Error("want RateLimit once, and nothing else")
	}
}
