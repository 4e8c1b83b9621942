package classes_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/session"
)

const secretCourse = `
templates:
  - id: own
    title: Tides
    type: custom
    scenario: Why are there two tides a day?
    criteria: Reward CRITERIA.
    checkpoints: [{id: far, title: Explains the far side, met_when: Names METWHEN., ask: And the far side?}]
    rubric: [{id: physics, title: Physics, levels: [{points: 0, means: Wrong.}, {points: 2, means: Right.}]}]
    misconceptions: [{id: spin, means: Believes MISCONCEPTION.}]
  - {id: plain, title: Moons, type: socratic, scenario: Would two moons give four tides?, criteria: Reward CRITERIA.}
assignments: [{id: week1, template: own, theme: A THEME ship}]`

// It plays every kind of call, and reads all that students are sent along the way, files included.
func TestSecretsOnEveryKindOfCall(t *testing.T) {
	model := new(scripted.Model)
	w := bottest.New(t, bot.Config{Agent: model})
	var seen strings.Builder
	watch := func(h bottest.Heard) bottest.Heard {
		for _, post := range h.Posts {
			if post.To != "teacher" && post.To != "ana" { // the example is ana's own work
				seen.WriteString(post.Text)
				for _, f := range post.Files {
					seen.Write(f.Data)
				}
			}
		}
		return h
	}
	teacher, ben := w.Teacher(), w.Person("ben")
	admin := func(line string) bottest.Heard { return watch(teacher.Do("/challenge-admin " + line)) }
	watch(teacher.Do("/challenge-admin apply", bottest.File{Name: "course.yaml", Data: secretCourse}))
	play(w, "ana", "week1", "The pull differs across the earth, as EXAMPLE shows.")
	admin("override week1 @ana 90 Clear.")
	admin("template example add week1 @ana")
	admin("template publish own")
	admin("set week1 template=own@2")
	before := len(model.Requests()) // ana's own calls have her words

	watch(ben.Do("/challenge start week1"))
	watch(ben.Say("It is the spin that throws the water outwards.")).Says("Score")
	admin("regrade week1 @ben")
	watch(teacher.Press("Apply"))
	admin("template rehearse own")
	watch(teacher.Press("Start the rehearsal")).Says("strong")
	admin("class followup week1 spin plain theme=A THEME raft").To("ben").Says("follow-up")
	watch(ben.Press("Start"))
	watch(ben.Say("No, since the two pulls would add up."))
	watch(ben.Say("Sailors would only see the heights change.")).Says("Score")
	admin("class discover week1-followup")
	watch(teacher.Press("Start reading"))
	for _, line := range []string{"list", "status", "show week1", "show week1-followup", "report week1", "report week1-followup", "mydata"} {
		watch(ben.Do("/challenge " + line))
	}

	readers := map[string][]session.Call{
		"CRITERIA":      {session.CallRubric, session.CallVerdict, session.CallDimensions},
		"METWHEN":       {session.CallCheckpoints, session.CallLeak},
		"MISCONCEPTION": {session.CallMisconceptions, session.CallDiscover},
		"EXAMPLE":       {session.CallRubric},
		"THEME":         {session.CallAgent},
	}
	made := map[session.Call]bool{}
	for secret, calls := range readers {
		if secret != "THEME" && strings.Contains(seen.String(), secret) {
			t.Errorf("a student was sent %s", secret)
		}
		var got []session.Call
		for _, req := range model.Requests()[before:] {
			made[req.Call] = true
			if strings.Contains(scripted.Prompt(req), secret) && !slices.Contains(got, req.Call) {
				got = append(got, req.Call)
			}
		}
		slices.Sort(got)
		slices.Sort(calls)
		if !slices.Equal(got, calls) {
			t.Errorf("%s reached the calls %v, want %v", secret, got, calls)
		}
	}
	if !made[session.CallStudent] || !strings.Contains(seen.String(), "throws the water") {
		t.Error("no student was simulated, or the real one's report was not read")
	}
}
