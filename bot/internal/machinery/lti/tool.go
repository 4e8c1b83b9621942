package lti

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-jose/go-jose/v4"
	"golang.org/x/time/rate"
)

// A Tool is Agon as LMSs see it. It keeps their keys and its access tokens in memory.
type Tool struct {
	// URL is the site's address, with no slash at its end.
	URL string

	now    func() time.Time
	client *http.Client

	mu      sync.Mutex
	keySets map[string]*oidc.RemoteKeySet // by address
	tokens  map[tokenKey]token
}

// The paths of the tool's endpoints.
const (
	RegisterPath = "/lti/register"
	LoginPath    = "/lti/login"
	LaunchPath   = "/lti/launch"
	KeysPath     = "/lti/jwks"
)

// NewTool makes a Tool. Allowed lists hosts that it may reach though they are private, or by plain http.
func NewTool(siteURL string, allowed []string, now func() time.Time) *Tool {
	return &Tool{
		URL: siteURL, now: now, client: newHTTPClient(allowed),
		keySets: map[string]*oidc.RemoteKeySet{}, tokens: map[tokenKey]token{},
	}
}

// keysOf returns an LMS's keys. They are fetched again when a token has a key that is not among them, which is how a rotation works.
func (t *Tool) keysOf(p Platform) *oidc.RemoteKeySet {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.keySets[p.KeysURL] == nil {
		client := *t.client
		client.Transport = limited{client.Transport, rate.NewLimiter(rate.Every(6*time.Second), 10), t.now}
		t.keySets[p.KeysURL] = oidc.NewRemoteKeySet(oidc.ClientContext(context.Background(), &client), p.KeysURL)
	}
	return t.keySets[p.KeysURL]
}

// limited keeps forged launches from making the tool flood an LMS.
type limited struct {
	http.RoundTripper
	limiter *rate.Limiter
	now     func() time.Time
}

func (l limited) RoundTrip(r *http.Request) (*http.Response, error) {
	if !l.limiter.AllowN(l.now(), 1) {
		return nil, errors.New("they were fetched a moment ago")
	}
	return l.RoundTripper.RoundTrip(r)
}

// Check fetches an LMS's keys, and a token from it.
func (t *Tool) Check(ctx context.Context, p Platform, keys Keys) error {
	var set jose.JSONWebKeySet
	if _, err := t.do(ctx, request{method: http.MethodGet, url: p.KeysURL}, &set); err != nil {
		return fmt.Errorf("its keys: %w", err)
	}
	if len(set.Keys) == 0 {
		return errors.New("its key set is empty")
	}
	if _, err := t.Services(p, keys).token(ctx, ScopeScores, true); err != nil {
		return fmt.Errorf("its token service: %w", err)
	}
	return nil
}
