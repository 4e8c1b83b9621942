package web_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/bot/internal/core"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/coursefile"
	"github.com/agon-chat/agon/bot/internal/core/gradebook"
	"github.com/agon-chat/agon/bot/internal/core/signin"
	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
	"github.com/agon-chat/agon/session"
	"github.com/agon-chat/agon/store"
)

// Patterns that find parts of the dialogue page.
const (
	turnAction = `action="([^"]*/turn[^"]*)"`
	typedText  = `(?s)<textarea[^>]*>\n(.*?)</textarea>`
)

func TestATurnSentTwiceCountsOnce(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	ben := s.SignIn(s.Person("ben"))
	action := ben.Post(week2 + "/start").Find(turnAction)
	ben.Post(action, "once", "a", "text", "It is fair.").Says("Turn 2 of 12")
	s.Restart()
	ben.Post(action, "once", "a", "text", "It is fair.").Says("Turn 2 of 12")
	// The back button brings back the same form, in which the student may write something else.
	ben.Post(action, "once", "a", "text", "It is cheap.").Says("Turn 3 of 12")
}

func TestARefusedTurnIsStillInItsField(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	ben := s.SignIn(s.Person("ben"))
	action := ben.Post(week2 + "/start").Find(turnAction)
	refused := func(text, why string) {
		t.Helper()
		if got := ben.Post(action, "text", text).Is(http.StatusUnprocessableEntity).Refuses("text", why).Find(typedText); got != text {
			t.Errorf("the field has %.40q, want %.40q", got, text)
		}
	}
	refused(" ", "Write your answer")
	refused("\n</textarea>"+strings.Repeat("é", session.MaxTurnLength), "too long")
	s.Person("ben").Do("/challenge leave")
	refused("While paused.", "is paused")
	s.Person("ben").Do("/challenge resume")
	refused("While in chat.", "moved to chat")
	s.Wait(30 * 24 * time.Hour)
	refused("After the close.", "has ended")
}

func TestADialogueMovesBetweenChatAndTheSite(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	inChat := s.Person("ana")
	ana := s.SignIn(inChat)
	ana.Get(week2).Says("An exam is the same for everyone", "under way in chat")
	ana.Post(ana.Post(week2+"/resume").Find(turnAction), "text", "Written in the browser.").Says("I have weighed your answer 2.")
	s.Settle().Silent()
	inChat.Say("This one is typed in the wrong place, I think.").Says("goes on in your browser")
	inChat.Press("Continue here").Says("I have weighed your answer 2.")
	inChat.Say("Written in chat.").Says("I have weighed your answer 3.")
	ana.Get(week2).Says("Written in the browser.", "Written in chat.").Lacks("wrong place")
}

func TestTheSiteIsOfferedWhereChatCannotOpenAConversation(t *testing.T) {
	t.Parallel()
	for _, failure := range []*chat.Error{{Cause: chat.Forbidden, Text: "No threads."}, {Cause: chat.Busy, Wait: time.Hour}} {
		s := webtest.NewClass(t)
		s.FailSends(func(d chat.Delivery) error {
			if d.Open != "" {
				return failure
			}
			return nil
		})
		s.Person("ben").Do("/challenge start week1").Says("in your browser")
		ben := s.Stranger()
		ben.Post(s.Link(s.Person("ben").Press("Open in the browser").String())).Says("Harwick")
		action := ben.Post(week1 + "/resume").Says("Where would you begin?").Find(turnAction)

		s.FailSends(nil)
		s.Wait(2 * time.Hour) // a conversation that opens at last does not take the dialogue back
		ben.Post(action, "text", "The night bus.").Says("I have weighed your answer 1.")
	}
}

