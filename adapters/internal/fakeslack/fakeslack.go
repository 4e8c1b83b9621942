// Package fakeslack is a Slack workspace on a loopback port: the Web API,
// Socket Mode, response URLs and files on one side, and the people of
// [fakechat.Service] on the other.
//
// It refuses what Slack documents that it refuses, and also notes as a
// violation whatever would ping someone or show a token. It uses none of
// slack-go's types, so that a mistake there cannot cancel itself out. Rate
// limits come when injected or enforced. One lock guards the workspace; requests are
// parsed and checked outside it, and each socket has its own writer.
package fakeslack

import (
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

// The tokens that every Server accepts.
const (
	BotToken = "xoxb-fake-bot-token"
	AppToken = "xapp-fake-app-token"
)

// Team is the workspace's id.
const Team = "T0000001"

const (
	botUser        = "UBOT0001"
	botID          = "B0000001"
	ackTime        = 3 * time.Second
	pageSize       = 100 // the most messages in a page of history, whatever was asked for
	peoplePageSize = 200 // the most that Slack advises asking for
)

// A Server is a running fake.
type Server struct {
	fakechat.Log
	// URL is the Web API's, as for SLACK_API_URL.
	URL string
	// SlashCommand is the slash command that people type. Set it before they do.
	SlashCommand string

	http      *httptest.Server
	now       func() time.Time
	specs     map[string]spec
	armed     fakechat.Armed
	connected fakechat.Gate

	mu            sync.Mutex
	serial        int
	lastTS        int64
	people        map[fakechat.Person]*person
	users         []*person
	usersByID     map[string]*person
	channels      map[fakechat.Channel]*conversation
	conversations map[string]*conversation
	shown         map[int]*message // by index in the log
	public        []*message       // posts in channels
	files         map[string]*file
	replyURLs     map[string]*replyURL
	triggers      map[string]*trigger
	tickets       map[string]bool
	sockets       []*socket // oldest first
	unacked       map[string]chan []byte
	withheld      map[string]bool // the scopes taken from the token
	used          map[string]bool // the scopes that calls have needed
	calls         map[string]int
	limited       map[string]bool          // methods whose next call gets a 429
	stalled       map[string]chan struct{} // methods whose calls wait until the channel is closed
	windows       map[string]*window       // by method; nil unless rate limits are enforced
	eventsOff     bool
	uploadsFail   bool
	offline       bool
	revoked       bool
}

var _ fakechat.Service = (*Server)(nil)

// New starts a server. It panics if the options name specs that it cannot read.
func New(o fakechat.Options) *Server {
	s := &Server{
		SlashCommand: "challenge", now: o.Now, specs: loadSpecs(o.Specs),
		people: map[fakechat.Person]*person{}, usersByID: map[string]*person{},
		channels: map[fakechat.Channel]*conversation{}, conversations: map[string]*conversation{},
		shown: map[int]*message{}, files: map[string]*file{},
		replyURLs: map[string]*replyURL{}, triggers: map[string]*trigger{},
		tickets: map[string]bool{}, unacked: map[string]chan []byte{},
		withheld: map[string]bool{}, used: map[string]bool{}, calls: map[string]int{}, limited: map[string]bool{},
		stalled: map[string]chan struct{}{},
	}
	if s.now == nil {
		s.now = time.Now
	}
	s.person(fakechat.Admin)
	mux := http.NewServeMux()
	mux.HandleFunc("/api/{method}", s.serveAPI)
	mux.HandleFunc("GET /link/{ticket}", s.serveSocket)
	mux.HandleFunc("POST /reply/{id}", s.serveReply)
	mux.HandleFunc("POST /upload/{id}", s.serveUpload)
	mux.HandleFunc("GET /files/{id}", s.serveDownload)
	mux.HandleFunc("GET /signin", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in</html>") })
	s.http = httptest.NewUnstartedServer(mux)
	s.URL = "http://" + s.http.Listener.Addr().String() + "/api/"
	s.http.Start() // start last, since the handlers read s.http and s.URL
	return s
}

// Close stops the server.
func (s *Server) Close() {
	s.Inject(fakechat.GoOffline)
	s.http.CloseClientConnections()
	s.http.Close()
}

// newID returns a new id with the prefix. The caller holds the lock, as for every unexported method
// that does not say otherwise.
func (s *Server) newID(prefix string) string {
	s.serial++
	return fmt.Sprintf("%s%08d", prefix, s.serial)
}

// Inject implements [fakechat.Service].
func (s *Server) Inject(f fakechat.Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch f {
	case fakechat.CutSocket:
		s.cutSockets()
	case fakechat.HalfOpen:
		for _, k := range s.sockets {
			k.mute.Store(true)
		}
		s.noteSockets()
	case fakechat.Refresh:
		s.disconnect("warning")
	case fakechat.GoOffline:
		s.offline = true
		s.cutSockets()
	case fakechat.ComeOnline:
		s.offline = false
	case fakechat.RevokeToken:
		s.revoked = true
		s.cutSockets()
	case fakechat.ExpireTokens:
		clear(s.replyURLs)
		s.armed.Arm(f)
	default:
		s.armed.Arm(f)
	}
}

// RevokeQuietly revokes the bot's token and leaves its sockets open.
func (s *Server) RevokeQuietly() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.revoked = true
}

// Withhold takes a scope away from the bot's token.
func (s *Server) Withhold(scope string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.withheld[scope] = true
}

// ScopesUsed returns, sorted, the bot scopes that anything so far has needed.
func (s *Server) ScopesUsed() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.used))
}

func (s *Server) allows(scope string) bool {
	s.used[scope] = true
	return !s.withheld[scope]
}

// Calls returns how often a Web API method has been called.
func (s *Server) Calls(method string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls[method]
}

// Limit answers a method's next call with a 429.
func (s *Server) Limit(method string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.limited[method] = true
}
