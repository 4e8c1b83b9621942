// Package fakediscord is a strict Discord on loopback: the REST API, the
// gateway and the file host of one server, with people to use it.
//
// It shares no code with the adapter or with discordgo, so that a mistake in
// one cannot hide in the other. One lock guards the whole world; reading a
// request, checking it against the schema and writing to sockets happen outside
// it. It enforces no request rate. It answers 429 when told to, and past the
// limit on new threads if [Settings] has that on.
package fakediscord

import (
	"context"
	"encoding/base64"
	"net/http/httptest"
	"sync"
	"time"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

// Ids that are the same in every Server.
const (
	// ApplicationID is also the id of the bot's user.
	ApplicationID = "1100000000000000001"
	// GuildID is the id of the school's server.
	GuildID = "1100000000000000002"
	// OtherGuildID is the id of a stranger's server, which has only the channel [Elsewhere].
	OtherGuildID = "1100000000000000004"
)

// Elsewhere is the channel of a stranger's server.
const Elsewhere fakechat.Channel = "elsewhere"

// Settings are what the developer portal and the server's roles decide.
type Settings struct {
	MessageContent bool   // the intent is switched on
	Endpoint       string // the Interactions Endpoint URL
	Permissions    uint64 // the bot's; zero if it was never invited
	Logins         int    // Identifies left today
	Public         bool   // anyone can add the bot to a server
	LimitThreads   bool   // 50 threads can be made in 5 minutes
	Quarantined    bool   // the bot can open no DM that it has not opened before
	ResumeDown     bool   // the host at resume_gateway_url takes no connections
	MaxFile        int    // in bytes
}

// A Server is a fake Discord.
type Server struct {
	fakechat.Log

	// URL replaces https://discord.com.
	URL string
	// Token is the bot's.
	Token string

	now   func() time.Time
	http  *httptest.Server
	armed fakechat.Armed
	ready fakechat.Gate

	mu       sync.Mutex
	settings Settings
	revoked  bool
	failures map[string][]fakechat.Fault // by route
	requests map[string]int              // by route
	world
	gateway
	commands     []definition // nil until registered
	interactions map[string]*interaction
	expiredUpTo  uint64 // interactions up to this id have lost their tokens
}

var _ fakechat.Service = (*Server)(nil)

// New starts a Server. It panics if o.Specs holds no usable openapi.json.
func New(o fakechat.Options) *Server {
	s := &Server{
		Token:        base64.RawURLEncoding.EncodeToString([]byte(ApplicationID)) + ".fake.not-a-real-token",
		now:          o.Now,
		settings:     Settings{MessageContent: true, Permissions: 360777370624, Logins: 1000, Public: true, MaxFile: 10 << 20},
		failures:     map[string][]fakechat.Fault{},
		requests:     map[string]int{},
		world:        newWorld(),
		gateway:      gateway{sessions: map[string]*session{}, sockets: map[*socket]bool{}},
		interactions: map[string]*interaction{},
	}
	if s.now == nil {
		s.now = time.Now
	}
	s.http = httptest.NewUnstartedServer(s.routes(o.Specs))
	s.URL = "http://" + s.http.Listener.Addr().String()
	s.http.Start() // start last, since the handlers read s.http and s.URL
	return s
}

// Close stops the server.
func (s *Server) Close() {
	s.Inject(fakechat.GoOffline)
	s.http.CloseClientConnections()
	s.http.Close()
}

// AwaitConnected waits until the bot has a live socket and has registered its commands.
func (s *Server) AwaitConnected(ctx context.Context) error { return s.ready.Wait(ctx) }

// Configure changes the settings.
func (s *Server) Configure(change func(*Settings)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.settings)
}

// Inject makes a fault happen.
func (s *Server) Inject(f fakechat.Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.review()
	switch f {
	case fakechat.CutSocket:
		s.eachSocket((*socket).cut)
	case fakechat.HalfOpen:
		s.eachSocket(func(k *socket) { k.mute.Store(true) })
	case fakechat.Refresh:
		s.eachSocket(func(k *socket) { k.send(frame{Op: opReconnect}) })
	case fakechat.GoOffline:
		s.offline = true
		s.eachSocket((*socket).cut)
		clear(s.sessions)
	case fakechat.ComeOnline:
		s.offline = false
	case fakechat.RevokeToken:
		s.revoked = true
		s.eachSocket(func(k *socket) { k.close(closeBadToken) })
		clear(s.sessions)
	case fakechat.ExpireTokens:
		s.expiredUpTo = s.lastID
		s.armed.Arm(f)
	default:
		s.armed.Arm(f)
	}
}

// InjectAt makes RateLimit, FailBefore or FailAfter happen to the next request
// on a route, such as [CreateThread].
func (s *Server) InjectAt(route string, f fakechat.Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failures[route] = append(s.failures[route], f)
}

// InterruptGreeting makes the gateway ask for a reconnection in place of the next READY.
func (s *Server) InterruptGreeting() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.interrupt = true
}

// Requests counts the requests on a route so far, or the [Identify] or [Resume] frames.
func (s *Server) Requests(route string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests[route]
}
