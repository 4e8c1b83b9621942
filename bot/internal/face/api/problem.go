package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/upload"
	"github.com/agon-chat/agon/engine/notation"
)

const (
	errNoToken  refusal.Cause = "there is no token that works"
	errTooLarge refusal.Cause = "the body is too large"
)

func bodyTooLarge() error {
	return refusal.Limit("That request is too large: the limit is %s.", phrase.Size(largestBody)).Because(errTooLarge)
}

// rewordValidation puts the cause in the detail of the problems that huma finds itself, and keeps them from echoing the body.
func rewordValidation(_ huma.Context, _ string, body any) (any, error) {
	problem, ok := body.(*huma.ErrorModel)
	if !ok {
		return body, nil
	}
	var mistakes []string
	for _, e := range problem.Errors {
		e.Value = nil
		mistakes = append(mistakes, e.Location+": "+e.Message)
	}
	switch {
	case problem.Status == http.StatusUnsupportedMediaType:
		problem.Detail = "Send the body as JSON, with the header Content-Type: application/json."
	case strings.HasPrefix(problem.Detail, "request body is too large"):
		problem.Detail = bodyTooLarge().Error()
	case problem.Detail == "request body is required":
		problem.Detail = "Nothing was sent: the request's body is empty."
	case problem.Detail == "validation failed":
		problem.Detail = "The request has a mistake, at " + strings.Join(mistakes, "; and at ") + "."
	}
	return problem, nil
}

// problem words an error. One that is no refusal goes to the log, under the name of its route.
func (s *server) problem(route string, err error) (huma.StatusError, http.Header) {
	header := http.Header{}
	refused, ok := refusal.As(err)
	if !ok {
		if !errors.Is(err, context.Canceled) {
			s.Log.Error("an API request failed", "route", route, "error", err)
		}
		return huma.Error500InternalServerError("Something went wrong on our side. Try again in a moment."), header
	}
	status, detail := statusOf(refused), refused.Error()
	if mistake, ok := errors.AsType[*notation.Error](err); ok {
		detail += "\n" + mistake.Excerpt
	}
	switch status {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", "Bearer")
	case http.StatusTooManyRequests:
		header.Set("Retry-After", "60")
	}
	return huma.NewError(status, detail), header
}

func statusOf(refused *refusal.Error) int {
	switch {
	case errors.Is(refused, errNoToken):
		return http.StatusUnauthorized
	case errors.Is(refused, errTooLarge), refused.Code == refusal.CodeLimit && refused.Field == upload.Field:
		return http.StatusRequestEntityTooLarge
	case errors.Is(refused, contest.ErrQuota): // not 429, since waiting does not help
		return http.StatusConflict
	}
	return map[refusal.Code]int{
		refusal.CodeInvalid: http.StatusUnprocessableEntity, refusal.CodeNotFound: http.StatusNotFound,
		refusal.CodeForbidden: http.StatusForbidden, refusal.CodeConflict: http.StatusConflict,
		refusal.CodeLimit: http.StatusTooManyRequests,
	}[refused.Code]
}

// writeProblem answers a request that reaches no route's handler.
func (s *server) writeProblem(w http.ResponseWriter, route string, err error) {
	problem, header := s.problem(route, err)
	for name, values := range header {
		w.Header()[name] = values
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(problem.GetStatus())
	_ = json.NewEncoder(w).Encode(problem) // a client that has gone needs no answer
}
