package fakeslack

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

// A refusal is a 200 response with "ok": false. A status is a failure with any other HTTP status.
type (
	refusal string
	status  int
)

func (r refusal) Error() string { return string(r) }
func (s status) Error() string  { return http.StatusText(int(s)) }

// malformed notes a violation and refuses the request. It needs no lock.
func (s *Server) malformed(what, code string, why error) error {
	s.Violate("%s: %s: %v", what, code, why)
	return refusal(code)
}

type request struct {
	url.Values
	method  string
	token   string
	content content // set for a post
}

type method struct {
	scope string // empty if the scope depends on the conversation; serve then checks it
	serve func(*Server, *request) (object, error)
}

var methods = map[string]method{
	"apps.connections.open":        {"", (*Server).openConnection},
	"auth.test":                    {"", (*Server).authTest},
	"chat.postMessage":             {"chat:write", (*Server).postMessage},
	"chat.update":                  {"chat:write", (*Server).updateMessage},
	"conversations.history":        {"", (*Server).history},
	"conversations.join":           {"channels:join", (*Server).joinChannel},
	"conversations.open":           {"im:write", (*Server).openDM},
	"conversations.replies":        {"", (*Server).history},
	"files.completeUploadExternal": {"files:write", (*Server).completeUpload},
	"files.getUploadURLExternal":   {"files:write", (*Server).startUpload},
	"files.info":                   {"files:read", (*Server).fileInfo},
	"users.info":                   {"users:read", (*Server).userInfo},
	"users.list":                   {"users:read", (*Server).listUsers},
	"views.open":                   {"", (*Server).openView},
}

// granted is the token's scopes, before any is withheld. It is Slack's list for the methods above,
// deliberately not shared with the adapter.
var granted = strings.Fields(`commands chat:write im:write im:history channels:join channels:history
	groups:history files:read files:write users:read users:read.email`)

func (s *Server) serveAPI(w http.ResponseWriter, hr *http.Request) {
	r, err := parse(hr)
	if err != nil {
		return // the client died part-way
	}
	var answer object
	s.awaitUnstalled(hr.Context(), r.method)
	err = s.check(r)
	if err == nil {
		answer, err = s.call(r, w.Header())
	}
	if code, ok := errors.AsType[status](err); ok {
		fail(w, code)
		return
	}
	if answer == nil {
		answer = object{}
	}
	answer["ok"] = err == nil
	if err != nil {
		answer["error"] = err.Error()
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(encode(answer)) // the client may be dead
}

func fail(w http.ResponseWriter, code status) {
	if code == http.StatusTooManyRequests && w.Header().Get("Retry-After") == "" {
		w.Header().Set("Retry-After", "1")
	}
	http.Error(w, code.Error(), int(code))
}

// parse takes arguments from the query, a form or a JSON object.
func parse(hr *http.Request) (*request, error) {
	body, err := io.ReadAll(hr.Body)
	if err != nil {
		return nil, err
	}
	r := &request{method: hr.PathValue("method"), Values: hr.URL.Query()}
	if strings.HasPrefix(hr.Header.Get("Content-Type"), "application/json") {
		var fields map[string]json.RawMessage
		_ = json.Unmarshal(body, &fields) // it may be empty; missing arguments are noticed later
		for name, raw := range fields {
			text := string(raw)
			_ = json.Unmarshal(raw, &text) // what is not a string stays JSON
			r.Set(name, text)
		}
	} else if len(body) > 0 {
		r.Values, _ = url.ParseQuery(string(body))
	}
	r.token = cmp.Or(r.Get("token"), strings.TrimPrefix(hr.Header.Get("Authorization"), "Bearer "))
	r.Del("token")
	return r, nil
}

// check validates a request's method and arguments. It needs no lock.
func (s *Server) check(r *request) (err error) {
	if _, known := methods[r.method]; !known {
		return s.malformed(r.method, "unknown_method", errors.New("the fake does not serve it"))
	}
	if err := s.specs[r.method].check(r); err != nil {
		return s.malformed(r.method, "invalid_arguments", err)
	}
	for name := range r.Values {
		s.checkSecrets(r.Get(name))
	}
	if strings.HasPrefix(r.method, "chat.") {
		r.content, err = s.readPost(r)
	}
	return err
}

func (s *Server) checkSecrets(text string) {
	if strings.Contains(text, BotToken) || strings.Contains(text, AppToken) {
		s.Violate("a token is in what the bot sent")
	}
}

// call checks a request's token, scope and rate limit, and serves it. It takes the lock.
func (s *Server) call(r *request, header http.Header) (object, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls[r.method]++
	m := methods[r.method]
	switch {
	case r.token == "":
		return nil, refusal("not_authed")
	case r.token != BotToken && r.token != AppToken:
		return nil, refusal("invalid_auth")
	case (r.token == AppToken) != (r.method == "apps.connections.open"):
		return nil, refusal("not_allowed_token_type")
	case r.token == BotToken && s.revoked:
		return nil, refusal("token_revoked")
	case m.scope != "" && !s.allows(m.scope):
		return nil, refusal("missing_scope")
	case s.limited[r.method]:
		delete(s.limited, r.method)
		return nil, status(http.StatusTooManyRequests)
	}
	if wait := s.overLimit(r); wait > 0 {
		header.Set("Retry-After", fmt.Sprint(math.Ceil(wait.Seconds())))
		return nil, status(http.StatusTooManyRequests)
	}
	header.Set("X-OAuth-Scopes", strings.Join(slices.DeleteFunc(slices.Clone(granted), func(scope string) bool { return s.withheld[scope] }), ","))
	return m.serve(s, r)
}

// withFaults carries out a valid post, applying any armed fault.
func (s *Server) withFaults(post func() object) (object, error) {
	if s.armed.Take(fakechat.RateLimit) {
		return nil, status(http.StatusTooManyRequests)
	}
	if s.armed.Take(fakechat.FailBefore) {
		return nil, status(http.StatusServiceUnavailable)
	}
	answer := post()
	if s.armed.Take(fakechat.FailAfter) {
		return nil, status(http.StatusInternalServerError)
	}
	return answer, nil
}

// A spec lists a method's arguments. The zero spec allows any.
type spec struct {
	Args map[string]struct{ Required bool }
}

// loadSpecs reads each method's spec from the folder, or from its subfolder "slack".
func loadSpecs(folder string) map[string]spec {
	specs := map[string]spec{"conversations.join": {Args: map[string]struct{ Required bool }{"channel": {true}}}}
	if folder == "" {
		return specs
	}
	if _, err := os.Stat(filepath.Join(folder, "slack")); err == nil {
		folder = filepath.Join(folder, "slack")
	}
	for name := range methods {
		data, err := os.ReadFile(filepath.Join(folder, "methods", name+".json"))
		if _, builtIn := specs[name]; builtIn && err != nil {
			continue
		}
		var one spec
		if err = cmp.Or(err, json.Unmarshal(data, &one)); err != nil {
			panic(err)
		}
		specs[name] = one
	}
	return specs
}

func (sp spec) check(r *request) error {
	for name, arg := range sp.Args {
		if arg.Required && r.Get(name) == "" {
			return fmt.Errorf("%s is missing", name)
		}
	}
	for name := range r.Values {
		_, known := sp.Args[name]
		// Slack accepts these, though its spec omits them
		paging := r.method == "files.info" && (name == "count" || name == "page")
		if !known && !paging && sp.Args != nil {
			return fmt.Errorf("it has no argument %s", name)
		}
	}
	return nil
}
