package lti

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"code.dny.dev/ssrf"
	"github.com/peterhellberg/link"
)

// The bounds on a request to an LMS.
const (
	requestTimeout = 20 * time.Second
	longestAnswer  = 8 << 20
)

// ErrNotPublic says that an address was not fetched, since it is no public https address.
var ErrNotPublic = errors.New("only https addresses on the public internet are fetched, unless AGON_LTI_ALLOW lists the host")

// guard is the transport for addresses that a registration names, which may be anyone's choice.
type guard struct {
	allowed         []string
	public, trusted http.RoundTripper
}

// newHTTPClient follows no redirect, and reaches only public https addresses and the allowed hosts.
// It checks the address that it dials, so a name that resolves to a private one does not get through.
func newHTTPClient(allowed []string) *http.Client {
	dialer := &net.Dialer{Control: ssrf.New(ssrf.WithAnyPort()).Safe}
	return &http.Client{
		Timeout:       requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: guard{
			allowed: allowed,
			public:  &http.Transport{DialContext: dialer.DialContext, IdleConnTimeout: time.Minute},
			trusted: &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: time.Minute},
		},
	}
}

func (g guard) RoundTrip(r *http.Request) (*http.Response, error) {
	transport := g.public
	if slices.ContainsFunc(g.allowed, func(host string) bool { return strings.EqualFold(host, r.URL.Hostname()) }) {
		transport = g.trusted
	} else if r.URL.Scheme != "https" {
		return nil, ErrNotPublic
	}
	resp, err := transport.RoundTrip(r)
	if errors.Is(err, ssrf.ErrProhibitedIP) {
		return nil, ErrNotPublic
	}
	if err == nil {
		resp.Body = http.MaxBytesReader(nil, resp.Body, longestAnswer)
	}
	return resp, err
}

// An Error is an LMS's answer that is no success.
type Error struct {
	Status     int
	RetryAfter time.Duration
	Text       string // the start of its body
}

func (e *Error) Error() string {
	return strings.TrimSpace(fmt.Sprintf("the LMS answered %d %s. %s", e.Status, http.StatusText(e.Status), e.Text))
}

// Throttled reports whether the LMS asks for fewer requests. Canvas has said so with a 403.
func (e *Error) Throttled() bool {
	return e.Status == http.StatusTooManyRequests || e.Status == http.StatusForbidden && strings.Contains(e.Text, "Rate Limit")
}

// A request is one call of an LMS.
type request struct {
	method, url   string
	bearer        string
	accept, media string
	body          []byte
}

// do makes a request, and decodes its answer into result unless that is nil. It returns the address of the next page, if any.
func (t *Tool) do(ctx context.Context, r request, result any) (next string, err error) {
	req, err := http.NewRequestWithContext(ctx, r.method, r.url, bytes.NewReader(r.body))
	if err != nil {
		return "", err
	}
	req.Header.Set("Accept", cmp.Or(r.accept, "application/json"))
	req.Header.Set("User-Agent", "Agon") // Canvas refuses a request that has none
	if r.media != "" {
		req.Header.Set("Content-Type", r.media)
	}
	if r.bearer != "" {
		req.Header.Set("Authorization", "Bearer "+r.bearer)
	}
	resp, err := t.client.Do(req)
	if failed, ok := errors.AsType[*url.Error](err); ok { // its text has the address, which may hold a token
		return "", fmt.Errorf("%s cannot be reached: %w", req.URL.Host, failed.Err)
	}
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	if resp.StatusCode/100 != 2 {
		start, _ := io.ReadAll(io.LimitReader(resp.Body, 200))
		seconds, _ := strconv.Atoi(resp.Header.Get("Retry-After"))
		return "", &Error{resp.StatusCode, time.Duration(min(seconds, 3600)) * time.Second, strings.Join(strings.Fields(strings.ToValidUTF8(string(start), "")), " ")}
	}
	if result != nil {
		if err := json.NewDecoder(resp.Body).Decode(result); err != nil {
			return "", fmt.Errorf("the answer of %s cannot be read: %w", req.URL.Host, err)
		}
	}
	if l := link.ParseResponse(resp)["next"]; l != nil {
		next = l.URI
	}
	return next, nil
}
