package modelapi_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakemodel"
	"github.com/agon-chat/agon/session"
)

// canned gives every request the same reply.
type canned struct {
	status int
	body   string
	header http.Header
	times  []time.Time
}

func (c *canned) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method == http.MethodPost {
		c.times = append(c.times, time.Now())
	}
	return &http.Response{StatusCode: c.status, Header: c.header, Body: io.NopCloser(strings.NewReader(c.body))}, nil
}

func (c *canned) ask(t *testing.T, p fakemodel.Provider) (resp session.Response, err error) {
	synctest.Test(t, func(t *testing.T) {
		resp, err = open(t, p, settings{transport: c}).Complete(t.Context(), question)
	})
	return resp, err
}

var replies = []struct {
	name     string
	provider fakemodel.Provider
	status   int
	body     string
	kind     session.Failure
	mention  string
}{
	{"spend limit", fakemodel.OpenAI, 429, `{"error":{"code":"project_spend_limit_exceeded"}}`, session.FailQuota, ""},
	{"slow down", fakemodel.OpenAI, 429, `{"error":{"code":"slow_down"}}`, session.FailUnavailable, "rate"},
	{"output limit", fakemodel.OpenAI, 400, `{"error":{"message":"max_tokens is too large: 8192."}}`, session.FailSetup, "Lower AGON_MODEL_MAX_OUTPUT"},
	{"bad schema", fakemodel.OpenAI, 400, `{"error":{"message":"Invalid schema: In context=(), 'required' is missing"}}`, session.FailSetup, "does not accept"},
	{"Gemini overflow", fakemodel.OpenAI, 400, `[{"error":{"message":"The input token count exceeds the maximum"}}]`, session.FailTooLong, ""},
	{"llama.cpp overflow", fakemodel.OpenAI, 400, `{"error":{"code":400,"type":"exceed_context_size_error"}}`, session.FailTooLong, ""},
	{"llama.cpp full context", fakemodel.OpenAI, 200, `{"choices":[{"finish_reason":"length"}],"usage":{"completion_tokens":7}}`, session.FailTooLong, ""},
	{"vLLM overflow", fakemodel.OpenAI, 400, `{"object":"error","message":"This model's maximum context length is 4096 tokens"}`, session.FailTooLong, ""},
	{"vLLM no room for output", fakemodel.OpenAI, 400, `{"error":{"message":"'max_tokens' is too large. The maximum context length is 8192"}}`, session.FailSetup, "AGON_MODEL_MAX_OUTPUT"},
	{"OpenRouter credit", fakemodel.OpenAI, 402, `{"error":{"code":402}}`, session.FailQuota, ""},
	{"OpenRouter moderation", fakemodel.OpenAI, 403, `{"error":{"code":403,"message":"Flagged: my private opinion"}}`, session.FailBadAnswer, "filter"},
	{"OpenRouter error under 200", fakemodel.OpenAI, 200, ` {"error":{"code":429,"message":"upstream"}}`, session.FailUnavailable, "HTTP 429"},
	{"error under 200 with no code", fakemodel.OpenAI, 200, `{"error":"upstream"}`, session.FailUnavailable, ""},
	{"Gemini key", fakemodel.OpenAI, 400, `[{"error":{"code":400,"message":"API key not valid","details":[{}]}}]`, session.FailSetup, "OPENAI_API_KEY"},
	{"Gemini exhausted", fakemodel.OpenAI, 429, `[{"error":{"message":"You exceeded your current quota","status":"RESOURCE_EXHAUSTED"}}]`, session.FailUnavailable, "daily"},
	{"Azure filter", fakemodel.OpenAI, 400, `{"error":{"code":"content_filter"}}`, session.FailBadAnswer, "filter"},
	{"filtered answer", fakemodel.OpenAI, 200, `{"choices":[{"finish_reason":"content_filter","message":{"content":"{}"}}]}`, session.FailBadAnswer, "refused"},
	{"tool call", fakemodel.OpenAI, 200, `{"choices":[{"finish_reason":"tool_calls","message":{"content":"{}"}}]}`, session.FailBadAnswer, "did not finish"},
	{"only thinking", fakemodel.OpenAI, 200, `{"choices":[{"finish_reason":"stop","message":{"reasoning_content":"{}"}}]}`, session.FailBadAnswer, "empty"},
	{"no choices", fakemodel.OpenAI, 200, `{"choices":[],"error":null}`, session.FailBadAnswer, ""},
	{"Ollama in disguise", fakemodel.OpenAI, 200, `{"system_fingerprint":"fp_ollama","choices":[{"finish_reason":"stop","message":{"content":"{}"}}]}`, session.FailSetup, "ollama/fake-judge"},
	{"echoed prompt", fakemodel.OpenAI, 422, `{"detail":[{"input":"my private opinion of the context window"}]}`, session.FailSetup, "HTTP 422"},
	{"web page", fakemodel.OpenAI, 200, `<html>Welcome</html>`, session.FailSetup, "AGON_MODEL_URL"},
	{"proxy's page", fakemodel.OpenAI, 502, `<html>Bad gateway</html>`, session.FailUnavailable, ""},
	{"half a reply", fakemodel.OpenAI, 200, `{"choices":[{"fin`, session.FailUnavailable, "broke off"},
	{"request time-out", fakemodel.OpenAI, 408, ``, session.FailUnavailable, ""},
	{"conflict", fakemodel.OpenAI, 409, ``, session.FailUnavailable, ""},
	{"Responses only", fakemodel.OpenAI, 404, `{"error":{"message":"This model is only supported in v1/responses and not in v1/chat/completions."}}`, session.FailSetup, "Responses API"},
	{"blocked country", fakemodel.OpenAI, 403, `{"error":{"code":"unsupported_country_region_territory"}}`, session.FailSetup, "key is not at fault"},
	{"Gemini location", fakemodel.OpenAI, 400, `[{"error":{"message":"User location is not supported for the API use."}}]`, session.FailSetup, "region"},
	{"blocked region", fakemodel.Anthropic, 403, `{"error":{"type":"forbidden","message":"Request not allowed"}}`, session.FailSetup, "region"},
	{"billing", fakemodel.Anthropic, 402, `{"error":{"type":"billing_error"}}`, session.FailQuota, ""},
	{"owner's limit", fakemodel.Anthropic, 400, `{"error":{"message":"You have reached your specified API usage limits."}}`, session.FailQuota, ""},
	{"monthly cap", fakemodel.Anthropic, 429, `{"error":{"type":"rate_limit_error","details":{"error_code":"enforced_spend_limit_reached"}}}`, session.FailQuota, ""},
	{"permission", fakemodel.Anthropic, 403, `{"error":{"type":"permission_error"}}`, session.FailSetup, "ANTHROPIC_API_KEY"},
	{"too large", fakemodel.Anthropic, 413, `{"error":{"type":"request_too_large"}}`, session.FailTooLong, ""},
	{"window exceeded", fakemodel.Anthropic, 200, `{"stop_reason":"model_context_window_exceeded"}`, session.FailTooLong, ""},
	{"schema not enforced", fakemodel.Anthropic, 200, `{"stop_reason":"schema_enforcement_failed","content":[{"type":"text","text":"{}"}]}`, session.FailBadAnswer, ""},
	{"not pulled", fakemodel.Ollama, 404, `{"error":"model 'x' not found"}`, session.FailSetup, "ollama pull fake-judge"},
	{"no memory", fakemodel.Ollama, 500, `{"error":"model requires more system memory"}`, session.FailSetup, "smaller"},
	{"not done", fakemodel.Ollama, 200, `{"done":false,"done_reason":"stop","message":{"content":"{}"}}`, session.FailBadAnswer, ""},
	{"only loaded", fakemodel.Ollama, 200, `{"done":true,"done_reason":"load","message":{"content":"{}"}}`, session.FailBadAnswer, ""},
}

