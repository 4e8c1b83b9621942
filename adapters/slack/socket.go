package slack

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"github.com/agon-chat/agon/adapters/internal/pace"
	"github.com/agon-chat/agon/bot/chat"
)

const (
	ackTime     = 3 * time.Second  // what Slack allows
	usualQuiet  = 30 * time.Second // a socket mute for longer is dead
	largestAck  = 20 << 10         // Slack wants each in a single frame
	largestRead = 8 << 20
)

// An envelope is anything that Slack sends down a socket.
type envelope struct {
	Type    string          `json:"type"`
	ID      string          `json:"envelope_id"`
	Payload json.RawMessage `json:"payload"`
	Reason  string          `json:"reason"`          // of a disconnect
	Sockets int             `json:"num_connections"` // in a hello
}

// A response is what an acknowledgement may carry: text for a command, or
// field errors for a form.
type response struct {
	Text   string            `json:"text,omitempty"`
	Action string            `json:"response_action,omitempty"`
	Errors map[string]string `json:"errors,omitempty"`
}

// A socket is one Socket Mode connection.
type socket struct {
	conn       *websocket.Conn
	quiet      time.Duration
	others     int // sockets that the app already had
	writing    sync.Mutex
	unanswered atomic.Int32 // pings since anything was heard
}

// dial opens a socket and waits for Slack's greeting.
func (a *Adapter) dial(ctx context.Context) (*socket, error) {
	address, err := a.socketURL(ctx)
	if err != nil {
		return nil, err
	}
	if !a.transport.trusts(address) {
		return nil, errors.New("the socket on offer is not on one of Slack's hosts")
	}
	dialer := websocket.Dialer{Proxy: http.ProxyFromEnvironment, HandshakeTimeout: 10 * time.Second, WriteBufferSize: largestAck}
	conn, _, err := dialer.DialContext(ctx, address, http.Header{"Origin": {"https://api.slack.com"}}) //nolint:bodyclose // gorilla owns the body
	if err != nil {
		return nil, withoutURL(err)
	}
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	s := &socket{conn: conn, quiet: pace.Silence(ctx, usualQuiet)}
	conn.SetReadLimit(largestRead)
	pong := conn.PingHandler()
	conn.SetPongHandler(func(string) error { return s.expectMore() })
	conn.SetPingHandler(func(data string) error { return errors.Join(s.expectMore(), pong(data)) })

	hello, err := s.next()
	if err == nil && hello.Type != "hello" {
		err = hello.farewell()
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	s.others = hello.Sockets - 1
	return s, nil
}

func (s *socket) expectMore() error {
	s.unanswered.Store(0)
	return s.conn.SetReadDeadline(time.Now().Add(s.quiet))
}

// next returns the next envelope. One that is not JSON has no type.
func (s *socket) next() (e envelope, err error) {
	if err := s.expectMore(); err != nil {
		return e, err
	}
	_, data, err := s.conn.ReadMessage()
	if err == nil {
		_ = json.Unmarshal(data, &e) // whatever was understood is enough to acknowledge it
	}
	return e, err
}

// probe pings until ctx ends, so that a quiet socket can be told from a dead
// one, and says when the socket falls under doubt or is cleared. With a ping
// every two seconds that takes at most eight, less than the bot waits after a
// deadline: a close must not overtake a turn that is stuck in a dead socket.
func (s *socket) probe(ctx context.Context, doubt func(bool)) {
	const pingsInQuiet, tolerated = 15, 3
	doubted := false
	defer func() {
		if doubted {
			doubt(false)
		}
	}()
	for pace.Sleep(ctx, s.quiet/pingsInQuiet) == nil {
		if mute := s.unanswered.Add(1) > tolerated; mute != doubted {
			doubted = mute
			doubt(mute)
		}
		_ = s.conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(ackTime)) // a failure shows as silence
	}
}

func (s *socket) ack(id string, r *response) {
	s.writing.Lock()
	defer s.writing.Unlock()
	_ = s.conn.SetWriteDeadline(time.Now().Add(ackTime)) // gorilla only notes it
	if s.conn.WriteJSON(struct {
		ID      string    `json:"envelope_id"`
		Payload *response `json:"payload,omitempty"`
	}{id, r}) != nil {
		s.conn.Close() // the reader then reports it
	}
}

// farewell explains a disconnect envelope.
func (e envelope) farewell() error {
	switch e.Reason {
	case "link_disabled":
		return &setupError{chat.Finding{
			Subject: "Slack Socket Mode",
			Detail:  "it is switched off",
			Fix:     "Switch it on under Socket Mode at https://api.slack.com/apps, and start Agon again.",
		}}
	case "too_many_websockets":
		return errors.New("the app has too many sockets open: stop other copies that use its token")
	}
	return fmt.Errorf("Slack ended the socket (%s)", e.Reason)
}
