package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/agon-chat/agon/bot/chat"
)

// cannedModel is an OpenAI-compatible server whose models each have one answer.
func cannedModel(t *testing.T) (url string) {
	rating := `{"rationale":"Fair.","score":50}`
	answers := map[string]string{
		"chatty": "Hello there!",
		"org/fifty": fmt.Sprintf(`{"reply":"ok","feedback":"Fair.","passed":false,"score":50,"conceptual_accuracy":%[1]s,`+
			`"communication_clarity":%[1]s,"problem_solving_approach":%[1]s,"completeness":%[1]s}`, rating),
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var req struct{ Model string }
		if json.NewDecoder(r.Body).Decode(&req) != nil || answers[req.Model] == "" {
			http.NotFound(w, r)
			return
		}
		fmt.Fprintf(w, `{"choices":[{"finish_reason":"stop","message":{"content":%q}}]}`, answers[req.Model])
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestModelSettingsThatCannotWork(t *testing.T) {
	for want, f := range map[string]modelFlags{
		"AGON_MODEL: name both the provider":      {Model: "gpt-5"},
		`Did you mean "ollama"?`:                  {Model: "olama/x"},
		"set OPENAI_API_KEY":                      {Model: "openai/x"},
		"AGON_JUDGE_MODEL: set ANTHROPIC_API_KEY": {Model: "ollama/x", JudgeModel: "anthropic/y"},
		"AGON_MODEL is not":                       {JudgeModel: "ollama/x"},
		"begins with http://":                     {Model: "ollama/x", ModelURL: "localhost:11434"},
		"negative":                                {Model: "ollama/x", ModelCalls: -1},
	} {
		if _, _, err := f.models(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTheJudgeSharesAnAddressWithinAProviderAndAnEffortWithinAModel(t *testing.T) {
	for want, f := range map[modelChoice]modelFlags{
		{providerOpenAI, "org/x", "http://a", "low"}: {Model: " OpenAI/org/x ", ModelURL: "http://a", ModelEffort: "low"},
		{providerOpenAI, "x", "", "high"}:            {Model: "openai/x", ModelEffort: "low", JudgeModelEffort: "high"},
		{providerOpenAI, "y", "http://a", ""}:        {Model: "openai/x", JudgeModel: "openai/y", ModelURL: "http://a", ModelEffort: "low"},
		{providerOpenAI, "y", "http://b", ""}:        {Model: "openai/x", JudgeModel: "openai/y", ModelURL: "http://a", JudgeModelURL: "http://b"},
		{providerAnthropic, "y", "", ""}:             {Model: "openai/x", JudgeModel: "anthropic/y", ModelURL: "http://a"},
	} {
		if _, got := f.choices(); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestTheBoundOnCalls(t *testing.T) {
	for want, f := range map[int]modelFlags{
		0:   {Model: "openai/x"},
		2:   {Model: "openai/x", JudgeModel: "ollama/y"},
		500: {Model: "ollama/x", ModelCalls: 500},
	} {
		if got := f.calls(); got != want {
			t.Errorf("%+v: got %d, want %d", f, got, want)
		}
	}
}

func TestCheckingModels(t *testing.T) {
	url := cannedModel(t)
	for f, want := range map[modelFlags][]chat.Finding{
		{}:                     {{Subject: "Model", Detail: "none is set, so dialogues run as worksheets (AGON_MODEL sets one)"}},
		{Model: "anthropic/x"}: {{Subject: "Model", Detail: "the settings cannot be used", Fix: "AGON_MODEL: set ANTHROPIC_API_KEY"}},
		{Model: "openai/org/fifty", ModelURL: url}: {{Subject: "Model", Detail: "openai/org/fifty answers"}},
		{Model: "openai/chatty", JudgeModel: "openai/gpt-4.1", ModelURL: url}: {
			{
				Subject: "Agent's model", Detail: "openai/chatty answers, but not in the JSON that it was asked for",
				Fix: "Use a model that follows instructions better, or a server with structured output.",
			}, {
				Subject: "Judge's model", Detail: "openai/gpt-4.1 was not found at " + strings.TrimPrefix(url, "http://") + " (HTTP 404)",
				Fix: "Check the model's name, and that AGON_MODEL_URL is the API's base, which mostly ends in /v1.",
			},
		},
	} {
		if diff := cmp.Diff(want, f.check(t.Context())); diff != "" {
			t.Error(diff)
		}
	}
}

func TestCalibratingOnTheExample(t *testing.T) {
	url := cannedModel(t)
	for model, want := range map[string]struct {
		err   error
		lines []string
	}{
		"org/fifty": {nil, []string{"Weighted kappa    0.00", "Can this judge be trusted? No.", "Pass agreement    30 of 40", "Judged            40 of 40", "model-labelled"}},
		"missing":   {errNotPassed, []string{"0 of 40", "40: openai/missing was not found"}},
	} {
		out, err := os.Create(filepath.Join(t.TempDir(), "out"))
		if err != nil {
			t.Fatal(err)
		}
		command := calibrateCmd{File: "../../examples/calibration.json", Repeats: 2, Models: modelFlags{JudgeModel: "openai/" + model, ModelURL: url}}
		err = command.Run(t.Context(), &terminal{out: out, err: out})
		out.Close()
		report, _ := os.ReadFile(out.Name())
		for _, line := range want.lines {
			if !errors.Is(err, want.err) || !strings.Contains(string(report), line) {
				t.Errorf("%s: got %v, and want %q in\n%s", model, err, line, report)
			}
		}
	}
}
