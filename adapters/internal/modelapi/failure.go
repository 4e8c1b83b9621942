package modelapi

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/agon-chat/agon/session"
)

// unreachable explains a request that got no whole reply.
func (e *Endpoint) unreachable(ctx context.Context, err error) *failure {
	var (
		certificate *tls.CertificateVerificationError
		dns         *net.DNSError
		op          *net.OpError
	)
	cause := "the connection was lost"
	switch {
	case ctx.Err() != nil:
		// Not tried again here: the caller has waited long enough already.
		return &failure{ModelError: e.Fail(session.FailUnavailable,
			"did not answer in time. If it is only slow, raise AGON_MODEL_TIMEOUT or lower AGON_MODEL_CALLS.")}
	case errors.As(err, &certificate):
		return &failure{ModelError: e.Fail(session.FailSetup,
			"cannot be trusted: the certificate of %s is not valid here. Check AGON_MODEL_URL, or install the authority that signed it.", e.URL.Host)}
	case errors.Is(err, http.ErrSchemeMismatch):
		return &failure{ModelError: e.Fail(session.FailSetup,
			"is served without TLS at %s. Begin AGON_MODEL_URL with http://.", e.URL.Host)}
	case errors.As(err, &dns):
		cause = "that name could not be looked up"
	case errors.As(err, &op) && op.Op == "dial":
		cause = "nothing takes connections there"
	}
	return &failure{again: true, ModelError: e.Fail(session.FailUnavailable,
		"cannot be reached at %s: %s. %s", e.URL.Host, cause, e.Fixes.Unreachable)}
}

// refused explains a server's error, and decides whether to try again.
func (e *Endpoint) refused(c serverError, h http.Header) *failure {
	kind, what, fix := e.diagnose(c)
	f := &failure{
		ModelError: e.Fail(kind, "%s (HTTP %d). %s", what, c.status, fix),
		again:      kind == session.FailUnavailable,
		rejected:   what == rejectedRequest,
		body:       c.body,
	}
	f.RetryAfter = retryAfter(h, time.Now())
	f.Throttled = kind == session.FailUnavailable && c.is(http.StatusTooManyRequests)
	f.cutOff = c.cutOff()
	// Obey X-Should-Retry, except with no credit or too long a prompt, where a retry cannot help.
	if again, err := strconv.ParseBool(h.Get("X-Should-Retry")); err == nil && kind != session.FailQuota && kind != session.FailTooLong {
		f.again = again
		if again {
			f.Failure = session.FailUnavailable
			f.rejected = false
		}
	}
	return f
}

const rejectedRequest = "does not accept the request"

// diagnose classifies a server's error. Specific cases come first, since an exhausted quota has the
// same status as a rate limit or a bad request.
func (e *Endpoint) diagnose(c serverError) (kind session.Failure, what, fix string) {
	switch {
	case c.outOfCredit():
		return session.FailQuota, "has no credit left", "Add credit, or raise the spending limit, in the provider's account."
	case c.is(http.StatusTooManyRequests):
		return session.FailUnavailable, "is limiting the rate of calls", "If this lasts, have the account's limits raised, and check its daily ones."
	case c.filtered():
		return session.FailBadAnswer, "has a content filter that stopped the call", "If this lasts, relax the filter or use another model."
	case c.cutOff():
		return session.FailBadAnswer, "was cut off before the end of its answer", "If this lasts, raise AGON_MODEL_MAX_OUTPUT."
	case c.says("anthropic-workspace-id"):
		return session.FailSetup, "needs to be told the key's workspace", "Set ANTHROPIC_WORKSPACE_ID to the id under Settings, Workspaces in Anthropic's console."
	case c.blockedRegion():
		return session.FailSetup, "does not serve the country, region or network that Agon calls from",
			"The key is not at fault. Run Agon where the provider is available, or use another provider."
	case c.says("v1/responses", "responses api"):
		return session.FailSetup, "is served only by the Responses API, which Agon does not use", "Choose a model that has chat completions."
	case c.badEffort():
		return session.FailSetup, "does not take that reasoning effort", "Change or unset AGON_MODEL_EFFORT, or AGON_JUDGE_MODEL_EFFORT for the judge."
	case c.wrongKey():
		return session.FailSetup, "refuses the key", e.Fixes.Key
	case c.notFound():
		return session.FailSetup, "was not found at " + e.URL.Host, e.Fixes.NotFound
	case c.outputTooLarge():
		return session.FailSetup, "cannot give as long an answer as Agon allows", "Lower AGON_MODEL_MAX_OUTPUT."
	case c.overflowed():
		return session.FailTooLong, tooLong, e.Fixes.TooLong
	case c.says("more system memory", "out of memory"):
		return session.FailSetup, "does not fit in the server's memory", "Use a smaller model or a smaller context."
	case c.says("unable to load model", "does not support chat"):
		return session.FailSetup, "cannot be loaded as a chat model", "See the server's log, or choose another model."
	case c.status >= 300 && c.status < 400:
		return session.FailSetup, "redirects to another address, where Agon does not follow", "Set AGON_MODEL_URL to the final address."
	case c.is(http.StatusRequestTimeout, http.StatusConflict) || c.status >= 500 && c.status != http.StatusNotImplemented:
		return session.FailUnavailable, "is overloaded or down", "If this lasts, see the provider's status page or the server's log."
	}
	return session.FailSetup, rejectedRequest, "Check that AGON_MODEL names a chat model, and that AGON_MODEL_URL serves its provider's API."
}

// CutOff reports whether err is a server's refusal to go past the request's limit on output.
func CutOff(err error) bool {
	f, ok := errors.AsType[*failure](err)
	return ok && f.cutOff
}

// Rejected reports whether err is a server's refusal of the request's form.
// If words are given, the refusal must name one of them.
func Rejected(err error, words ...string) bool {
	var f *failure
	return errors.As(err, &f) && f.rejected && (len(words) == 0 || containsAny(f.body, words))
}
