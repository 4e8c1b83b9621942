package platforms_test

import (
	"html"
	"io"
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/talk"
	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
	"github.com/agon-chat/agon/internal/base/fakelms"
)

const classFile = `
title: Reasoning Well
members: roster
templates:
  - {id: bus, title: The night bus, type: socratic, scenario: "Harwick can pay for its night bus or its school bus. Which stays?"}
  - {id: other, title: Held back, type: socratic, scenario: "Harwick can pay for one bus. Which?"}
assignments:
  - {id: week1, template: bus, points: 20}
  - {id: held, template: other, release: review}
contests:
  - {id: cup, title: The cup, challenges: 1, cases: 4, closes: 2027-02-01}
`

// A school has a site with one course, and an LMS whose course "c" has an instructor, an assistant and three students.
type school struct {
	*webtest.Site
	t   testing.TB
	lms *fakelms.LMS
}

func student(id string) fakelms.Member {
	return fakelms.Member{ID: id, Name: strings.ToUpper(id[:1]) + id[1:] + " Student", Email: id + "@example.edu", Roles: []string{fakelms.Learner}}
}

var instructor = fakelms.Member{ID: "prof", Name: "Prof Rao", Roles: []string{fakelms.Instructor}}

func newSchool(t testing.TB, v fakelms.Vendor) *school {
	s := &school{Site: webtest.New(t, bot.Config{LTIAllow: []string{"localhost"}}), t: t}
	s.Teacher().Do("/challenge-admin apply", bottest.File{Name: "class.yaml", Data: classFile}).Says("week1", "cup")
	s.lms = fakelms.Start(t, v, s.Now)
	s.lms.Enrol("c", instructor, fakelms.Member{ID: "tia", Name: "Tia", Roles: []string{fakelms.Instructor, fakelms.Assistant}},
		student("ana"), student("ben"), student("cai"))
	return s
}

// connected returns a school whose LMS is registered, and has its course tied, with a link to week1.
func connected(t testing.TB, v fakelms.Vendor) *school {
	s := newSchool(t, v)
	address, code := s.invitation()
	s.register(address)
	s.tie("c", code).Says("Reasoning Well")
	s.addLink("week1")
	return s
}

func (s *school) invitation() (address, code string) {
	found := regexp.MustCompile(`(?s)(http\S+invitation=\w+).*([A-Z2-7]{5}-[A-Z2-7]{5})`).FindStringSubmatch(s.Teacher().Do("/challenge-admin course lms").Says("type the code").String())
	return found[1], found[2]
}

func (s *school) register(address string) {
	admin, path := s.Stranger(), strings.TrimPrefix(s.lms.Invite(address), s.URL)
	admin.Get(path).Says("A teacher of Reasoning Well")
	admin.Post(path).Says("Agon is registered")
}

func (s *school) tie(lmsCourse, code string) webtest.Page {
	prof := s.Stranger()
	ticket := s.follow(prof, s.lms.StartURL(lmsCourse, "prof", fakelms.Navigation)).Says("Connect this course").Find(`name="ticket" value="(\w+)"`)
	return prof.Post("/lti/tie", "ticket", ticket, "code", code)
}

func (s *school) addLink(activity string) {
	prof, choices := s.launch("prof", fakelms.Choose)
	answer := prof.Post("/lti/choose", "ticket", choices.Find(`name="ticket" value="(\w+)"`), "activity", activity)
	s.read(prof.HTTP.PostForm(formOf(answer.Body)))
}

// launch launches a link of the LMS's course "c" in a new browser.
func (s *school) launch(person, link string) (*webtest.Client, webtest.Page) {
	s.t.Helper()
	c := s.Stranger()
	return c, s.follow(c, s.lms.StartURL("c", person, link))
}

func (s *school) follow(c *webtest.Client, start string) webtest.Page {
	s.t.Helper()
	return post(c, s.signed(c, start))
}

// signed goes through a launch up to the form that the LMS has the browser post to the tool.
func (s *school) signed(c *webtest.Client, start string) url.Values {
	s.t.Helper()
	_, fields := formOf(s.read(c.HTTP.PostForm(formOf(s.read(c.HTTP.Get(start))))))
	return fields
}

func post(c *webtest.Client, launch url.Values) webtest.Page {
	c.Header.Set("Sec-Fetch-Site", "cross-site")
	defer c.Header.Del("Sec-Fetch-Site")
	return c.Post("/lti/launch", "id_token", launch.Get("id_token"), "state", launch.Get("state"))
}

func (s *school) read(response *http.Response, err error) string {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		s.t.Fatalf("%s: %s %v\n%s", response.Request.URL, response.Status, err, body)
	}
	return string(body)
}

func formOf(body string) (action string, fields url.Values) {
	fields = url.Values{}
	for _, m := range regexp.MustCompile(`name="(\w+)" value="([^"]*)"`).FindAllStringSubmatch(body, -1) {
		fields.Set(m[1], html.UnescapeString(m[2]))
	}
	return html.UnescapeString(regexp.MustCompile(`action="([^"]*)"`).FindStringSubmatch(body)[1]), fields
}

// work finishes a dialogue, to which the scripted judge gives 80.
func work(c *webtest.Client, id string) { begin(c, id, turns...) }

func begin(c *webtest.Client, id string, texts ...string) {
	path := "/courses/1/dialogues/" + id
	session := c.Post(path + "/start").Find(`name="session" value="(\d+)"`)
	for _, text := range texts {
		c.Post(path+"/turn", "session", session, talk.TurnField, text).Is(http.StatusOK)
	}
}

var turns = []string{
	"The night bus should stay, because its riders have no other way home.",
	"The hill families would object, but most of them can share their cars.",
}

func (s *school) score(activity, who, score string) {
	s.t.Helper()
	s.Teacher().Do("/challenge-admin override " + activity + " " + who + "@example.edu " + score + " On paper.")
}

// hasMarks waits a while, and checks the points in a column of an LMS's course.
func (s *school) hasMarks(lmsCourse, column string, want map[string]float64) (heard bottest.Heard) {
	s.t.Helper()
	heard = s.Wait(2 * time.Minute)
	if got := s.lms.Marks(lmsCourse, column); !maps.Equal(got, want) {
		s.t.Fatalf("%s has %v, want %v", column, got, want)
	}
	return heard
}

type marks = map[string]float64

const bus = "The night bus"
