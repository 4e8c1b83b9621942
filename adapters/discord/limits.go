package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"
	"golang.org/x/time/rate"

	"github.com/agon-chat/agon/adapters/internal/pace"
)

const (
	// Together these stay within Discord's 50 requests in any second.
	requestsPerSecond = 45
	requestBurst      = 5
	// longestWait is the longest that a request waits for a rate limit. A longer wait is reported as
	// busy, which frees the worker for other conversations.
	longestWait = time.Second
	// everyRoute is the bucket of a global rate limit.
	everyRoute = ""
)

// A transport sends discordgo's requests to the configured origin, within
// Discord's rate limits.
type transport struct {
	origin string
	next   http.RoundTripper
	global *rate.Limiter

	mu    sync.Mutex
	holds map[string]time.Time // when each exhausted bucket reopens
	date  time.Time            // Discord's clock at its latest answer
}

func newTransport(origin string, next http.RoundTripper) *transport {
	return &transport{origin: origin, next: next, global: rate.NewLimiter(requestsPerSecond, requestBurst), holds: map[string]time.Time{}}
}

func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	address := req.URL.String()
	target, err := url.Parse(t.origin + strings.TrimPrefix(address, discordOrigin))
	if err != nil {
		return nil, fmt.Errorf("bad address for Discord: %w", withoutURL(err))
	}
	route := strings.TrimPrefix(address, discordgo.EndpointAPI)
	bucket := bucketOf(req.Method, route)
	if err := t.admit(req.Context(), bucket, ofInteraction(route)); err != nil {
		return nil, err
	}
	req = req.Clone(req.Context())
	req.URL, req.Host = target, target.Host
	resp, err := t.next.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode == http.StatusTooManyRequests {
		defer resp.Body.Close()
		return nil, busy(t.holdAfter429(pace.Now(req.Context()), bucket, resp))
	}
	t.observe(pace.Now(req.Context()), bucket, resp.Header)
	return resp, nil
}

// ofInteraction reports whether a route is authorised by an interaction's
// token, and so is exempt from the bot's global limit.
func ofInteraction(route string) bool {
	return strings.HasPrefix(route, "interactions/") || strings.HasPrefix(route, "webhooks/")
}

// bucketOf returns a route's rate-limit bucket. Like Discord, it ignores the query and the ids after
// the channel, server or webhook.
func bucketOf(method, route string) string {
	route, _, _ = strings.Cut(route, "?")
	parts := strings.Split(route, "/")
	return method + " " + strings.Join(parts[:min(len(parts), 3)], "/")
}

func (t *transport) admit(ctx context.Context, bucket string, exempt bool) error {
	now := pace.Now(ctx)
	t.mu.Lock()
	wait := t.holds[bucket].Sub(now)
	if !exempt {
		wait = max(wait, t.holds[everyRoute].Sub(now))
	}
	t.mu.Unlock()
	if wait > longestWait {
		return busy(wait)
	}
	if wait > 0 {
		if err := pace.Sleep(ctx, wait); err != nil {
			return err
		}
	}
	if exempt || pace.Unpaced(ctx) {
		return nil
	}
	return t.global.Wait(ctx)
}

// holdAfter429 holds back the requests that a 429 response names, and returns for how long.
func (t *transport) holdAfter429(now time.Time, bucket string, resp *http.Response) time.Duration {
	var body struct {
		RetryAfter json.Number `json:"retry_after"`
		Global     bool        `json:"global"`
	}
	// A response that is not JSON is from Cloudflare, and applies to every request from this IP
	// address.
	if err := json.NewDecoder(io.LimitReader(resp.Body, 1<<16)).Decode(&body); err != nil || body.Global {
		bucket = everyRoute
	}
	wait := cmp.Or(seconds(body.RetryAfter.String()), seconds(resp.Header.Get("Retry-After")), time.Second)
	t.hold(now, bucket, wait)
	return wait
}

func (t *transport) observe(now time.Time, bucket string, h http.Header) {
	if h.Get("X-RateLimit-Remaining") == "0" {
		t.hold(now, bucket, seconds(h.Get("X-RateLimit-Reset-After")))
	}
	if date, err := http.ParseTime(h.Get("Date")); err == nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.date = date
	}
}

func (t *transport) hold(now time.Time, bucket string, wait time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.holds, func(_ string, until time.Time) bool { return until.Before(now) })
	if until := now.Add(wait); until.After(t.holds[bucket]) {
		t.holds[bucket] = until
	}
}

// discordTime returns the time of Discord's latest answer, by its own clock.
func (t *transport) discordTime() time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.date
}

// idle reports whether a request could go now without delaying another.
func (t *transport) idle() bool { return t.global.Tokens() >= 1 }

func seconds(text string) time.Duration {
	s, _ := strconv.ParseFloat(text, 64) // a missing value counts as zero
	return time.Duration(s * float64(time.Second))
}
