package templates_test

import (
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/session"
)

func newWorld(t *testing.T) (*bottest.World, bottest.Person) {
	t.Parallel()
	w := bottest.New(t, bot.Config{})
	return w, w.Teacher()
}

func write(teacher bottest.Person, id string, t session.Type) bottest.Heard {
	teacher.Do("/challenge-admin template new " + id)
	teacher.Press(t.Guide().Title)
	return teacher.Fill(chat.Args{"title": "The night bus", "scenario": "Which route stays?", "criteria": "Reward care."})
}

func apply(teacher bottest.Person, entry string) bottest.Heard {
	return teacher.Do("/challenge-admin apply", bottest.File{Name: "course.yaml", Data: "templates:\n- id: bus\n" + entry})
}

func TestFromDraftToSecondVersion(t *testing.T) {
	w, teacher := newWorld(t)
	write(teacher, "Bus", session.Socratic).Says("Saved as a draft", "Draft of bus, not yet published", "Which route stays?")
	teacher.Do("/challenge-admin template list").Says("bus The night bus: socratic, draft")
	teacher.Press("Publish").Says("Published The night bus as bus@1")
	teacher.Do("/challenge-admin template publish").Says("published already")

	teacher.Do("/challenge-admin template edit bus")
	teacher.Fill(nil).Says("same as bus@1")
	teacher.Press("Edit")
	teacher.Fill(chat.Args{"scenario": "Which route goes?", "criteria": ""}).Says("differs from bus@1 in its scenario and criteria")
	teacher.Press("Goal and limits")
	teacher.Fill(chat.Args{"time_limit": "20 min"}).Says("Time limit: 20 min", "Which route goes?")
	teacher.Do("/challenge-admin template list").Says("version 1 and a draft")
	teacher.Do("/challenge-admin template show bus@1").Says("Which route stays?", "Reward care.", "Time limit: none")
	teacher.Do("/challenge-admin template edit bus@1").Says("has a draft")

	teacher.Do("/challenge-admin template publish BUS").Says("bus@2", "keep their version")
	teacher.Do("/challenge-admin template show bus@1").Says("The newest is bus@2", "Which route stays?")
	teacher.Do("/challenge-admin template show bus@3").Says("no version 3", "bus@2")
	teacher.Do("/challenge-admin template show buss").Says(`Did you mean "bus"?`)
	teacher.Do("/challenge-admin template show " + strings.Repeat("x", 500)).Says("x…").Lacks(strings.Repeat("x", 100))
	w.Person("ana").Do("/challenge-admin template show bus").Says("Only the staff").Lacks("Reward")

	// An old version can be the start of the next.
	teacher.Do("/challenge-admin template edit bus@1")
	teacher.Fill(nil).Says("Which route stays?")
	teacher.Press("Publish").Says("bus@3")
}

func TestEachTypeComesWithItsAdviceAndItsSize(t *testing.T) {
	_, teacher := newWorld(t)
	for _, kind := range session.Types() {
		guide := kind.Guide()
		teacher.Do("/challenge-admin template new").Says(guide.Advice)
		form := teacher.Press(guide.Title).Answer.Form
		if hint := form.Fields[2].Hint; hint != guide.Advice {
			t.Errorf("the hint for a %s scenario is %q", kind, hint)
		}
		teacher.Fill(chat.Args{"id": string(kind), "title": "T", "scenario": "S"}).Says(guide.Title, guide.Advice, guide.Goal)
		if teacher.Press("Goal and limits"); guide.SizeKey != "" {
			teacher.Fill(chat.Args{guide.SizeKey: "99"}).Says(guide.SizeKey + ": ")
			teacher.Fill(chat.Args{guide.SizeKey: "1"}).Says("Saved", guide.SizeKey[1:]+": 1")
		}
	}
	teacher.Do("/challenge-admin template show").Says("Which template?", "[steelman]")
}

