package rig

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/chat"
)

// Poll calls done repeatedly until it reports true, and fails the test if that takes too long.
func Poll(t testing.TB, what string, done func() bool) {
	t.Helper()
	deadline := time.Now().Add(Timeout)
	for wait := 5 * time.Millisecond; !done(); wait = min(2*wait, 100*time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(wait)
	}
}

func (p *Process) get(path string) (status int, body string) {
	p.t.Helper()
	_, address, _ := strings.Cut(p.AwaitLog("serving /healthz"), "address=")
	resp, err := (&http.Client{Timeout: Timeout}).Get("http://" + address + path)
	if err != nil {
		p.t.Fatalf("%v\n%s", err, p)
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	Must(p.t, err)
	return resp.StatusCode, string(data)
}

// AwaitHealth waits until /healthz answers with status and holds text.
func (p *Process) AwaitHealth(status int, text string) {
	p.t.Helper()
	Poll(p.t, "/healthz to say "+text, func() bool {
		got, body := p.get("/healthz")
		return got == status && strings.Contains(body, text)
	})
}

// Metrics holds the values of /metrics, by name and labels.
type Metrics map[string]float64

// Metrics scrapes /metrics.
func (p *Process) Metrics() Metrics {
	p.t.Helper()
	status, body := p.get("/metrics")
	if status != http.StatusOK {
		p.t.Fatalf("/metrics answers %d: %s", status, body)
	}
	m := Metrics{}
	for line := range strings.Lines(body) {
		if !strings.HasPrefix(line, "#") {
			space := strings.LastIndex(line, " ")
			value, err := strconv.ParseFloat(strings.TrimSpace(line[space:]), 64)
			Must(p.t, err)
			m[line[:space]] = value
		}
	}
	return m
}

// Sum adds up the values whose names and labels start with prefix.
func (m Metrics) Sum(prefix string) (sum float64) {
	for name, value := range m {
		if strings.HasPrefix(name, prefix) {
			sum += value
		}
	}
	return sum
}

// State returns the state of the process's connection to a site.
func (p *Process) State(s *Site) chat.State {
	p.t.Helper()
	return chat.State(p.Metrics()[`agon_platform_state{platform="`+s.Name+`"}`])
}

// AwaitReady waits until the process has caught up on each site.
func (p *Process) AwaitReady(sites ...*Site) {
	p.t.Helper()
	for _, s := range sites {
		Poll(p.t, s.Name+" to be ready", func() bool { return p.State(s) == chat.Ready })
	}
}
