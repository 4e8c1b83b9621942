package crash

import (
	"io"
	"net"
	"net/url"
	"sync"
	"testing"

	"github.com/agon-chat/agon/adapters/internal/e2e/rig"
)

// A proxy forwards connections to the test's database, and can cut them.
type proxy struct {
	url string // the database's, by way of the proxy

	mu    sync.Mutex
	cut   bool
	conns []net.Conn
}

func startProxy(t *testing.T, database string) *proxy {
	u, err := url.Parse(database)
	rig.Must(t, err)
	if u.Port() == "" {
		t.Skip("AGON_TEST_POSTGRES names no TCP port to put a proxy before")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	rig.Must(t, err)
	target := u.Host
	u.Host = listener.Addr().String()
	p := &proxy{url: u.String()}
	t.Cleanup(func() {
		listener.Close()
		p.setCut(true)
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			p.join(client, target)
		}
	}()
	return p
}

func (p *proxy) join(client net.Conn, target string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cut {
		client.Close()
		return
	}
	server, err := net.Dial("tcp", target)
	if err != nil {
		client.Close()
		return
	}
	p.conns = append(p.conns, client, server)
	go relay(client, server)
	go relay(server, client)
}

func relay(to, from net.Conn) {
	_, _ = io.Copy(to, from) // however it ends, the other side is to see an end
	to.Close()
}

// setCut breaks every connection and refuses new ones, or ends that.
func (p *proxy) setCut(cut bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut = cut
	if cut {
		for _, conn := range p.conns {
			conn.Close()
		}
		p.conns = nil
	}
}
