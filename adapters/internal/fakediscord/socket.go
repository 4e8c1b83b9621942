package fakediscord

import (
	"encoding/json"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"
)

// pingEvery keeps a healthy socket from ever falling silent, so that a test can shorten the adapter's
// time-out to well under a heartbeat.
const pingEvery = 50 * time.Millisecond

type frame struct {
	Op   int             `json:"op"`
	Data json.RawMessage `json:"d"`
	Seq  int             `json:"s,omitempty"`
	Type string          `json:"t,omitempty"`

	closeCode int // if set, the frame closes the socket
}

// A socket writes from a queue, so that a stalled bot stalls nobody else.
type socket struct {
	conn *websocket.Conn
	mute atomic.Bool // half-open: nothing passes
	wake chan struct{}

	mu    sync.Mutex
	queue []frame

	session *session // guarded by the Server's lock
}

func (k *socket) send(f frame) {
	k.mu.Lock()
	k.queue = append(k.queue, f)
	k.mu.Unlock()
	select {
	case k.wake <- struct{}{}:
	default:
	}
}

func (k *socket) close(code int) { k.send(frame{closeCode: code}) }

func (k *socket) cut() { k.conn.Close() }

// write runs until done closes. A failed write needs no handling, since the
// reader fails too.
func (k *socket) write(done <-chan struct{}) {
	pings := time.NewTicker(pingEvery)
	defer pings.Stop()
	for {
		select {
		case <-done:
			return
		case <-pings.C:
			if !k.mute.Load() {
				_ = k.conn.WriteMessage(websocket.PingMessage, nil)
			}
		case <-k.wake:
			k.flush()
		}
	}
}

func (k *socket) flush() {
	k.mu.Lock()
	queue := k.queue
	k.queue = nil
	k.mu.Unlock()
	for _, f := range queue {
		switch {
		case k.mute.Load():
		case f.closeCode != 0:
			_ = k.conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(f.closeCode, ""))
		default:
			_ = k.conn.WriteJSON(f)
		}
	}
}

func encode(o any) json.RawMessage {
	data, err := json.Marshal(o)
	if err != nil {
		panic(err)
	}
	return data
}