func TestAWrongFormKeepsWhatWasTyped(t *testing.T) {
	_, teacher := newWorld(t)
	write(teacher, "bus", session.Socratic)
	teacher.Do("/challenge-admin template new bus").Says("already a template bus")
	teacher.Do("/challenge-admin template new")
	teacher.Press(session.Steelman.Guide().Title)
	for id, complaint := range map[string]string{"": "Give it an id", "night bus": "cannot be an id", "7": "names a challenge", "BUS": "already a template"} {
		teacher.Fill(chat.Args{"id": id, "title": "Exams", "scenario": "Long labour."}).Says("id: ", complaint)
	}
	teacher.Press("Edit and send again")
	teacher.Fill(chat.Args{"id": "exams", "title": strings.Repeat("é", 101)}).Says("title: ", "at most 100")
	teacher.Fill(chat.Args{"id": "exams", "scenario": " "}).Says("scenario: ", "needs a scenario")
	teacher.Fill(chat.Args{"id": "exams"}).Says("Saved", "Long labour.")
	teacher.Press("Goal and limits")
	teacher.Fill(chat.Args{"time_limit": "soon"}).Says("time_limit: ", "soon")
}

func TestAnotherTypeDropsTheOldSize(t *testing.T) {
	_, teacher := newWorld(t)
	apply(teacher, "  title: T\n  type: steelman\n  scenario: S\n  rounds: 5")
	teacher.Do("/challenge-admin template edit")
	teacher.Fill(chat.Args{"type": "socratic"}).Says("in its type and rounds").Lacks("Rounds: 5")
}

func TestAFormNeverCutsALongText(t *testing.T) {
	_, teacher := newWorld(t)
	long := strings.Repeat("🚌", chat.MaxFieldLength/2) + "!" // each bus counts twice
	apply(teacher, "  title: T\n  type: socratic\n  scenario: "+long)
	teacher.Do("/challenge-admin template edit bus").Says("leaves out the scenario")
	teacher.Press("Edit the rest")
	teacher.Fill(chat.Args{"title": "Buses"}).Says("in its title.", long)
}

func TestDiscardingADraft(t *testing.T) {
	_, teacher := newWorld(t)
	write(teacher, "bus", session.Socratic)
	teacher.Press("Discard draft").Says("cannot be undone")
	teacher.Press("Discard").Says("is gone")
	teacher.Press("Templates").Says("no templates yet")

	write(teacher, "bus", session.Socratic)
	teacher.Press("Publish")
	teacher.Press("Discard").Says("has no draft")
	teacher.Do("/challenge-admin template show").Says("bus@1")
}

func TestADraftSurvivesTheCourseFile(t *testing.T) {
	_, teacher := newWorld(t)
	apply(teacher, "  title: First\n  type: socratic\n  scenario: Old")
	teacher.Do("/challenge-admin template edit")
	teacher.Fill(chat.Args{"title": "From chat"})
	apply(teacher, "  title: First\n  type: socratic\n  scenario: From the file").Says("version 2", "draft from chat is kept")
	teacher.Do("/challenge-admin template publish").Says("bus@3", "changes the title.")
	teacher.Do("/challenge-admin template show").Says("From chat", "From the file")
}

func TestAFormChangesOnlyWhatWasEditedInIt(t *testing.T) {
	w, teacher := newWorld(t)
	apply(teacher, "  title: First\n  type: socratic\n  scenario: Old")
	teacher.Do("/challenge-admin staff add @ana")
	teacher.Do("/challenge-admin template edit")
	w.Person("ana").Do("/challenge-admin template edit")
	w.Person("ana").Fill(chat.Args{"scenario": "By Ana"})
	teacher.Fill(chat.Args{"title": "By the teacher"}).Says("By Ana", "By the teacher")
}

func TestAnyCommandThatNamesATemplateOffersTheNextStep(t *testing.T) {
	_, teacher := newWorld(t)
	apply(teacher, "  title: T\n  type: socratic\n  scenario: S")
	write(teacher, "tram", session.Socratic)
	teacher.Do("/challenge-admin assign tram").Says("only a draft", "[Publish]")
	teacher.Do("/challenge-admin assign bus id=week1")
	for _, line := range []string{"preview boat", "set week1 template=boat"} {
		teacher.Do("/challenge-admin "+line).Says("no template boat", "[Templates]")
	}
	teacher.Do("/challenge-admin template edit bus")
	teacher.Fill(chat.Args{"title": "Buses"})
	teacher.Do("/challenge-admin set week1 template=bus@2").Says("Its draft becomes version 2", "[Show the draft]")
}
