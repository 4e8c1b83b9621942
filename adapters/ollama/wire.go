package ollama

import (
	"encoding/json"

	"github.com/agon-chat/agon/adapters/internal/modelapi"
	"github.com/agon-chat/agon/session"
)

type request struct {
	Model    string          `json:"model"`
	Messages []message       `json:"messages"`
	Format   json.RawMessage `json:"format,omitempty"`
	Think    json.RawMessage `json:"think,omitempty"`
	Options  options         `json:"options"`

	// Each of these is on unless it is sent as false.
	Stream   bool `json:"stream"`
	Truncate bool `json:"truncate"`
	Shift    bool `json:"shift"`
}

type options struct {
	Context   int `json:"num_ctx"`
	MaxOutput int `json:"num_predict"`
}

type message struct {
	Role    session.Role `json:"role"`
	Content string       `json:"content"`
}

type reply struct {
	Message    message `json:"message"`
	Done       bool    `json:"done"`
	DoneReason string  `json:"done_reason"`
	Input      int64   `json:"prompt_eval_count"`
	Cached     int64   `json:"prompt_eval_cached_count"`
	Output     int64   `json:"eval_count"`
}

// think returns the value of the field "think" for a reasoning effort.
func think(effort string) json.RawMessage {
	switch effort {
	case "":
		return nil
	case "none":
		return json.RawMessage("false")
	}
	level, _ := json.Marshal(effort) // a string always encodes
	return level
}

func (m *client) request(req session.Request, withSchema bool) request {
	r := request{Model: m.model, Think: m.think, Options: m.options, Format: req.Schema, Messages: []message{{"system", req.System}}}
	r.Options.MaxOutput = modelapi.OutputLimit(req, m.options.MaxOutput)
	if !withSchema {
		r.Format = nil
		r.Messages[0].Content = modelapi.SchemaInPrompt(req)
	}
	for _, said := range req.Messages {
		r.Messages = append(r.Messages, message{said.Role, said.Text})
	}
	return r
}
