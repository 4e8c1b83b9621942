package platforms_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/base/fakelms"
)

func (s *school) upload(csv string) {
	s.Teacher().Do("/challenge-admin roster upload", bottest.File{Name: "roster.csv", Data: csv})
}

func (s *school) hasRoster(want ...string) {
	s.t.Helper()
	var got []string
	for _, line := range strings.Split(strings.TrimSpace(string(s.Teacher().Do("/challenge-admin roster invite").File(".csv"))), "\n")[1:] {
		name, _, _ := strings.Cut(line, ",")
		got = append(got, name)
	}
	if !slices.Equal(got, want) {
		s.t.Fatalf("the roster has %q, want %q", got, want)
	}
}

func TestTheRosterFollowsTheLMSAndMeetsAnUpload(t *testing.T) {
	t.Parallel()
	s := newSchool(t, fakelms.Canvas)
	s.upload("Name,Email,Student ID\nAna Lima,ANA@example.edu,1\nB. Student,other@example.edu,2\nZoe Uploaded,zoe@example.edu,3\n")
	s.LMS.Enrol("c", fakelms.Member{ID: "ben", Name: "B. Student", StudentID: "2", Roles: []string{fakelms.Learner}})
	address, code := s.Invitation()
	s.Register(address)
	s.Tie("c", code)
	s.hasRoster("Ana Lima", "B. Student", "Cai Student", "Zoe Uploaded")

	cai, _ := s.Launch("cai", fakelms.Navigation)
	work(cai, "week1")
	ana, _ := s.Launch("ana", fakelms.Navigation)
	s.upload("Name,Email,Student ID\nZoe Uploaded,zoe@example.edu,1\nAna Lima,ana@example.edu,3\n")
	s.hasRoster("Ana Lima", "B. Student", "Cai Student", "Zoe Uploaded")
	work(ana, "week1") // though her row's id is now another
	s.hasMarks("c", bus, marks{"ana": 16, "cai": 16})

	left := student("cai")
	left.Inactive = true
	s.LMS.Enrol("c", left, student("dee"))
	for i := range 120 {
		s.LMS.Enrol("c", fakelms.Member{ID: fmt.Sprint("observer", i), Roles: []string{fakelms.Mentor}})
	}
	s.LMS.SetFault(func(r *http.Request) int { return map[bool]int{true: 500}[r.URL.Query().Has("from")] })
	s.Wait(25 * time.Hour)
	s.hasRoster("Ana Lima", "B. Student", "Cai Student", "Zoe Uploaded")
	s.SignIn(s.Teacher()).Get("/courses/1/manage/lms").Says("The roster could not be read")
	s.LMS.SetFault(nil)
	s.Wait(25 * time.Hour)
	s.hasRoster("Ana Lima", "B. Student", "Dee Student", "Zoe Uploaded")

	s.LMS.Enrol("c", student("cai"))
	cai, _ = s.Launch("cai", fakelms.Navigation)
	cai.Get("/courses/1/dialogues/week1/report").Says("80")
}

func TestAStudentJoinsTheirChatLoginAndHasOneGrade(t *testing.T) {
	t.Parallel()
	s := connected(t, fakelms.Moodle)
	onSite, _ := s.Launch("ana", bus)
	begin(onSite, "week1", turns[0])

	code := func(p bottest.Person) string { return p.Do("/challenge account link").Code() }
	inChat := s.Person("ana2")
	request := onSite.Post("/courses/1/logins", "code", code(inChat)).Says("Is this you?").Find(`name="request" value="(\d+)"`)
	onSite.Post("/courses/1/logins", "request", request, "confirm", "yes").Says("Now confirm in chat")
	inChat.Press("That is me")
	inChat.Do("/challenge start week1")
	inChat.Say(turns[1]).Says("Score")
	s.hasMarks("c", bus, marks{"ana": 16})
	if export := string(s.Teacher().Do("/challenge-admin export grades").File(".csv")); strings.Count(export, ",16") != 1 {
		t.Errorf("the gradebook is:\n%s", export)
	}
	onSite.Post("/courses/1/logins", "code", code(s.Person("eve"))).Says("already one person")
	s.Open(s.Invited("Ben")).Post("/courses/1/logins", "code", code(s.Person("eve"))).Is(403)

	if data := string(inChat.Do("/challenge mydata").File(".json")); !strings.Contains(data, `"percent": 80`) {
		t.Errorf("mydata lacks the grade that was sent:\n%s", data)
	}
	s.Teacher().Do("/challenge-admin erase @ana2")
	s.Teacher().Press("Erase")
	onSite.Get("/courses/1").Is(401)
	s.SignIn(s.Teacher()).Get("/courses/1/manage/lms").Says("2 students").Lacks(bus)
}

func TestScoresAndLinksStayWithTheirStudentWhenIDsAreHandedOn(t *testing.T) {
	t.Parallel()
	s := newSchool(t, fakelms.Moodle)
	s.upload("Name,Email,Student ID\nAna Lima,ana@example.edu,1\nBen Okafor,ben@example.edu,2\n")
	s.score("week1", "ana", "7/20")
	link := s.Invited("Ana")
	check := func(roster string, anaIsIn bool) {
		t.Helper()
		s.upload("Name,Email,Student ID\n" + roster)
		for line := range strings.Lines(string(s.Teacher().Do("/challenge-admin export grades").File(".csv"))) {
			if strings.Contains(line, "Ana") != strings.Contains(line, ",7") {
				t.Errorf("after %q, the gradebook has %q", roster, line)
			}
		}
		if !anaIsIn {
			s.Stranger().Post(link).Is(http.StatusGone)
		}
	}
	check("Ben Okafor,ben@example.edu,1\nAna Lima,ana@example.edu,2\n", true)
	check("Ben Okafor,ben@example.edu,2\n", false)
	check("Zoe Park,zoe@example.edu,1\nBen Okafor,ben@example.edu,2\n", false)
	check("Zoe Park,zoe@example.edu,1\nAna Lima,ana@example.edu,2\n", true)
	s.Open(link).Get("/courses/1/mydata").Says("ana@example.edu").Lacks("zoe", "ben")
}
