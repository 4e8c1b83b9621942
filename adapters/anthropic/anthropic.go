// Package anthropic is a session.Model for Anthropic's Messages API.
//
// It speaks plain HTTP, since Agon uses one call of the API and the official
// library takes minutes to compile.
package anthropic

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/agon-chat/agon/adapters/internal/modelapi"
	"github.com/agon-chat/agon/session"
)

// Config says which model to call. Model and Key are required.
type Config struct {
	Model     string
	Key       string
	URL       string        // default Anthropic's own
	MaxOutput int           // tokens, thinking included; default 8192
	Timeout   time.Duration // for one try; default two minutes
	Transport http.RoundTripper
	Effort    string // of reasoning, such as "low"; default the model's own
	Workspace string // the workspace's id, for a key that is linked to an identity
}

type client struct {
	model     string
	effort    string
	maxOutput int
	endpoint  modelapi.Endpoint
	schemas   modelapi.SchemaSupport
}

var fixes = modelapi.Fixes{
	Key:         "Check ANTHROPIC_API_KEY, and that it may use this model.",
	NotFound:    "Check the model's name against Anthropic's list, and AGON_MODEL_URL and ANTHROPIC_WORKSPACE_ID if they are set.",
	Unreachable: "Check the network, and AGON_MODEL_URL if it is set.",
	TooLong:     "Use a model with a larger context.",
}

// New returns a client. It makes no call yet.
func New(c Config) (session.Model, error) {
	key, err := modelapi.CleanKey(c.Key)
	if err != nil {
		return nil, fmt.Errorf("ANTHROPIC_API_KEY: %w", err)
	}
	address, err := modelapi.Address(cmp.Or(c.URL, "https://api.anthropic.com"), "/v1/messages")
	if err != nil {
		return nil, err
	}
	header := http.Header{"X-Api-Key": {key}, "Anthropic-Version": {"2023-06-01"}}
	workspace, err := modelapi.CleanKey(c.Workspace)
	if err != nil {
		return nil, fmt.Errorf("ANTHROPIC_WORKSPACE_ID: %w", err)
	}
	if workspace != "" {
		header.Set("Anthropic-Workspace-Id", workspace)
	}
	return &client{
		effort:    c.Effort,
		model:     c.Model,
		maxOutput: cmp.Or(c.MaxOutput, modelapi.DefaultMaxOutput),
		endpoint: modelapi.Endpoint{
			Name: "anthropic/" + c.Model, URL: address, Timeout: c.Timeout, Transport: c.Transport, Fixes: fixes,
			Header: header,
		},
	}, nil
}

var stops = map[string]modelapi.Stop{
	"end_turn":                      modelapi.StopNormal,
	"max_tokens":                    modelapi.StopLength,
	"model_context_window_exceeded": modelapi.StopContext,
	"refusal":                       modelapi.StopRefusal,
}

func (m *client) Complete(ctx context.Context, req session.Request) (session.Response, error) {
	var r reply
	err := m.schemas.Try(func(withSchema bool) error {
		return m.endpoint.Post(ctx, m.request(req, withSchema), &r)
	})
	if err != nil {
		return session.Response{}, err
	}
	var text strings.Builder
	for _, b := range r.Content {
		if b.Type == "text" {
			text.WriteString(b.Text)
		}
	}
	usage := session.Usage{
		Input:  r.Usage.Uncached + r.Usage.CacheWritten + r.Usage.CacheRead,
		Cached: r.Usage.CacheRead,
		Output: r.Usage.Output,
	}
	return m.endpoint.Answer(text.String(), stops[r.StopReason], usage, modelapi.OutputLimit(req, m.maxOutput))
}
