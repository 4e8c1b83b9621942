// Package api is the HTTP API, for the command line and for scripts.
//
// A route is a huma operation, from which the OpenAPI file is made. Before a request's body
// is read, its token, rights, rate and size are checked, in a transaction that only reads.
// The bodies are those of package apiv1.
package api

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/agon-chat/agon/bot/internal/core"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/coursefile"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/app/apiv1"
	"github.com/agon-chat/agon/internal/base/plaintext"
	"github.com/agon-chat/agon/store"
)

// Config is what the API needs from the bot.
type Config struct {
	Core         core.Core
	Env          *course.Env
	View, Update func(context.Context, func(*store.Tx) error) error
	Now          func() time.Time
	Log          *slog.Logger
}

type server struct {
	Config
	api      huma.API
	requests course.Limiter
}

// The limits on a request's body.
const (
	largestBody = coursefile.Limit
	bodyTimeout = time.Minute
)

// Serve returns the handler of all that is under /api/.
func Serve(cfg Config) http.Handler {
	mux := http.NewServeMux()
	s := &server{Config: cfg, api: humago.New(mux, humaConfig(cfg.Env.SiteURL))}
	s.addContests()
	s.addEntries()
	s.addCourse()

	file, _ := json.Marshal(s.api.OpenAPI()) // it is plain data
	mux.HandleFunc("GET "+apiv1.Root+"/openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(file) // a client that has gone needs no answer
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		s.writeProblem(w, "", refusal.NotFound("No route has that method and path. They are listed at %s/openapi.json.", apiv1.Root))
	})
	// huma limits a body too, but then the connection closes so soon that a proxy can lose the answer.
	limited := http.MaxBytesHandler(mux, largestBody)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		limited.ServeHTTP(w, r)
	})
}

// anyEncodingJSON also reads JSON as Windows saves it: with a byte-order mark, or in UTF-16.
var anyEncodingJSON = huma.Format{
	Marshal:   huma.DefaultJSONFormat.Marshal,
	Unmarshal: func(data []byte, v any) error { return json.Unmarshal([]byte(plaintext.Decode(data)), v) },
}

// humaConfig has the settings, and the parts of the OpenAPI file, that belong to no route.
func humaConfig(siteURL string) huma.Config {
	cfg := huma.DefaultConfig("Agon", "1")
	cfg.OpenAPIPath, cfg.DocsPath, cfg.SchemasPath, cfg.CreateHooks = "", "", "", nil
	cfg.Formats = map[string]huma.Format{"application/json": anyEncodingJSON, "json": anyEncodingJSON}
	cfg.Transformers = []huma.Transformer{rewordValidation}
	cfg.Info.Description = "Enter contests, read their boards, and keep a course in files. " +
		"Errors are application/problem+json, whose detail says what to do."
	cfg.Servers = []*huma.Server{{URL: siteURL}}
	cfg.Security = []map[string][]string{{"token": {}}}
	cfg.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {
		Type: "http", Scheme: "bearer",
		Description: "Stands for one person in one course. Get one on the site's account page, or with `account token` in chat.",
	}}
	return cfg
}

// add adds a route for callers with a role. Its path is given without the API's root.
func add[In, Out any](s *server, role course.Role, op huma.Operation, handle func(*request, *In) (*Out, error)) {
	op.Path = apiv1.Root + op.Path
	op.MaxBodyBytes, op.BodyReadTimeout = largestBody, bodyTimeout
	op.Errors = append(op.Errors, http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound, http.StatusTooManyRequests)
	op.Middlewares = huma.Middlewares{s.guard(role)}
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx.Value(requestKey{}).(*request), in)
		if err != nil {
			problem, header := s.problem(op.OperationID, err)
			return nil, huma.ErrorWithHeaders(problem, header)
		}
		return out, nil
	})
}

// answer is the output of a route that answers with JSON alone.
type answer[T any] struct{ Body T }
