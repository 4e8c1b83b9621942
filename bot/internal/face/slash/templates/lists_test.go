package templates_test

import (
	"testing"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/session"
)

func TestACustomExerciseByForm(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	teacher := w.Teacher()
	teacher.Do("/challenge-admin template new tides")
	teacher.Press(session.Custom.Guide().Title)
	story := chat.Args{"title": "Tides", "scenario": "Why are there two tides a day?", "agent": "You are a harbour master."}
	teacher.Fill(story).Says("checkpoints", "title").Lacks("Saved") // the outline that the form starts with is no checkpoint

	story["checkpoints"] = "- id: far\n  title: Explains the far bulge\n  met_wen: Names the difference in pull.\n  ask: And the other side?"
	teacher.Fill(story).Says("checkpoints", "Line 3", `"met_when"`)
	story["checkpoints"] = "- id: far\n  title: Explains the far bulge\n  met_when: Names the difference in pull.\n  ask: And the other side?"
	teacher.Fill(story).Says("Saved as a draft", "Explains the far bulge", "Names the difference in pull.", "harbour master")

	teacher.Press("Rubric and lists")
	teacher.Fill(chat.Args{
		"rubric":         "- id: physics\n  title: Physics\n  levels:\n    - {points: 0, means: Wrong.}\n    - {points: 2.5, means: Right.}",
		"pass_mark":      "50%",
		"misconceptions": `- {id: spin, means: "Blames the spin, and not the pull."}`,
	}).Says("Explains the far bulge", "2.5: Right.", "50% passes", "Blames the spin, and not the pull.")
	teacher.Press("Publish").Says("tides@1")

	teacher.Do("/challenge-admin template edit tides")
	teacher.Fill(nil).Says("nothing to publish")
	teacher.Press("Rubric and lists")
	teacher.Fill(chat.Args{"misconceptions": ""}).Says("in its misconceptions.").Lacks("Blames")
}

func TestTheBriefingNamesTheReading(t *testing.T) {
	w := bottest.New(t, bot.Config{})
	const course = `
templates: [{id: tides, title: Tides, type: socratic, scenario: Why two?, readings: [moon.txt]}]
assignments: [{id: week1, template: tides}]`
	w.Teacher().Do("/challenge-admin apply", bottest.File{Name: "course.yaml", Data: course})
	w.Teacher().Do("/challenge-admin template reading add tides", bottest.File{Name: "moon.txt", Data: "The moon pulls."})
	ana := w.Person("ana")
	ana.Do("/challenge start week1").Says("Reading: moon.txt")
	if got := string(ana.Press("Get the readings").File("moon.txt")); got != "The moon pulls." {
		t.Errorf("the file holds %q", got)
	}
}