func TestStudentsSeeNoSecretAndNoHeldGrade(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	const held = "/courses/1/dialogues/held"
	ben := s.SignIn(s.Person("ben"))
	ben.Get("/courses/1/dialogues/later").Says("Not open yet").Lacks("Harwick")
	action := ben.Post(held + "/start").Find(turnAction)
	ben.Post(action, "text", "The night bus.")
	ben.Post(action, "text", "They can share cars.").Says("once staff have looked them over")
	for _, path := range []string{"/courses/1", held, held + "/report"} {
		ben.Get(path).Lacks("thirty families", "Passed", "You gave your reasons", "of 100")
	}
	s.Teacher().Do("/challenge-admin release held").To("ben").Says("Your grade is out.")
	ben.Get(held+"/report").Says("80 of 100", "Passed", "You gave your reasons").Find(`<mark>(They can share cars.)</mark>`)

	ben.Post(held+"/appeal", "text", " ").Refuses("text", "missing")
	ben.Post(held+"/appeal", "text", "Look at turn two.").Says("gone to the staff", "Appealed")
	s.Settle().Says("Look at turn two.")
}

func TestWhatPeopleAndModelsWriteStaysText(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	ben := s.SignIn(s.Person("ben"))
	s.Model.Say(session.CallAgent, `{"reply":"**So** <i>well</i> [here](https://example.edu/a) ![p](https://example.edu/p.png)","plain":"x"}`)
	action := ben.Post(week2 + "/start").Find(turnAction)
	p := ben.Post(action, "text", "<u>mine</u> *stars* {{.}}").Says("<u>mine</u> *stars* {{.}}", "So <i>well</i> here (https://example.edu/a)")
	for _, markup := range []string{"<u>", "<i>well", `="https://example.edu`} {
		if strings.Contains(p.Body, markup) {
			t.Errorf("the page has %s", markup)
		}
	}
}

func TestGivingUpAsksAgainIfItsCostHasChanged(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	ben := s.SignIn(s.Person("ben"))
	action := ben.Post(week2 + "/start").Find(turnAction)
	id := ben.Get(week2 + "/abandon").Says("uses no attempt").Find(`name="session" value="(\d+)"`)
	ben.Post(action, "text", "It is fair.")
	ben.Post(week2+"/abandon", "session", id).Is(http.StatusConflict).Says("still uses an attempt")
	ben.Post(week2+"/abandon", "session", id, "cost", "attempt").Says("was given up", "Try again")
}

func TestTheClockRunsFromAStoredReply(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	ben := s.SignIn(s.Person("ben"))
	ben.Post(week2 + "/start").Says("30 min left")
	s.Wait(10 * time.Minute)
	ben.Get(week2).Says("20 min left")
}

func TestAReportOnWorkThatStaffScoredOrExcused(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	s.Teacher().Do("/challenge-admin override week1 @ben 72.5 Done on paper.")
	ben := s.SignIn(s.Person("ben"))
	ben.Get("/courses/1").Says("72.5")
	ben.Get(week1+"/report").Says("72.5", "Done on paper.").Lacks("Transcript")
	ben.Get(week1).Is(http.StatusOK)
}

func TestAProgramsMistakeIsShownAtItsField(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	ben := s.SignIn(s.Person("ben"))
	for _, action := range []string{"/try", "/submit"} {
		if got := ben.Post(cup+action+"?challenge=2", "program", "else: wiat").Refuses("program", "Line 1").Says("Challenge 2").Find(typedText); got != "else: wiat" {
			t.Errorf("%s: the box has %q", action, got)
		}
	}
	ben.Post(cup+"/submit?challenge=2", "program", "else: wait").Says("0/4", "15 entries left")
	s.Settle().To("ben").Silent()
	ben.Get(cup + "?challenge=3").Is(http.StatusNotFound)
	ben.Get(cup + "/files/manifest.json").Is(http.StatusNotFound)
	s.Wait(30 * 24 * time.Hour)
	ben.Get(cup).Says("Final standings", "Manifest")
	ben.Get("/courses/1/contests/practice?challenge=1001").Says("No limit")
}

