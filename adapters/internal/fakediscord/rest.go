package fakediscord

import (
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net/http"
	"strings"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

// The routes that tests have reason to name, as the OpenAPI description has them.
const (
	CreateMessage = "POST /channels/{channel_id}/messages"
	EditMessage   = "PATCH /channels/{channel_id}/messages/{message_id}"
	History       = "GET /channels/{channel_id}/messages"
	Typing        = "POST /channels/{channel_id}/typing"
	CreateThread  = "POST /channels/{channel_id}/threads"
	OpenDM        = "POST /users/@me/channels"
	ActiveThreads = "GET /guilds/{guild_id}/threads/active"
	AddMember     = "PUT /channels/{channel_id}/thread-members/{user_id}"
	Callback      = "POST /interactions/{interaction_id}/{interaction_token}/callback"
	FollowUp      = "POST /webhooks/{webhook_id}/{webhook_token}"
	EditOriginal  = "PATCH /webhooks/{webhook_id}/{webhook_token}/messages/@original"
	Register      = "PUT /applications/{application_id}/commands"
)

const maxRequest = 25 << 20

type request struct {
	*http.Request
	body  []byte
	files []fakechat.File
}

// An answer is a status and its JSON, if any.
type answer struct {
	status    int
	body      any
	violation string // why the request should never have been made
}

func ok(body any) answer { return answer{status: http.StatusOK, body: body} }

func refuse(status, code int, text string) answer {
	return answer{status: status, body: object{"code": code, "message": text}}
}

func malformed(format string, args ...any) answer {
	a := refuse(http.StatusBadRequest, 50035, "Invalid Form Body")
	a.violation = fmt.Sprintf(format, args...)
	return a
}

var (
	noContent      = answer{status: http.StatusNoContent}
	badGateway     = answer{status: http.StatusBadGateway}
	rateLimited    = answer{status: http.StatusTooManyRequests, body: object{"message": "You are being rate limited.", "retry_after": 0.1, "global": false}}
	tooLarge       = refuse(http.StatusRequestEntityTooLarge, 40005, "Request entity too large")
	unknownMessage = refuse(http.StatusNotFound, 10008, "Unknown Message")
	noPermission   = refuse(http.StatusForbidden, 50013, "Missing Permissions")
	isArchived     = refuse(http.StatusBadRequest, 50083, "Thread is archived")
)

func (s *Server) routes(specs string) http.Handler {
	handlers := map[string]func(request) answer{
		"GET /gateway":          s.getGateway,
		"GET /gateway/bot":      s.getGateway,
		"GET /applications/@me": s.getApplication,
		"GET /users/@me":        func(request) answer { return ok(botUser) },
		"GET /users/@me/guilds": s.getGuilds,
		OpenDM:                  s.openDM,
		Register:                s.register,

		"GET /channels/{channel_id}":   s.inChannel(func(_ request, c *channel) answer { return ok(c.object()) }),
		"PATCH /channels/{channel_id}": s.inChannel(s.editThread),
		Typing:                         s.inChannel(func(request, *channel) answer { return noContent }),
		CreateMessage:                  s.inChannel(s.createMessage),
		EditMessage:                    s.inChannel(s.editMessage),
		History:                        s.inChannel(s.history),
		CreateThread:                   s.inChannel(s.createThread),
		AddMember:                      s.inChannel(s.addMember),

		ActiveThreads: s.activeThreads,
		"GET /channels/{channel_id}/threads/archived/private": s.inChannel(s.archivedThreads),

		Callback:     s.callback,
		FollowUp:     s.withToken(s.followUp),
		EditOriginal: s.withOriginal(s.edit),

		"GET /webhooks/{webhook_id}/{webhook_token}/messages/@original":    s.withOriginal(func(_ request, m *message) answer { return ok(s.object(m, true)) }),
		"DELETE /webhooks/{webhook_id}/{webhook_token}/messages/@original": s.withOriginal(func(_ request, m *message) answer { s.remove(m); return noContent }),
	}
	mux := http.NewServeMux()
	for route, handle := range handlers {
		method, path, _ := strings.Cut(route, " ")
		mux.Handle(method+" /api/v9"+path, s.serve(route, bodyCheck(specs, method, path), handle))
	}
	mux.HandleFunc("GET /gateway/", s.serveGateway)
	mux.HandleFunc("GET "+resumePath+"/", s.serveGateway)
	mux.HandleFunc("GET /attachments/{id}", s.serveFile)
	mux.HandleFunc("/api/v9/", func(w http.ResponseWriter, r *http.Request) {
		s.Violate("no such route: %s %s", r.Method, r.URL.Path)
		http.NotFound(w, r)
	})
	return mux
}

func (s *Server) serve(route string, check func([]byte) error, handle func(request) answer) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		req, err := read(r)
		if err != nil {
			return // the bot died in mid-request
		}
		var a answer
		switch err := check(req.body); {
		case err != nil:
			a = malformed("%v", err)
		case strings.Contains(string(req.body)+r.URL.String(), s.Token):
			a = malformed("the request holds the bot's token")
		case !strings.HasPrefix(r.UserAgent(), "DiscordBot ("):
			a = malformed("the User-Agent is not a bot's")
		default:
			a = s.perform(route, req, handle)
		}
		if a.violation != "" {
			s.Violate("%s: %s", route, a.violation)
		}
		w.Header().Set("Date", s.now().UTC().Format(http.TimeFormat))
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(a.status)
		if a.body != nil {
			_, _ = w.Write(encode(a.body)) // the bot may be gone
		}
	}
}

