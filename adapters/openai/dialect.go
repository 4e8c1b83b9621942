package openai

import (
	"context"
	"regexp"

	api "github.com/sashabaranov/go-openai"

	"github.com/agon-chat/agon/adapters/internal/modelapi"
	"github.com/agon-chat/agon/session"
)

// A dialect is the subset of OpenAI's API that a server accepts.
type dialect struct {
	breakpoints bool // requests mark where a cached prefix ends
	oldLimit    bool // max_tokens, not max_completion_tokens
	format      format
}

// needsBreakpoints matches GPT-5.6 and later, whose cache matches only at a breakpoint.
var needsBreakpoints = regexp.MustCompile(`gpt-(5\.([6-9]|\d\d)|[6-9])`)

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
func (m *client) negotiate(ctx context.Context, req session.Request, maxOutput int) (api.ChatCompletionResponse, error) {
	known := m.dialect.Load()
	for d := *known; ; {
		var reply api.ChatCompletionResponse
		err := m.endpoint.Post(ctx, m.request(req, d, maxOutput), &reply)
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

// plainer returns d without the feature that err complains of, or d unchanged if no simpler dialect
// can help.
func (d dialect) plainer(err error) dialect {
	switch {
	case !modelapi.Rejected(err):
	case d.breakpoints && modelapi.Rejected(err, "prompt_cache"):
		d.breakpoints = false
	case !d.oldLimit && modelapi.Rejected(err, "max_completion_tokens"):
		d.oldLimit = true
	case d.format < formatPrompt && modelapi.Rejected(err, "response_format", "schema", "json_object"):
		d.format++
	// The server does not name the feature that it refuses, so drop the least useful feature first.
	case d.breakpoints:
		d.breakpoints = false
	case !d.oldLimit:
		d.oldLimit = true
	case d.format < formatPrompt:
		d.format++
	}
	return d
}
