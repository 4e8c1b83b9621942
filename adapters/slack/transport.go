package slack

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

// perMinute is Slack's allowance for the methods that the bot can exhaust.
var perMinute = map[string]int{
	"chat.update":                50,
	"conversations.history":      50,
	"conversations.open":         50,
	"conversations.replies":      50,
	"files.getUploadURLExternal": 100,
	"files.info":                 100,
	"users.info":                 100,
	"users.list":                 20,
}

const (
	// longestPause is the longest wait for a rate limit. A longer wait is returned as Busy, to free
	// the caller's worker.
	longestPause = 2 * time.Second
	postBurst    = 5
)

// A transport carries every HTTP request of the adapter, redirects included,
// so that none can leave Slack's hosts or ignore a rate limit.
type transport struct {
	endpoint url.URL
	base     *http.Transport

	mu       sync.Mutex
	limiters map[string]*rate.Limiter // by method, or by channel for posts
	held     map[string]time.Time     // by method, when the wait that a 429 asked for ends
}

func newTransport(apiURL string) *transport {
	t := &transport{
		base:     &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 64, IdleConnTimeout: time.Minute, ResponseHeaderTimeout: 30 * time.Second},
		limiters: map[string]*rate.Limiter{},
		held:     map[string]time.Time{},
	}
	if endpoint, err := url.Parse(apiURL); err == nil { // otherwise the first call says what is wrong
		t.endpoint = *endpoint
	}
	return t
}

func (t *transport) client() *http.Client {
	return &http.Client{Transport: t, Timeout: 2 * time.Minute, CheckRedirect: func(r *http.Request, via []*http.Request) error {
		// Slack sends a download that it will not allow to a sign-in page, which answers 200.
		if r.URL.Query().Has("redir") || len(via) > 5 {
			return errUnreadable
		}
		return nil
	}}
}

var (
	errForeign    = &chat.Error{Cause: chat.Rejected, Text: "I only fetch files that are stored in Slack. Please upload the file itself, not a link to it."}
	errUnreadable = &chat.Error{Cause: chat.Forbidden, Text: "Slack won't let me read that file. Upload it to me afresh, rather than sharing it from elsewhere."}
)

// trusts reports whether a URL, for HTTP or a socket, is Slack's or the configured endpoint's.
func (t *transport) trusts(address string) bool {
	u, err := url.Parse(address)
	if err != nil {
		return false
	}
	scheme := strings.Replace(u.Scheme, "ws", "http", 1)
	host := "." + strings.ToLower(u.Hostname())
	return scheme == t.endpoint.Scheme && strings.EqualFold(u.Host, t.endpoint.Host) ||
		scheme == "https" && (strings.HasSuffix(host, ".slack.com") || strings.HasSuffix(host, ".slack-gov.com"))
}

func (t *transport) RoundTrip(r *http.Request) (*http.Response, error) {
	method := ""
	if r.URL.Host == t.endpoint.Host && strings.HasPrefix(r.URL.Path, t.endpoint.Path) {
		method = r.URL.Path[len(t.endpoint.Path):]
	}
	var err error = errForeign
	if t.trusts(r.URL.String()) {
		err = t.admit(r.Context(), method)
	}
	if err != nil {
		if r.Body != nil {
			r.Body.Close()
		}
		return nil, err
	}
	response, err := t.base.RoundTrip(r)
	if err != nil || response.StatusCode != http.StatusTooManyRequests {
		return response, err
	}
	response.Body.Close()
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	wait := time.Duration(max(seconds, 1)) * time.Second
	if method != "" {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.held[method] = time.Now().Add(wait)
	}
	return nil, busy(wait)
}

// admit waits for a method's turn, or says how long that would take.
func (t *transport) admit(ctx context.Context, method string) error {
	t.mu.Lock()
	wait := time.Until(t.held[method])
	t.mu.Unlock()
	if err := pause(ctx, wait); err != nil {
		return err
	}
	if n, limited := perMinute[method]; limited {
		return t.takeTurn(ctx, method, rate.Limit(n)/60, n)
	}
	return nil
}

// admitPost waits for a turn to post, or returns Busy. Each channel takes one post a second.
func (t *transport) admitPost(ctx context.Context, channel chat.ChannelID) error {
	return t.takeTurn(ctx, string(channel), 1, postBurst)
}

func (t *transport) takeTurn(ctx context.Context, key string, limit rate.Limit, burst int) error {
	if pace.Unpaced(ctx) {
		return nil
	}
	t.mu.Lock()
	if t.limiters[key] == nil {
		t.limiters[key] = rate.NewLimiter(limit, burst)
	}
	turn := t.limiters[key].Reserve()
	t.mu.Unlock()
	err := pause(ctx, turn.Delay())
	if err != nil {
		turn.Cancel()
	}
	return err
}

func pause(ctx context.Context, wait time.Duration) error {
	if wait <= 0 {
		return nil
	}
	if deadline, ok := ctx.Deadline(); wait > longestPause || ok && wait > time.Until(deadline) {
		return busy(wait)
	}
	return pace.Sleep(ctx, wait)
}