func TestRepliesThatAreNoAnswer(t *testing.T) {
	for _, r := range replies {
		t.Run(r.name, func(t *testing.T) {
			_, err := (&canned{status: r.status, body: r.body}).ask(t, r.provider)
			wantFailure(t, err, r.kind, r.mention)
		})
	}
}

func FuzzReply(f *testing.F) {
	for _, r := range replies {
		f.Add(uint16(r.status-200), r.body)
	}
	f.Fuzz(func(t *testing.T, status uint16, body string) {
		for _, p := range providers {
			resp, err := (&canned{status: 200 + int(status%400), body: body}).ask(t, p)
			if (err == nil) == (resp.Text == "") {
				t.Errorf("%s: got %+v, %v; want an answer or an error", p, resp, err)
			}
		}
	})
}

func TestAnEndlessReplyIsCapped(t *testing.T) {
	_, err := (&canned{status: 200, body: `{"id":"` + strings.Repeat("a", 5<<20)}).ask(t, fakemodel.OpenAI)
	wantFailure(t, err, session.FailBadAnswer, "4 MiB")
}

func TestContentInPartsAndThinkingOnlyInTheTotal(t *testing.T) {
	resp, err := (&canned{status: 200, body: `{"choices":[{"finish_reason":"stop","message":{"content":` +
		`[{"type":"thinking","text":"hm"},{"type":"text","text":"{"},{"type":"text","text":"}"}]}}],` +
		`"usage":{"prompt_tokens":10,"completion_tokens":2,"total_tokens":50}}`}).ask(t, fakemodel.OpenAI)
	if err != nil || resp.Text != "{}" || resp.Usage != (session.Usage{Input: 10, Output: 40}) {
		t.Errorf("got %+v, %v", resp, err)
	}
}

