package classwork_test

import (
	"context"
	_ "embed"
	"net/http"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/bottest"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/marking"
	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
)

//go:embed testdata/course.yaml
var courseFile string

const (
	class    = "/courses/1/class"
	desk     = "/courses/1/desk"
	insights = "/courses/1/insights"
	copied   = "People who can afford a daily espresso also tend to afford a dentist, a gym and a quiet street, so wealth might explain both."
)

// newClass has Ana and Ben in section A, which tia assists, and Cai and Dee in B. Dee has never come.
// The sessions 1 to 3 are Ana's, Ben's and Cai's at coffee, each with 100. Session 4 is Ana's at bus, with 80.
func newClass(t testing.TB) *webtest.Site {
	s := webtest.New(t, bot.Config{})
	teacher := s.Teacher()
	teacher.Do("/challenge-admin apply", bottest.File{Name: "course.yaml", Data: courseFile})
	teacher.Do("/challenge-admin roster upload", bottest.File{Name: "roster.csv", Data: "Name,Email,Section\n" +
		"Ana Lima,ana@example.edu,A\nBen Okafor,ben@example.edu,A\nCai Wen,cai@example.edu,B\nDee Park,dee@example.edu,B\n"})
	teacher.Do("/challenge-admin staff add @tia role=assistant section=A").Says("assistant")
	play(s, "ana", "coffee", copied, "I would compare drinkers and others who have the same income.")
	play(s, "ben", "coffee", "They live longer, so coffee is the reason: must-cause.", "The sample is large, and that settles it. myth: big-sample")
	play(s, "cai", "coffee", copied, "I would compare drinkers and others who have the same income.")
	play(s, "ana", "bus", "The night bus should stay, because its riders have no other way home.", "The hill families can share their cars.")
	t.Cleanup(func() {
		if err := s.Bot.Check(context.Background()); err != nil {
			t.Error(err)
		}
	})
	return s
}

func play(s *webtest.Site, name, id string, turns ...string) {
	s.Person(name).Do("/challenge start " + id)
	for _, turn := range turns {
		s.Person(name).Say(turn)
	}
}

func stamp(p webtest.Page) string { return p.Find(`name="seen" value="([^"]*)"`) }

func TestGridFiltersAndCells(t *testing.T) {
	t.Parallel()
	s := newClass(t)
	c := s.SignIn(s.Teacher())
	c.Get(class).Says("Ana Lima A 100 80 Not released Not started", "Dee Park B Has not signed in", "1–4 of 4")
	c.Get(class + "?section=B").Says("Cai Wen").Lacks("Ana Lima")
	c.Get(class+"?name=OKA&page=7").Says("Ben Okafor", "1–1 of 1")
	c.Get(class+"?state=not-started&in=coffee").Says("Dee Park", "1–1 of 1")
	c.Get(class + "?state=asleep").Is(http.StatusUnprocessableEntity).Says("no state")
	c.Get(class + "/students/nobody").Is(http.StatusNotFound)

	dee := c.Get(class + "?name=dee").Find(`href="([^"?]*/coffee)`)
	c.Post(dee+"/score", "score", "140", "reason", "Oral exam.").Refuses("score", "0 to 100").Says("Oral exam.")
	c.Post(dee+"/score?name=dee", "score", "17/20", "reason", "Oral exam.").Says("Dee Park has 85", "1–1 of 1")
	stale := c.Post(dee+"/score", "excuse", "yes", "reason", "Was ill.", "seen", "nothing").Is(http.StatusConflict).Says("has given it 85", "Was ill.")
	c.Post(dee+"/score", "excuse", "yes", "reason", "Was ill.", "seen", stamp(stale)).Says("Has not signed in Excused")

	c.Post(class+"/students/ben/bus/extend", "due", "soon").Refuses("due", "soon")
	c.Post(class+"/students/ben/bus/extend", "due", "+9d").Says("Ben Okafor A 100 Not started Extended")
	c.Post(class+"/students/cai", "days", "30", "reason", "A letter.").Says("30 more days")
	c.Get(class+"/exceptions").Says("Cai Wen A letter. 30 more days", "Ben Okafor The night bus")
	s.Wait(time.Date(2027, 1, 22, 12, 0, 0, 0, time.UTC).Sub(s.Now()))
	c = s.SignIn(s.Teacher())
	c.Get(class).Says("Excused Missing", "Ben Okafor A 100 Not started Extended", "Accommodation 100 Not started")
	c.Post(class+"/students/cai", "days", "").Lacks("30 more days")
	play(s, "cai", "bus", "The school bus should stay, since children cannot drive.", "Night workers could be given taxi vouchers.")
	c.Get(class+"?state=late&in=bus").Says("Cai Wen B 100 80 Late", "1–1 of 1")
}

