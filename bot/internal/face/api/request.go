package api

import (
	"context"
	"crypto/rand"
	"net/http"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/store"
)

// A request is one call of a route. Each of its transactions checks the token and the rights again.
type request struct {
	*server
	ctx   context.Context
	token string
	role  course.Role
	id    string // so that a rate limit counts the request once
	// writes says that the request counts as a command does in chat, and is refused once the course has ended.
	writes bool
}

type requestKey struct{}

// perMinute is how many requests of any kind a person may send in a minute.
const perMinute = 600

// guard turns a request away before its body is read, so that it cannot make the store's writer wait.
func (s *server) guard(role course.Role) func(huma.Context, func(huma.Context)) {
	return func(ctx huma.Context, next func(huma.Context)) {
		httpRequest, w := humago.Unwrap(ctx)
		r := &request{server: s, ctx: ctx.Context(), role: role, id: rand.Text(), writes: ctx.Method() != http.MethodGet}
		if scheme, token, _ := strings.Cut(ctx.Header("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
			r.token = strings.TrimSpace(token)
		}
		err := r.view(func(course.Pass) error {
			if httpRequest.ContentLength > largestBody {
				return bodyTooLarge()
			}
			return nil
		})
		if err != nil {
			s.writeProblem(w, ctx.Operation().OperationID, err)
			return
		}
		next(huma.WithValue(ctx, requestKey{}, r))
	}
}

// view runs fn in a transaction that reads.
func (r *request) view(fn func(course.Pass) error) error {
	now := r.Now()
	return r.View(r.ctx, func(tx *store.Tx) error { return r.admit(r.Env.ReadScope(tx, now, course.Course{}), now, fn) })
}

// update runs fn in a transaction that writes. The function may be run again.
// Whether the request is in time is judged now, when all of its body has arrived.
func (r *request) update(fn func(course.Pass) error) error {
	arrived := r.Now()
	return r.Update(r.ctx, func(tx *store.Tx) error { return r.admit(r.Env.Scope(tx, r.Now(), course.Course{}), arrived, fn) })
}

// admit has the core check the caller's rights in the token's course, and then runs fn.
func (r *request) admit(s *course.Scope, at time.Time, fn func(course.Pass) error) error {
	const how = "Get one at %s/account."
	if r.token == "" {
		return refusal.Forbidden("Send a token, in the header Authorization: Bearer agon_….").And(how, s.SiteURL()).Because(errNoToken)
	}
	grant, ok := signin.FindToken(s, r.token)
	if !ok {
		return refusal.Forbidden("That token is wrong, has expired or has been ended.").And(how, s.SiteURL()).Because(errNoToken)
	}
	if !r.requests.Allow(grant.Login, r.id, at, perMinute, time.Minute) {
		return refusal.Limit("That is more than %d requests in a minute. Wait a moment, then send it again.", perMinute)
	}
	s, err := s.Enter(grant.Course)
	if err != nil {
		return err
	}
	caller := grant.Caller(s)
	caller.At = at
	if r.writes {
		caller.Request = r.id
	}
	pass, err := s.Admit(caller, course.Need{Role: r.role, Archives: !r.writes})
	if refused, ok := refusal.As(err); ok && refused.Code == refusal.CodeNotFound {
		return refusal.Forbidden("This token's course no longer admits you. Ask its staff.")
	}
	if err != nil {
		return err
	}
	return fn(pass)
}
