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
		} `json:"format"`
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

// request asks for two prefixes to be cached: the system prompt, which a
// whole class shares, and the conversation before its last message. The last
// message says what to do this turn, so caching it would be paid for and
// never read.
func (m *client) request(req session.Request, withSchema bool) request {
	r := request{Model: m.model, MaxTokens: m.maxOutput}
	system := req.System
	if withSchema {
		r.OutputConfig.Format.Type, r.OutputConfig.Format.Schema = "json_schema", req.Schema
	} else {
		system = modelapi.SchemaInPrompt(req)
	}
	if system != "" {
		r.System = textBlocks(system, true)
	}
	for i, said := range req.Messages {
		r.Messages = append(r.Messages, message{said.Role, textBlocks(said.Text, i == len(req.Messages)-2)})
	}
	return r
}

func textBlocks(text string, cache bool) []block {
	b := block{Type: "text", Text: text}
	if cache {
		b.CacheControl.Type = "ephemeral"
	}
	return []block{b}
}
