package command_test

import (
	"testing"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
)

const courseFile = `
templates:
  - {id: bus, title: The night bus, type: socratic, scenario: Which route stays?}
assignments:
  - {id: later, template: bus, opens: 2027-03-01}
  - {id: week1, template: bus}
  - {id: mistake, template: bus}
`

func newCourse(t *testing.T) (teacher, ana bottest.Person) {
	w := bottest.New(t, bot.Config{})
	w.Teacher().Do("/challenge-admin apply", bottest.File{Name: "course.yaml", Data: courseFile})
	w.Teacher().Do("/challenge-admin withdraw mistake")
	return w.Teacher(), w.Person("ana")
}

func TestASlipIsOnePressFromWhatWasMeant(t *testing.T) {
	for _, line := range []string{"strat week1", "start wek1", "start Week1.", "start week 1", "start The night bus", "start night-bus"} {
		_, ana := newCourse(t)
		ana.Do("/challenge " + line).Says("Did you mean").Lacks("Which route stays?")
		ana.Press("Start week1").Says("Which route stays?")
	}
	teacher, _ := newCourse(t)
	teacher.Do("/challenge-admin template lst").Says("no command template lst")
	teacher.Press("Template list").Says("The night bus")
	teacher.Do("/challenge progress week1").Says("That one is /challenge-admin progress")
	teacher.Press("Progress week1").Says("no students yet")
}

func TestAGuessGivesNothingThatTypingWouldNot(t *testing.T) {
	teacher, ana := newCourse(t)
	teacher.Do("/challenge-admin course archve confirmed=yes").Says("[Help with course archive]").Lacks("[Course archive")
	ana.Do("/challenge close week1")
	ana.Press("Close week1").Says("Only the staff")
	ana.Do("/challenge start mistak").Lacks("Did you mean")
}

func TestAMissingAssignmentIsAskedFor(t *testing.T) {
	teacher, ana := newCourse(t)
	ana.Do("/challenge start").Says("Which assignment?", "[week1][later]").Lacks("mistake")
	ana.Press("week1").Says("Which route stays?")
	ana.Do("/challenge try").Says("The challenge is missing.")
	teacher.Do("/challenge-admin close").Says("[week1]").Lacks("practice")
	teacher.Do("/challenge-admin override").Says("The assignment is missing.", "ASSIGNMENT USER SCORE")

	teacher.Do("/challenge-admin template show bus")
	teacher.Press("Assign")
	teacher.Fill(chat.Args{"id": "week2", "closes": "soon"}).Says("closes: ")
	teacher.Fill(chat.Args{"id": "week2", "closes": "2027-02-01", "release": "review"}).Says("course set title=").In("general").Says("Mon 1 Feb", "once staff have looked")
}
