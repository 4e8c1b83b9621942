package fakemodel

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/agon-chat/agon/internal/app/scripted"
)

type ollama struct{}

type ollamaRequest struct {
	Model    string          `json:"model"`
	Messages []message       `json:"messages"`
	Format   json.RawMessage `json:"format"`
	Think    json.RawMessage `json:"think"`
	Stream   bool            `json:"stream"`
	Truncate bool            `json:"truncate"`
	Shift    bool            `json:"shift"`
	Options  struct {
		Context   int64 `json:"num_ctx"`
		MaxOutput int64 `json:"num_predict"`
	} `json:"options"`
}

func (s *Server) ollamaVersion() string { return cmp.Or(s.Quirks.OllamaVersion, "0.24.0") }

func (o ollama) read(s *Server, _ http.Header, body []byte) (call, *refusal) {
	r := ollamaRequest{Stream: true, Truncate: true, Shift: true}
	switch err := decode(body, &r); {
	case err != nil:
		return call{}, invalidRequest(err.Error())
	case !known(r.Model):
		return call{}, &refusal{status: http.StatusNotFound, message: "model '" + r.Model + "' not found"}
	case r.Stream || r.Truncate || r.Shift:
		// The real server would accept this, and silently truncate the prompt.
		return call{}, invalidRequest("stream, truncate and shift must be false")
	case !slices.Contains([]string{"", "true", "false", `"low"`, `"medium"`, `"high"`, `"max"`}, string(r.Think)):
		return call{}, invalidRequest("invalid think value: " + string(r.Think))
	case s.Quirks.NoEffort && r.Think != nil && string(r.Think) != "false":
		return call{}, invalidRequest(`"` + r.Model + `" does not support thinking`)
	case r.Format != nil && s.Quirks.NoSchema:
		return call{}, invalidRequest("invalid format")
	}
	req, err := rebuild(r.Messages, r.Format)
	if err != nil {
		return call{}, invalidRequest(err.Error())
	}
	if scripted.Tokens(scripted.Prompt(req)) > cmp.Or(r.Options.Context, 4096) {
		return call{}, o.fail(scripted.Overflow)
	}
	c := call{Request: req, model: r.Model, maxOutput: r.Options.MaxOutput}
	s.cacheByItself(&c)
	return c, nil
}

func (ollama) answer(c call, move scripted.Move) object {
	reason := "stop"
	switch move.Fault {
	case scripted.Refusal, scripted.Filtered: // Ollama has no stop reason for this: the answer is empty
		move.Text = ""
	case scripted.OutOfTokens:
		reason = "length"
	}
	return object{
		"model": c.model, "done": true, "done_reason": reason,
		"message":           object{"role": "assistant", "content": move.Text, "thinking": `A draft: {"score":0}`},
		"prompt_eval_count": move.Usage.Input, "prompt_eval_cached_count": c.cached, "eval_count": move.Usage.Output,
	}
}

var ollamaFailures = map[scripted.Fault]*refusal{
	scripted.Overflow:    invalidRequest("the input length exceeds the context length"),
	scripted.RateLimit:   {status: http.StatusTooManyRequests, message: "too many requests"},
	scripted.Quota:       {status: http.StatusPaymentRequired, message: "payment required"}, // only a gateway says so
	scripted.ServerError: {status: http.StatusInternalServerError, message: "context canceled"},
	scripted.Outage:      {status: http.StatusServiceUnavailable, message: "server busy, please try again"},
}

func (ollama) fail(fault scripted.Fault) *refusal { return ollamaFailures[fault] }

func (ollama) errorBody(r *refusal) object { return object{"error": r.message} }
