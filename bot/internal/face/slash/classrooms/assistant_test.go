package classrooms_test

import (
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/app/scripted"
)

// withAssistant has ana in section A and ben in B, both graded, cy on B's roster only, and tia, of section B, as its assistant.
func withAssistant(t *testing.T) (w *bottest.World, tia bottest.Person) {
	t.Parallel()
	w = bottest.New(t, bot.Config{Agent: new(scripted.Model)})
	teacher := w.Teacher()
	teacher.Do("/challenge-admin apply", bottest.File{Name: "c.yaml", Data: `
templates: [{id: bus, title: The bus, type: socratic, scenario: "Which route stays?"}]
assignments: [{id: week1, template: bus, closes: 2027-01-18}]
contests: [{id: cup, challenges: 1}]`})
	teacher.Do("/challenge-admin roster upload", bottest.File{Name: "r.csv", Data: "name,email,section\n" +
		"Ana A,ana@example.edu,A\nBen B,ben@example.edu,B\nCy C,cy@school.edu,B\nTia T,tia@example.edu,B\n"})
	for _, name := range []string{"ana", "ben", "tia"} {
		w.Person(name).Do("/challenge start week1")
		w.Person(name).Say("The night bus should stay.")
		w.Person(name).Say("The families can share their cars.")
	}
	teacher.Do("/challenge-admin staff add @tia role=assistant section=b").To("tia").Says("an assistant in", "for section B")
	return w, w.Person("tia")
}

func TestAnAssistantMarksTheirSectionOnly(t *testing.T) {
	w, tia := withAssistant(t)
	admin := func(line string) bottest.Heard { return tia.Do("/challenge-admin " + line) }
	w.Person("ana").Do("/challenge appeal week1 Look again.").To("teacher").Says("appeals")
	appealed := w.Person("ben").Do("/challenge appeal week1 Look again.")
	appealed.To("tia").Says("Ben B appeals")
	appealed.To("teacher").Silent()

	admin("review").Says("Ben B").Lacks("Ana")
	admin("progress week1").Says("section B", "Ben B", "Cy C").Lacks("Ana")
	admin("progress cup").Lacks("Ana")
	admin("report week1 @ben").Says("[Give a score]").Lacks("[Regrade]")
	admin("override week1 @ben 90 Better than it looks.").Says("90, passed")
	admin("extend week1 @ben closes=+1d").Says("19 Jan")
	for _, format := range []string{"csv", "json"} {
		if file := string(admin("export week1 " + format).File(format)); !strings.Contains(file, "Ben B") || strings.Contains(file, "Ana A") || strings.Contains(file, "Tia T") {
			t.Errorf("the assistant's export is:\n%s", file)
		}
	}

	for _, line := range []string{"report week1 @ana", "override week1 @ana 10 No.", "extend week1 @ana closes=+1d", "extend week1 section=A closes=+1d", "progress week1 section=A"} {
		admin(line).Says("You assist in section B")
	}
	for _, line := range []string{"report week1 @tia", "override week1 @tia 100 Mine.", "extend week1 @tia closes=+1d", "extend week1 section=B closes=+1d"} {
		admin(line).Says("their own work")
	}
	for _, line := range []string{
		"staff remove @teacher", "staff add @tia", "erase @ben", "course archive", "export grades", "export course", "export cup",
		"release week1", "regrade week1", "set week1 attempts=9", "close week1", "template list", "roster upload", "course audit", "course venue",
	} {
		admin(line).Says("Only the teachers")
	}
}

func TestACourseKeepsATeacher(t *testing.T) {
	w, _ := withAssistant(t)
	admin := func(line string) bottest.Heard { return w.Teacher().Do("/challenge-admin " + line) }
	admin("staff list").Says("Tia T, assistant for section B")
	admin("staff remove @teacher").Says("the last teacher")
	admin("staff add @teacher role=assistant").Says("the last teacher")
	admin("staff add @tia section=B").Says("Only an assistant")
	admin("staff add @tia").To("tia").Says("now on the staff")
	w.Person("tia").Do("/challenge-admin staff remove @teacher").Says("no longer on the staff")
}

func TestWhatARosterRowIsGivenIsReadThroughItsLink(t *testing.T) {
	w, tia := withAssistant(t)
	teacher, cy, dee := w.Teacher(), w.Person("cy"), w.Person("dee")
	tia.Do(`/challenge-admin extend week1 "Cy C" closes=+3d`).Says("Cy C now has", "21 Jan", "0 people were told")
	teacher.Do(`/challenge-admin staff add "Cy C"`).Says("has not come yet")

	dee.Do("/challenge join cy@school.edu")
	teacher.Do("/challenge-admin roster claims").Says("approve this one by itself").Lacks("Approve 1")
	teacher.Do("/challenge-admin roster link @dee cy@school.edu")
	dee.Do("/challenge list").Says("21 Jan")
	teacher.Do("/challenge-admin roster unlink @dee")
	dee.Do("/challenge list").Says("18 Jan")
	teacher.Do("/challenge-admin roster link @cy cy@school.edu")
	cy.Do("/challenge list").Says("21 Jan")
}
