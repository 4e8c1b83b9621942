package web_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

const (
	week1 = "/courses/1/dialogues/week1"
	week2 = "/courses/1/dialogues/week2"
	week3 = "/courses/1/dialogues/week3"
	cup   = "/courses/1/contests/cup"

	draft = `document.querySelector("[name=text]").value`
)

func TestBrowserAStudentsWholeJob(t *testing.T) {
	s := webtest.NewClass(t)
	b := s.Browser(s.Stranger())
	b.Go(s.Invited("Cai")).Check("login").Follow("Sign in").Check("overview")

	b.Follow("Does coffee keep you well?").Check("dialogue-before").Follow("Begin the dialogue").Sees("Where would you begin?")
	b.Keys("Perhaps the healthy").Reload().Until(draft + ` === "Perhaps the healthy"`)
	b.Keys(" can afford coffee.\r").Sees("I have weighed your answer 1.").Until(draft + ` === ""`).Check("dialogue")
	b.Follow("Pause").Sees("Your work is kept.").Check("dialogue-paused").Follow("Give up…").Check("give-up").Follow("Keep going").Follow("Resume")
	b.Keys("Compare people of the same income.\r").Sees("Your report has the feedback").Check("dialogue-ended")

	b.Follow("Read your report").Click("Write an appeal").Check("report").Type("text", "I named a test.").Follow("Send the appeal").Sees("gone to the staff")

	b.Go(cup).Follow("Try it").Sees("On the training worlds").Check("contest-tried")
	b.Follow("Submit").Sees("Cai Wen (you)").Check("contest")
	b.Follow("Change your name").Check("alias").Type("alias", "Heron").Follow("Save").Sees("on boards as Heron")
	b.Follow("Sign in on another device").Check("account").Follow("Sign out").Check("signed-out")

	b.TolerateFailedRequests().Go("/login/WRONG").Check("wrong-link")
}

func TestBrowserTheOperatorsWholeJob(t *testing.T) {
	s := webtest.New(t, bot.Config{})
	b := s.Browser(s.Operator()).Go("/").Check("home-empty").Follow("Courses and teachers").TolerateFailedRequests()
	b.Type("title", "Logic").Type("timezone", "Mars").Follow("Start the course").Sees("is no time zone").Check("operator")
	b.Eval(`document.querySelector("[name=timezone]").value = "Lisbon"`)
	b.Follow("Start the course").Check("invite").Type("name", "Dr Ito").Type("email", "ito@example.edu").Follow("Make the link").Check("invited")
	link := s.Link(b.Eval(`document.getElementById("link").value`))
	b.Go("/").Check("home").Go(link).Follow("Sign in").Sees("Start your course").Go("/nowhere").Check("not-found")
}

func TestBrowserARestartInMidDialogueLosesAndDoublesNothing(t *testing.T) {
	s := webtest.NewClass(t)
	b := s.Browser(s.SignIn(s.Person("ben"))).TolerateFailedRequests()
	b.Go(week2).Follow("Begin the dialogue").Sees("Where would you begin?")

	// The server stops while the model is being asked.
	s.Model.Fail(session.CallAgent, scripted.Hang)
	b.Keys("First, it is fair.\r").Until(`document.getElementById("waiting") && !document.querySelector(".sending")`).Check("dialogue-waiting")
	s.Restart()
	b.Sees("I have weighed your answer 1.")

	// The server takes a turn, but its answer is lost. The student then reloads, with more typed.
	site, taken := s.Bot.Handler(), make(chan struct{}, 1)
	s.Serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			site.ServeHTTP(w, r)
			return
		}
		site.ServeHTTP(httptest.NewRecorder(), r)
		s.Down()
		taken <- struct{}{}
	}))
	b.Keys("Second, it is hard to cheat.\r")
	<-taken
	b.Sees("Reconnecting").Keys("Third,")
	s.Restart()
	b.Reload().Sees("I have weighed your answer 2.").Until(`!document.querySelector(".sending")`)

	got := b.Eval(`[...document.querySelectorAll(".student .typed")].map((p) => p.textContent).concat(` + draft + `).join("|")`)
	if want := "First, it is fair.|Second, it is hard to cheat.|Third,"; got != want {
		t.Errorf("the page has %q, want %q", got, want)
	}
	s.Settle()
}

func TestBrowserARefusedTurnStaysInTheBox(t *testing.T) {
	s := webtest.NewClass(t)
	ana := s.Person("ana")
	b := s.Browser(s.SignIn(ana)).TolerateFailedRequests()
	b.Go(week2).Sees("under way in chat").Follow("Continue here")
	b.Keys("help\r").Sees("That word alone is not an answer").Until(draft + ` === "help"`)

	ana.Do("/challenge resume week2")
	b.Sees("under way in chat").Follow("Continue here").Until(draft + ` === "help"`)
}

func TestBrowserWithoutJavaScript(t *testing.T) {
	s := webtest.NewClass(t)
	b := s.Browser(s.Stranger()).WithoutJavaScript()
	b.Go(s.Invited("Cai")).Follow("Sign in").Go(week1).Follow("Begin the dialogue")
	s.Settle()
	b.Go(week1).Type("text", "The night bus.").Follow("Send")
	s.Settle()
	if text := b.Go(week1).Eval("document.body.innerText"); !strings.Contains(text, "I have weighed your answer 1.") {
		t.Errorf("the page has no reply:\n%s", text)
	}
}
