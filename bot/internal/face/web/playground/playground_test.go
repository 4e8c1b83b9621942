package playground_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot"
	"github.com/agon-chat/agon/bot/internal/face/web/replay"
	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/coach"
	"github.com/agon-chat/agon/internal/app/lesson"
)

func TestTheGridAgreesWithTry(t *testing.T) {
	t.Parallel()
	stranger := webtest.New(t, bot.Config{}).Stranger()
	stranger.Get("/play").Is(http.StatusOK).Says("Challenge 1001")
	for _, id := range []challenge.ID{1, 32, 1001, 1004, 2001, 2004} {
		report, err := coach.Try(id, id.Par()...)
		if err != nil {
			t.Fatal(err)
		}
		page := stranger.Get("/play/"+strconv.Itoa(int(id))).Is(http.StatusOK).Says("level with par", report.Example.Explanation)
		for n := 1; n <= coach.Cases; n++ {
			if got := page.Find(`World ` + strconv.Itoa(n) + `, (\w+)"`); (got == "failed") != slices.Contains(report.Failed, n) {
				t.Errorf("world %d of %v is shown as %s", n, id, got)
			}
		}
	}
}

func TestAReplayNamesTheLinesThatFired(t *testing.T) {
	t.Parallel()
	stranger := webtest.New(t, bot.Config{}).Stranger()
	page := stranger.Post("/play/2001", "world", "7", "program", "[keeper]\n# first\nelse: send 0 1, remember m3 = 9\n\n[courier]\nif carrying: drop\nelse: turn left\n")
	var ticks []replay.Tick
	if err := json.Unmarshal([]byte(page.Says("World 7").Find(`data-ticks="(.*?)"`)), &ticks); err != nil {
		t.Fatal(err)
	}
	got := ticks[5]
	if !slices.Equal(got.Lines, []int{7, 3}) || got.Facts["rule0"] != "2" || !strings.HasSuffix(got.Facts["memory1"], " 9") || !strings.HasSuffix(got.Pose, "rotate(-450deg)") {
		t.Errorf("tick 5 is %+v", got)
	}
	page.Find(`(class="heard")`)
}

func TestBadInputIsNamedAndKept(t *testing.T) {
	t.Parallel()
	stranger := webtest.New(t, bot.Config{}).Stranger()
	stranger.Post("/play/1", "program", "if carrying: drop\nelse: mvoe left # </textarea><b>").Says("Line 2.").Find(`(else: mvoe left # &lt;/textarea&gt;&lt;b&gt;)`)
	stranger.Post("/play/2001", "program", "else: wait").Says("keeper").Lacks("data-ticks")
	stranger.Post("/play/1", "program", `{"rules": [{"when": [], "action": {"kind": "wait"}}]}`, "world", "65").Says("World 1")
	stranger.Post("/play/1", "program", strings.Repeat("#", 70_000)).Is(http.StatusRequestEntityTooLarge).Says("the limit is 64")
	stranger.Get("/play/9999").Is(http.StatusNotFound).Says("no challenge 9999")
	stranger.Get("/play/lessons/none").Is(http.StatusNotFound)
}

func TestEachLessonHasOneButtonThatPasses(t *testing.T) {
	t.Parallel()
	stranger := webtest.New(t, bot.Config{}).Stranger()
	for _, l := range lesson.All() {
		passing := 0
		for _, choice := range l.Choices {
			page := stranger.Post("/play/lessons/"+l.ID, "program", l.Starter(), "choice", choice.Program).Is(http.StatusOK).Says(l.Title)
			passing += strings.Count(page.Body, "scoreline won")
		}
		if passing != 1 {
			t.Errorf("%d buttons pass %s", passing, l.ID)
		}
	}
}