func TestRetryHeaders(t *testing.T) {
	for name, c := range map[string]struct {
		status     int
		header     http.Header
		requests   int
		retryAfter time.Duration
	}{
		"seconds":            {429, http.Header{"Retry-After": {"4"}}, 3, 4 * time.Second},
		"milliseconds first": {429, http.Header{"Retry-After": {"9"}, "Retry-After-Ms": {"250"}}, 3, 250 * time.Millisecond},
		"long":               {429, http.Header{"Retry-After": {"30"}}, 1, 30 * time.Second},
		"date":               {503, http.Header{"Retry-After": {"Sat, 01 Jan 2000 00:02:00 GMT"}}, 1, 2 * time.Minute},
		"absurd":             {429, http.Header{"Retry-After": {"1e300"}}, 1, 15 * time.Minute},
		"negative":           {429, http.Header{"Retry-After": {"-3"}}, 3, 0},
		"not a number":       {429, http.Header{"Retry-After": {"NaN"}}, 3, 0},
		"told not to":        {500, http.Header{"X-Should-Retry": {"false"}}, 1, 0},
		"told to":            {404, http.Header{"X-Should-Retry": {"true"}}, 3, 0},
		"told to, no credit": {402, http.Header{"X-Should-Retry": {"true"}}, 1, 0},
	} {
		t.Run(name, func(t *testing.T) {
			server := &canned{status: c.status, header: c.header}
			_, err := server.ask(t, fakemodel.OpenAI)
			kind := map[int]session.Failure{402: session.FailQuota}[c.status]
			if kind == "" {
				kind = session.FailUnavailable
			}
			if got := wantFailure(t, err, kind, ""); got != c.retryAfter || len(server.times) != c.requests {
				t.Fatalf("%d requests, then RetryAfter %v; want %d and %v", len(server.times), got, c.requests, c.retryAfter)
			}
			if c.requests > 1 && c.retryAfter > 0 {
				if gap := server.times[1].Sub(server.times[0]); gap < c.retryAfter || gap > c.retryAfter*5/4 {
					t.Errorf("waited %v, when asked for %v", gap, c.retryAfter)
				}
			}
		})
	}
}

func TestOlderOpenAIServers(t *testing.T) {
	for quirks, refusals := range map[fakemodel.Quirks]int{
		{OnlyMaxTokens: true}:                                   1,
		{NoSchema: true, NoJSONMode: true}:                      2,
		{NoSchema: true, NoJSONMode: true, OnlyMaxTokens: true}: 3,
	} {
		server := &fakemodel.Server{Quirks: quirks}
		r := rig{t, fakemodel.OpenAI, server, open(t, fakemodel.OpenAI, settings{url: "http://models.test/v1", transport: server})}
		r.answer()
		r.answer()
		r.wantRequests(refusals + 2)
		if kept := server.Requests()[1].System == question.System; kept == quirks.NoSchema {
			t.Errorf("%+v: kept the schema: %v", quirks, kept)
		}
	}
}

func TestOllamaNeverTruncates(t *testing.T) {
	old := &fakemodel.Server{Quirks: fakemodel.Quirks{OllamaVersion: "0.9.6"}}
	_, err := open(t, fakemodel.Ollama, settings{transport: old}).Complete(t.Context(), question)
	wantFailure(t, err, session.FailSetup, "Update Ollama")

	for _, version := range []string{"0.13.0", "0.40.4-rc1", "1.2.0", "0.0.0"} {
		server := &fakemodel.Server{Quirks: fakemodel.Quirks{OllamaVersion: version}}
		_, err = open(t, fakemodel.Ollama, settings{transport: server, context: 5}).Complete(t.Context(), question)
		wantFailure(t, err, session.FailTooLong, "AGON_OLLAMA_CONTEXT")
	}
}
