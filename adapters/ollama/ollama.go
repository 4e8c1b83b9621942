// Package ollama is a session.Model for Ollama's own chat API.
//
// Ollama's habit is to make a long conversation fit by dropping its start,
// which would have a judge grade half a transcript. Only this API, and not
// its OpenAI-style one, can forbid that and set the context's size.
package ollama

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/agon-chat/agon/adapters/internal/modelapi"
	"github.com/agon-chat/agon/session"
)

// Config says which model to call. Only Model is required.
type Config struct {
	Model string
	URL   string // default http://localhost:11434
	// Context is the context's size in tokens, by default 16384. Ollama loads
	// a model anew whenever it changes, so give all clients the same.
	Context   int
	MaxOutput int           // tokens, thinking included; default 8192
	Timeout   time.Duration // for one try; default ten minutes, as it may load the model
	Transport http.RoundTripper
	Effort    string // of reasoning, such as "low", or "none" for no thinking; default the model's own
}

type client struct {
	model     string
	think     json.RawMessage
	options   options
	endpoint  modelapi.Endpoint
	schemas   modelapi.SchemaSupport
	newEnough atomic.Bool
}

// New returns a client. It makes no call yet.
func New(c Config) (session.Model, error) {
	base := strings.TrimSuffix(strings.TrimRight(c.URL, "/ "), "/v1")
	address, err := modelapi.Address(cmp.Or(base, "http://localhost:11434"), "/api/chat")
	if err != nil {
		return nil, err
	}
	return &client{
		model:   c.Model,
		think:   think(c.Effort),
		options: options{Context: cmp.Or(c.Context, 16384), MaxOutput: cmp.Or(c.MaxOutput, modelapi.DefaultMaxOutput)},
		endpoint: modelapi.Endpoint{
			Name: "ollama/" + c.Model, URL: address, Timeout: cmp.Or(c.Timeout, 10*time.Minute), Transport: c.Transport,
			Fixes: modelapi.Fixes{
				Key:         "For a cloud model, run: ollama signin. Behind a proxy, check the name and password in AGON_MODEL_URL.",
				NotFound:    "Run: ollama pull " + c.Model,
				Unreachable: "Start it with: ollama serve. If it runs elsewhere, set AGON_MODEL_URL.",
				TooLong:     "Raise AGON_OLLAMA_CONTEXT or, if the model's own context is the limit, use another model.",
			},
		},
	}, nil
}

// ContextSize tells the bot the context's size in tokens, so that it can refuse readings that would not fit.
func (m *client) ContextSize() int64 { return int64(m.options.Context) }

var stops = map[string]modelapi.Stop{"stop": modelapi.StopNormal, "length": modelapi.StopLength}

func (m *client) Complete(ctx context.Context, req session.Request) (session.Response, error) {
	if err := m.checkVersion(ctx); err != nil {
		return session.Response{}, err
	}
	var r reply
	err := m.schemas.Try(func(withSchema bool) error {
		return m.endpoint.Post(ctx, m.request(req, withSchema), &r)
	})
	if err != nil {
		return session.Response{}, err
	}
	var stop modelapi.Stop
	if r.Done {
		stop = stops[r.DoneReason]
	}
	usage := session.Usage{Input: r.Input, Cached: r.Cached, Output: r.Output}
	return m.endpoint.Answer(r.Message.Content, stop, usage, modelapi.OutputLimit(req, m.options.MaxOutput))
}
