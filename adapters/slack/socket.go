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
	ackTime     = 3 * time.Second  // the time that Slack allows for an acknowledgement
	usualQuiet  = 30 * time.Second // a socket that is silent for longer is treated as dead
	largestAck  = 20 << 10         // Slack needs each acknowledgement in a single frame
	largestRead = 8 << 20
)

// An envelope is anything that Slack sends down a socket.
type envelope struct {
	Type    string          `json:"type"`
	ID      string          `json:"envelope_id"`
	Payload json.RawMessage `json:"payload"`
	Reason  string          `json:"reason"`          // set in a disconnect envelope
	Sockets int             `json:"num_connections"` // set in a hello envelope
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
	unanswered atomic.Int32 // pings sent since anything was received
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
		err = hello.disconnectError()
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

// next returns the next envelope. A frame that is not JSON gives an envelope with no type.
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

// probe pings until ctx ends. It calls doubt(true) when pings go unanswered, and doubt(false) when
// answers resume. That takes at most eight seconds, less than the bot waits after a deadline, so an
// assignment does not close while a turn is stuck in a dead socket.
func (s *socket) probe(ctx context.Context, doubt func(bool)) {
	const pingsInQuiet, tolerated = 15, 3
	doubted := false
	defer func() {
		if doubted {
			doubt(false)
		}
	}()
	for pace.Sleep(ctx, s.quiet/pingsInQuiet) == nil {
		unanswered := s.unanswered.Add(1)
		if mute := unanswered > tolerated; mute != doubted {
			doubted = mute
			doubt(mute)
		}
		_ = s.conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(ackTime)) // a failure shows as silence
	}
}

func (s *socket) ack(id string, r *response) {
	s.writing.Lock()
	defer s.writing.Unlock()
	_ = s.conn.SetWriteDeadline(time.Now().Add(ackTime)) // gorilla only stores the deadline, so this cannot fail
	if s.conn.WriteJSON(struct {
		ID      string    `json:"envelope_id"`
		Payload *response `json:"payload,omitempty"`
	}{id, r}) != nil {
		s.conn.Close() // the socket's reader then reports the failure
	}
}

// disconnectError returns the error that explains a disconnect envelope.
func (e envelope) disconnectError() error {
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
