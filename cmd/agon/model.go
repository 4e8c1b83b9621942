package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/adapters/anthropic"
	"github.com/agon-chat/agon/adapters/ollama"
	"github.com/agon-chat/agon/adapters/openai"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/internal/base/spell"
	"github.com/agon-chat/agon/session"
)

// modelFlags choose the agent's and the judge's models.
type modelFlags struct {
	Model                string        `group:"Model" env:"AGON_MODEL" placeholder:"PROVIDER/NAME" help:"The model: openai/NAME, anthropic/NAME or ollama/NAME. With none, dialogues run as worksheets."`
	JudgeModel           string        `group:"Model" env:"AGON_JUDGE_MODEL" placeholder:"PROVIDER/NAME" help:"Another model for judging and grading."`
	ModelURL             string        `group:"Model" env:"AGON_MODEL_URL" placeholder:"URL" help:"The provider's address; for openai, up to /v1."`
	JudgeModelURL        string        `group:"Model" env:"AGON_JUDGE_MODEL_URL" placeholder:"URL" help:"The judge's address, if it differs."`
	OpenaiAPIKey         string        `group:"Model" env:"OPENAI_API_KEY" placeholder:"KEY" help:"The key for openai/ models."`
	AnthropicAPIKey      string        `group:"Model" env:"ANTHROPIC_API_KEY" placeholder:"KEY" help:"The key for anthropic/ models."`
	AnthropicWorkspaceID string        `group:"Model" env:"ANTHROPIC_WORKSPACE_ID" name:"anthropic-workspace-id" placeholder:"ID" help:"The workspace, for an Anthropic key that is linked to an identity."`
	ModelEffort          effort        `group:"Model" env:"AGON_MODEL_EFFORT" placeholder:"LEVEL" help:"How hard the model reasons, such as none, low or high: by default as its provider sets."`
	JudgeModelEffort     effort        `group:"Model" env:"AGON_JUDGE_MODEL_EFFORT" placeholder:"LEVEL" help:"The same for judging and grading."`
	ModelCalls           int           `group:"Model" env:"AGON_MODEL_CALLS" placeholder:"N" help:"The most calls in flight: by default as many as the provider keeps up with, or 2 with Ollama."`
	ModelTimeout         time.Duration `group:"Model" env:"AGON_MODEL_TIMEOUT" placeholder:"2m" help:"How long a call may take: by default 2m, or 10m with Ollama."`
	ModelMaxOutput       int           `group:"Model" env:"AGON_MODEL_MAX_OUTPUT" placeholder:"8192" help:"The most tokens in an answer, thinking included."`
	OllamaContext        int           `group:"Model" env:"AGON_OLLAMA_CONTEXT" placeholder:"16384" help:"The size of Ollama's context, in tokens."`
}

// An effort is a level of reasoning. Each provider and model takes some of them.
type effort string

var efforts = []effort{"none", "minimal", "low", "medium", "high", "xhigh", "max"}

func (e *effort) UnmarshalText(text []byte) error {
	*e = effort(strings.ToLower(strings.TrimSpace(string(text))))
	if !slices.Contains(efforts, *e) {
		return fmt.Errorf("%q is no reasoning effort. %s", text, spell.Hint(string(*e), efforts))
	}
	return nil
}

type provider string

const (
	providerOpenAI    provider = "openai"
	providerAnthropic provider = "anthropic"
	providerOllama    provider = "ollama"
)

// A modelChoice is a model as the settings name it.
type modelChoice struct {
	provider  provider
	name, url string
	effort    effort
}

func chooseModel(setting, url string) modelChoice {
	prefix, name, _ := strings.Cut(setting, "/")
	return modelChoice{provider: provider(strings.ToLower(strings.TrimSpace(prefix))), name: strings.TrimSpace(name), url: strings.TrimSpace(url)}
}

// choices returns the agent's and the judge's model settings. The judge inherits the agent's address
// only if they share a provider, so that no key goes to another provider's server. It inherits the
// effort only if they are the same model, since another model may refuse that effort.
func (f modelFlags) choices() (agent, judge modelChoice) {
	agent = chooseModel(f.Model, f.ModelURL)
	judge = chooseModel(cmp.Or(strings.TrimSpace(f.JudgeModel), f.Model), f.JudgeModelURL)
	if judge.provider == agent.provider {
		judge.url = cmp.Or(judge.url, agent.url)
	}
	agent.effort, judge.effort = f.ModelEffort, f.JudgeModelEffort
	if judge.provider == agent.provider && judge.name == agent.name {
		judge.effort = cmp.Or(judge.effort, agent.effort)
	}
	return agent, judge
}

