package web_test

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/bot/internal/core"
	"github.com/agon-chat/agon/bot/internal/core/classroom"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
)

const (
	authorPath = "/courses/1/author"
	managePath = "/courses/1/manage"
)

func signedInTeacher(t *testing.T) (*webtest.Site, *webtest.Client) {
	t.Parallel()
	s := webtest.NewClass(t)
	return s, s.SignIn(s.Teacher())
}

var controls = regexp.MustCompile(`(?s)<input ([^>]*)>|<textarea ([^>]*)>\n(.*?)</textarea>|<select ([^>]*)>(.*?)</select>`)

// filledIn returns what a browser would send for a page's form, after some changes.
func filledIn(p webtest.Page, changes ...string) []string {
	attribute := func(tag, pattern string) string {
		match := append(regexp.MustCompile(pattern).FindStringSubmatch(tag), "", "")
		return html.UnescapeString(match[1])
	}
	fields := slices.Clone(changes)
	for _, m := range controls.FindAllStringSubmatch(p.Body, -1) {
		name := attribute(m[1]+m[2]+m[4], `name="(.*?)"`)
		value := attribute(m[1], `value="(.*?)"`) + html.UnescapeString(m[3]) + attribute(m[5], `value="([^"]*)" selected`)
		unticked := regexp.MustCompile(`type="(radio|checkbox)"`).MatchString(m[1]) && !strings.HasSuffix(m[1], " checked")
		if !unticked && !slices.Contains(changes, name) {
			fields = append(fields, name, value)
		}
	}
	return fields
}

func TestEveryKeyOfTheCourseFileHasAField(t *testing.T) {
	_, teacher := signedInTeacher(t)
	editor := teacher.Get(authorPath + "/templates/bus/edit")
	for _, list := range []string{"checkpoints", "rubric", "misconceptions"} {
		editor = teacher.Post(editor.Path, filledIn(editor, "do", "add "+list)...)
	}
	editor.Body += teacher.Get(authorPath + "/templates/bus/reading").Body
	var templateFields func(prefix string, keys []string) []string
	templateFields = func(prefix string, keys []string) (names []string) {
		for _, key := range keys {
			if inner, isList := template.ItemKeys[key]; isList {
				names = append(names, templateFields(prefix+key+"[0].", inner)...)
			} else {
				names = append(names, prefix+key)
			}
		}
		return names
	}
	check := func(p webtest.Page, names []string) {
		for _, name := range names {
			if !strings.Contains(p.Body, `name="`+name+`"`) {
				t.Errorf("%s has no field for %s", p.Path, name)
			}
		}
	}
	check(editor, templateFields("", template.Keys))
	check(teacher.Get(managePath+"/settings"), classroom.Keys)
	for _, kind := range core.New(core.Config{}).Kinds {
		check(teacher.Get(fmt.Sprint(authorPath, "/new-", kind.Name())), append(kind.Keys(), "id"))
	}
}

func TestSavingAnUntouchedFormChangesNothing(t *testing.T) {
	s, teacher := signedInTeacher(t)
	s.Teacher().Do("/challenge-admin apply", bottest.File{Name: "more.yaml", Data: `
templates:
  - id: own
    title: Own <b>steps</b>
    type: custom
    scenario: "Two lines,\nand \"quotes\"."
    agent: A sceptic.
    pass_mark: 70%
    checkpoints:
      - {id: a, title: A, ask: "Why?", met_when: Says why.}
      - {id: b, title: B, met_when: Says more., after: a, optional: true}
    rubric: [{id: r, title: R, about: Reasons, levels: [{points: 1.5, means: Some.}, {points: 0, means: None.}]}]
    misconceptions: [{id: m, means: Wrong.}]
assignments: [{id: own, template: own@1, show_rubric: no, due: 2027-03-01, late: 10% a day, release: close}]`}).Says("Applied")
	before := teacher.Get(managePath + "/exports/course?file=course").Body
	for _, path := range []string{"/author/templates/own/edit", "/author/activities/own/edit", "/author/activities/cup/edit", "/manage/settings"} {
		form := teacher.Get("/courses/1" + path)
		teacher.Post(form.Path, filledIn(form)...).Is(http.StatusOK).Lacks("The draft is saved")
	}
	if after := teacher.Get(managePath + "/exports/course?file=course").Body; after != before {
		t.Errorf("the course was:\n%s\nand is now:\n%s", before, after)
	}
}

