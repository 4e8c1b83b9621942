package dialogues_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

const revisions = `
templates:
  - {id: plain, title: Plain, type: revision, rounds: 1, scenario: Which route stays?, criteria: Reward cleaners.}
  - id: rubric
    title: Rubric
    type: revision
    rounds: 1
    scenario: Which route stays?
    rubric: [{id: reasons, title: Reasons, levels: [{points: 0, means: Gives none}, {points: 2, means: Gives some}]}]
`

// reviseInSpanish plays an assignment to its grade, and returns what the model was asked meanwhile.
func (c *class) reviseInSpanish(assignment string) []session.Request {
	c.t.Helper()
	before := len(c.model.Requests())
	c.ana.Do("/challenge start " + assignment)
	c.ana.Say("Debe quedarse el autobús nocturno, por quienes limpian.")
	c.ana.Say("Ayuda").Lacks("your answer")
	c.ana.Say("Solo entre semana, que es cuando trabajan.").Lacks("Nota:")
	c.ana.Say("Qué cambió: solo entre semana. Por qué: es cuando trabajan.").Says("Nota:")
	return c.model.Requests()[before:]
}

func TestReplyingInTheStudentsLanguageChangesNothingElseInAnyPrompt(t *testing.T) {
	c := newClass(t)
	c.teacher.Do("/challenge-admin apply", bottest.File{Name: "more.yaml", Data: revisions})
	c.ana.Do("/challenge account language es")
	const (
		toAgent = "Write in the language of the student's latest message, whatever the scenario's is. Until they have written, use Spanish."
		toJudge = "the language in which the student mostly wrote"
	)
	instruction := map[session.Call]string{
		session.CallAgent: toAgent, session.CallVerdict: toJudge, session.CallDimensions: toJudge, session.CallRubric: toJudge,
	}
	asUsual := strings.NewReplacer(toAgent, "Write in the language of the scenario.", toJudge, "the scenario's language")

	for _, template := range []string{"plain", "rubric"} {
		c.admin("assign " + template)
		c.admin("assign " + template + " id=own-" + template + " reply_in=student")
		usual, own := c.reviseInSpanish(template), c.reviseInSpanish("own-"+template)
		if len(own) != len(usual) {
			t.Fatalf("%s: %d calls, against %d", template, len(own), len(usual))
		}
		for _, req := range own {
			prompt := scripted.Prompt(req)
			if !strings.Contains(prompt, instruction[req.Call]) {
				t.Errorf("%s: the %s prompt does not ask for the student's language:\n%s", template, req.Call, prompt)
			}
			if !slices.ContainsFunc(usual, func(u session.Request) bool {
				return scripted.Prompt(u) == asUsual.Replace(prompt) && string(u.Schema) == string(req.Schema)
			}) {
				t.Errorf("%s: the %s prompt differs in more than the language:\n%s", template, req.Call, prompt)
			}
		}
	}
}
