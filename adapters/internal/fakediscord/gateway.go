package fakediscord

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/gorilla/websocket"

	"github.com/agon-chat/agon/adapters/internal/fakechat"
)

// These stand for the gateway's frames in [Server.Requests].
const (
	Identify = "IDENTIFY"
	Resume   = "RESUME"
)

// resumePath is where resume_gateway_url leads.
const resumePath = "/resume"

const (
	opHeartbeat      = 1
	opIdentify       = 2
	opResume         = 6
	opReconnect      = 7
	opInvalidSession = 9
	opHello          = 10
	opHeartbeatAck   = 11

	closeUnknownOp    = 4001
	closeBadToken     = 4004
	closeBannedIntent = 4014

	intentGuildMessages = 1 << 9
	intentDMs           = 1 << 12
	intentContent       = 1 << 15

	// heartbeatMillis is far below Discord's 41 s, so that even a real binary notices a half-open
	// socket before a test times out.
	heartbeatMillis = 2000
)

type gateway struct {
	sessions  map[string]*session
	sockets   map[*socket]bool
	offline   bool
	interrupt bool
}

// A session outlives its socket, and keeps events for a Resume.
type session struct {
	id      string
	intents int
	seq     int
	unseen  []frame // events that no heartbeat has confirmed yet
	socket  *socket // nil while detached
}

func (n *session) dispatch(event string, data json.RawMessage) {
	n.seq++
	f := frame{Type: event, Seq: n.seq, Data: data}
	n.unseen = append(n.unseen, f)
	if n.socket != nil {
		n.socket.send(f)
	}
}

func (n *session) seen(seq int) {
	n.unseen = slices.DeleteFunc(n.unseen, func(f frame) bool { return f.Seq <= seq })
}

// broadcast sends every session what data returns for its intents, unless that is nil.
func (s *Server) broadcast(event string, byPerson bool, data func(intents int) object) {
	twice := byPerson && s.armed.Take(fakechat.Redeliver)
	for _, n := range s.sessions {
		if o := data(n.intents); o != nil {
			n.dispatch(event, encode(o))
			if twice {
				n.dispatch(event, encode(o))
			}
		}
	}
}

// eachSocket calls do on every socket. do must end the socket's use.
func (s *Server) eachSocket(do func(*socket)) {
	for k := range s.sockets {
		do(k)
		k.detach()
	}
}

func (k *socket) detach() {
	if k.session != nil {
		k.session.socket, k.session = nil, nil
	}
}

func (s *Server) connected() bool {
	for _, n := range s.sessions {
		if n.socket != nil {
			return true
		}
	}
	return false
}

func (s *Server) review() { s.ready.Set(s.commands != nil && s.connected()) }

func (s *Server) serveGateway(w http.ResponseWriter, r *http.Request) {
	forResume := strings.HasPrefix(r.URL.Path, resumePath)
	if r.FormValue("v") != "9" || r.FormValue("encoding") != "json" {
		s.Violate("gateway: the address lacks the version or the encoding")
	}
	s.mu.Lock()
	offline := s.offline || forResume && s.settings.ResumeDown
	s.mu.Unlock()
	if offline {
		http.Error(w, "offline", http.StatusServiceUnavailable)
		return
	}
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	k := &socket{conn: conn, wake: make(chan struct{}, 1)}
	conn.SetCloseHandler(func(int, string) error { return nil })
	done := make(chan struct{})
	defer close(done)
	defer k.cut()
	go k.write(done)
	s.mu.Lock()
	s.sockets[k] = true
	s.mu.Unlock()
	k.send(frame{Op: opHello, Data: encode(object{"heartbeat_interval": heartbeatMillis})})
	for err == nil {
		var f frame
		err = conn.ReadJSON(&f)
		if err == nil && !k.mute.Load() {
			s.receive(k, f, forResume)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if k.session != nil && websocket.IsCloseError(err, websocket.CloseNormalClosure, websocket.CloseGoingAway) {
		delete(s.sessions, k.session.id)
	}
	k.detach()
	delete(s.sockets, k)
	s.review()
}

type login struct {
	Token   string `json:"token"`
	Intents int    `json:"intents"`
	Session string `json:"session_id"`
	Seq     int    `json:"seq"`
}

func (s *Server) receive(k *socket, f frame, forResume bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.review()
	var seq int
	var l login
	switch {
	case s.offline:
		k.cut()
	case f.Op == opHeartbeat && json.Unmarshal(f.Data, &seq) == nil:
		if k.session != nil {
			k.session.seen(seq)
		}
		k.send(frame{Op: opHeartbeatAck})
	case f.Op != opIdentify && f.Op != opResume || json.Unmarshal(f.Data, &l) != nil || k.session != nil:
		s.Violate("gateway: unexpected frame with op %d", f.Op)
		k.close(closeUnknownOp)
	case s.revoked || strings.TrimPrefix(l.Token, "Bot ") != s.Token:
		k.close(closeBadToken)
	case f.Op == opResume && !forResume:
		s.Violate("gateway: a Resume did not go to resume_gateway_url")
		k.send(frame{Op: opInvalidSession, Data: encode(false)})
	case f.Op == opResume:
		s.requests[Resume]++
		s.resume(k, l)
	default:
		s.identify(k, l)
	}
}

func (s *Server) identify(k *socket, l login) {
	s.requests[Identify]++
	s.settings.Logins--
	if s.settings.Logins < 0 {
		s.Violate("gateway: the day's logins ran out, so Discord reset the token")
		s.revoked = true
		k.close(closeBadToken)
		return
	}
	switch {
	case l.Intents&intentContent != 0 && !s.settings.MessageContent:
		k.close(closeBannedIntent)
		return
	case s.interrupt:
		s.interrupt = false
		k.send(frame{Op: opReconnect})
		return
	}
	// The sessions of killed processes would otherwise gather events for ever.
	maps.DeleteFunc(s.sessions, func(_ string, n *session) bool { return n.socket == nil })
	n := &session{id: decimal(s.newID()), intents: l.Intents, socket: k}
	s.sessions[n.id] = n
	k.session = n
	n.dispatch("READY", encode(object{
		"v": 9, "session_id": n.id, "resume_gateway_url": s.socketURL(resumePath), "user": botUser,
		"application": object{"id": ApplicationID}, "guilds": []object{{"id": GuildID, "unavailable": true}},
	}))
	n.dispatch("GUILD_CREATE", encode(object{"id": GuildID, "name": guildName}))
}

func (s *Server) resume(k *socket, l login) {
	n := s.sessions[l.Session]
	if n == nil {
		k.send(frame{Op: opInvalidSession, Data: encode(false)})
		return
	}
	if n.socket != nil {
		n.socket.cut()
		n.socket.detach()
	}
	n.socket, k.session = k, n
	n.seen(l.Seq)
	for _, f := range n.unseen {
		k.send(f)
	}
	n.dispatch("RESUMED", encode(object{}))
}

func (s *Server) socketURL(path string) string {
	return "ws" + strings.TrimPrefix(s.URL, "http") + path
}