func TestAFormLeftOpenUndoesNothing(t *testing.T) {
	s, teacher := signedInTeacher(t)
	form := teacher.Get(authorPath + "/activities/week1/edit")
	s.Teacher().Do("/challenge-admin set week1 attempts=7")
	teacher.Post(form.Path, filledIn(form, "due", "soon", "theme", "At sea")...).Refuses("due", "soon").Says("At sea")
	teacher.Post(form.Path, filledIn(form, "due", "2027-01-17T09:30", "show_rubric", "")...).Says("Attempts 7", "09:30", "Students see the rubric No")
}

func TestATemplatesMistakesAreAllAtTheirFields(t *testing.T) {
	_, teacher := signedInTeacher(t)
	p := teacher.Get(authorPath + "/templates/coffee/edit")
	send := func(changes ...string) webtest.Page { return teacher.Post(p.Path, filledIn(p, changes...)...) }
	at := regexp.QuoteMeta
	p = send("do", "add rubric", "goal", "Kept throughout").Is(http.StatusOK)
	p = send("rubric[1].title", "Other causés!", "rubric[1].levels[0].points", "x").Refuses(at("rubric[1].levels[0].points"), "Give a number")
	p = send("rubric[1].levels[0].points", "1").Is(http.StatusUnprocessableEntity).
		Refuses(at("rubric[1].levels[1].points"), "as an earlier level does").Refuses(at("rubric[1].levels[2].means"), "Fill this in.")
	p = send("do", "remove rubric[0]").Lacks("Names none.")
	p = send("do", "remove rubric[0].levels[0]", "rubric[0].levels[1].means", "Some.", "rubric[0].levels[2].means", "Many.")
	send("do", "remove rubric[0].levels[0]").Lacks("Some.")
	send("type", "custom").Refuses("checkpoints", "needs 1 to 8")
	send().Says("The draft is saved.", "Kept throughout", "Other causés! 1 Some. 2 Many.")
	teacher.Get(authorPath+"/templates/coffee/versions").Says("Goal", "Names none.", "other-causes")
	teacher.Post(authorPath + "/templates/coffee/discard").Says("discarded").Lacks("Draft")

	teacher.Post(authorPath+"/new-template", "title", "Bus", "type", "socratic", "scenario", "Again?").Refuses("id", "already").Says("Again?")
	teacher.Post(authorPath+"/new-contest", "title", "Cup").Refuses("id", "already")
	teacher.Get(authorPath + "/activities/cup").Says("The crossing cup")
}

func TestRubricsReadingsAndExamples(t *testing.T) {
	s, teacher := signedInTeacher(t)
	const bus = authorPath + "/templates/bus"
	s.Teacher().Do("/challenge-admin override week1 @ana 90 Well argued.")
	teacher.Post(bus+"/example", "assignment", "week1", "user", "Nobody").Refuses("user", "Nobody in this course")
	teacher.Post(bus+"/example", "assignment", "week1", "user", "ana@example.edu").Says("90", "week1")
	teacher.Post(bus+"/example/remove", "assignment", "week1", "user", "ana").Says("there is no draft")

	teacher.Upload(bus+"/rubric", "rubric", "r.csv", "nothing").Refuses("rubric", "criterion")
	teacher.Upload(bus+"/rubric", "rubric", "r.csv", "Criterion,Weak (0),Good (3)\nFairness,Ignores it,Weighs it\n").Says("Fairness 0", "Weighs it")
	teacher.Upload(bus+"/reading", "readings", "empty.txt", "", "name", "Minutes").Refuses("readings", "not empty").Find(`value="(Minutes)"`)
	teacher.Upload(bus+"/reading", "readings", "m.txt", "The council met.", "name", "Minutes").Says("The council met.")
	teacher.Get(bus+"/publish").Says("Readings, Rubric", "For your 3 students")
	teacher.Post(bus+"/reading/remove", "name", "Minutes").Lacks("Minutes")
	teacher.Post(bus + "/preview").Says("Where would you begin?")
}

