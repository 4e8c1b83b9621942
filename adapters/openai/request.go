package openai

import (
	api "github.com/sashabaranov/go-openai"

	"github.com/agon-chat/agon/adapters/internal/modelapi"
	"github.com/agon-chat/agon/session"
)

// A request adds what go-openai cannot send: a false "store", and cache breakpoints.
type request struct {
	api.ChatCompletionRequest
	Messages     []message  `json:"messages"`
	Store        *bool      `json:"store,omitempty"`
	CacheOptions *cacheMode `json:"prompt_cache_options,omitempty"`
}

type message struct {
	Role    string `json:"role"`
	Content any    `json:"content"` // a string or a []part
}

type part struct {
	Type       string     `json:"type"`
	Text       string     `json:"text"`
	Breakpoint *cacheMode `json:"prompt_cache_breakpoint"`
}

type cacheMode struct {
	Mode string `json:"mode"`
}

// explicit selects manual cache breakpoints. It also turns off the automatic breakpoint after the last
// message, which would be paid for and never read.
var explicit = &cacheMode{"explicit"}

func newMessage(role, text string, breakpoint bool) message {
	if breakpoint {
		return message{role, []part{{"text", text, explicit}}}
	}
	return message{role, text}
}

func (m *client) request(req session.Request, d dialect, maxOutput int) request {
	var r request
	r.Model = m.model
	r.ReasoningEffort = m.effort
	if m.official { // other servers may refuse the field
		r.Store = new(false)
	}
	if d.breakpoints {
		r.CacheOptions = explicit
	}
	if d.oldLimit {
		r.MaxTokens = maxOutput //nolint:staticcheck // older servers know only max_tokens
	} else {
		r.MaxCompletionTokens = maxOutput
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
	r.Messages = []message{newMessage(api.ChatMessageRoleSystem, system, d.breakpoints)}
	for i, said := range req.Messages {
		r.Messages = append(r.Messages, newMessage(string(said.Role), said.Text, d.breakpoints && modelapi.WorthCaching(req, i)))
	}
	return r
}
