package modelapi_test

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/agon-chat/agon/adapters/anthropic"
	"github.com/agon-chat/agon/adapters/internal/fakemodel"
	"github.com/agon-chat/agon/adapters/ollama"
	"github.com/agon-chat/agon/adapters/openai"
	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

const studentWords = "my private opinion"

var question = session.Request{
	Call:   session.CallVerdict,
	System: "Grade this.",
	Messages: []session.Message{
		{Role: session.RoleUser, Text: "First, " + studentWords},
		{Role: session.RoleAssistant, Text: "Go on."},
		{Role: session.RoleUser, Text: "Then « ünïcode »"},
	},
	// Not in alphabetical order, so that sorting would show.
	Schema: json.RawMessage(`{"type":"object","properties":{"feedback":{"type":"string"},"score":{"type":"integer"},` +
		`"passed":{"type":"boolean"}},"required":["feedback","score","passed"],"additionalProperties":false}`),
}

var providers = []fakemodel.Provider{fakemodel.OpenAI, fakemodel.Anthropic, fakemodel.Ollama}

// settings are what the clients have in common. The zero value suits the fake.
type settings struct {
	model, url, key    string
	effort, workspace  string
	maxOutput, context int
	transport          http.RoundTripper
}

func open(t *testing.T, p fakemodel.Provider, s settings) (model session.Model) {
	t.Helper()
	name, key := cmp.Or(s.model, fakemodel.Judge), cmp.Or(s.key, fakemodel.Key)
	var err error
	switch p {
	case fakemodel.OpenAI:
		model, err = openai.New(openai.Config{Model: name, URL: s.url, Key: key, Timeout: time.Minute, MaxOutput: s.maxOutput, Transport: s.transport, Effort: s.effort})
	case fakemodel.Anthropic:
		model, err = anthropic.New(anthropic.Config{Workspace: s.workspace, Model: name, URL: s.url, Key: key, Timeout: time.Minute, MaxOutput: s.maxOutput, Transport: s.transport, Effort: s.effort})
	case fakemodel.Ollama:
		model, err = ollama.New(ollama.Config{Model: name, URL: s.url, Context: s.context, Timeout: time.Minute, MaxOutput: s.maxOutput, Transport: s.transport, Effort: s.effort})
	}
	if err != nil {
		t.Fatal(err)
	}
	return model
}

// A rig is one client and its server, on a clock that jumps.
type rig struct {
	*testing.T
	provider fakemodel.Provider
	server   *fakemodel.Server
	model    session.Model
}

func eachProvider(t *testing.T, test func(rig)) {
	for _, p := range providers {
		t.Run(string(p), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				server := &fakemodel.Server{Quirks: fakemodel.Quirks{Breakpoints: true}}
				test(rig{t, p, server, open(t, p, settings{transport: server})})
			})
		})
	}
}

func (r rig) ask() (session.Response, error) { return r.model.Complete(r.Context(), question) }

func (r rig) answer() session.Response {
	r.Helper()
	resp, err := r.ask()
	if err != nil || !json.Valid([]byte(resp.Text)) {
		r.Fatalf("got %q, %v; want JSON", resp.Text, err)
	}
	return resp
}

func (r rig) wantRequests(n int) {
	r.Helper()
	if got := r.server.Received(); len(got) != n {
		r.Errorf("the server got %d requests, want %d", len(got), n)
	}
}

// wantFailure checks the kind and text of a failure, and returns its RetryAfter.
func wantFailure(t *testing.T, err error, kind session.Failure, mention string) time.Duration {
	t.Helper()
	failed, ok := errors.AsType[*session.ModelError](err)
	if !ok || failed.Failure != kind || !strings.Contains(failed.Reason, mention) {
		t.Fatalf("got %v (%#v), want a failure %q that mentions %q", err, failed, kind, mention)
	}
	if strings.Contains(err.Error(), "sk-") || strings.Contains(err.Error(), studentWords) {
		t.Errorf("the reason gives away a key or a prompt: %v", err)
	}
	return failed.RetryAfter
}

func TestThePromptArrivesWhole(t *testing.T) {
	eachProvider(t, func(r rig) {
		if got, want := r.answer().Model, string(r.provider)+"/"+fakemodel.Judge; got != want {
			r.Errorf("model = %q, want %q", got, want)
		}
		if got := r.server.Requests(); !reflect.DeepEqual(got, []session.Request{question}) {
			r.Errorf("the model read %+v", got)
		}
	})
}

func TestTokensAreCountedAndTheSystemPromptIsCached(t *testing.T) {
	eachProvider(t, func(r rig) {
		first, second := r.answer(), r.answer()
		want := session.Usage{Input: scripted.Tokens(scripted.Prompt(question)), Output: scripted.Tokens(first.Text)}
		if first.Usage != want {
			r.Errorf("first usage = %+v, want %+v", first.Usage, want)
		}
		want.Cached = max(second.Usage.Cached, scripted.Tokens(question.System))
		if second.Usage != want {
			r.Errorf("second usage = %+v, want %+v", second.Usage, want)
		}
	})
}

func TestPassingFaultsAreRetried(t *testing.T) {
	eachProvider(t, func(r rig) {
		r.server.Fail(scripted.AnyCall, scripted.RateLimit, scripted.ServerError)
		r.answer()
		r.wantRequests(3)
	})
}

