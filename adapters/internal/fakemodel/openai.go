package fakemodel

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"

	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

type openAI struct{}

type openAIRequest struct {
	Model    string `json:"model"`
	Messages []struct {
		Role    session.Role `json:"role"`
		Content content      `json:"content"`
	} `json:"messages"`
	Store               *bool      `json:"store"`
	Effort              string     `json:"reasoning_effort"`
	CacheOptions        *cacheMode `json:"prompt_cache_options"`
	Stream              bool       `json:"stream"`
	MaxTokens           int64      `json:"max_tokens"`
	MaxCompletionTokens int64      `json:"max_completion_tokens"`
	ResponseFormat      struct {
		Type       string `json:"type"`
		JSONSchema struct {
			Name   string          `json:"name"`
			Strict bool            `json:"strict"`
			Schema json.RawMessage `json:"schema"`
		} `json:"json_schema"`
	} `json:"response_format"`
}

type cacheMode struct {
	Mode string `json:"mode"`
}

// content is a string, or a list of one part.
type content struct {
	Type       string     `json:"type"`
	Text       string     `json:"text"`
	Breakpoint *cacheMode `json:"prompt_cache_breakpoint"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &c.Text)
	}
	type part content
	var parts [1]part
	err := decode(data, &parts)
	*c = content(parts[0])
	return err
}

var schemaName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

func (openAI) read(s *Server, h http.Header, body []byte) (call, *refusal) {
	if auth := h.Get("Authorization"); auth != "Bearer "+Key {
		// The real server, too, repeats part of a wrong key.
		return call{}, &refusal{http.StatusUnauthorized, "invalid_api_key", "Incorrect API key provided: " + auth}
	}
	var r openAIRequest
	if err := decode(body, &r); err != nil {
		return call{}, &refusal{http.StatusBadRequest, "unknown_parameter", err.Error()}
	}
	if !known(r.Model) {
		return call{}, &refusal{http.StatusNotFound, "model_not_found", "The model `" + r.Model + "` does not exist."}
	}
	if problem := r.problem(s.Quirks, body); problem != "" {
		return call{}, &refusal{http.StatusBadRequest, "unsupported_parameter", problem}
	}
	var (
		messages    []message
		breakpoints []int
	)
	for i, m := range r.Messages {
		messages = append(messages, message{m.Role, m.Content.Text})
		if m.Content.Breakpoint != nil && m.Role != session.RoleAssistant {
			breakpoints = append(breakpoints, i)
		}
	}
	req, err := rebuild(messages, r.ResponseFormat.JSONSchema.Schema)
	if err != nil {
		return call{}, &refusal{http.StatusBadRequest, "invalid_value", err.Error()}
	}
	c := call{Request: req, model: r.Model, maxOutput: max(r.MaxTokens, r.MaxCompletionTokens)}
	if s.Quirks.Thinking > 0 && c.maxOutput <= s.Quirks.Thinking {
		return call{}, &refusal{status: http.StatusBadRequest, message: "Could not finish the message because max_tokens or model output limit was reached."}
	}
	if s.Quirks.Breakpoints {
		s.cache(&c, breakpoints, breakpoints[max(0, len(breakpoints)-4):])
	} else {
		s.cacheByItself(&c)
	}
	return c, nil
}

func (r openAIRequest) problem(q Quirks, body []byte) string {
	format := r.ResponseFormat
	switch {
	case r.Stream:
		return "This server does not stream."
	case r.CacheOptions != nil && !q.Breakpoints:
		return "prompt_cache_options is not supported on this model"
	case r.Effort != "" && q.NoEffort:
		return "Unsupported parameter: 'reasoning_effort' is not supported with this model."
	case q.OnlyMaxTokens && r.MaxCompletionTokens != 0:
		return "Unrecognized request argument supplied: max_completion_tokens"
	case !q.OnlyMaxTokens && r.MaxTokens != 0:
		return "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
	case format.Type == "json_schema" && q.NoSchema, format.Type == "json_object" && q.NoJSONMode:
		return "'response_format' of type '" + format.Type + "' is not supported with this model."
	case format.Type == "json_schema" && (!schemaName.MatchString(format.JSONSchema.Name) || format.JSONSchema.Schema == nil):
		return "'response_format.json_schema' needs a name and a schema."
	case format.Type == "json_object" && strings.Count(strings.ToLower(string(body)), "json") < 2:
		return "'messages' must contain the word 'json' to use 'response_format' of type 'json_object'."
	case format.Type != "" && format.Type != "json_schema" && format.Type != "json_object":
		return "Invalid value for 'response_format.type'."
	}
	return ""
}

func (openAI) answer(c call, move scripted.Move) object {
	said := object{"role": "assistant", "content": move.Text, "refusal": nil}
	finish := "stop"
	switch move.Fault {
	case scripted.Refusal:
		said["content"], said["refusal"] = nil, "I cannot help with that."
	case scripted.OutOfTokens:
		finish = "length"
	}
	return object{
		"id": "chatcmpl-fake", "object": "chat.completion", "model": c.model,
		"choices": []object{{"index": 0, "message": said, "finish_reason": finish}},
		"usage": object{
			"prompt_tokens": move.Usage.Input, "completion_tokens": move.Usage.Output,
			"total_tokens": move.Usage.Input + move.Usage.Output, "prompt_tokens_details": object{"cached_tokens": c.cached},
		},
	}
}

var openAIFailures = map[scripted.Fault]*refusal{
	scripted.RateLimit:   {http.StatusTooManyRequests, "rate_limit_exceeded", "Rate limit reached."},
	scripted.Quota:       {http.StatusTooManyRequests, "insufficient_quota", "You exceeded your current quota."},
	scripted.Filtered:    {http.StatusBadRequest, "content_filter", "The response was filtered."},
	scripted.Overflow:    {http.StatusBadRequest, "context_length_exceeded", "Your input is too long for this model."},
	scripted.ServerError: {http.StatusInternalServerError, "server_error", "The server had an error."},
	scripted.Outage:      {http.StatusServiceUnavailable, "server_error", "The engine is overloaded."},
}

func (openAI) fail(fault scripted.Fault) *refusal { return openAIFailures[fault] }

func (openAI) errorBody(r *refusal) object {
	kind := r.code
	if r.status < http.StatusTooManyRequests {
		kind = "invalid_request_error"
	}
	return object{"error": object{"message": r.message, "type": kind, "code": r.code, "param": nil}}
}