func TestTheClassGetsANewCardOnceAnAwaitedReadingIsUploaded(t *testing.T) {
	s, teacher := signedInTeacher(t)
	teacher.Upload(managePath+"/apply", "course", "c.yaml", "templates: [{id: tram, title: Tram}]").Refuses("course", "Nothing was applied").Says("Line 1:")
	teacher.Upload(managePath+"/apply", "course", "c.yaml", `
templates: [{id: tram, title: Tram, type: socratic, scenario: "Why?", readings: [a.txt, b.txt]}]
assignments: [{id: tram, template: tram}]`).Says("until you upload")
	s.Settle()
	for _, c := range []struct {
		name  string
		cards int
	}{{"a.txt", 0}, {"b.txt", 1}, {"b.txt", 0}} {
		teacher.Upload(authorPath+"/templates/tram/reading", "readings", c.name, "Trams are quiet.").Is(http.StatusOK)
		heard := s.Settle().String()
		if got := strings.Count(heard, "The readings are here now"); got != c.cards || strings.Contains(heard, "yet to upload") {
			t.Errorf("after %s the class hears:\n%s", c.name, heard)
		}
	}
}

func TestRunningAnAssignmentAndAContest(t *testing.T) {
	s, teacher := signedInTeacher(t)
	const week, contest = authorPath + "/activities/week1", authorPath + "/contests/cup"
	s.Model.SetScore(40)
	compared := teacher.Post(week+"/regrade", "user", "Ana Lima").Says("Down 1", "Between pass and fail 1")
	teacher.Get(week+"/regrade/compare?csv="+compared.Find(`csv=(\d+)`)).Says("Ana Lima", "new_score")
	teacher.Post(week+"/regrade/decide", filledIn(compared, "do", "discard")...).Says("no grade has changed").Lacks("A regrade is waiting")
	teacher.Post(week+"/regrade/decide", filledIn(compared, "do", "apply")...).Says("applied, discarded or replaced")
	teacher.Post(week + "/withdraw").Says("Withdrawn")
	teacher.Post(week+"/withdraw", "undo", "yes").Says("It is back.")
	teacher.Post(week + "/close").Says("It is closed.").Lacks("Close now")
	teacher.Post(week + "/restore").Says("is still owed time")

	teacher.Post(contest+"/disqualify", "user", "Cai Wen", "reason", "Copied.").Refuses("user", "has not come")
	teacher.Post(contest+"/disqualify", "user", "Ana Lima", "reason", "Copied.").Says("Disqualified: Ana Lima")
	teacher.Post(contest+"/reinstate", "user", "Ana Lima").Lacks("Disqualified:")
	teacher.Post(contest+"/entries", "user", "Ana Lima").Refuses("confirmed", "Tick")
	s.SignIn(s.Person("tia")).Post(contest+"/entries", "user", "Ana Lima", "confirmed", "yes").Says("Entry 1, challenge 1", "wait", "unranked")
	s.Person("ana").Do("/challenge alias Heron")
	teacher.Post(contest+"/unname", "name", "Heron").Says("cleared")
	teacher.Post(authorPath+"/activities/cup/edit", "teams", "2", "allowance", "50000").Says("Move someone to a team")
	s.Person("ben").Do("/challenge team create cup Owls")
	teacher.Post(contest+"/team", "user", "Ben Okafor", "team", "Bats").Refuses("team", "no team called")
	teacher.Post(contest+"/team", "user", "Ben Okafor").Says("is in no team")
}

func TestUsageHasContestsPrompts(t *testing.T) {
	s, teacher := signedInTeacher(t)
	s.Teacher().Do("/challenge-admin set cup allowance=50000")
	s.Person("ben").Do("/challenge ask cup/1 Wait until it is safe.")
	used := teacher.Get(managePath + "/usage").Says("The crossing cup").Find(`prompts</dt><dd>([1-9][0-9,]*)<`)
	s.Teacher().Do("/challenge-admin course usage").Says("cup", "Contests' prompts: "+used)
}

