package cups_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/agon-chat/agon/bot/internal/face/web/webtest"
)

const (
	open = "/cups/1/open"

	stations = "if at_receiver and carrying: drop; if at_source and not carrying: pickup; "
	follow   = "if not blocked right: move right; if not blocked forward: move forward; if not blocked left: move left; else: move back"
	outward  = "if carrying and heading east and not blocked forward: move forward; "
	homeward = "if not carrying and heading west and not blocked forward: move forward; "

	// Each of these passes more worlds of a warren than the one before.
	idle   = "else: wait"
	plain  = stations + follow
	better = stations + outward + homeward + follow
)

// newCup starts a public cup on challenge 1001 that freezes after 47 hours, and closes after 48.
// Ana, as Heron, has entered the plain program, and Ben, who has no alias, the idle one.
func newCup(t testing.TB, settings string) *webtest.Site {
	s := webtest.NewClass(t)
	s.Teacher().Do("/challenge-admin course set members=channel")
	s.Teacher().Do(`/challenge-admin contest open title="The winter cup" challenges=1001 public=yes closes=+48h freeze=1h ` + settings).Says("New contest")
	s.Person("ana").Do("/challenge alias Heron")
	enter(s, "ana", plain)
	enter(s, "ben", idle)
	return s
}

func enter(s *webtest.Site, name, program string) {
	s.Person(name).Do("/challenge submit open " + program).Says("of 64")
	s.Wait(10 * time.Second)
}

// publicPaths has each public route of the cup.
var publicPaths = []string{open, open + "?challenge=1001", open + "/board.json", open + "/screen", open + "/preview.png", open + "/finale", open + "/race"}

func TestTheCardsLeadToThePublicPage(t *testing.T) {
	t.Parallel()
	s := newCup(t, `description="A *book* for the winner."`)
	s.Person("ana").Do("/challenge show open").Says(s.URL + open)
	s.Person("ana").Do("/challenge show cup").Lacks("/cups/")
	ana := s.SignIn(s.Person("ana"))
	ana.Get("/courses/1/contests/open").Find(`href="(` + open + `)"`)
	ana.Get("/courses/1/contests/cup").Lacks("/cups/")

	page := s.Stranger().Get(open).Is(http.StatusOK).Says("The winter cup", "Live", "2 entrants", "Heron", "entrant 2", "A book for the winner.").Lacks("You are here")
	if image := page.Find(`og:image" content="(.*?)"`); image != s.URL+open+"/preview.png" {
		t.Errorf("the preview is %s", image)
	}
	if got := s.Stranger().Get(open + "/preview.png").Is(http.StatusOK); !strings.HasPrefix(got.Body, "\x89PNG") {
		t.Error("the preview is no picture")
	}
	ana.Get(open).Says("Heron (you)", "You are here")
	s.SignIn(s.Outsider()).Get(open).Says("Heron").Lacks("You are here", "/courses/1")
}

func TestTheSitesCardHasTheOrganisersRules(t *testing.T) {
	t.Parallel()
	s := newCup(t, `description="A *book* for the winner."`)
	s.Teacher().Do("/challenge-admin contest words challenges=1001 teams=3 entry_by=prompt allowance=50000")
	ana := s.SignIn(s.Person("ana"))
	ana.Get("/courses/1/contests/open").Says("A book for the winner.", "The board is public", "Submit").Lacks("by prompt", "team create")
	ana.Get("/courses/1/contests/words").Says("/challenge ask words/1001", "/challenge team create words").Lacks("Submit", "The board is public")
}