func TestAssistantSeesOnlyTheirSection(t *testing.T) {
	t.Parallel()
	s := newClass(t)
	teacher, tia := s.SignIn(s.Teacher()), s.SignIn(s.Person("tia"))
	for _, path := range []string{class, class + "/search?in=coffee&text=ESPRESSO", insights + "/similar?in=coffee&compare=yes"} {
		teacher.Get(path).Says("Ana Lima", "Cai Wen")
		tia.Get(path).Is(http.StatusOK).Lacks("Cai Wen")
	}
	tia.Get(class+"/search?in=coffee&text=ESPRESSO").Says("Ana Lima", "daily espresso")
	tia.Get(insights + "?in=coffee").Says("Handed in 2 of 2")
	tia.Get(desk).Says("2 sessions to mark")
	for _, path := range []string{class, class + "/search", desk, insights, insights + "/misconceptions"} {
		tia.Get(path + "?section=B&text=espresso").Says("section A only")
	}
	tia.Get(class + "/students/cai").Is(http.StatusForbidden)
	tia.Get(class + "/students/cai/coffee").Is(http.StatusForbidden)
	tia.Post(class+"/students/cai/coffee/score", "score", "1", "reason", "No.").Is(http.StatusForbidden)
	tia.Get(desk + "/coffee/3").Is(http.StatusNotFound).Lacks("Cai")
	tia.Post(desk+"/coffee", "after", "2").Says("Ana Lima")
}

func TestTwoMarkersAreHandedDifferentSessions(t *testing.T) {
	t.Parallel()
	s := newClass(t)
	teacher, tia := s.SignIn(s.Teacher()), s.SignIn(s.Person("tia"))
	teacher.Post(desk+"/coffee").Says("Ana Lima", "3 left")
	tia.Post(desk + "/coffee").Says("Ben Okafor")
	tia.Get(desk + "/coffee/1").Says("is marking this session now")
	tia.Post(desk+"/coffee", "after", "2").Says("with other markers")
	s.Wait(marking.ReservedFor)
	tia.Post(desk + "/coffee").Says("Ana Lima")
	teacher.Post(desk + "/coffee").Says("Ben Okafor")
	tia.Post(desk)
	teacher.Post(desk + "/coffee").Says("Ana Lima")
}

func TestStaleMarksAreRefusedAndKept(t *testing.T) {
	t.Parallel()
	s := newClass(t)
	teacher, tia := s.SignIn(s.Teacher()), s.SignIn(s.Person("tia"))
	const session = desk + "/coffee/1?names=hidden"
	seen := stamp(tia.Get(session).Lacks("Ana", "Lima"))
	teacher.Post(session, "seen", seen, "row-causes", "2", "row-claim", "6").Says("Session 2")

	marks := []string{"row-causes", "0", "row-claim", "3", "reason", "Name a cause."}
	saved := tia.Post(desk+"/coffee/1/edit", append(marks, "seen", seen, "save", "yes")...).Says("Remove")
	if stamp(saved) != seen {
		t.Error("saving a comment passed the change off as seen")
	}
	refused := tia.Post(session, append(marks, "seen", seen)...).Is(http.StatusConflict).Says("nothing was recorded", "gave 80", "Name a cause.", "3 of 10").Lacks("Lima")
	tia.Post(session, append(marks, "seen", stamp(refused))...).Says("with other markers")
	s.Person("ana").Do("/challenge report coffee").Says("30", "Name a cause.")
	teacher.Get(insights+"?in=coffee").Says("Score unchanged 0 of 1", "Same pass or fail 0 of 1", "Mean gap 70", "1 judge higher")

	teacher.Get(session).Lacks("Remove") // saved comments are each marker's own
	tia.Post(desk+"/coffee/1/edit", "remove", "Name a cause.").Lacks("Remove")
}

