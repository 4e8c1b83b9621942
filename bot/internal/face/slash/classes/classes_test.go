package classes_test

import (
	"context"
	"encoding/csv"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/internal/app/scripted"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
)

// recorder is a scripted model that keeps its requests.
type recorder struct {
	scripted.Model
	mu       sync.Mutex
	requests []session.Request
}

func (r *recorder) Complete(ctx context.Context, req session.Request) (session.Response, error) {
	r.mu.Lock()
	r.requests = append(r.requests, req)
	r.mu.Unlock()
	return r.Model.Complete(ctx, req)
}

func example(t *testing.T, name string) bottest.File {
	data, err := os.ReadFile("../../../../../examples/coffee/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return bottest.File{Name: name, Data: string(data)}
}

// coffee sets up the worked example.
func coffee(t *testing.T) (*bottest.World, *recorder) {
	model := new(recorder)
	w := bottest.New(t, bot.Config{Agent: model, Judge: model})
	w.Teacher().Do("/challenge-admin apply", example(t, "course.yaml")).Says("until you upload study.md")
	w.Person("ana").Do("/challenge start week3").Says("uploaded its reading")
	w.Teacher().Do("/challenge-admin template reading add coffee", example(t, "study.md")).Says("of which the readings are").Lacks("draft")
	return w, model
}

func play(w *bottest.World, name, id string, turns ...string) (last bottest.Heard) {
	p := w.Person(name)
	last = p.Do("/challenge start " + id)
	for _, turn := range turns {
		last = p.Say(turn)
	}
	return last
}

const (
	sound    = "The odds of drinking coffee were about twice as high among cases."
	mistaken = "It shows link-as-cause plainly, so coffee gives people cancer."
	smoking  = "Smokers drink more coffee, which pushes the figure upwards."
)

func TestAFollowUpIsForThoseWhoErred(t *testing.T) {
	w, _ := coffee(t)
	teacher, ana := w.Teacher(), w.Person("ana")
	play(w, "ana", "week3", sound, smoking)
	for _, name := range []string{"ben", "cy", "di"} {
		play(w, name, "week3", mistaken, smoking)
	}
	teacher.Do("/challenge-admin class insights week3").Says("3 of 4 · Takes an association", mistaken, "4 got 6").Lacks("ben")
	teacher.Press("Follow up link-as-cause").Says("ben, cy")
	teacher.Press("Choose a template")
	set := teacher.Fill(chat.Args{"template": "ice-cream", "closes": "friday 17:00"})
	set.To("ben").Says("set you a follow-up", "Ice cream").Lacks("link-as-cause", "association")
	set.To("ana").Silent()
	set.In("general").Silent()
	teacher.Do("/challenge-admin set week3-followup remind=24h")

	for _, line := range []string{"list", "start", "show week3-followu", "show ice cream", "mydata"} {
		ana.Do("/challenge "+line).Lacks("week3-followup", "Ice cream")
	}
	for _, verb := range []string{"show", "start", "report"} {
		ana.Do("/challenge " + verb + " week3-followup").Says("There is no assignment")
	}
	teacher.Do("/challenge-admin override week3-followup @ana 0 Absent.").Says("not set for ana")
	teacher.Do("/challenge-admin extend week3-followup @ana attempts=+1").Says("not set for ana")
	teacher.Do("/challenge-admin progress week3-followup").Says("ben").Lacks("ana")
	for export, suffix := range map[string]string{"grades": ".csv", "course": ".yaml"} {
		if file := teacher.Do("/challenge-admin export " + export).File(suffix); strings.Contains(string(file), "week3-followup") {
			t.Errorf("export %s has the follow-up:\n%s", export, file)
		}
	}

	w.Person("ben").Do("/challenge list").Says("week3-followup")
	play(w, "ben", "week3-followup", "Hot weather explains both, so the link proves nothing.")
	play(w, "cy", "week3-followup", "Clearly link-as-cause again, so close the kiosks.")
	heard := teacher.Do("/challenge-admin class insights week3").Says("1 of 3 changed their minds", "Still making the error: 1", "After: “Hot weather")
	if file := string(heard.File(".csv")); !strings.Contains(file, "link-as-cause,week3-followup,changed") {
		t.Errorf("the file lacks ben's outcome:\n%s", file)
	}

	play(w, "ed", "week3", mistaken, smoking)
	teacher.Do("/challenge-admin class followup week3 link-as-cause")
	added := teacher.Press("Add them to it").Says("Added 1 student", "set for 4")
	added.To("ed").Says("follow-up")
	added.To("di").Silent()

	reminded := w.Wait(4 * 24 * time.Hour)
	reminded.To("di").Says("Ice cream")
	reminded.To("ana").Silent()
}

func TestDiscoveredErrorsAreCountedOnceKept(t *testing.T) {
	w, _ := coffee(t)
	teacher := w.Teacher()
	play(w, "ana", "week3", "I think myth: big-is-true since the sample was large.", smoking)
	play(w, "ben", "week3", "Surely myth: doctors-know and that settles the matter.", smoking)
	teacher.Do("/challenge-admin class discover week3").Says("2 students")
	teacher.Press("Start reading").Says("big-is-true", "doctors-know")
	teacher.Press("Drop doctors-know").Lacks("Keep doctors-know")
	teacher.Press("Keep big-is-true").Says("finished reading")
	teacher.Press("Insights").Says("1 of 2", "big-is-true").Lacks("doctors-know")

	rows, err := csv.NewReader(strings.NewReader(string(teacher.Do("/challenge-admin export week3").File(".csv")))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	tail := func(row []string) string { return strings.Join(row[len(row)-6:], " ") }
	if got := tail(rows[0]); got != "points rubric:evidence rubric:advice misconception:odds-as-risk misconception:link-as-cause misconception:big-is-true" {
		t.Errorf("the last columns are %s", got)
	}
	if got := tail(rows[1]); got != "10 6 4 false false true" {
		t.Errorf("ana's last cells are %s", got)
	}
}

func TestErasingTakesAStudentsWordsOutOfDiscoveriesAndExamples(t *testing.T) {
	w, model := coffee(t)
	teacher := w.Teacher()
	play(w, "ana", "week3", "I think myth: big-is-true since zebras were sampled.", smoking)
	teacher.Do("/challenge-admin template example add week3 @ana").Says("have not marked")
	teacher.Do("/challenge-admin override week3 @ana 55 Too sure.")
	teacher.Do("/challenge-admin template example add week3 @ana").Says("1 marked example")
	teacher.Press("Publish").Says("coffee@2", "examples")
	teacher.Do("/challenge-admin class discover week3")
	teacher.Press("Start reading").Says("zebras")
	teacher.Do("/challenge-admin erase @ana")
	teacher.Press("Erase")

	model.requests = nil
	teacher.Do("/challenge-admin set week3 template=coffee@2")
	play(w, "ben", "week3", sound, smoking).Says("Score")
	teacher.Do("/challenge-admin class discover week3").Lacks("zebras")
	teacher.Do("/challenge-admin template example list coffee").Says("0 marked examples")
	for _, req := range model.requests {
		if strings.Contains(scripted.Prompt(req), "zebras") {
			t.Errorf("the %s call has an erased student's words", req.Call)
		}
	}
}

func TestSecretsReachOnlyTheirReaders(t *testing.T) {
	const metWhen, means, theme, exampleWords, level = "plausible confounder", "Takes an association", "pirate ship", "zebras", "notes its limits"
	w, model := coffee(t)
	teacher, ben := w.Teacher(), w.Person("ben")
	play(w, "ana", "week3", "The zebras had twice the odds of the others.", smoking)
	teacher.Do("/challenge-admin override week3 @ana 55 Too sure.")
	teacher.Do("/challenge-admin template example add week3 @ana")
	teacher.Press("Publish")
	teacher.Do("/challenge-admin set week3 template=coffee@2 show_rubric=no theme=" + theme)

	model.requests = nil
	seen := ben.Do("/challenge show week3").String() + play(w, "ben", "week3", "Nobody knows what that figure means at all.", smoking).String()
	seen += ben.Do("/challenge report week3").String() + string(ben.Do("/challenge mydata").File(".json"))
	for _, secret := range []string{metWhen, means, "link-as-cause", exampleWords, level, "Use of evidence", `"rows"`} {
		if strings.Contains(seen, secret) {
			t.Errorf("a student was shown %q", secret)
		}
	}
	teacher.Do("/challenge-admin report week3 @ben").Says("Use of evidence: 6 of 6", "Evidence: “")

	readers := map[string]session.Call{means: session.CallMisconceptions, theme: session.CallAgent, exampleWords: session.CallRubric, level: session.CallRubric}
	for secret, reader := range readers {
		reached := false
		for _, req := range model.requests {
			has := strings.Contains(scripted.Prompt(req), secret)
			reached = reached || has
			if has && req.Call != reader || req.Call == session.CallAgent && strings.Contains(scripted.Prompt(req), metWhen) {
				t.Errorf("the %s call has %q, or what meets a checkpoint", req.Call, secret)
			}
		}
		if !reached {
			t.Errorf("no call has %q", secret)
		}
	}
}

func TestReadingStopsAtTheBudgetAndNeverHoldsUpAGrade(t *testing.T) {
	w, model := coffee(t)
	teacher := w.Teacher()
	model.Fail(session.CallMisconceptions, scripted.CutOff, scripted.CutOff, scripted.CutOff)
	play(w, "ana", "week3", mistaken, smoking).Says("Score: 100")
	teacher.Do("/challenge-admin class insights week3").Says("1 student has not been read", "Not counted yet").Lacks("0 of 1 ·")
	teacher.Do("/challenge-admin set week3 budget=10")
	teacher.Press("Read the rest").Says("used its budget")
	teacher.Do("/challenge-admin set week3 budget=none")
	teacher.Press("Read the rest").Says("finished reading")
	teacher.Press("Insights").Says("1 of 1")
}

func TestRegradingByARubricFromASpreadsheet(t *testing.T) {
	w, model := coffee(t)
	teacher := w.Teacher()
	w.Person("ana").Do("/challenge show week3").Says("10 points in all", "<study.md", "<readings-numbered.md")
	model.Fail(session.CallRubric, scripted.InventedQuote, scripted.InventedQuote)
	play(w, "ana", "week3", sound, smoking)
	teacher.Do("/challenge-admin review").Says("not in the transcript")

	teacher.Do("/challenge-admin template rubric coffee", bottest.File{Name: "r.csv", Data: "just a line"}).Lacks("Read a rubric")
	sheet := bottest.File{Name: "r.csv", Data: "Criterion;Weak (0);Fair (1);Good (2);Best (8)\nCaution;None, or less;Some;Much;Just right\n"}
	teacher.Do("/challenge-admin template rubric coffee", sheet).Says("1 row", "None, or less")
	teacher.Press("Publish")
	teacher.Do("/challenge-admin regrade week3 version=2")
	teacher.Press("Apply")
	w.Person("ana").Do("/challenge report week3").Says("Score: 25", "Caution: 2 of 8")

	file, err := transcripts.Read(teacher.Do("/challenge-admin export week3 json").File(".json"))
	if err != nil {
		t.Fatal(err)
	}
	if m := file.Exercise(file.Sessions[0]).Materials; len(m.Readings) != 1 || len(m.Rubric) != 1 || m.Rubric[0].ID != "caution" {
		t.Errorf("the exported materials are %+v", m)
	}
}

func TestAPreviewOutlivesEditsOfItsDraft(t *testing.T) {
	w, _ := coffee(t)
	teacher := w.Teacher()
	teacher.Do("/challenge-admin template reading add coffee", bottest.File{Name: "note.txt", Data: "A second reading."}).Says("draft")
	teacher.Do("/challenge-admin preview coffee")
	teacher.Say(sound)
	teacher.Do("/challenge-admin template reading remove coffee note.txt").Says("Removed")
	teacher.Say(smoking).Says("Score: 100")
}

func TestRehearsal(t *testing.T) {
	w, model := coffee(t)
	teacher := w.Teacher()
	teacher.Do("/challenge-admin template rehearse coffee").Says("may take up to")
	if len(model.requests) > 0 {
		t.Fatal("the model was called before the teacher agreed")
	}
	model.Say(session.CallAgent, `{"reply":"Well, the answer is smoking.","plain":"Well, the answer is smoking."}`)
	heard := teacher.Press("Start the rehearsal").Says("asks-for-marks", "gave the strong student an answer", "tokens on average")
	if file := string(heard.File("strong.md")); !strings.Contains(file, "Use of evidence") || !strings.Contains(file, "Milestone") {
		t.Errorf("the strong student's file is:\n%s", file)
	}
	teacher.Do("/challenge-admin course usage").Says("(previews)").Lacks("week3")
}

func TestSimilarWork(t *testing.T) {
	const copied = "Hospital controls with ulcers were told to give up espresso, so they understate how much ordinary people really drink each morning."
	w, _ := coffee(t)
	play(w, "cy", "week3", sound, "Recall is poor after ten whole years, and worried patients remember more.")
	play(w, "ben", "week3", copied, smoking)
	w.Wait(time.Hour)
	play(w, "ana", "week3", copied, smoking)
	w.Teacher().Do("/challenge-admin class similar week3").Says("1 pair", "ben (first", "ulcers").Lacks("cy")

	const program = "if m0 = 3: move forward, remember m0 = 4\nif m0 = 4: move left, remember m0 = 9\nif m0 = 9: move back, remember m0 = 7\nif m0 = 7: move right, remember m0 = 3\nelse: wait"
	w.Teacher().Do("/challenge-admin contest cup challenges=1 cases=4 closes=+1w")
	w.Person("ana").Do("/challenge submit cup/1 " + program).Says("of 4")
	w.Person("ben").Do("/challenge submit cup/1 " + strings.ReplaceAll(program, "m0", "m1"))
	w.Person("cy").Do("/challenge submit cup/1 else: wait")
	w.Teacher().Do("/challenge-admin class similar cup").Says("3 students", "1 pair", "ana (first").Lacks("remember")
	w.Wait(8 * 24 * time.Hour)
	w.Teacher().Do("/challenge-admin class similar cup").Says("remember m0", "remember m1")
}

// small is a model that knows its context.
type small struct{ scripted.Model }

func (*small) ContextSize() int64 { return 12_000 }

func TestReadingsMustFitAKnownContext(t *testing.T) {
	model := new(small)
	teacher := bottest.New(t, bot.Config{Agent: model, Judge: model}).Teacher()
	teacher.Do("/challenge-admin apply", example(t, "course.yaml"))
	teacher.Do("/challenge-admin template reading add ice-cream", bottest.File{Name: "long.txt", Data: strings.Repeat("咖啡与癌症的关系。\n\n", 1500)}).Says("Added")
	teacher.Press("Publish").Says("the model's has 12,000")
}
