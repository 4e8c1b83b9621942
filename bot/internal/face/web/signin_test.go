package web_test

import (
	"bytes"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
)

func TestALinkFromChatWorksOnceAndOnlyByItsButton(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	heard := s.Person("ana").Do("/challenge web")
	if d := heard.Posts[0].Delivery; !d.Confidential || d.To.User != "ana" {
		t.Errorf("the link went to %+v", d)
	}
	link, c := s.Link(heard.String()), s.Stranger()
	c.Get(link).Says("Sign in as ana")
	c.Get("/").Is(http.StatusUnauthorized).Says("/challenge web")
	c.Post(link).Says("Reasoning Well", "The night bus")
	s.Stranger().Post(link).Is(http.StatusGone).Says("has been used", "/challenge web")

	late := s.Link(s.Person("ana").Do("/challenge web").String())
	s.Wait(10 * time.Minute)
	s.Stranger().Post(late).Is(http.StatusGone).Says("has expired", "/challenge web")

	s.Jump(signin.SessionLife)
	c.Get("/").Is(http.StatusUnauthorized)
}

func TestNoTokenIsStoredAndNoneServesAsAnotherKind(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	link, ana := s.Invited("Cai"), s.SignIn(s.Person("ana"))
	address, _ := url.Parse(s.URL)
	session, token := ana.HTTP.Jar.Cookies(address)[0].Value, strings.TrimPrefix(link, "/login/")

	data := s.Backup()
	if !bytes.Contains(data, []byte("Cai Wen")) || bytes.Contains(data, []byte(session)) || bytes.Contains(data, []byte(token)) {
		t.Error("the backup has a token, or cannot be searched")
	}
	c := s.Stranger()
	c.Post("/login/" + session).Is(http.StatusNotFound)
	c.Header.Set("Cookie", "agon="+token)
	c.Get("/").Is(http.StatusUnauthorized)
}

func TestARosterLinkReachesOneCourseAsAStudent(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	s.Outsider().Do("/challenge-admin apply", bottest.File{Name: "c.yaml", Data: `
title: Secret Seminar
templates: [{id: x, title: Hidden topic, type: socratic, scenario: "Why?"}]
assignments: [{id: x, template: x}]`})
	s.Person("ana").In("elsewhere").Do("/challenge start x").Says("Hidden topic")
	s.Teacher().Do("/challenge-admin staff add @ana")

	c := s.Open(s.Invited("Ana"))
	c.Get(week1 + "/report").Says("its riders have no other way home")
	c.Post(week2 + "/resume").Says("An exam is the same for everyone").Lacks("Hidden topic")
	c.Get("/").Lacks("Secret Seminar")
	c.Get("/account").Says("Student", "one course only").Lacks("Secret Seminar", "Teacher")
	c.Get("/courses/1/mydata").Lacks("Secret Seminar", "Hidden topic")
	c.Get("/courses/2").Is(http.StatusNotFound)
	c.Get("/courses/1/invite").Is(http.StatusForbidden)
	s.Open(s.Link(c.Post("/account/link").Find(`value="(http[^"]*)"`))).Get("/courses/2").Is(http.StatusNotFound)

	fromChat := s.SignIn(s.Person("ana"))
	fromChat.Get("/").Says("Secret Seminar", "Reasoning Well")
	fromChat.Get("/courses/1/invite").Is(http.StatusOK)
}

func TestANewRosterLinkEndsTheOldOnes(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	first, second := s.Invited("Cai"), s.Invited("Cai")
	c := s.Open(first)
	s.Open(first)
	s.Open(second)
	c.Post(week1 + "/start")

	fresh := s.Link(s.Teacher().Do("/challenge-admin roster invite cai@example.edu").String())
	c.Get("/").Is(http.StatusUnauthorized)
	s.Stranger().Get(second).Is(http.StatusNotFound).Says("ask your teacher")
	c = s.Open(fresh)
	c.Get(week1).Says("Where would you begin?")

	s.Teacher().Do("/challenge-admin erase cai@example.edu")
	s.Teacher().Press("Erase")
	c.Get("/").Is(http.StatusUnauthorized)
	s.Stranger().Get(fresh).Is(http.StatusNotFound)
}