func TestLastingFaultsKeepTheirKind(t *testing.T) {
	for fault, want := range map[scripted.Fault]struct {
		kind     session.Failure
		mention  string
		requests int
		spent    bool
	}{
		scripted.RateLimit:   {session.FailUnavailable, "limits raised", 3, false},
		scripted.ServerError: {session.FailUnavailable, "HTTP 500", 3, false},
		scripted.Outage:      {session.FailUnavailable, "overloaded", 3, false},
		scripted.Hang:        {session.FailUnavailable, "AGON_MODEL_TIMEOUT", 1, false},
		scripted.Quota:       {session.FailQuota, "Add credit", 1, false},
		scripted.Overflow:    {session.FailTooLong, "context", 1, false},
		scripted.Refusal:     {session.FailBadAnswer, "another model", 1, true},
		scripted.OutOfTokens: {session.FailBadAnswer, "AGON_MODEL_MAX_OUTPUT", 1, true},
	} {
		t.Run(string(fault), func(t *testing.T) {
			eachProvider(t, func(r rig) {
				r.server.Fail(scripted.AnyCall, fault, fault, fault)
				resp, err := r.ask()
				retryAfter := wantFailure(r.T, err, want.kind, want.mention)
				r.wantRequests(want.requests)
				if resp.Text != "" || (resp.Usage.Output > 0) != want.spent || (retryAfter > 0) != (fault == scripted.RateLimit) {
					r.Errorf("got %+v, to be retried after %v", resp, retryAfter)
				}
			})
		})
	}
}

func TestNoFaultYieldsAWrongGrade(t *testing.T) {
	brief := session.Brief{Type: session.Socratic, Scenario: "The ward or the unit?"}
	transcript := []session.Line{{Speaker: session.Student, Turn: 1, Text: studentWords}}
	eachProvider(t, func(r rig) {
		r.server.Fail(session.CallVerdict, scripted.Score140, scripted.RateLimit, scripted.CutOff, scripted.Fenced)
		r.server.Fail(session.CallDimensions, scripted.Refusal, scripted.ServerError, scripted.Score140)
		grade, _, err := session.Assess(r.Context(), r.model, brief, transcript)
		if err != nil || grade.Score != scripted.FullScore {
			r.Errorf("got %+v, %v", grade, err)
		}
		r.wantRequests(8)
	})
}

func TestAnOutageLeavesNoTrace(t *testing.T) {
	eachProvider(t, func(r rig) {
		r.server.SetOutage(true)
		start := time.Now()
		_, err := r.ask()
		wantFailure(r.T, err, session.FailUnavailable, "")
		if waited := time.Since(start); waited < time.Second || waited > 5*time.Second {
			r.Errorf("gave up after %v", waited)
		}
		r.server.SetOutage(false)
		r.answer()
	})
}

func TestShuttingDownIsNotTheProvidersFault(t *testing.T) {
	for _, fault := range []scripted.Fault{scripted.Hang, scripted.RateLimit} {
		eachProvider(t, func(r rig) {
			r.server.Fail(scripted.AnyCall, fault)
			ctx, cancel := context.WithCancel(r.Context())
			time.AfterFunc(time.Millisecond, cancel)
			if _, err := r.model.Complete(ctx, question); !errors.Is(err, context.Canceled) {
				r.Errorf("cancelled during a %s: got %v", fault, err)
			}
		})
	}
}

func TestWrongSettings(t *testing.T) {
	eachProvider(t, func(r rig) {
		wrong := map[string]settings{"was not found": {model: "misspelt"}, "HTTP 404": {url: "http://models.test/wrong"}}
		if r.provider != fakemodel.Ollama {
			wrong[strings.ToUpper(string(r.provider))+"_API_KEY"] = settings{key: "sk-wrong"}
		}
		for mention, s := range wrong {
			s.transport = r.server
			_, err := open(r.T, r.provider, s).Complete(r.Context(), question)
			wantFailure(r.T, err, session.FailSetup, mention)
		}
	})
}

func TestAServerWithNoSchemasStillWorks(t *testing.T) {
	eachProvider(t, func(r rig) {
		r.server.Quirks.NoSchema = true
		r.answer()
		r.answer()
		r.wantRequests(3) // only the first call is tried with a schema
		if system := r.server.Requests()[1].System; !strings.HasPrefix(system, question.System) || !strings.HasSuffix(system, string(question.Schema)) {
			r.Errorf("system prompt = %q", system)
		}
	})
}

func TestOneBadRequestDoesNotCostTheSchema(t *testing.T) {
	eachProvider(t, func(r rig) {
		bad := question
		bad.Messages = bad.Messages[:2]
		_, err := r.model.Complete(r.Context(), bad)
		wantFailure(r.T, err, session.FailSetup, "does not accept the request")
		r.answer()
		if got := r.server.Requests()[0].System; got != question.System {
			r.Errorf("system prompt = %q", got)
		}
	})
}

func TestCallsRunSideBySide(t *testing.T) {
	eachProvider(t, func(r rig) {
		r.server.Quirks.NoSchema = true
		r.server.SetDelay(2 * time.Second)
		var wg sync.WaitGroup
		for range 20 {
			wg.Go(func() {
				if _, err := r.ask(); err != nil {
					r.Error(err)
				}
			})
		}
		wg.Wait()
		if got := r.server.Peak(); got != 20 {
			r.Errorf("%d calls were in flight at once, want 20", got)
		}
	})
}
