// Package playground has the pages at which anyone can write a program and watch it run: challenges and lessons.
//
// It uses training worlds alone, and stores nothing. Each change posts the form, and the script takes the results from the answer.
package playground

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/face/web/replay"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/engine/challenge"
	"github.com/agon-chat/agon/engine/notation"
	"github.com/agon-chat/agon/internal/app/coach"
	"github.com/agon-chat/agon/internal/app/lesson"
)

//go:embed *.html
var files embed.FS

var playPage = page.Parse(files, "play.html", "language.html")

// largestForm has room for two programs of the most rules, with comments.
const largestForm = 64 << 10

type pages struct{ pool *page.Pool }

// Routes returns the pages. Each takes the fields "program", by default the starter, and "world", the one to show.
func Routes() []page.Route {
	p := pages{page.NewPool()}
	return []page.Route{
		{Pattern: "GET /play", Who: page.Public, Handle: func(r *page.Request) error { return r.Redirect("/play/1001") }},
		{Pattern: "GET /play/{challenge}", Who: page.Public, Handle: p.challenge, Slow: true},
		{Pattern: "POST /play/{challenge}", Who: page.Public, Handle: p.challenge, Slow: true, MaxBody: largestForm},
		{Pattern: "GET /play/lessons/{lesson}", Who: page.Public, Handle: p.lesson, Slow: true},
		{Pattern: "POST /play/lessons/{lesson}", Who: page.Public, Handle: p.lesson, Slow: true, MaxBody: largestForm},
		{Pattern: "GET /play/{challenge}/files/{name}", Who: page.Public, Handle: p.file, Slow: true},
	}
}

type view struct {
	Path, Site string
	Challenge  challenge.ID
	Lesson     *lessonView // nil on a challenge's own page
	Starter    string
	Program    string
	Given      bool // the request had the program
	Refreshing bool // only the results are wanted
	Contests   []openContest

	// Either Mistake or Result is set.
	Mistake *mistake
	Result  *result
}

type lessonView struct {
	lesson.Lesson
	Number int // from 1
	All    []lesson.Lesson
	Next   string // the path of what comes after it
}

// An openContest is one to which the reader can submit the program.
type openContest struct {
	contest.ChallengeCard
	Path string
}

type mistake struct {
	Line int // 0 if it has no place
	Text phrase.Phrase
}

type result struct {
	Passed  []bool // by world
	Score   challenge.Score
	Par     *challenge.Score // nil in a lesson's own worlds
	Won     bool             // it beats par, or passes the lesson
	Verdict string
	Replay  replay.Replay
}

func (v view) Number() int            { return int(v.Challenge) }
func (v view) Guide() challenge.Guide { return v.Challenge.Guide() }
func (v view) HasKeeper() bool        { return len(v.Guide().Cells) > 1 }

// Neighbour returns the number of the challenge that many places on, or 0 if the family has none.
func (v view) Neighbour(step int) int {
	other := v.Challenge + challenge.ID(step)
	if other.Validate() != nil || other.Family() != v.Challenge.Family() {
		return 0
	}
	return int(other)
}

func challengeOf(r *page.Request) (challenge.ID, error) {
	id, err := challenge.ParseID(r.HTTP.PathValue("challenge"))
	if err != nil {
		return 0, refusal.NotFound("The playground cannot open that: %s", err)
	}
	return id, nil
}

func (p pages) challenge(r *page.Request) error {
	id, err := challengeOf(r)
	if err != nil {
		return err
	}
	v := view{Path: fmt.Sprint("/play/", int(id)), Challenge: id, Starter: notation.FormatPrograms(id.Par())}
	if r.IsSignedIn() && !r.Refreshing() {
		err = r.View(r.HTTP.Context(), func() error {
			v.Contests = openContests(r, id)
			return nil
		})
	}
	if err != nil {
		return err
	}
	return p.play(r, v)
}

func (p pages) lesson(r *page.Request) error {
	all := lesson.All()
	i := slices.IndexFunc(all, func(l lesson.Lesson) bool { return l.ID == r.HTTP.PathValue("lesson") })
	if i < 0 {
		return course.NoSuchPage()
	}
	l := &lessonView{Lesson: all[i], Number: i + 1, All: all, Next: fmt.Sprint("/play/", int(all[i].Challenge))}
	if l.Number < len(all) {
		l.Next = "/play/lessons/" + all[i+1].ID
	}
	return p.play(r, view{Path: "/play/lessons/" + l.ID, Challenge: l.Challenge, Lesson: l, Starter: l.Starter()})
}

