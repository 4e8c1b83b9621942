package anthropic

import (
	"encoding/json"

	"github.com/agon-chat/agon/adapters/internal/modelapi"
	"github.com/agon-chat/agon/session"
)

type request struct {
	Model        string    `json:"model"`
	MaxTokens    int       `json:"max_tokens"`
	System       []block   `json:"system,omitempty"`
	Messages     []message `json:"messages"`
	OutputConfig struct {
		Format struct {
			Type   string          `json:"type"`
			Schema json.RawMessage `json:"schema"`
		} `json:"format,omitzero"`
		Effort string `json:"effort,omitempty"`
	} `json:"output_config,omitzero"`
}

type message struct {
	Role    session.Role `json:"role"`
	Content []block      `json:"content"`
}

type block struct {
	Type         string `json:"type"`
	Text         string `json:"text"`
	CacheControl struct {
		Type string `json:"type"`
	} `json:"cache_control,omitzero"`
}

type reply struct {
	Content    []block `json:"content"`
	StopReason string  `json:"stop_reason"`
	Usage      struct {
		Uncached     int64 `json:"input_tokens"`
		CacheWritten int64 `json:"cache_creation_input_tokens"`
		CacheRead    int64 `json:"cache_read_input_tokens"`
		Output       int64 `json:"output_tokens"`
	} `json:"usage"`
}

// request builds the request, with two cache breakpoints: after the system prompt, which a whole class
// shares, and after the latest exchange. Anthropic searches back from a breakpoint for the previous
// turn's. MaxTokens does not count against Anthropic's rate limits.
func (m *client) request(req session.Request, withSchema bool) request {
	r := request{Model: m.model, MaxTokens: modelapi.OutputLimit(req, m.maxOutput)}
	r.OutputConfig.Effort = m.effort
	system := req.System
	if withSchema {
		r.OutputConfig.Format.Type, r.OutputConfig.Format.Schema = "json_schema", req.Schema
	} else {
		system = modelapi.SchemaInPrompt(req)
	}
	if system != "" {
		r.System = []block{{Type: "text", Text: system}}
		r.System[0].CacheControl.Type = "ephemeral"
	}
	latest := -1
	for i, said := range req.Messages {
		r.Messages = append(r.Messages, message{said.Role, []block{{Type: "text", Text: said.Text}}})
		if modelapi.WorthCaching(req, i) {
			latest = i
		}
	}
	if latest >= 0 {
		r.Messages[latest].Content[0].CacheControl.Type = "ephemeral"
	}
	return r
}