func TestTheRosterAndTheStaff(t *testing.T) {
	s, teacher := signedInTeacher(t)
	const roster, people = managePath + "/roster", managePath + "/people/"
	file := "Name,Email,Section\nAna Lima,ana@example.edu,A\nBen Okafor,ben@example.edu,B\nCai Wen,cai@example.edu,A\n"
	for i := range 60 {
		file += fmt.Sprintf("Student %02d,s%[1]d@example.edu,B\n", i)
	}
	teacher.Upload(roster+"/upload", "roster", "r.csv", "nothing").Refuses("roster", "not changed")
	teacher.Upload(roster+"/upload", "roster", "r.csv", file).Says("Read 63 students", "B (61)")
	teacher.Get(roster).Says("1 to 50 of 63").Lacks("Student 59")
	teacher.Get(roster + "?page=2").Says("Student 59").Lacks("Ana Lima")
	teacher.Get(roster + "?q=WEN").Says("Cai Wen").Lacks("Ana Lima")
	teacher.Get(roster + "?page=99999999999").Is(http.StatusOK)
	s.Open(s.Link(teacher.Post(roster + "/invite").Body)).Get("/courses/1").Says("Ana Lima")

	s.Person("ben").Do("/challenge list")
	s.Person("dov").Do("/challenge join s1@example.edu")
	s.Person("eve").Do("/challenge join ben@example.edu")
	claims := teacher.Get(roster).Says("is Student 01", "The row is linked to")
	teacher.Post(roster+"/claims", filledIn(claims)...).Says("approved: 1")
	teacher.Post(people+"eve/link").Refuses("row", "is linked to").Says("Take the row from")
	teacher.Post(people+"eve/link", "from", "ben").Says("the row of Ben Okafor")
	teacher.Post(people + "eve/unlink").Says("On the roster No")

	teacher.Post(people+"eve/role", "role", "assistant", "section", "B").Says("Assistant in B")
	s.SignIn(s.Person("eve")).Get(managePath + "/exports/week1").Is(http.StatusOK).Lacks("Ana Lima")
	s.SignIn(s.Person("eve")).Get(managePath + "/exports/cup").Is(http.StatusForbidden)
	teacher.Post(people+"eve/role", "role", "none").Lacks("Assistant in B")
	teacher.Post(people+"teacher/role", "role", "none").Says("the last teacher")

	for _, file := range []string{"week1", "week1?format=json", "cup", "cup?challenge=1", "grades?file=grades", "links.csv"} {
		teacher.Get(managePath + "/exports/" + file).Is(http.StatusOK).Says("Ana Lima")
	}
	teacher.Post(people+"ana/erase").Refuses("confirmed", "Tick")
	teacher.Post(people+"ana/erase", "confirmed", "yes").Says("deleted").Lacks("Ana Lima")
	teacher.Get(managePath+"/exports/audit.csv").Says("erase").Lacks("Ana", ",ana")
}

func TestVenuesAndCopying(t *testing.T) {
	s, teacher := signedInTeacher(t)
	s.Teacher().In("second").Do(teacher.Post(managePath + "/venues/add").Find(`readonly value="(.*?)"`)).Says("now runs in this channel")
	teacher.Get(managePath).Says("Channel second")
	teacher.Post(managePath+"/venues/remove", "number", "2").Lacks("Channel second")

	operator := s.Operator()
	operator.Post("/operator", "title", "Last year")
	operator.Post("/operator", "title", "This year")
	operator.Post("/courses/3/author/new-contest", "title", "Old cup", "challenges", "1", "closes", "2027-02-01T12:00").Is(http.StatusOK)
	invite := func(by *webtest.Client, course, name string) *webtest.Client {
		return s.Open(s.Link(by.Post(course+"/invite", "name", name, "email", name+"@example.edu").Body))
	}
	invite(operator, "/courses/3", "ito")
	// A teacher's invitation reaches one course, even if its address teaches another.
	invite(invite(operator, "/courses/4", "kim"), "/courses/4", "ito").Get("/courses/4/manage/copy").Lacks("Last year")
	operator.Post("/courses/4/manage/copy", "course", "3", "shift", "later").Refuses("shift", "how much later")
	operator.Post("/courses/4/manage/copy", "course", "3", "shift", "+1w").Says("Old cup")
	operator.Get("/courses/4/author/activities/old-cup").Says("8 Feb")
}

func TestTheDeskOffersATeacherTheReleaseOfHeldGrades(t *testing.T) {
	_, teacher := signedInTeacher(t)
	release := teacher.Get("/courses/1/desk").Find(`href="([^"]*/release)"`)
	if want := authorPath + "/activities/held/release"; release != want {
		t.Errorf("the desk leads to %s, want %s", release, want)
	}
}