func TestNoPublicRouteShowsWhatIsPrivate(t *testing.T) {
	t.Parallel()
	s := newCup(t, "programs=public")
	s.Person("wilhelmina").Do("/challenge submit open agent=Clippy " + better).Says("of 64")
	private := regexp.MustCompile(`(?i)\b(wilhelmina|ana|ben|Lima|Okafor|Clippy|example\.edu|Reasoning Well|Berlin|CET|night bus|crossing cup)\b`)
	check := func(final int) {
		t.Helper()
		for _, client := range []*webtest.Client{s.Stranger(), s.SignIn(s.Outsider())} {
			for _, path := range publicPaths {
				want := http.StatusOK
				if strings.HasSuffix(path, "/finale") || strings.HasSuffix(path, "/race") {
					want = final
				}
				page := client.Get(path).Is(want)
				if found := private.FindString(page.Body); found != "" && !strings.HasSuffix(path, ".png") {
					t.Errorf("%s has %q", path, found)
				}
				if !strings.HasSuffix(path, "/race") || want != http.StatusOK {
					page.Lacks(`class="map"`, "at_receiver") // no world, and no program
				}
			}
		}
	}
	s.Wait(10 * time.Second)
	check(http.StatusNotFound)
	s.Wait(49 * time.Hour)
	check(http.StatusOK)

	s.Teacher().Do("/challenge-admin course unname Heron")
	s.Wait(2 * time.Second)
	for _, path := range publicPaths {
		s.Stranger().Get(path).Is(http.StatusOK).Lacks("Heron")
	}
}

func TestAPrivateContestLooksLikeNone(t *testing.T) {
	t.Parallel()
	s := newCup(t, "")
	s.Stranger().Get(open).Is(http.StatusOK)
	s.Teacher().Do("/challenge-admin withdraw open")
	s.Wait(2 * time.Second)
	none := s.Stranger().Get("/cups/99/nothing").Is(http.StatusNotFound)
	for _, contest := range []string{open, "/cups/1/cup", "/cups/1/practice", "/cups/1/week1", "/cups/2/open", "/cups/x/open"} {
		for _, path := range publicPaths {
			if got := s.Stranger().Get(strings.Replace(path, open, contest, 1)); got.Status != none.Status || got.Body != none.Body {
				t.Errorf("%s: %d %s", got.Path, got.Status, got.Text())
			}
		}
	}
}

// Pages are kept up to date by asking with an ETag. So answers that stay the same, to the byte, also give away no timing.
func TestEntriesDuringTheFreezeChangeNoByte(t *testing.T) {
	t.Parallel()
	s := newCup(t, "programs=public")
	s.Wait(47*time.Hour + time.Minute)
	readers := []*webtest.Client{s.Stranger(), s.SignIn(s.Person("ben"))}
	look := func() (answers []string) {
		for _, reader := range readers {
			for _, path := range publicPaths {
				page := reader.Get(path)
				answers = append(answers, fmt.Sprint(page.Status, page.Header.Get("ETag"), page.Body))
			}
		}
		return answers
	}
	before := look()
	poller := s.Stranger()
	poller.Header.Set("If-None-Match", poller.Get(open).Says("Board frozen").Header.Get("ETag"))

	enter(s, "ana", "if m0 = 1: wait; "+better) // the leader, whose line is on the chart
	enter(s, "ben", better)
	enter(s, "dee", plain) // someone new
	for i, after := range look() {
		if after != before[i] {
			t.Errorf("%s changed for reader %d", publicPaths[i%len(publicPaths)], i/len(publicPaths))
		}
	}
	poller.Get(open).Is(http.StatusNotModified)

	s.Wait(time.Hour)
	poller.Get(open).Is(http.StatusOK).Says("Final standings", "3 entrants")
	finale := s.Stranger().Get(open+"/finale").Says("The board froze", "entrant 2 Hidden entry was 2", "Heron Hidden entry was 1", "Champions entrant 2 Challenge 1001")
	if got := finale.Find(`(?s)data-order="0".*?class="before">(\d+)<`); got != "0" {
		t.Errorf("the winner had passed %s worlds at the freeze", got)
	}
	s.Stranger().Get(open+"/race?world=64").Is(http.StatusOK).Says("world 64", "entrant 2", "Heron", "if carrying and heading east")
	s.Stranger().Get(open + "/race?world=65").Is(http.StatusNotFound).Says("from 1 to 64")
}

