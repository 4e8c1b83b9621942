package fakemodel

import (
	"encoding/json"
	"net/http"
	"slices"

	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

type anthropic struct{}

type anthropicRequest struct {
	Model     string `json:"model"`
	MaxTokens int64  `json:"max_tokens"`
	System    blocks `json:"system"`
	Messages  []struct {
		Role    session.Role `json:"role"`
		Content blocks       `json:"content"`
	} `json:"messages"`
	OutputConfig struct {
		Effort string `json:"effort"`
		Format *struct {
			Type   string          `json:"type"`
			Schema json.RawMessage `json:"schema"`
		} `json:"format"`
	} `json:"output_config"`
}

type blocks []struct {
	Type         string `json:"type"`
	Text         string `json:"text"`
	CacheControl struct {
		Type string `json:"type"`
	} `json:"cache_control"`
}

// text joins the blocks. It is empty, and so refused, if any is not text.
func (bs blocks) text() (text string) {
	for _, b := range bs {
		if b.Type != "text" || b.Text == "" {
			return ""
		}
		text += b.Text
	}
	return text
}

func (bs blocks) breakpoint() bool {
	return len(bs) > 0 && bs[len(bs)-1].CacheControl.Type == "ephemeral"
}

func (anthropic) read(s *Server, h http.Header, body []byte) (call, *refusal) {
	if h.Get("X-Api-Key") != Key {
		return call{}, &refusal{http.StatusUnauthorized, "authentication_error", "invalid x-api-key"}
	}
	var r anthropicRequest
	switch err := decode(body, &r); {
	case err != nil:
		return call{}, invalidRequest(err.Error())
	case h.Get("Anthropic-Version") != "2023-06-01":
		return call{}, invalidRequest("anthropic-version: header is required")
	case !known(r.Model):
		return call{}, &refusal{http.StatusNotFound, "not_found_error", "model: " + r.Model}
	case r.MaxTokens < 1:
		return call{}, invalidRequest("max_tokens: Field required")
	case len(r.System) > 0 && r.System.text() == "":
		return call{}, invalidRequest("system: text content blocks must be non-empty")
	case h.Get("Anthropic-Workspace-Id") != s.Quirks.Workspace:
		return call{}, invalidRequest("anthropic-workspace-id is required when authenticating with an identity-linked API key")
	case r.OutputConfig.Effort != "" && (s.Quirks.NoEffort || !slices.Contains([]string{"low", "medium", "high", "xhigh", "max"}, r.OutputConfig.Effort)):
		return call{}, invalidRequest("This model does not support the effort parameter.")
	case r.OutputConfig.Format != nil && (s.Quirks.NoSchema || r.OutputConfig.Format.Type != "json_schema"):
		return call{}, invalidRequest("This model does not support that output format.")
	}
	messages := []message{{"system", r.System.text()}}
	for _, m := range r.Messages {
		messages = append(messages, message{m.Role, m.Content.text()})
	}
	var schema json.RawMessage
	if r.OutputConfig.Format != nil {
		schema = r.OutputConfig.Format.Schema
	}
	req, err := rebuild(messages, schema)
	if err != nil {
		return call{}, invalidRequest(err.Error())
	}
	c := call{Request: req, model: r.Model, maxOutput: r.MaxTokens}
	// Nothing is cached unless the request asks for it.
	var breakpoints []int
	if r.System.breakpoint() {
		breakpoints = append(breakpoints, 0)
	}
	for i, m := range r.Messages {
		if m.Content.breakpoint() {
			breakpoints = append(breakpoints, i+1)
		}
	}
	if len(breakpoints) > 4 {
		return call{}, invalidRequest("A maximum of 4 blocks with cache_control may be provided.")
	}
	var reads []int
	for _, n := range breakpoints {
		reads = append(reads, upTo(n)[max(0, n-20):]...) // Anthropic looks up to 20 blocks back from a breakpoint
	}
	s.cache(&c, reads, breakpoints)
	return c, nil
}

func invalidRequest(message string) *refusal {
	return &refusal{http.StatusBadRequest, "invalid_request_error", message}
}

func (anthropic) answer(c call, move scripted.Move) object {
	stop := "end_turn"
	switch move.Fault {
	case scripted.Refusal:
		stop = "refusal"
	case scripted.OutOfTokens:
		stop = "max_tokens"
	}
	return object{
		"id": "msg_fake", "type": "message", "role": "assistant", "model": c.model, "stop_reason": stop,
		"content": []object{{"type": "thinking", "thinking": `A draft: {"score":0}`}, {"type": "text", "text": move.Text}},
		"usage": object{
			"input_tokens": move.Usage.Input - c.cached - c.written, "output_tokens": move.Usage.Output,
			"cache_creation_input_tokens": c.written, "cache_read_input_tokens": c.cached,
		},
	}
}

var anthropicFailures = map[scripted.Fault]*refusal{
	scripted.Quota:       invalidRequest("Your credit balance is too low."),
	scripted.Filtered:    invalidRequest("Output blocked by content filtering policy"),
	scripted.Overflow:    invalidRequest("prompt is too long: 250000 tokens > 200000 maximum"),
	scripted.RateLimit:   {http.StatusTooManyRequests, "rate_limit_error", "Too many requests."},
	scripted.ServerError: {http.StatusInternalServerError, "api_error", "Internal server error"},
	scripted.Outage:      {529, "overloaded_error", "Overloaded"},
}

func (anthropic) fail(fault scripted.Fault) *refusal { return anthropicFailures[fault] }

func (anthropic) errorBody(r *refusal) object {
	return object{"type": "error", "error": object{"type": r.code, "message": r.message}, "request_id": "req_fake"}
}
