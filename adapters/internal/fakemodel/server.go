// Package fakemodel is a local server that speaks the OpenAI, Anthropic and
// Ollama chat APIs, and refuses what they refuse.
//
// Each protocol's file checks a request and turns it back into a
// session.Request. A scripted.Model then plays it, so faults, delays and the
// record of prompts work the same way with a server as without one.
package fakemodel

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"

	"golang.org/x/time/rate"

	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

// Key is the only key that the server takes.
const Key = "sk-fake-0123456789"

// The models that it has.
const (
	Agent = "fake-agent"
	Judge = "fake-judge"
)

// A Provider is a protocol, named as in AGON_MODEL.
type Provider string

// The providers.
const (
	OpenAI    Provider = "openai"
	Anthropic Provider = "anthropic"
	Ollama    Provider = "ollama"
)

// Quirks make the server an older or smaller one.
type Quirks struct {
	NoSchema      bool          // refuses a schema
	NoJSONMode    bool          // OpenAI: refuses json_object
	OnlyMaxTokens bool          // OpenAI: refuses max_completion_tokens
	Context       int64         // in scripted.Tokens; default no limit
	OllamaVersion string        // default 0.24.0
	Breakpoints   bool          // OpenAI: takes cache breakpoints, and caches only at them
	NoEffort      bool          // refuses a reasoning effort
	Workspace     string        // Anthropic: the key is linked to an identity, and needs this workspace
	Thinking      int64         // OpenAI: tokens that each answer spends first
	RateLimit     *rate.Limiter // refuses the calls that it does not allow
}

// A Server is all three providers. Script it through the embedded Model.
type Server struct {
	scripted.Model
	Quirks Quirks // set before the first request

	url      string
	mu       sync.Mutex
	received []Received
	cached   map[string]bool
}

// Received is one request for an answer, as it came.
type Received struct {
	Body    string
	Refused string // why it was refused before it reached the model, if it was
}

// Start serves on loopback until the test ends.
func Start(t testing.TB) *Server {
	s := &Server{}
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		server.CloseClientConnections() // ends any call that hangs
		server.Close()
	})
	s.url = server.URL
	return s
}

// URL is the value of AGON_MODEL_URL for a provider on a started server.
func (s *Server) URL(p Provider) string {
	if p == OpenAI {
		return s.url + "/v1"
	}
	return s.url
}

// Env returns the settings that point Agon at a started server.
func (s *Server) Env(p Provider) []string {
	return []string{
		"AGON_MODEL=" + string(p) + "/" + Agent, "AGON_JUDGE_MODEL=" + string(p) + "/" + Judge,
		"AGON_MODEL_URL=" + s.URL(p), "OPENAI_API_KEY=" + Key, "ANTHROPIC_API_KEY=" + Key,
	}
}

// Received returns every request for an answer so far, refused ones included.
func (s *Server) Received() []Received {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

// RoundTrip serves a request with no network, whatever its host, so that a
// zero Server works inside testing/synctest.
func (s *Server) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return w.Result(), nil
}

// A protocol is one provider's wire format.
type protocol interface {
	read(s *Server, h http.Header, body []byte) (call, *refusal)
	answer(c call, move scripted.Move) object
	fail(fault scripted.Fault) *refusal // nil if the fault comes with an answer
	errorBody(r *refusal) object
}

// A call is a request that passed its protocol's checks.
type call struct {
	session.Request
	model     string
	maxOutput int64
	cached    int64 // tokens read from the cache
	written   int64 // tokens written to it
}

type refusal struct {
	status        int
	code, message string
}

type object = map[string]any

var protocols = map[string]protocol{
	"POST /v1/chat/completions": openAI{},
	"POST /v1/messages":         anthropic{},
	"POST /api/chat":            ollama{},
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	route := r.Method + " " + r.URL.Path
	if p, ok := protocols[route]; ok {
		s.serve(p, w, r)
	} else if route == "GET /api/version" {
		write(w, http.StatusOK, object{"version": s.ollamaVersion()})
	} else {
		http.NotFound(w, r)
	}
}

func (s *Server) serve(p protocol, w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	c, refused := p.read(s, r.Header, body)
	if refused == nil && s.Quirks.Context > 0 && scripted.Tokens(scripted.Prompt(c.Request)) > s.Quirks.Context {
		refused = p.fail(scripted.Overflow)
	}
	if refused == nil && s.Quirks.RateLimit != nil && !s.Quirks.RateLimit.Allow() {
		refused = p.fail(scripted.RateLimit)
	}
	s.record(body, refused)
	if refused != nil {
		write(w, refused.status, p.errorBody(refused))
		return
	}
	move, err := s.Play(r.Context(), c.Request)
	if err != nil {
		return
	}
	if failed := p.fail(move.Fault); failed != nil {
		if move.Fault == scripted.RateLimit {
			w.Header().Set("Retry-After", strconv.Itoa(int(scripted.RetryAfter.Seconds())))
		}
		write(w, failed.status, p.errorBody(failed))
		return
	}
	if move.Fault == scripted.OutOfTokens {
		move.Usage.Output = c.maxOutput
	}
	write(w, http.StatusOK, p.answer(c, move))
}

func (s *Server) record(body []byte, refused *refusal) {
	received := Received{Body: string(body)}
	if refused != nil {
		received.Refused = refused.message
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.received = append(s.received, received)
}

// cache reads the longest stored prefix of a call that ends at one of reads, and
// stores those that end at writes. A prefix is given by its number of messages, and includes the schema.
func (s *Server) cache(c *call, reads, writes []int) {
	prefix := func(n int) (key string, tokens int64) {
		text := scripted.Prompt(session.Request{System: c.System, Messages: c.Messages[:n]})
		return c.model + string(c.Schema) + text, scripted.Tokens(text)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.cached == nil {
		s.cached = map[string]bool{}
	}
	for _, n := range reads {
		if key, tokens := prefix(n); s.cached[key] {
			c.cached = max(c.cached, tokens)
		}
	}
	for _, n := range writes {
		key, tokens := prefix(n)
		s.cached[key] = true
		c.written = max(c.written, tokens-c.cached)
	}
}

// upTo returns the numbers from 0 to n.
func upTo(n int) []int {
	list := make([]int, n+1)
	for i := range list {
		list[i] = i
	}
	return list
}

// cacheByItself caches as a server does that needs no breakpoints.
func (s *Server) cacheByItself(c *call) { s.cache(c, upTo(len(c.Messages)-1), upTo(len(c.Messages)-1)) }

func write(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

// decode reads JSON strictly, refusing fields that the protocol's struct lacks, such as a temperature.
func decode(body []byte, into any) error {
	d := json.NewDecoder(bytes.NewReader(body))
	d.DisallowUnknownFields()
	return d.Decode(into)
}
