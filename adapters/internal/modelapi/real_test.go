package modelapi_test

import (
	"cmp"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/agon-chat/agon/adapters/internal/fakemodel"
	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/internal/base/plaintext"
	"github.com/agon-chat/agon/session"
)

// realContext is the context, in tokens, that the server must have.
const realContext = 16384

// TestRealServer tries the protocol, not the model: random weights will do.
func TestRealServer(t *testing.T) {
	provider, name, _ := strings.Cut(os.Getenv("AGON_TEST_MODEL"), "/")
	if name == "" {
		t.Skip("no real model server: set AGON_TEST_MODEL and AGON_TEST_MODEL_URL (see docs/models.md)")
	}
	p := fakemodel.Provider(provider)
	ask := func(t *testing.T, s settings, req session.Request) (session.Response, error) {
		s.model, s.context = cmp.Or(s.model, name), realContext
		s.url = os.Getenv("AGON_TEST_MODEL_URL")
		s.key = cmp.Or(s.key, os.Getenv("AGON_TEST_MODEL_KEY"))
		return open(t, p, s).Complete(t.Context(), req)
	}

	t.Run("schema and tokens", func(t *testing.T) {
		resp, err := ask(t, settings{}, question)
		if err != nil {
			t.Fatal(err)
		}
		var answer struct {
			Feedback *string
			Score    *json.Number
			Passed   *bool
		}
		if err := json.Unmarshal([]byte(plaintext.Unfence(resp.Text)), &answer); err != nil || answer.Feedback == nil || answer.Score == nil || answer.Passed == nil {
			t.Errorf("%q does not follow the schema: %v", resp.Text, err)
		}
		if strings.Index(resp.Text, `"score"`) > strings.Index(resp.Text, `"passed"`) {
			t.Errorf("%q has its fields out of order", resp.Text)
		}
		if u := resp.Usage; u.Input == 0 || u.Output == 0 || u.Cached > u.Input {
			t.Errorf("usage = %+v", u)
		}
	})
	t.Run("a dialogue's schemas", func(t *testing.T) {
		for _, req := range dialogue(t, &scripted.Model{}, session.Socratic) {
			// A model with random weights may never stop; a refused schema is another failure.
			resp, err := ask(t, settings{}, req)
			if err != nil && resp.Usage.Output == 0 || err == nil && !json.Valid([]byte(plaintext.Unfence(resp.Text))) {
				t.Errorf("%s: got %q, %v", req.Call, resp.Text, err)
			}
			t.Log(req.Call, resp.Usage, err)
		}
	})
	t.Run("cut off", func(t *testing.T) {
		resp, err := ask(t, settings{maxOutput: 3}, question)
		wantFailure(t, err, session.FailBadAnswer, "cut off")
		if resp.Usage.Output != 3 {
			t.Errorf("usage = %+v", resp.Usage)
		}
	})
	t.Run("overflow", func(t *testing.T) {
		// The last message fits by itself, which tempts a server to drop the first.
		long := question
		long.Messages = append([]session.Message{{Role: session.RoleUser, Text: strings.Repeat("x 7 ", realContext)}}, question.Messages[1:]...)
		_, err := ask(t, settings{}, long)
		wantFailure(t, err, session.FailTooLong, "context")
	})
	t.Run("unknown model", func(t *testing.T) {
		_, err := ask(t, settings{model: "no-such-model"}, question)
		if err == nil && p != fakemodel.Ollama {
			t.Skip("this server answers to any name, as llama.cpp does with one model loaded")
		}
		wantFailure(t, err, session.FailSetup, "not found")
	})
	t.Run("wrong key", func(t *testing.T) {
		if os.Getenv("AGON_TEST_MODEL_KEY") == "" {
			t.Skip("AGON_TEST_MODEL_KEY is not set")
		}
		_, err := ask(t, settings{key: "sk-wrong"}, question)
		wantFailure(t, err, session.FailSetup, "refuses the key")
	})
}