func TestAppealNeedsAnAnswer(t *testing.T) {
	t.Parallel()
	s := newClass(t)
	c := s.SignIn(s.Teacher())
	s.SignIn(s.Person("ana")).Post("/courses/1/dialogues/bus/appeal", "text", "I named the families.")
	p := c.Post(desk+"/bus?only=appealed").Says("I named the families.", "Your answer to the appeal")
	c.Post(p.Path, "seen", stamp(p), "score", "80").Refuses("reason", "answer")
	c.Post(p.Path, "seen", stamp(p), "score", "87.5", "reason", "So you did.").Says("That queue is done.")
	c.Get(class + "/students/ana/bus").Says("gave 87.5. So you did.")
	c.Post(desk + "/coffee?only=flagged").Says("That queue is done.")
}

func TestBrowserTeacher(t *testing.T) {
	s := newClass(t)
	b := s.Browser(s.SignIn(s.Teacher()))
	b.Go(class).Check("class").Follow("Ben Okafor").Type("days", "2").Follow("Save the accommodation").Check("student")
	b.Follow("Does coffee keep you well?").Check("work").Type("attempts", "+1").Follow("Extend").Sees("has new terms")
	b.Follow("Accommodations").Check("accommodations")
	b.Follow("Search").Type("text", "espresso").Follow("Find").Sees("1–2 of 2").Check("search")

	b.Follow("Desk").Check("queues").Follow("Mark coffee").Sees("Ana Lima")
	b.Keys("\r").Sees("Ben Okafor")
	b.Keys("12").Sees("3 of 10").Keys("cName another cause.").Click("Save this comment for reuse").Sees("Remove").Check("desk")
	b.Keys("\r").Sees("Cai Wen").Click("Hide names").Sees("Session 3")
	b.Click("Name another cause.").Until(`document.getElementById("field-reason").value === "Name another cause."`)
	b.Keys("\r").Sees("That queue is done.")

	b.Follow("Insights").Sees("Mean gap").Check("insights")
	b.Follow("Misconceptions").Follow("Set a follow-up").Check("follow-up").Follow("Set the follow-up").Sees("is set for 1 student")
	play(s, "ben", "coffee-followup", "Something else could lie behind both.", "Only an experiment would tell the two apart.")
	b.Follow("Discover")
	s.Settle()
	b.Reload().Click("Who changed their minds").Sees("Ben Okafor").Check("misconceptions")
	b.Follow("Keep").Sees("DISCOVERED").Follow("Drop").Sees("That error is dropped.")
	b.Follow("Similar work").Follow("Compare").Sees("100% alike").Check("similar")
}

func TestBrowserAssistant(t *testing.T) {
	s := newClass(t)
	tia := s.SignIn(s.Person("tia"))
	b := s.Browser(tia).TolerateFailedRequests()
	b.Go(desk).Follow("Mark bus").Keys("65\r").Sees("Tell the student why").Check("desk-score")
	b.Keys("Too brief.")
	s.Down()
	b.Keys("\r").Sees("That was not saved.")
	s.Restart()
	b.Keys("\r").Sees("That queue is done.").Follow("Class").Sees("65")

	b.WithoutJavaScript().Resize(360).Go(desk).Follow("Mark coffee").Follow("Skip").Follow("Confirm").Follow("Confirm")
	tia.Get(insights + "?in=coffee").Says("Score unchanged 2 of 2")
}