// models opens the agent's model and the judge's. Both are nil in worksheet mode.
func (f modelFlags) models() (agent, judge session.Model, err error) {
	switch {
	case strings.TrimSpace(f.Model+f.JudgeModel) == "":
		return nil, nil, nil
	case strings.TrimSpace(f.Model) == "":
		return nil, nil, errors.New("AGON_JUDGE_MODEL is set but AGON_MODEL is not: set AGON_MODEL too, or neither for worksheets")
	case f.ModelCalls < 0 || f.ModelTimeout < 0 || f.ModelMaxOutput < 0 || f.OllamaContext < 0:
		return nil, nil, errors.New("AGON_MODEL_CALLS, AGON_MODEL_TIMEOUT, AGON_MODEL_MAX_OUTPUT and AGON_OLLAMA_CONTEXT cannot be negative")
	}
	agentChoice, judgeChoice := f.choices()
	agent, err = f.open(agentChoice)
	if err != nil {
		return nil, nil, fmt.Errorf("AGON_MODEL: %w", err)
	}
	if judgeChoice == agentChoice {
		return agent, agent, nil
	}
	judge, err = f.open(judgeChoice)
	if err != nil {
		return nil, nil, fmt.Errorf("AGON_JUDGE_MODEL: %w", err)
	}
	return agent, judge, nil
}

func (f modelFlags) open(c modelChoice) (session.Model, error) {
	if c.name == "" {
		return nil, errors.New("name both the provider and the model: openai/NAME, anthropic/NAME or ollama/NAME")
	}
	switch c.provider {
	case providerOpenAI:
		if f.OpenaiAPIKey == "" && c.url == "" {
			return nil, errors.New("set OPENAI_API_KEY or, for a server that needs no key, AGON_MODEL_URL")
		}
		return openai.New(openai.Config{
			Model: c.name, URL: c.url, Key: f.OpenaiAPIKey, Timeout: f.ModelTimeout, MaxOutput: f.ModelMaxOutput, Effort: string(c.effort),
		})
	case providerAnthropic:
		if f.AnthropicAPIKey == "" {
			return nil, errors.New("set ANTHROPIC_API_KEY")
		}
		return anthropic.New(anthropic.Config{
			Model: c.name, URL: c.url, Key: f.AnthropicAPIKey, Workspace: f.AnthropicWorkspaceID,
			Timeout: f.ModelTimeout, MaxOutput: f.ModelMaxOutput, Effort: string(c.effort),
		})
	case providerOllama:
		return ollama.New(ollama.Config{
			Model: c.name, URL: c.url, Context: f.OllamaContext, Timeout: f.ModelTimeout, MaxOutput: f.ModelMaxOutput, Effort: string(c.effort),
		})
	}
	return nil, fmt.Errorf("there is no provider %q. %s Any OpenAI-compatible server is openai/NAME, with its address in AGON_MODEL_URL",
		c.provider, spell.Hint(string(c.provider), []provider{providerOpenAI, providerAnthropic, providerOllama}))
}

// calls returns the cap on calls in flight, or 0 for none. Ollama's default is low: it answers one
// call at a time, and queued calls would time out.
func (f modelFlags) calls() int {
	agent, judge := f.choices()
	switch {
	case f.ModelCalls > 0:
		return f.ModelCalls
	case agent.provider == providerOllama || judge.provider == providerOllama:
		return 2
	}
	return 0
}

// check asks each model one tiny question, which tries the address, the key,
// the name, the credit and structured output at once.
func (f modelFlags) check(ctx context.Context) []chat.Finding {
	agent, judge, err := f.models()
	switch {
	case err != nil:
		return []chat.Finding{{Subject: "Model", Detail: "the settings cannot be used", Fix: err.Error()}}
	case agent == nil:
		return []chat.Finding{{Subject: "Model", Detail: "none is set, so dialogues run as worksheets (AGON_MODEL sets one)"}}
	case agent == judge:
		return []chat.Finding{probe(ctx, "Model", agent)}
	}
	return []chat.Finding{probe(ctx, "Agent's model", agent), probe(ctx, "Judge's model", judge)}
}

var probeRequest = session.Request{
	Call:     session.CallAgent,
	System:   `This tests a connection. Answer with this JSON and nothing else: {"reply":"ok","plain":"ok"}`,
	Messages: []session.Message{{Role: session.RoleUser, Text: "Are you there?"}},
	Schema: json.RawMessage(`{"type":"object","properties":{"reply":{"type":"string"},"plain":{"type":"string"}},` +
		`"required":["reply","plain"],"additionalProperties":false}`),
}

func probe(ctx context.Context, subject string, model session.Model) chat.Finding {
	resp, err := model.Complete(ctx, probeRequest)
	if err != nil {
		// The error's first sentence is the cause, and the rest is the fix.
		cause, fix, _ := strings.Cut(err.Error(), ". ")
		return chat.Finding{Subject: subject, Detail: cause, Fix: cmp.Or(fix, "Try again in a moment.")}
	}
	if !strings.Contains(resp.Text, `"reply"`) {
		return chat.Finding{Subject: subject, Detail: resp.Model + " answers, but not in the JSON that it was asked for",
			Fix: "Use a model that follows instructions better, or a server with structured output."}
	}
	return chat.Finding{Subject: subject, Detail: resp.Model + " answers"}
}
