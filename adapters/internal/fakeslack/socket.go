package fakeslack

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
)

const (
	mostSockets = 10
	largestAck  = 20 << 10
	pingEvery   = 5 * time.Second
	notice      = 10 * time.Second // between a warning and the end
	retries     = 3
)

type socket struct {
	conn     *websocket.Conn
	out      chan []byte
	gone     chan struct{}
	mute     atomic.Bool // nothing passes, either way
	retiring bool
}

var upgrader = websocket.Upgrader{CheckOrigin: func(r *http.Request) bool {
	return slices.Contains([]string{"", "https://api.slack.com"}, r.Header.Get("Origin"))
}}

func (s *Server) openConnection(*request) (object, error) {
	if s.offline {
		return nil, status(http.StatusServiceUnavailable)
	}
	ticket := s.newID("ticket")
	s.tickets[ticket] = true
	return object{"url": "ws" + strings.TrimPrefix(s.http.URL, "http") + "/link/" + ticket}, nil
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	k := s.accept(w, r)
	if k == nil {
		return
	}
	go k.write()
	pong := k.conn.PingHandler()
	k.conn.SetPingHandler(func(data string) error {
		if k.mute.Load() {
			return nil
		}
		return pong(data)
	})
	for {
		_, data, err := k.conn.ReadMessage()
		if err != nil {
			break
		}
		if !k.mute.Load() {
			s.takeAck(data)
		}
	}
	k.conn.Close()
	close(k.gone)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sockets = slices.DeleteFunc(s.sockets, func(other *socket) bool { return other == k })
	s.noteSockets()
}

// accept accepts a socket connection. It takes the lock.
func (s *Server) accept(w http.ResponseWriter, r *http.Request) *socket {
	s.mu.Lock()
	defer s.mu.Unlock()
	valid := s.tickets[r.PathValue("ticket")]
	delete(s.tickets, r.PathValue("ticket"))
	if !valid {
		s.Violate("a socket URL was used twice")
	}
	if !valid || s.offline {
		http.Error(w, "no", http.StatusServiceUnavailable)
		return nil
	}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return nil
	}
	k := &socket{conn: conn, out: make(chan []byte, 1<<14), gone: make(chan struct{})}
	if len(s.sockets) >= mostSockets {
		k.send(object{"type": "disconnect", "reason": "too_many_websockets"})
		return k
	}
	s.sockets = append(s.sockets, k)
	k.send(object{"type": "hello", "num_connections": len(s.sockets)})
	s.noteSockets()
	return k
}

// send queues a frame. If the queue is full, it drops the socket.
func (k *socket) send(o object) {
	select {
	case k.out <- encode(o):
	default:
		k.conn.Close()
	}
}

func encode(o object) []byte {
	data, err := json.Marshal(o)
	if err != nil {
		panic(err)
	}
	return data
}

func (k *socket) write() {
	pings := time.NewTicker(pingEvery)
	defer pings.Stop()
	for {
		kind, data := websocket.PingMessage, []byte(nil)
		select {
		case data = <-k.out:
			kind = websocket.TextMessage
		case <-pings.C:
		case <-k.gone:
			return
		}
		if !k.mute.Load() && k.conn.WriteMessage(kind, data) != nil {
			return
		}
	}
}