func read(r *http.Request) (request, error) {
	req := request{Request: r}
	var err error
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "multipart/form-data" {
		req.body, err = io.ReadAll(r.Body)
		return req, err
	}
	if err := r.ParseMultipartForm(2 * maxRequest); err != nil {
		return req, err
	}
	req.body = []byte(r.FormValue("payload_json"))
	for n := range len(r.MultipartForm.File) {
		file, header, err := r.FormFile(fmt.Sprintf("files[%d]", n))
		if err != nil {
			return req, err
		}
		data, err := io.ReadAll(file)
		if err != nil {
			return req, err
		}
		req.files = append(req.files, fakechat.File{Name: header.Filename, Data: data})
	}
	return req, nil
}

func (s *Server) perform(route string, r request, handle func(request) answer) answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests[route]++
	open := route == "GET /gateway" || strings.Contains(route, "_token}")
	if !open && (s.revoked || r.Header.Get("Authorization") != "Bot "+s.Token) {
		return refuse(http.StatusUnauthorized, 0, "401: Unauthorized")
	}
	posts := route == CreateMessage || route == EditMessage || route == FollowUp || route == EditOriginal
	switch {
	case r.ContentLength > maxRequest:
		return tooLarge
	case s.fails(route, fakechat.RateLimit, posts):
		return rateLimited
	case s.fails(route, fakechat.FailBefore, route == CreateMessage):
		return badGateway
	}
	a := handle(r)
	if a.status < http.StatusBadRequest && s.fails(route, fakechat.FailAfter, route == CreateMessage) {
		return badGateway
	}
	return a
}

// fails reports whether a fault is to happen now, and uses it up. It takes a fault aimed at the route
// or, if anywhere is set, a fault aimed at no route.
func (s *Server) fails(route string, f fakechat.Fault, anywhere bool) bool {
	if waiting := s.failures[route]; len(waiting) > 0 && waiting[0] == f {
		s.failures[route] = waiting[1:]
		return true
	}
	return anywhere && s.armed.Take(f)
}

func (r request) decode(into any) error { return json.Unmarshal(r.body, into) }

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "" {
		s.Violate("a token was sent to the file host")
	}
	s.mu.Lock()
	data, found := s.files[r.PathValue("id")]
	s.mu.Unlock()
	if !found || r.FormValue("hm") != "signature" {
		http.NotFound(w, r)
		return
	}
	_, _ = w.Write(data) // the bot may stop at its size limit
}