func TestPrivateProgramsNeverRace(t *testing.T) {
	t.Parallel()
	s := newCup(t, "")
	s.Wait(49 * time.Hour)
	s.Stranger().Get(open + "/finale").Says("Champions Heron").Lacks("/race")
	s.Stranger().Get(open + "/race").Is(http.StatusNotFound).Says("are private")
}

func TestTheSharedCopyHasNothingOfItsFirstReader(t *testing.T) {
	t.Parallel()
	s := newCup(t, "")
	s.SignIn(s.Person("ana")).Get(open).Says("(you)")
	first := s.Stranger()
	first.Header.Set("Cookie", "agon-done=text=Welcome")
	first.Get(open).Is(http.StatusOK)
	s.Stranger().Get(open).Says("Heron").Lacks("(you)", "Welcome")
}

func TestBoardJSONIsPaged(t *testing.T) {
	t.Parallel()
	s := newCup(t, "")
	for i := range 25 {
		s.Person(fmt.Sprint("p", i)).Hurried().Do("/challenge submit open else: turn left")
	}
	s.Wait(10 * time.Second)
	var ranks []int
	for path := open + "/board.json"; path != ""; {
		var board struct {
			State, Next string
			Entrants    int
			Rows        []struct{ Rank int }
		}
		if err := json.Unmarshal([]byte(s.Stranger().Get(path).Is(http.StatusOK).Body), &board); err != nil || board.State != "open" || board.Entrants != 27 {
			t.Fatalf("%s: %+v, %v", path, board, err)
		}
		for _, row := range board.Rows {
			ranks = append(ranks, row.Rank)
		}
		path = strings.TrimPrefix(board.Next, s.URL)
	}
	if want := append([]int{1, 2}, slices.Repeat([]int{3}, 25)...); !slices.Equal(ranks, want) {
		t.Errorf("the ranks are %v", ranks)
	}
	s.SignIn(s.Person("ana")).Get(open + "?page=2").Says("1 Heron (you)")
}

func TestBrowserFollowsACupToItsFinale(t *testing.T) {
	s := newCup(t, `programs=public description="The winner takes home a *very* small trophy."`)
	for i, name := range []string{"Kestrel", "Marigold", "Tiny Turing", "Okapi", "Left Hand Rule", "Bramble"} {
		person := fmt.Sprint("p", i)
		s.Person(person).Do("/challenge alias " + name)
		s.Wait(3 * time.Hour)
		enter(s, person, []string{idle, plain, stations + "else: move forward"}[i%3])
		s.Wait(2 * time.Hour)
		enter(s, person, stations+strings.Repeat([]string{homeward, homeward, "", homeward, "", ""}[i], 1+i/3)+"if m0 = 1: wait; "+follow)
	}
	b := s.Browser(s.SignIn(s.Person("ana"))).Go(open).Sees("You are here").Check("cup")
	b.Follow("Projector view")
	enter(s, "dee", plain)
	b.Sees("entrant 9").Check("screen")

	s.Wait(17*time.Hour + 10*time.Minute)
	enter(s, "ben", better)
	s.Wait(time.Hour)
	const first = `document.querySelector("#rows tr").innerText`
	b.Sees("The results are in").Follow("Watch the finale").Sees("Who has won?").Until(`!` + first + `.includes("entrant 2")`)
	b.Click("Reveal the next").Until(first + `.includes("entrant 2")`).Click("Reveal the next").Check("finale")
	b.Click("Skip to the end").Sees("Champions").Check("finale-over")
	b.Follow("Watch the race").Check("race").Follow("Open it in the playground").Sees("That beats par")
}

func TestSpectatorsWriteNothing(t *testing.T) {
	t.Parallel()
	s := newCup(t, "programs=public")
	s.Wait(49 * time.Hour)
	readers := []*webtest.Client{s.Stranger(), s.SignIn(s.Person("ana"))}
	committed := s.Store.Watch(t.Context())
	for _, reader := range readers {
		for _, path := range append(publicPaths, "/play/1001") {
			reader.Get(path).Is(http.StatusOK)
		}
		reader.Post("/play/1001", "program", better).Says("beats par")
	}
	if len(committed) > 0 {
		t.Error("something was written")
	}
}