func TestTheTeacherJoinsAChatLoginToARosterLink(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	link := s.Invited("Cai")
	c := s.Open(link)
	c.Post(c.Post(week1+"/start").Find(turnAction), "text", "The night bus.")
	s.Person("wen").Do("/challenge resume week1").Says("for those on its roster")

	s.Teacher().Do("/challenge-admin roster link @wen cai@example.edu").Says("Cai Wen")
	s.Person("wen").Do("/challenge resume week1").Says("I have weighed your answer 1.")
	c.Get(week1).Says("under way in chat")
	c.Get("/account").Lacks("wen<")

	s.Teacher().Do("/challenge-admin roster unlink @wen")
	s.Person("wen").Do("/challenge report week1").Says("for those on its roster")
	c.Get("/").Is(http.StatusUnauthorized)
	s.Open(link).Get(week1).Says("The night bus.")
}

func TestRolesAreReadOnEachRequest(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	tia := s.SignIn(s.Person("tia"))
	tia.Get("/courses/1").Is(http.StatusOK)
	s.Teacher().Do("/challenge-admin staff remove @tia")
	tia.Get("/courses/1").Is(http.StatusNotFound)

	admin := s.Person("admin")
	admin.User.Admin = true
	admin.In("elsewhere").Do("/challenge list")
	c := s.SignIn(admin)
	c.Get("/courses/1/invite").Is(http.StatusOK)
	c.Get("/courses/2/invite").Is(http.StatusForbidden)
	s.Wait(24 * time.Hour)
	c.Get("/courses/1/invite").Is(http.StatusNotFound)
}

func TestACourseForAnyoneIsNotOpenToOtherSpaces(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	s.Teacher().Do("/challenge-admin course set members=anyone")
	s.SignIn(s.Person("far").InSpace("another")).Get("/courses/1").Is(http.StatusNotFound)
}

func TestSessionsAreEndedFromTheAccountPage(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	phone, laptop, ben := s.SignIn(s.Person("ana")), s.SignIn(s.Person("ana")), s.SignIn(s.Person("ben"))
	id := laptop.Get("/account").Find(`name="session" value="(\w+)"`)
	ben.Post("/account/end", "session", id)
	phone.Get("/").Is(http.StatusOK)
	laptop.Post("/account/end", "session", id).Says("That browser is signed out.")
	phone.Get("/").Is(http.StatusUnauthorized)
	laptop.Post("/logout").Says("You are signed out.")
	laptop.Get("/").Is(http.StatusUnauthorized)
}

func TestTheOperatorStartsCoursesAndInvitesTeachers(t *testing.T) {
	t.Parallel()
	s := webtest.New(t, bot.Config{Admins: []chat.UserID{"operator"}})
	link, _ := s.Bot.OperatorLink(t.Context(), false)
	op := s.Open(s.Link(link))
	if again, err := s.Bot.OperatorLink(t.Context(), false); again != "" || err != nil {
		t.Errorf("a second link unasked: %q, %v", again, err)
	}
	op.Post("/operator", "title", "Logic <b>", "timezone", "Mars").Is(http.StatusUnprocessableEntity).Refuses("timezone", "no time zone").Find(`value="(Logic &lt;b&gt;)"`)
	invite := func(by *webtest.Client, path string) *webtest.Client {
		return s.Open(s.Link(by.Post(path, "name", "Dr Ito", "email", "Ito@example.edu").Body))
	}
	logic, ethics := op.Post("/operator", "title", "Logic").Path, op.Post("/operator", "title", "Ethics").Path
	op.Post(logic, "name", "Dr Ito", "email", "ito").Refuses("email", "not an e-mail address")
	invite(op, logic)
	ito := invite(op, ethics)
	ito.Get("/").Says("Logic", "Ethics")
	ito.Get("/operator").Is(http.StatusNotFound)

	// A teacher who invites the same address gets no way into that person's other courses.
	other := s.Open(s.Link(op.Post(logic, "name", "Dr Roy", "email", "roy@example.edu").Body))
	invite(other, logic).Get("/account").Lacks("Ethics", `name="session"`)
	s.SignIn(s.Person("operator")).Get("/operator").Is(http.StatusNotFound)
}