func TestOnlyAMemberIsOfferedTheirOpenContests(t *testing.T) {
	t.Parallel()
	s := webtest.NewClass(t)
	s.Stranger().Get("/play/1").Lacks("Submit", "crossing cup")
	s.SignIn(s.Outsider()).Get("/play/1").Lacks("crossing cup")
	ben := s.SignIn(s.Person("ben"))
	ben.Get("/play/3").Says("Submit to Practice").Lacks("crossing cup")
	action := ben.Get("/play/2").Find(`formaction="([^"]*/cup/[^"]*)"`)
	ben.Post(action, "program", "else: wait").Says("Your program is in.", "15 entries left")
	s.Wait(30 * 24 * time.Hour)
	ben.Get("/play/2").Lacks("crossing cup")
}

func TestBrowserAStrangerPlays(t *testing.T) {
	s := webtest.New(t, bot.Config{})
	b := s.Browser(s.Stranger()).Go("/play").Sees("level with par").Check("play")
	const program = `document.getElementById("program").value`
	b.Click("left").Sees("short of par").Until(program + `.includes("blocked right: move left")`)
	b.Reload().Sees("short of par").Click("Back to my best").Sees("level with par")
	b.Click("World 3, passed").Sees("World 3.").Click("One tick back").Until(`document.querySelector(".mirror .firing")`)

	// As on a phone: tap a word, and use the tools.
	b.Eval(`[...document.querySelectorAll(".word")].find((word) => word.innerText === "carrying").click()`)
	b.Click("not").Until(program + `.startsWith("if at_receiver and not carrying: drop")`)
	b.Click("Delete the marked condition, or else the rule").Until(program + `.startsWith("if at_receiver: drop")`)
	b.Type("condition", "m").Until(program + `.startsWith("if at_receiver and m0 = 0: drop")`)
	b.Click("Undo").Until(program + `.startsWith("if at_receiver: drop")`)

	b.Eval(`document.getElementById("program").setSelectionRange(0, 0)`)
	b.Type("program", "fly\r").Sees("Line 1.").Until(`document.querySelector(".mirror .bad").innerText === "fly"`)
	b.Click("One tick back").Until(`!document.querySelector(".mirror .firing")`)
	b.Go("/play/2002").Sees("keeper to port 0").Check("play-pilot")
	b.Go("/play/lessons/if").Click("turn left").Sees("Passed.").Check("lesson").Follow("Go on").Sees("The first rule wins")
	b.Until(`document.querySelector(".lessons .met")`).Click("Move the rule down").Sees("Passed.").Until(`document.querySelectorAll(".lessons .met").length === 2`)
}

// BenchmarkChange times the server's whole answer to a change: 64 worlds' results and one replay, compressed.
func BenchmarkChange(b *testing.B) {
	s := webtest.New(b, bot.Config{})
	site := s.Bot.Handler()
	for _, id := range []challenge.ID{32, 1004, 2004} {
		b.Run(string(id.Family()), func(b *testing.B) {
			change := func(n int) time.Duration {
				s.Jump(time.Second) // for the limit on requests
				program := strings.Replace(notation.FormatPrograms(id.Par()), "if ", "if m3 = "+strconv.Itoa(1+n%255)+": wait\nif ", 1)
				r := httptest.NewRequest(http.MethodPost, "/play/"+strconv.Itoa(int(id)), strings.NewReader(url.Values{"program": {program}}.Encode()))
				r.Header = http.Header{"Content-Type": {"application/x-www-form-urlencoded"}, "Agon-Refresh": {"1"}, "Accept-Encoding": {"gzip"}}
				w, started := httptest.NewRecorder(), time.Now()
				site.ServeHTTP(w, r)
				if w.Code != http.StatusOK || w.Body.Len() < 2000 { // the answer to a mistake is shorter
					b.Fatalf("the answer is a %d of %d bytes", w.Code, w.Body.Len())
				}
				return time.Since(started)
			}
			first := change(0)
			var times []time.Duration
			for b.Loop() {
				times = append(times, change(len(times)))
			}
			slices.Sort(times)
			b.ReportMetric(first.Seconds()*1000, "first-ms")
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
		})
	}
}