// openContests lists the reader's contests that take a program for the challenge now.
func openContests(r *page.Request, id challenge.ID) (open []openContest) {
	for _, pass := range r.Session.Passes(r.Scope) {
		by := pass.Participant()
		for _, t := range contest.Targets(by.Scope) {
			if t.Challenge != id || by.Course.Archived {
				continue
			}
			card, err := contest.ShowChallenge(by, t) // it refuses a contest that is not set for the reader
			if err == nil && card.Open && card.EntryBy != contest.ByPrompt {
				open = append(open, openContest{card, page.CoursePath(by.Course.ID, "contests", t.Contest)})
			}
		}
	}
	return open
}

func (p pages) play(r *page.Request, v view) error {
	v.Site, v.Refreshing = r.SiteURL(), r.Refreshing()
	v.Program = cmp.Or(r.Form("choice"), r.Form(contest.ProgramField))
	v.Given = v.Program != "" || v.Refreshing
	if !v.Given {
		v.Program = v.Starter
	}
	if err := p.pool.Do(r, func() error { return v.run(r.Number("world")) }); err != nil {
		return err
	}
	return r.Show(playPage, v)
}

// run fills in the mistake or the result. It shows the world with that number or, if there is none, the first that failed.
func (v *view) run(world int) error {
	file, err := notation.Read([]byte(v.Program))
	if err == nil {
		_, err = file.For(v.Challenge)
	}
	if err != nil {
		v.Mistake = mistakeOf(err)
		return nil
	}
	var watch func(world int) coach.Case
	if v.Lesson == nil || v.Lesson.AgainstPar() {
		v.Result, watch, err = survey(v.Challenge, file)
	} else {
		v.Result, watch, err = attempt(v.Lesson.Lesson, v.Program)
	}
	if err != nil {
		return err
	}
	if world < 1 || world > len(v.Result.Passed) {
		world = max(1, slices.Index(v.Result.Passed, false)+1)
	}
	v.Result.Replay = replay.New(watch(world), file.Line)
	return nil
}

func mistakeOf(err error) *mistake {
	m := &mistake{Text: phrase.New("%s", err)}
	if place, ok := errors.AsType[*notation.Error](err); ok {
		m.Line, m.Text = place.Line, phrase.New("*Line %d.* %s", place.Line, place.Message)
	}
	return m
}

func survey(id challenge.ID, file notation.File) (*result, func(int) coach.Case, error) {
	s, err := coach.NewSurvey(id, file.Programs())
	return &result{
		Passed: s.Passed, Score: s.Score, Par: &s.Par,
		Won: coach.BeatsPar(s.Score, s.Par), Verdict: coach.AgainstPar(s.Score, s.Par, "world"),
	}, s.Watch, err
}

func attempt(l lesson.Lesson, program string) (*result, func(int) coach.Case, error) {
	a, err := l.Play([]byte(program))
	r := &result{Won: a.Passed, Verdict: a.Verdict}
	for _, run := range a.Runs {
		r.Passed = append(r.Passed, run.Passed)
	}
	return r, func(world int) coach.Case { return a.Runs[world-1] }, err
}

// file sends a challenge's rules, or the picture for its link preview.
func (p pages) file(r *page.Request) error {
	id, err := challengeOf(r)
	if err != nil {
		return err
	}
	return p.pool.Do(r, func() error {
		primer, err := coach.Introduce(id)
		if err != nil {
			return err
		}
		r.Header().Set("Cache-Control", "public, max-age=86400")
		switch name := r.HTTP.PathValue("name"); name {
		case "worlds.png":
			return r.Send("image/png", primer.Worlds.Data)
		case "rules.md":
			return r.Download(name, primer.Rules)
		}
		return course.NoSuchPage()
	})
}

// Conditions returns those that the editor offers to add. Their words can then be changed by tapping.
func (v view) Conditions() []string {
	all := []string{"carrying", "not carrying", "heading east", "heading west", "blocked forward", "not blocked forward", "at_source", "at_beacon", "m0 = 0", "m0 = 1"}
	if v.HasKeeper() {
		all = append(all, "at_depot", "has_message 0", "message_bit 0 = 1")
	}
	return all
}