func TestACourseWhoseHomeIsTheSiteRunsWithNoChat(t *testing.T) {
	t.Parallel()
	s := webtest.New(t, bot.Config{})
	s.Operator().Post("/operator", "title", "Logic")
	c := core.New(core.Config{})
	file, err := coursefile.Read([]byte(`
templates: [{id: bus, title: Bus, type: socratic, scenario: "Which?"}]
assignments: [{id: week1, template: bus, opens: +1h, closes: +1d}]
contests: [{id: cup, challenges: 1, cases: 4, closes: +1d}]`), c.Kinds)
	if err != nil {
		t.Fatal(err)
	}
	var invitations []signin.Invitation
	err = s.Store.Update(t.Context(), func(tx *store.Tx) error {
		logic, _ := course.Get(tx, 1)
		scope := (&course.Env{SiteURL: s.URL}).Scope(tx, s.Now(), logic)
		pass, err := scope.Admit(signin.Grant{Login: signin.Operator}.Caller(scope), course.Need{Role: course.AsTeacher})
		if err != nil {
			return err
		}
		by, _ := pass.Staff("apply", "").Teacher()
		err = c.Gradebook.WithFile([]byte("Name,Email\nCai Wen,cai@example.edu\n"), func(roster gradebook.File) error {
			_, uploadErr := c.Gradebook.Upload(by, roster, nil)
			_, applyErr := file.Apply(by)
			return errors.Join(uploadErr, applyErr)
		})
		if err != nil {
			return err
		}
		invitations, err = signin.InviteRoster(by)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	s.SetState(chat.Disconnected)
	cai := s.Open(s.Link(invitations[0].Link))
	s.Wait(2 * time.Hour)
	cai.Post(cai.Post(week1+"/start").Find(turnAction), "text", "The night bus.").Says("I have weighed your answer 1.")
	cai.Post(cup+"/submit", "program", "else: wait").Says("Cai Wen (you)")
	s.Wait(48 * time.Hour)
	cai.Get(week1 + "/report").Says("80 of 100")
	cai.Get(cup).Says("Final standings")
	s.SetState(chat.Ready).Silent()
}

func TestReadingsAndTheRubricAreBesideTheDialogue(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	teacher, notes := s.Teacher(), "Coffee drinkers earn more.\n\nIncome predicts health."
	teacher.Do("/challenge-admin template reading add coffee", bottest.File{Name: "a survey.txt", Data: notes}).Says("a survey.txt")
	teacher.Do("/challenge-admin template publish coffee")
	teacher.Do("/challenge-admin assign coffee id=read")
	ben := s.SignIn(s.Person("ben"))
	p := ben.Get("/courses/1/dialogues/read").Says("[1.2] Income predicts health.", "Other causes", "Says how to test one.")
	if got := ben.Get(p.Find(`href="([^"]*/readings/[^"]*)"`)).Body; got != notes {
		t.Errorf("the reading is %q", got)
	}
}

func TestWithNoModelThePagesPromiseNothingOfOne(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	ben, teacher := s.SignIn(s.Person("ben")), s.SignIn(s.Teacher())
	ben.Get(week2).Says("Milestones")
	teacher.Get(authorPath + "/templates/bus").Says("Rehearse")

	s.World.Restart(func(cfg *bot.Config) { cfg.Agent, cfg.Judge = nil, nil })
	s.Serve(s.Bot.Handler())
	ben.Get(week2).Lacks("Milestones")
	ben.Post(ben.Post(week2+"/start").Find(turnAction), "text", "Exams are fair.").Says("Turn 2").Lacks("Milestones", "milestones")
	ben.Get(week2 + "/report").Says("Exams are fair.").Lacks("the judge")
	teacher.Get(authorPath + "/templates/bus").Lacks("Rehearse")
}

func TestAStudentIsToldWhatLatenessCostsBeforeBeginning(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	ben := s.SignIn(s.Person("ben"))
	ben.Get(week2).Lacks("Late work")
	s.Teacher().Do("/challenge-admin set week2 due=2027-01-20 late=12.5% a day")
	ben.Get(week2).Says("Late work loses 12.5% of the full marks")
}
