package api_test

import (
	"bytes"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
)

const contests = root + "/contests"

func TestWhatEndsAToken(t *testing.T) {
	for name, end := range map[string]func(*webtest.Site){
		"its holder":    func(s *webtest.Site) { s.Person("ana").Do("/challenge account token end").Says("no token") },
		"a new link":    func(s *webtest.Site) { s.Teacher().Do("/challenge-admin roster invite @ana").Says("tokens") },
		"half a year":   func(s *webtest.Site) { s.Jump(151 * 24 * time.Hour) },
		"their erasure": func(s *webtest.Site) { s.Teacher().Do("/challenge-admin erase @ana"); s.Teacher().Press("Erase") },
	} {
		t.Run(name, func(t *testing.T) {
			s := webtest.NewClass(t)
			ana := s.Person("ana")
			clients := []*webtest.Client{fromChat(t, s, ana), fromSite(t, s, s.SignIn(ana)), fromSite(t, s, s.Open(s.Invited("Ana")))}
			for _, c := range clients {
				c.Get(contests).Is(http.StatusOK)
			}
			end(s)
			for _, c := range clients {
				refused(t, c.Get(contests), http.StatusUnauthorized, "has been ended")
			}
		})
	}
}

func TestATokenIsShownOnceAndStoredHashed(t *testing.T) {
	s := webtest.NewClass(t)
	browser := s.SignIn(s.Person("ana"))
	token := tokenIn(t, browser.Post("/account/token", "course", "1", "once", "a").Body)
	text := strings.TrimPrefix(token, "agon_")
	page := browser.Post("/account/token", "course", "1", "once", "a").Says("only once").Lacks("agon_")
	browser.Get("/courses/1/mydata").Says(`"token"`).Lacks(text)
	s.Stranger().Post("/login/" + text).Is(http.StatusNotFound)
	bearing(s, "agon_"+strings.TrimPrefix(s.Invited("Ana"), "/login/")).Get(contests).Is(http.StatusUnauthorized)
	bearing(s, token).Get("/account").Is(http.StatusUnauthorized)

	if bytes.Contains(s.Backup(), []byte(text)) {
		t.Error("the store has the token")
	}

	id := page.Find(`name="token" value="(\w+)"`)
	s.SignIn(s.Person("ben")).Post("/account/token/end", "course", "1", "token", id)
	bearing(s, token).Get(contests).Is(http.StatusOK)
	browser.Post("/account/token/end", "course", "1", "token", id).Says("no longer works")
	bearing(s, token).Get(contests).Is(http.StatusUnauthorized)
}

func TestATokenReachesNoFurtherThanItsSignIn(t *testing.T) {
	s := webtest.NewClass(t)
	const grades = root + "/exports/grades"
	asStudent := fromChat(t, s, s.Person("ana"))
	s.Teacher().Do("/challenge-admin staff add @ana")
	byRosterLink := s.Open(s.Invited("Ana"))
	asTeacher := fromChat(t, s, s.Person("ana"))
	asTeacher.Get(grades).Is(http.StatusOK)
	asStudent.Get(grades).Is(http.StatusForbidden)
	fromSite(t, s, byRosterLink).Get(grades).Is(http.StatusForbidden)
	byRosterLink.Post("/account/token", "course", "2").Is(http.StatusNotFound)

	s.Teacher().Do("/challenge-admin staff remove @ana")
	asTeacher.Get(grades).Is(http.StatusForbidden)

	ben := fromChat(t, s, s.Person("ben"))
	s.Teacher().Do("/challenge-admin roster unlink @ben")
	refused(t, ben.Get(contests), http.StatusForbidden, "no longer admits you")

	s.Jump(149 * 24 * time.Hour)
	late := fromSite(t, s, byRosterLink)
	late.Get(contests).Is(http.StatusOK)
	s.Jump(2 * 24 * time.Hour)
	late.Get(contests).Is(http.StatusUnauthorized)
}

func TestTokensAreLimited(t *testing.T) {
	s := webtest.NewClass(t)
	for range 10 {
		fromChat(t, s, s.Person("ana"))
	}
	s.Person("ana").Do("/challenge account token").Says("10 tokens").Lacks("agon_")
	s.SignIn(s.Person("ana")).Post("/account/token", "course", "1").Says("10 tokens").Lacks("agon_")
}

func TestBrowserMakesAToken(t *testing.T) {
	s := webtest.NewClass(t)
	s.Browser(s.SignIn(s.Person("ana"))).Go("/account").Follow("Make a token").Sees("Copy it now").Check("token")
}
