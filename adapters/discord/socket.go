package discord

import (
	"context"
	"errors"
	"net"
	"time"
)

// A socket watches the connection that discordgo dials and does not expose. It reports at once when
// the connection dies or falls silent, and can cut it without the close frame that would end the
// session.
type socket struct {
	life    context.Context
	cut     context.CancelCauseFunc
	silence time.Duration
}

// probes are TCP keep-alives that detect a lost network within eight seconds, less than the bot waits
// after a deadline. Heartbeats are too far apart for that, and discordgo offers no way to ping. A
// false alarm costs only a Resume.
var probes = net.KeepAliveConfig{Enable: true, Idle: 3 * time.Second, Interval: time.Second, Count: 5}

func newSocket(ctx context.Context, silence time.Duration) *socket {
	life, cut := context.WithCancelCause(ctx)
	return &socket{life: life, cut: cut, silence: silence}
}

func (s *socket) done() <-chan struct{} { return s.life.Done() }

func (s *socket) cause() error { return context.Cause(s.life) }

func (s *socket) dial(_ context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: openTimeout / 2, KeepAliveConfig: probes}
	conn, err := dialer.DialContext(s.life, network, address)
	if err != nil {
		return nil, err
	}
	context.AfterFunc(s.life, func() { conn.Close() })
	return watchedConn{conn, s}, nil
}

type watchedConn struct {
	net.Conn
	socket *socket
}

func (c watchedConn) Read(p []byte) (n int, err error) {
	err = c.SetReadDeadline(time.Now().Add(c.socket.silence))
	if err == nil {
		n, err = c.Conn.Read(p)
	}
	if err != nil {
		c.socket.cut(err)
		c.Conn.Close() // before discordgo can send a close frame, which would end the session
	}
	return n, err
}

func (c watchedConn) Close() error {
	c.socket.cut(errors.New("Discord ended the connection"))
	return c.Conn.Close()
}
