// Package openai is a session.Model for OpenAI's chat completions and the
// many servers that imitate them: llama.cpp, vLLM, OpenRouter, Gemini, Azure.
//
// It takes most wire types from go-openai, but sends them as the other
// providers' clients do, since the library has no retries, time-outs or cap
// on replies, and overlooks an error that comes under the status 200.
package openai

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	api "github.com/sashabaranov/go-openai"

	"github.com/agon-chat/agon/adapters/internal/modelapi"
	"github.com/agon-chat/agon/session"
)

// Config says which model to call. Only Model is required.
type Config struct {
	Model     string        // as the server names it
	URL       string        // up to /v1; default OpenAI's own
	Key       string        // a local server may need none
	Timeout   time.Duration // for one try; default two minutes
	MaxOutput int           // tokens, thinking included; by default what answers need, up to 8192
	Transport http.RoundTripper
	Effort    string // of reasoning, such as "low"; default the model's own
}

type client struct {
	endpoint modelapi.Endpoint
	model    string
	effort   string
	official bool // the server is OpenAI's own
	output   outputLimit
	dialect  atomic.Pointer[dialect] // the last dialect that worked
}

// New returns a client. It makes no call yet.
func New(c Config) (session.Model, error) {
	address, err := modelapi.Address(cmp.Or(c.URL, "https://api.openai.com/v1"), "/chat/completions")
	if err != nil {
		return nil, err
	}
	key, err := modelapi.CleanKey(c.Key)
	if err != nil {
		return nil, fmt.Errorf("OPENAI_API_KEY: %w", err)
	}
	m := &client{model: c.Model, effort: c.Effort, official: strings.HasSuffix("."+address.Hostname(), ".api.openai.com")}
	m.output.fixed = c.MaxOutput
	m.endpoint = modelapi.Endpoint{
		Name: "openai/" + c.Model, URL: address, Timeout: c.Timeout, Transport: c.Transport,
		Fixes: modelapi.Fixes{
			Key:         "Check OPENAI_API_KEY, and that it may use this model.",
			NotFound:    "Check the model's name, and that AGON_MODEL_URL is the API's base, which mostly ends in /v1.",
			Unreachable: "Check the network and AGON_MODEL_URL.",
			TooLong:     "Give the server a larger context, lower AGON_MODEL_MAX_OUTPUT, or use another model.",
		},
	}
	if key != "" {
		m.endpoint.Header = http.Header{"Authorization": {"Bearer " + key}}
	}
	m.dialect.Store(&dialect{breakpoints: m.official || needsBreakpoints.MatchString(c.Model)})
	return m, nil
}

var stops = map[api.FinishReason]modelapi.Stop{
	api.FinishReasonStop:          modelapi.StopNormal,
	api.FinishReasonLength:        modelapi.StopLength,
	api.FinishReasonContentFilter: modelapi.StopRefusal,
	"eos":                         modelapi.StopNormal,  // Together
	"model_length":                modelapi.StopContext, // Mistral
}

func (m *client) Complete(ctx context.Context, req session.Request) (session.Response, error) {
	maxOutput := m.output.next()
	if req.MaxOutput > 0 { // its sender pays for an answer that is cut off, so it gets all the room that it asks for
		maxOutput = modelapi.OutputLimit(req, cmp.Or(m.output.fixed, modelapi.DefaultMaxOutput))
	}
	reply, err := m.negotiate(ctx, req, maxOutput)
	if modelapi.CutOff(err) {
		m.output.learn(0, true)
	}
	if err != nil {
		return session.Response{}, err
	}
	usage := session.Usage{Input: int64(reply.Usage.PromptTokens), Output: int64(reply.Usage.CompletionTokens)}
	// Some servers leave thinking out of completion_tokens, though not out of the total.
	usage.Output = max(usage.Output, int64(reply.Usage.TotalTokens)-usage.Input)
	if details := reply.Usage.PromptTokensDetails; details != nil {
		usage.Cached = int64(details.CachedTokens)
	}
	if reply.SystemFingerprint == "fp_ollama" {
		return session.Response{Usage: usage}, m.endpoint.Fail(session.FailSetup,
			"is served by Ollama, whose OpenAI-style API drops the start of a long conversation without a word. Name the model ollama/%s instead.", m.model)
	}
	var choice api.ChatCompletionChoice
	if len(reply.Choices) > 0 {
		choice = reply.Choices[0]
	}
	stop := stops[choice.FinishReason]
	if choice.Message.Refusal != "" {
		stop = modelapi.StopRefusal
	}
	m.output.learn(int(usage.Output), stop == modelapi.StopLength)
	return m.endpoint.Answer(text(choice.Message), stop, usage, maxOutput)
}

// text reads a message whether its content is a string or a list of parts.
func text(message api.ChatCompletionMessage) string {
	var b strings.Builder
	b.WriteString(message.Content)
	for _, part := range message.MultiContent {
		if part.Type == api.ChatMessagePartTypeText {
			b.WriteString(part.Text)
		}
	}
	return b.String()
}
