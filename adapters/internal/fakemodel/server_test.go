package fakemodel

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
)

const (
	schema   = `{"type":"object","properties":{"reply":{"type":"string"}},"required":["reply"],"additionalProperties":false}`
	messages = `"messages":[{"role":"user","content":"Hello"}]`
)

var valid = map[string]string{
	"/v1/chat/completions": `{"model":"fake-agent",` + messages + `,"response_format":{"type":"json_schema","json_schema":{"name":"agent","schema":` + schema + `}}}`,
	"/api/chat":            `{"model":"fake-agent",` + messages + `,"stream":false,"truncate":false,"shift":false,"format":` + schema + `}`,
	"/v1/messages": `{"model":"fake-agent","max_tokens":9,"messages":[{"role":"user","content":[{"type":"text","text":"Hello"}]}],` +
		`"output_config":{"format":{"type":"json_schema","schema":` + schema + `}}}`,
}

func post(s *Server, path, body string) int {
	r := httptest.NewRequest(http.MethodPost, path, strings.NewReader(body))
	r.Header = http.Header{"Authorization": {"Bearer " + Key}, "X-Api-Key": {Key}, "Anthropic-Version": {"2023-06-01"}}
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w.Code
}

// The clients' tests mean something only if the server is strict.
func TestItRefusesWhatProvidersRefuse(t *testing.T) {
	edits := [][2]string{
		{`{"model"`, `{"temperature":0,"model"`},
		{`"user"`, `"assistant"`},
		{`"Hello"`, `""`},
		{`"type":"string"`, `"type":"string","maxLength":5`},
		{`"type":"string"`, `"type":"string","enum":[]`},
		{`"type":"string"`, `"type":"array"`},
		{`"required":["reply"]`, `"required":[]`},
		{`,"additionalProperties":false`, ``},
		{`"name":"agent"`, `"name":"an agent"`},
		{`"max_tokens":9,`, ``},
		{`"truncate":false,`, ``},
		{`"shift":false,`, ``},
	}
	for path, body := range valid {
		var s Server
		for _, edit := range edits {
			if edited := strings.Replace(body, edit[0], edit[1], 1); edited != body && post(&s, path, edited) != http.StatusBadRequest {
				t.Errorf("%s took %s", path, edited)
			}
		}
		if len(s.Requests()) > 0 || slices.ContainsFunc(s.Received(), func(r Received) bool { return r.Refused == "" }) {
			t.Errorf("%s: a refused request reached the model, or has no reason", path)
		}
		if status := post(&s, path, body); status != http.StatusOK {
			t.Errorf("%s: a valid request got %d", path, status)
		}
	}
}