// takeAck passes an acknowledgement to whoever awaits it. It takes the lock.
func (s *Server) takeAck(data []byte) {
	var ack struct {
		ID      string          `json:"envelope_id"`
		Payload json.RawMessage `json:"payload"`
	}
	if json.Unmarshal(data, &ack) != nil || ack.ID == "" || len(data) >= largestAck {
		s.Violate("an acknowledgement of %d bytes is malformed or too large", len(data))
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if acked := s.unacked[ack.ID]; acked != nil {
		delete(s.unacked, ack.ID)
		acked <- ack.Payload
	}
}

func (s *Server) noteSockets() {
	s.connected.Set(slices.ContainsFunc(s.sockets, func(k *socket) bool { return !k.mute.Load() && !k.retiring }))
}

// AwaitConnected implements [fakechat.Service].
func (s *Server) AwaitConnected(ctx context.Context) error { return s.connected.Wait(ctx) }

func (s *Server) cutSockets() {
	for _, k := range s.sockets {
		k.conn.Close()
	}
	s.sockets = nil
	s.noteSockets()
}

// Disconnect gives the bot notice that its sockets will close, and why.
func (s *Server) Disconnect(reason string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.disconnect(reason)
}

func (s *Server) disconnect(reason string) {
	for _, k := range s.sockets {
		k.retiring = true
		k.send(object{"type": "disconnect", "reason": reason})
		time.AfterFunc(notice, func() { k.conn.Close() })
	}
	s.noteSockets()
}

// A pendingEnvelope is an envelope that awaits its acknowledgement.
type pendingEnvelope struct {
	id     string
	socket *socket
	acked  chan []byte
}

// dispatch sends an envelope down the newest socket. It returns nil if there is none.
func (s *Server) dispatch(kind string, payload object, retry int) *pendingEnvelope {
	if len(s.sockets) == 0 {
		return nil
	}
	f := &pendingEnvelope{id: s.newID("envelope"), socket: s.sockets[len(s.sockets)-1], acked: make(chan []byte, 1)}
	s.unacked[f.id] = f.acked
	f.socket.send(object{
		"type": kind, "envelope_id": f.id, "payload": payload,
		"retry_attempt": retry, "accepts_response_payload": kind != "events_api",
	})
	return f
}

func (s *Server) announce(event object) { s.announceAgain(event, 0) }

// announceAgain repeats an event until it is acknowledged, though seconds
// apart where Slack takes minutes. One with no socket to go to is dropped.
func (s *Server) announceAgain(event object, retry int) {
	if s.eventsOff {
		return
	}
	f := s.dispatch("events_api", object{"type": "event_callback", "team_id": Team, "event": event}, retry)
	if f == nil {
		return
	}
	time.AfterFunc(ackTime, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.unacked[f.id] != nil && retry < retries {
			s.announceAgain(event, retry+1)
		}
		delete(s.unacked, f.id)
	})
}

// SetEvents switches the app's event subscriptions off or on. While they are
// off, sockets stay open and carry commands, presses and forms, but no events.
func (s *Server) SetEvents(on bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.eventsOff = !on
}

// Unacked returns how many envelopes await their acknowledgement.
func (s *Server) Unacked() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.unacked)
}

// AwaitAcked waits for the acknowledgement of each event sent so far. No command may be under way.
func (s *Server) AwaitAcked(ctx context.Context) error {
	s.mu.Lock()
	waiting := slices.Collect(maps.Values(s.unacked))
	s.mu.Unlock()
	for _, acked := range waiting {
		select {
		case <-acked:
		case <-time.After(ackTime):
			return errors.New("an event was not acknowledged in time")
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// Deliver sends any envelope at all, and waits for its acknowledgement.
func (s *Server) Deliver(ctx context.Context, kind string, payload map[string]any) error {
	s.mu.Lock()
	f := s.dispatch(kind, payload, 0)
	s.mu.Unlock()
	_, err := s.await(ctx, f)
	return err
}

// await waits for an envelope's acknowledgement, and returns its payload. Call it without the lock.
func (s *Server) await(ctx context.Context, f *pendingEnvelope) ([]byte, error) {
	if f == nil {
		return nil, errors.New("dispatch_failed: the app is not connected")
	}
	err := errors.New("operation_timeout: the app did not respond")
	select {
	case payload := <-f.acked:
		return payload, nil
	case <-f.socket.gone:
	case <-time.After(ackTime):
	case <-ctx.Done():
		err = ctx.Err()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unacked[f.id] == nil {
		return <-f.acked, nil
	}
	delete(s.unacked, f.id)
	return nil, err
}
