package bot_test

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
	"github.com/agon-chat/agon/internal/base/fakelms"
)

const seminarFile = `
title: The seminar
templates:
  - id: coffee
    title: Coffee
    type: custom
    scenario: Coffee drinkers live longer. Advise the minister.
    readings: [study.md]
    checkpoints: [{id: cause, title: Another cause, met_when: Names a confounder., ask: What else could it be?}]
    rubric: [{id: evidence, title: Evidence, levels: [{points: 0, means: None.}, {points: 2, means: Some.}, {points: 4, means: Enough.}]}]
    misconceptions: [{id: link-as-cause, means: Takes a link for a cause.}]
assignments:
  - {id: s1, template: coffee, due: 2027-01-15, closes: 2027-01-18, late: 10%/day, reply_in: student}
  - {id: s2, template: coffee, release: review}
  - {id: oral, template: coffee}
contests:
  - {id: pairs, challenges: 1, cases: 4, closes: 2027-01-18, teams: 2, allowance: 50000, public: yes}
  - {id: solo, challenges: 1, cases: 4, closes: 2027-01-18, allowance: 50000}
`

// A seminar is a course in #general that has every kind of record that came with format 2.
// Its student Zuleika has two logins in chat, one from an LMS, a roster link and a token.
type seminar struct {
	webtest.School
	zuleika     bottest.Person
	link, token string
}

// zuleikasTraces are what she leaves in the store, each by another way.
var zuleikasTraces = []string{
	"zuleika", "zq-phone", "Quartermaine", "S-90210", "lms-4711", "Moonbeam", "the xylophone", "A letter from the doctor",
	"Heard in my office", "Hug the wall", "sent-by-token", "Read the study again",
}

func newSeminar(t *testing.T) seminar {
	site := webtest.New(t, bot.Config{LTIAllow: []string{"localhost"}})
	s := seminar{School: webtest.School{Site: site, Title: "The seminar", LMS: fakelms.Start(t, fakelms.Canvas, site.Now)}, zuleika: site.Person("zuleika")}
	s.setUp()
	s.takePart()
	s.mark()
	return s
}

func (s *seminar) admin(line string, files ...bottest.File) bottest.Heard {
	return s.Teacher().Do("/challenge-admin "+line, files...)
}

func (s *seminar) setUp() {
	s.admin("apply", bottest.File{Name: "course.yaml", Data: seminarFile}).Says("solo")
	s.admin("template reading add coffee", bottest.File{Name: "study.md", Data: "Of 900 people, the coffee drinkers lived longer."}).Says("readings")
	s.admin("roster upload", bottest.File{Name: "roster.csv",
		Data: "name,email,id,section\nZ Quartermaine,zuleika@example.edu,S-90210,A\nYuri Y,yuri@example.edu,S-2,A\nXiu X,xiu@example.edu,S-3,B\n"})
	s.admin("staff add @tia role=assistant section=A").Says("assistant")
	s.LMS.Enrol("c", fakelms.Member{ID: "prof", Name: "Prof Rao", Roles: []string{fakelms.Instructor}},
		fakelms.Member{ID: "lms-4711", Name: "Z Quartermaine", Email: "zuleika@example.edu", Roles: []string{fakelms.Learner}},
		fakelms.Member{ID: "lms-2", Name: "Yuri Y", Email: "yuri@example.edu", Roles: []string{fakelms.Learner}})
	s.Connect("s1")
}

func (s *seminar) takePart() {
	zuleika, yuri := s.zuleika, s.Person("yuri")
	zuleika.Do("/challenge alias Moonbeam")
	zuleika.Do("/challenge start s1")
	zuleika.Say("I think link-as-cause, and myth: big-is-true, says the xylophone.").Says("Score")
	yuri.Do("/challenge start s1")
	yuri.Say("Smokers drink more of it, which could explain the link.").Says("Score")
	yuri.Do("/challenge team join pairs " + zuleika.Do("/challenge team create pairs Owls").Code()).Says("Owls")
	yuri.Do("/challenge submit pairs " + wallFollower).Says("Rank")
	zuleika.Do("/challenge ask solo Hug the wall.")
	zuleika.Press("Submit it").Says("Rank")
	zuleika.Do("/challenge learn move else: move forward")

	s.Launch("lms-4711", "Coffee (s1)")
	s.SignIn(zuleika).Post("/courses/1/dialogues/s2/start").Is(http.StatusOK)
	s.link = s.Invited("Quartermaine")
	s.Open(s.link)
	s.token = regexp.MustCompile(`agon_\w+`).FindString(zuleika.Do("/challenge account token").String())
	enter(s.Site, s.token).Is(http.StatusAccepted)
	s.joinSecondLogin()
	zuleika.Do("/challenge account language es").Says("spañol")
}

func (s *seminar) joinSecondLogin() {
	second := s.Person("zq-phone")
	second.Do("/challenge account link " + s.zuleika.Do("/challenge account link").Code())
	second.Press("That is me")
	s.zuleika.Press("That is me").Says("joined")
	second.Do("/challenge account link") // a code that is never used
}

// enter sends the same entry by the API each time.
func enter(s *webtest.Site, token string) webtest.Page {
	c := s.Stranger()
	c.Header.Set("Authorization", "Bearer "+token)
	c.Header.Set("Idempotency-Key", "first")
	return c.Do(http.MethodPost, "/api/v1/contests/solo/challenges/1/entries", "application/json", strings.NewReader(`{"program": "else: wait", "agent": "sent-by-token"}`))
}

func (s *seminar) mark() {
	s.admin("class allow @zuleika time=1.5x days=2 A letter from the doctor.")
	s.admin("override oral @zuleika 70 Heard in my office.").Says("70")
	s.admin("override oral xiu@example.edu excused Was ill.").Says("xcused")
	s.admin("override s1 @zuleika 55 Read the study again.")
	s.admin("template example add s1 @zuleika").Says("1 marked example")
	s.Teacher().Press("Publish")
	s.admin("class discover s1")
	s.Teacher().Press("Start reading").Says("big-is-true")
	s.admin("class followup s1 link-as-cause coffee").Says("s1-followup")
	s.admin("template rehearse coffee")
	s.Teacher().Press("Start the rehearsal").Says("strong")
	tia := s.SignIn(s.Person("tia"))
	tia.Post("/courses/1/desk/s1").Says("Yuri Y")
	tia.Post("/courses/1/desk/s1/2/edit", "reason", "Name a cause.", "save", "yes").Says("Remove")
	s.Wait(time.Minute)
	s.Operator().Post("/operator", "title", "Evening class").Says("Evening class")
}
