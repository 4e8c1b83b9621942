// Package webtest serves the site of a whole bot on loopback, and visits it with plain HTTP or with Chromium:
//
//	s := webtest.NewClass(t)
//	ana := s.SignIn(s.Person("ana"))
//	ana.Post("/courses/1/dialogues/week3/start").Says("Where would you begin?")
//	s.Browser(ana).Go("/courses/1").Check("overview")
package webtest

import (
	"cmp"
	_ "embed"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/app/scripted"
)

// A Site is a bottest.World, with a scripted model, whose site is being served.
type Site struct {
	*bottest.World
	URL   string
	Model *scripted.Model

	t       testing.TB
	server  *httptest.Server
	handler atomic.Pointer[http.Handler] // nil while the site is down
}

// New starts a site with no course. It fills in the configuration's URL, if that is empty, and its Agent.
func New(t testing.TB, cfg bot.Config) *Site {
	t.Helper()
	s := &Site{t: t, Model: new(scripted.Model)}
	s.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		handler := s.handler.Load()
		if handler == nil {
			panic(http.ErrAbortHandler)
		}
		(*handler).ServeHTTP(w, r)
	}))
	t.Cleanup(s.server.Close)
	s.URL = s.server.URL
	cfg.URL, cfg.Agent = cmp.Or(cfg.URL, s.URL), s.Model
	s.World = bottest.New(t, cfg)
	s.Serve(s.Bot.Handler())
	return s
}

// Serve has a handler answer at the site's address.
func (s *Site) Serve(handler http.Handler) { s.handler.Store(&handler) }

// Down cuts every connection, and each new one until [Site.Restart].
func (s *Site) Down() {
	s.handler.Store(nil)
	s.server.CloseClientConnections()
	s.server.Client().CloseIdleConnections()
}

// Restart stops the bot, cutting short its jobs and connections, and serves another on the same store.
func (s *Site) Restart() {
	s.t.Helper()
	s.Down()
	s.World.Restart()
	s.Serve(s.Bot.Handler())
}

//go:embed class.yaml
var classFile string

// NewClass starts a site with two courses.
//
// Course 1 is class.yaml. It has "teacher", the assistant "tia", and a roster of "ana", "ben" and Cai, who has never come.
// Ana has a graded attempt at week1, one under way in chat at week2, and an entry in the cup. Course 2 has the teacher "outsider".
func NewClass(t testing.TB) *Site {
	t.Helper()
	s := New(t, bot.Config{})
	teacher, ana := s.Teacher(), s.Person("ana")
	teacher.Do("/challenge-admin apply", bottest.File{Name: "class.yaml", Data: classFile})
	teacher.Do("/challenge-admin roster upload", bottest.File{Name: "roster.csv", Data: "Name,Email\nAna Lima,ana@example.edu\nBen Okafor,ben@example.edu\nCai Wen,cai@example.edu\n"})
	teacher.Do("/challenge-admin staff add @tia role=assistant").Says("assistant")
	s.Outsider().Do("/challenge-admin contest away challenges=1 cases=4")

	ana.Do("/challenge start week1")
	ana.Say("The night bus should stay, because its riders have no other way home.")
	ana.Say("The hill families would object, but most of them can share their cars.").Says("Score")
	ana.Do("/challenge start week2")
	ana.Say("An exam is the same for everyone, whatever help they have at home.")
	ana.Do("/challenge submit cup/1 else: wait")
	return s
}

// Outsider returns the teacher of course 2, in its channel.
func (s *Site) Outsider() bottest.Person {
	p := s.Person("outsider").In("elsewhere")
	p.User.Admin = true
	return p
}

var linkPattern = regexp.MustCompile(`/login/[A-Z0-9]+`)

// Link returns the path of the first sign-in link in some text.
func (s *Site) Link(text string) string {
	s.t.Helper()
	link := linkPattern.FindString(text)
	if link == "" {
		s.t.Fatalf("there is no link in:\n%s", text)
	}
	return link
}

// SignIn signs a person in with a link from chat.
func (s *Site) SignIn(p bottest.Person) *Client {
	s.t.Helper()
	return s.Open(s.Link(p.Do("/challenge web").String()))
}

// Invited returns the path of a new roster link for someone on course 1's roster.
func (s *Site) Invited(name string) string {
	s.t.Helper()
	_, row, _ := strings.Cut(string(s.Teacher().Do("/challenge-admin roster invite").File(".csv")), name)
	return s.Link(row)
}

// Operator signs the operator in.
func (s *Site) Operator() *Client {
	s.t.Helper()
	link, err := s.Bot.OperatorLink(s.t.Context(), true)
	if err != nil {
		s.t.Fatal(err)
	}
	return s.Open(s.Link(link))
}

// Open signs in with a link.
func (s *Site) Open(link string) *Client {
	s.t.Helper()
	c := s.Stranger()
	c.Post(link).Is(http.StatusOK)
	return c
}
