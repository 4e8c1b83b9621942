// Package modelapi is what the clients of the model providers share: one
// JSON request over HTTP, a few quick retries, and the reading of failures.
//
// The bot turns those retries off, since its scheduler has to see each refusal.
// A failure's reason is made of this
// package's own words and never of the provider's, which may repeat the key
// or the prompt.
package modelapi

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/agon-chat/agon/session"
)

// Defaults for what a client's configuration leaves at zero.
const (
	DefaultTimeout = 2 * time.Minute
	// DefaultMaxOutput is far more than an answer needs, since thinking counts too.
	DefaultMaxOutput = 8192
)

// maxReply is the most bytes read of a reply, many times what a real answer needs.
const maxReply = 4 << 20

// An Endpoint is one model at one address.
type Endpoint struct {
	Name      string // such as "openai/gpt-5"
	URL       *url.URL
	Header    http.Header
	Timeout   time.Duration     // for each try
	Transport http.RoundTripper // nil for sharedTransport
	Fixes     Fixes
}

// Fixes holds the provider's advice for each kind of set-up fault.
type Fixes struct {
	Key, NotFound, Unreachable, TooLong string
}

// sharedTransport keeps an idle connection for each call in flight. The default transport keeps only
// two.
var sharedTransport = &http.Transport{
	Proxy:               http.ProxyFromEnvironment,
	ForceAttemptHTTP2:   true,
	MaxIdleConnsPerHost: 512,
	IdleConnTimeout:     90 * time.Second,
	TLSHandshakeTimeout: 10 * time.Second,
}

// Address joins path to a base URL. The base may already end in some or all
// of the path, as it does when it was copied from a provider's example.
func Address(base, path string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(base))
	if err != nil || u.Hostname() == "" || (u.Scheme != "http" && u.Scheme != "https") {
		// The address is not repeated, since it may hold a password.
		return nil, errors.New("the model's address must be a URL that begins with http:// or https://")
	}
	u.Path = strings.TrimRight(u.Path, "/")
	for part := path; part != ""; part = part[:strings.LastIndex(part, "/")] {
		if trimmed, ok := strings.CutSuffix(u.Path, part); ok {
			u.Path = trimmed
			break
		}
	}
	u.Path += path
	return u, nil
}

// Post sends request as JSON and decodes the answer into reply. Unless ctx
// was cancelled, its error wraps a *session.ModelError.
func (e *Endpoint) Post(ctx context.Context, request, reply any) error {
	body, err := json.Marshal(request)
	if err != nil {
		return e.Fail(session.FailSetup, "was not asked, because the answer's schema is not JSON.")
	}
	return retry(ctx, func() *failure { return e.try(ctx, http.MethodPost, body, reply) })
}

// Get is like Post, for a request with no body.
func (e *Endpoint) Get(ctx context.Context, reply any) error {
	return retry(ctx, func() *failure { return e.try(ctx, http.MethodGet, nil, reply) })
}

func (e *Endpoint) try(ctx context.Context, method string, body []byte, reply any) *failure {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(e.Timeout, DefaultTimeout))
	defer cancel()
	resp, err := e.send(ctx, method, body)
	if err != nil {
		return e.unreachable(ctx, err)
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(io.LimitReader(resp.Body, maxReply+1))
	if err != nil {
		return e.unreachable(ctx, err)
	}
	// Gateways report a failure during generation under the status 200.
	if c, found := readServerError(resp.StatusCode, data); found || resp.StatusCode != http.StatusOK {
		return e.refused(c, resp.Header)
	}
	return e.decode(data, reply)
}

func (e *Endpoint) send(ctx context.Context, method string, body []byte) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, method, e.URL.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header = http.Header{"Content-Type": {"application/json"}, "User-Agent": {"agon"}}
	for name, values := range e.Header {
		req.Header[name] = values
	}
	client := http.Client{
		Transport: cmp.Or[http.RoundTripper](e.Transport, sharedTransport),
		// Follow no redirect, so that keys and students' words go only to the configured address.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return client.Do(req)
}

func (e *Endpoint) decode(data []byte, reply any) *failure {
	if len(data) > maxReply {
		return &failure{ModelError: e.Fail(session.FailBadAnswer, "sent a reply of more than %d MiB.", maxReply>>20)}
	}
	data = bytes.TrimSpace(data)
	if len(data) == 0 || (data[0] == '{' && !json.Valid(data)) {
		return &failure{ModelError: e.Fail(session.FailUnavailable, "broke off its reply."), again: true}
	}
	if json.Unmarshal(data, reply) != nil {
		return &failure{ModelError: e.Fail(session.FailSetup,
			"was not found: what answers at %s does not speak this provider's API. Check AGON_MODEL_URL.", e.URL.Host)}
	}
	return nil
}

// Fail returns an error whose reason is the model's name and then the rest
// of the sentence.
func (e *Endpoint) Fail(kind session.Failure, format string, args ...any) *session.ModelError {
	return &session.ModelError{Failure: kind, Reason: strings.TrimSpace(e.Name + " " + fmt.Sprintf(format, args...))}
}
