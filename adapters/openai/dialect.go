package openai

import (
	"context"

	api "github.com/sashabaranov/go-openai"

	"github.com/agon-chat/agon/adapters/internal/modelapi"
	"github.com/agon-chat/agon/session"
)

// A dialect is the part of OpenAI's API that a server knows. The zero value
// is all of it.
type dialect struct {
	oldLimit bool // max_tokens, not max_completion_tokens
	format   format
}

// A format is a way to ask for JSON, from the strictest to the plainest.
type format int

const (
	formatSchema format = iota
	formatObject
	formatPrompt
)

// negotiate sends req in ever plainer dialects until the server takes one.
// Only a dialect that worked is remembered, so a request that is refused for
// another reason does not weaken those that follow.
func (m *client) negotiate(ctx context.Context, req session.Request) (api.ChatCompletionResponse, error) {
	known := m.dialect.Load()
	for d := *known; ; {
		var reply api.ChatCompletionResponse
		err := m.endpoint.Post(ctx, m.request(req, d), &reply)
		if err == nil && d != *known {
			m.dialect.CompareAndSwap(known, &d)
		}
		next := d.plainer(err)
		if next == d {
			return reply, err
		}
		d = next
	}
}

// plainer gives up what err complains of, or returns d if that cannot help.
func (d dialect) plainer(err error) dialect {
	switch {
	case !modelapi.Rejected(err):
	case !d.oldLimit && modelapi.Rejected(err, "max_completion_tokens"):
		d.oldLimit = true
	case d.format < formatPrompt && modelapi.Rejected(err, "response_format", "schema", "json_object"):
		d.format++
	// The server does not say what it dislikes. The limit's name costs least.
	case !d.oldLimit:
		d.oldLimit = true
	case d.format < formatPrompt:
		d.format++
	}
	return d
}

func (m *client) request(req session.Request, d dialect) api.ChatCompletionRequest {
	r := api.ChatCompletionRequest{Model: m.model}
	if d.oldLimit {
		r.MaxTokens = m.maxOutput //nolint:staticcheck // for servers that know no other name
	} else {
		r.MaxCompletionTokens = m.maxOutput
	}
	system := modelapi.SchemaInPrompt(req)
	switch d.format {
	case formatSchema:
		system = req.System
		r.ResponseFormat = &api.ChatCompletionResponseFormat{
			Type:       api.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &api.ChatCompletionResponseFormatJSONSchema{Name: string(req.Call), Strict: true, Schema: req.Schema},
		}
	case formatObject:
		r.ResponseFormat = &api.ChatCompletionResponseFormat{Type: api.ChatCompletionResponseFormatTypeJSONObject}
	}
	r.Messages = []api.ChatCompletionMessage{{Role: api.ChatMessageRoleSystem, Content: system}}
	for _, message := range req.Messages {
		r.Messages = append(r.Messages, api.ChatCompletionMessage{Role: string(message.Role), Content: message.Text})
	}
	return r
}
