package web_test

import (
	"bufio"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/bot/internal/core"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/web"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
	"github.com/agon-chat/agon/internal/base/pgtest"
	"github.com/agon-chat/agon/store"
)

func TestHeadersAndCookies(t *testing.T) {
	t.Parallel()
	s := webtest.New(t, bot.Config{URL: "https://agon.example.edu"})
	link, _ := s.Bot.OperatorLink(t.Context(), true)
	if !strings.HasPrefix(link, "https://agon.example.edu/login/") {
		t.Errorf("the link is %s", link)
	}
	c := s.Stranger()
	c.HTTP.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	cookie, err := http.ParseSetCookie(c.Post(s.Link(link)).Is(http.StatusSeeOther).Header.Get("Set-Cookie"))
	if err != nil || !cookie.HttpOnly || !cookie.Secure || cookie.SameSite != http.SameSiteLaxMode || cookie.Name != "__Host-agon" {
		t.Errorf("the cookie is %v, %v", cookie, err)
	}
	for _, path := range []string{"/", "/login", "/nowhere", "/static/old/site.css", "/static/old/"} {
		h := c.Get(path).Header
		policy := h.Get("Content-Security-Policy")
		if !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") ||
			h.Get("Cache-Control") != "no-store" || h.Get("Referrer-Policy") != "same-origin" {
			t.Errorf("%s has the headers %v", path, h)
		}
	}
}

func TestAFormFromAnotherSiteIsRefused(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	for header, value := range map[string]string{"Sec-Fetch-Site": "same-site", "Origin": "https://other.example"} {
		ana := s.SignIn(s.Person("ana"))
		ana.Header.Set(header, value)
		ana.Post("/logout").Is(http.StatusForbidden).Says("from another site")
		ana.Get("/account").Is(http.StatusOK)
	}
}

func TestLimits(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	ana, ben := s.SignIn(s.Person("ana")), s.SignIn(s.Person("ben"))
	ana.Post(cup+"/submit", "program", strings.Repeat("x", 1<<20)).Is(http.StatusRequestEntityTooLarge).Says("1 MiB")

	link, stranger := s.Invited("Cai"), s.Stranger()
	for range 20 {
		stranger.Post("/login/WRONG").Is(http.StatusNotFound)
	}
	stranger.Header.Set("X-Forwarded-For", "192.0.2.1") // which no trusted proxy has set
	stranger.Post("/login/WRONG").Is(http.StatusTooManyRequests)
	s.Open(link)

	s.Wait(time.Minute)
	for range 30 {
		ana.Post("/courses/1/alias", "alias", "Heron").Is(http.StatusOK)
	}
	ana.Post("/courses/1/alias", "alias", "Egret").Is(http.StatusTooManyRequests).Says("30 commands").Find(`value="(Egret)"`)
	for range 300 {
		ana.Get("/login")
	}
	ana.Get("/account").Is(http.StatusTooManyRequests)
	ben.Get("/account").Is(http.StatusOK)

	for range 12 {
		listen(t, ben, s.URL)
	}
	ben.Get("/courses/1/events").Is(http.StatusTooManyRequests)
}

// listen opens course 1's stream of events. The function that it returns waits for the next event.
// It uses a bare connection, which adds little to the memory that a benchmark measures.
func listen(t testing.TB, c *webtest.Client, site string) (next func()) {
	t.Helper()
	request := httptest.NewRequest(http.MethodGet, site+"/courses/1/events", nil)
	request.Header.Set("Accept-Encoding", "gzip")
	request.AddCookie(c.HTTP.Jar.Cookies(request.URL)[0])
	connection, err := net.Dial("tcp", request.Host)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { connection.Close() })
	if err := request.Write(connection); err != nil {
		t.Fatal(err)
	}
	response, err := http.ReadResponse(bufio.NewReaderSize(connection, 256), request) //nolint:bodyclose // its connection is closed
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatalf("the stream: %v, %v", response, err)
	}
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(make([]byte, 64), 64)
	next = func() {
		for lines.Scan() {
			if strings.HasPrefix(lines.Text(), "data:") {
				return
			}
		}
		t.Errorf("the stream has ended: %v", lines.Err())
	}
	next()
	return next
}

func TestAPageViewWritesNothing(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	ana, link := s.SignIn(s.Person("ana")), s.Invited("Cai")
	ana.Get("/lti/jwks") // which is no page, and makes the tool's key at its first use
	s.Settle()
	committed := s.Store.Watch(t.Context())
	ana.Get(link).Is(http.StatusOK)
	for _, route := range web.Routes(core.New(core.Config{})) {
		if method, path := pathFor(route.Pattern); method == http.MethodGet {
			ana.Get(path)
		}
	}
	if len(committed) > 0 {
		t.Error("a page view wrote to the store")
	}
}

func TestAnyReplicaServesAnyPage(t *testing.T) {
	t.Parallel()
	location := pgtest.URL(t)
	open := func() *store.DB {
		db, err := store.Open(t.Context(), location)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { db.Close() })
		return db
	}
	first := webtest.New(t, bot.Config{Store: open()})
	first.Teacher().Do("/challenge-admin apply", bottest.File{Name: "c.yaml", Data: `
templates: [{id: bus, title: Bus, type: socratic, scenario: "Which?"}]
assignments: [{id: week1, template: bus}]`})
	ana := first.SignIn(first.Person("ana"))

	// The second replica has no chat platform. Cookies ignore ports, so the client serves for both.
	second := bot.New(bot.Config{Store: open(), URL: first.URL, Now: first.Now, Agent: first.Model})
	server := httptest.NewServer(second.Handler())
	var running sync.WaitGroup
	running.Go(func() { second.Run(t.Context()) }) //nolint:errcheck // it has no platform to fail
	t.Cleanup(func() {
		running.Wait()
		server.Close()
	})

	next := listen(t, ana, server.URL)
	ana.Post(week1 + "/start")
	first.Serve(second.Handler())
	for next(); !t.Failed() && !strings.Contains(ana.Get(week1).Body, "Where would you begin?"); {
		next()
	}
}

func TestWhatStaffDoAndReadIsAudited(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	teacher := s.SignIn(s.Teacher())
	teacher.Post("/courses/1/invite", "name", "Dr Ito", "email", "ito@example.edu").Is(http.StatusOK)

	read := func(r *page.Request) error {
		r.About("ana")
		return r.Send("text/plain", []byte("her work"))
	}
	cfg := page.Config{Env: &course.Env{SiteURL: s.URL}, View: s.Store.View, Update: s.Store.Update, Now: s.Now, Log: slog.Default()}
	s.Serve(page.Serve(cfg, []page.Route{{Pattern: "GET " + page.InCourse + "/work", Who: page.Staff, Handle: read, Action: "read work"}}))
	teacher.Get("/courses/1/work").Says("her work")
	s.Teacher().Do("/challenge-admin course audit").Says("staff invite", "Dr Ito", "read work", "Ana Lima")
}
