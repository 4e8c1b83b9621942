package platforms_test

import (
	"maps"
	"net/http"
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
	webtest.School
	t testing.TB
}

func student(id string) fakelms.Member {
	return fakelms.Member{ID: id, Name: strings.ToUpper(id[:1]) + id[1:] + " Student", Email: id + "@example.edu", Roles: []string{fakelms.Learner}}
}

var instructor = fakelms.Member{ID: "prof", Name: "Prof Rao", Roles: []string{fakelms.Instructor}}

func newSchool(t testing.TB, v fakelms.Vendor) *school {
	s := &school{webtest.School{Site: webtest.New(t, bot.Config{LTIAllow: []string{"localhost"}}), Title: "Reasoning Well"}, t}
	s.Teacher().Do("/challenge-admin apply", bottest.File{Name: "class.yaml", Data: classFile}).Says("week1", "cup")
	s.LMS = fakelms.Start(t, v, s.Now)
	s.LMS.Enrol("c", instructor, fakelms.Member{ID: "tia", Name: "Tia", Roles: []string{fakelms.Instructor, fakelms.Assistant}},
		student("ana"), student("ben"), student("cai"))
	return s
}

// connected returns a school whose LMS is registered, and has its course tied, with a link to week1.
func connected(t testing.TB, v fakelms.Vendor) *school {
	s := newSchool(t, v)
	s.Connect("week1")
	return s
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
	if got := s.LMS.Marks(lmsCourse, column); !maps.Equal(got, want) {
		s.t.Fatalf("%s has %v, want %v", column, got, want)
	}
	return heard
}

type marks = map[string]float64

const bus = "The night bus"
