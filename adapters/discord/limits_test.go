package discord

import (
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agon-chat/agon/bot/chat"
)

// A canned is a fixed HTTP response that replaces the network.
type canned struct {
	status int
	header http.Header
	body   string
	err    error
	asked  int
}

func (c *canned) RoundTrip(*http.Request) (*http.Response, error) {
	c.asked++
	if c.err != nil {
		return nil, c.err
	}
	return &http.Response{StatusCode: c.status, Header: c.header, Body: io.NopCloser(strings.NewReader(c.body))}, nil
}

func answering(c *canned) *api {
	a := newAPI("token", "http://fake.invalid")
	a.transport.next = c
	return a
}

func TestRequestsArePacedExceptAnswersToInteractions(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := answering(&canned{status: http.StatusOK})
		took := func(route string) time.Duration {
			start := time.Now()
			for range 51 {
				equal(t, a.get(t.Context(), route, nil), nil)
			}
			return time.Since(start)
		}
		if got := took("channels/1"); got <= time.Second {
			t.Errorf("51 requests went in %v", got)
		}
		equal(t, took("webhooks/1/token"), 0)
	})
}

func TestWhatARateLimitHoldsBack(t *testing.T) {
	routes := []string{"channels/1/messages?after=2", "channels/2/messages", "webhooks/1/token"}
	for name, c := range map[string]struct {
		answer canned
		want   []time.Duration // for each route
	}{
		"route":      {canned{status: 429, body: `{"retry_after":2.5}`}, []time.Duration{2500 * time.Millisecond, 0, 0}},
		"global":     {canned{status: 429, body: `{"retry_after":3,"global":true}`}, []time.Duration{3 * time.Second, 3 * time.Second, 0}},
		"Cloudflare": {canned{status: 429, body: "<html>", header: http.Header{"Retry-After": {"3600"}}}, []time.Duration{time.Hour, time.Hour, 0}},
		"exhausted":  {canned{status: 200, header: http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset-After": {"4"}}}, []time.Duration{4 * time.Second, 0, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				a := answering(&c.answer)
				waits := func(routes ...string) (waits []time.Duration) {
					for _, route := range routes {
						waits = append(waits, 0)
						if held, ok := errors.AsType[*chat.Error](a.get(t.Context(), route, nil)); ok && held.Cause == chat.Busy {
							waits[len(waits)-1] = held.Wait
						}
					}
					return waits
				}
				waits("channels/1/messages")
				c.answer = canned{status: http.StatusOK}
				equal(t, waits(routes...), c.want)
				time.Sleep(c.want[0])
				equal(t, waits(routes...), []time.Duration{0, 0, 0})
			})
		})
	}
}

func TestAFailedRequestIsMadeOnceAndHidesItsToken(t *testing.T) {
	for _, c := range []canned{{err: io.ErrUnexpectedEOF}, {status: 502}, {status: 500}, {status: 429}, {status: 401}, {status: 403}} {
		err := answering(&c).get(t.Context(), "webhooks/1/secret", nil)
		if err == nil || strings.Contains(err.Error(), "secret") || c.asked != 1 {
			t.Errorf("status %d: got %v after %d requests", c.status, err, c.asked)
		}
	}
}
