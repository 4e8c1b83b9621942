// Package cups has the pages of a public contest, which need no sign-in.
//
// They show only what package contest's Public functions return. They never enter the
// request into the course, so that the layout cannot show its title, its tabs or its time zone.
// Nothing in an answer depends on the time of day, so its ETag changes only when what it shows does.
package cups

import (
	"embed"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/contest"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/recent"
	"github.com/agon-chat/agon/engine/challenge"
)

//go:embed *.html
var files embed.FS

var (
	cupPage    = page.Parse(files, "cup.html", "parts.html")
	screenPage = page.Parse(files, "screen.html", "parts.html")
	finalePage = page.Parse(files, "finale.html", "parts.html")
	racePage   = page.Parse(files, "race.html", "parts.html")
)

type pages struct {
	pool *page.Pool
	// These keep what takes a reading of a whole board, for all pages and all readers.
	fields  recent.Cache[boardID, field]
	finales recent.Cache[boardID, contest.Finale]
}

type boardID struct {
	course int64
	contest.Target
}

// Routes returns the pages. Most take the fields "challenge", by default the main board, and "page".
func Routes() (routes []page.Route) {
	p := &pages{pool: page.NewPool()}
	add := func(suffix string, handle page.Handler) {
		routes = append(routes, page.Route{Pattern: "GET /cups/{course}/{id}" + suffix, Who: page.Public, Handle: handle, Slow: true, Shared: true})
	}
	add("", p.cup)
	add("/board.json", boardJSON)
	add("/screen", p.screen)
	add("/preview.png", p.preview)
	add("/finale", p.finale)
	add("/race", p.race)
	return routes
}

// boardOf returns the board that a request names.
func boardOf(r *page.Request) (boardID, error) {
	id, err := strconv.ParseInt(r.HTTP.PathValue("course"), 10, 64)
	if err != nil {
		return boardID{}, contest.NoPublicContest()
	}
	b := boardID{id, contest.Target{Contest: r.Activity()}}
	if typed := r.Form("challenge"); typed != "" {
		if b.Challenge, err = challenge.ParseID(typed); err != nil {
			return b, course.NoSuchPage()
		}
	}
	return b, nil
}

func (b boardID) path() string { return contest.PublicPath(b.course, b.Contest) }

// read calls fn in a transaction that reads the board's course.
func (b boardID) read(r *page.Request, fn func(*course.Scope) error) error {
	return r.View(r.HTTP.Context(), func() error {
		found, ok := course.Get(r.Tx, b.course)
		if !ok {
			return contest.NoPublicContest()
		}
		return fn(r.In(found))
	})
}

type view struct {
	contest.BoardPage
	field
	id         boardID
	Path, Site string
	Phase      string    // "coming", "open", "frozen", "closed" or "ended"
	Until      time.Time // what the countdown counts down to, or zero
	// Own and Enter are set for a member of the course: their place if they have one, and the page at which they enter.
	Own   *contest.Place
	Enter string
}

// Link returns the path of one of the contest's pages, for the same board.
func (v view) Link(suffix string, pageNumber int) string {
	query := url.Values{}
	if v.Board != v.MainBoard() {
		query.Set("challenge", strconv.Itoa(int(v.Board)))
	}
	if pageNumber > 1 {
		query.Set("page", strconv.Itoa(pageNumber))
	}
	if len(query) == 0 {
		return v.Path + suffix
	}
	return v.Path + suffix + "?" + query.Encode()
}

// Playground returns the path at which to try the board's first challenge.
func (v view) Playground() string { return fmt.Sprint("/play/", int(v.ChallengesOn(v.Board)[0])) }

// Leading returns the leader, if anyone has a rank.
func (v view) Leading() *contest.Leader {
	if len(v.Leaders) == 0 {
		return nil
	}
	return &v.Leaders[0]
}

// Counted returns what the board counts of a row.
func (v view) Counted(r contest.Row) int {
	if v.CountsClears(v.Board) {
		return r.Cleared
	}
	return r.CasesPassed
}

// Most returns the most that the board can count.
func (v view) Most() int {
	if v.CountsClears(v.Board) {
		return len(v.Challenges)
	}
	return v.Cases * len(v.ChallengesOn(v.Board))
}

// loadBoard reads a page of the board.
func loadBoard(r *page.Request) (v view, err error) {
	if v.id, err = boardOf(r); err != nil {
		return v, err
	}
	v.Path, v.Site = v.id.path(), r.SiteURL()
	err = v.id.read(r, func(s *course.Scope) (err error) {
		v.BoardPage, err = contest.PublicBoard(s, v.id.Target, r.Number("page"))
		return err
	})
	v.Phase, v.Until = phaseOf(v.Info, r.Now)
	return v, err
}

func phaseOf(k contest.Info, now time.Time) (phase string, until time.Time) {
	switch {
	case k.Ended:
		return "ended", time.Time{}
	case now.Before(k.Terms.Opens):
		return "coming", k.Terms.Opens
	case k.Terms.Closed(now):
		return "closed", time.Time{}
	case k.Frozen():
		return "frozen", k.Terms.Closes
	}
	return "open", k.Terms.Closes
}

// mostLeaders is how many lines the chart of the race has.
const mostLeaders = 5

// load is loadBoard with the charts.
func (p *pages) load(r *page.Request) (view, error) {
	v, err := loadBoard(r)
	if err != nil {
		return v, err
	}
	v.field, err = p.fields.Get(v.id, r.Clock, func() (field, error) {
		var f contest.Field
		err := p.pool.Do(r, func() error {
			return v.id.read(r, func(s *course.Scope) (err error) {
				f, err = contest.PublicField(s, v.id.Target, mostLeaders)
				return err
			})
		})
		return newField(f), err
	})
	return v, err
}

func (p *pages) cup(r *page.Request) error {
	v, err := p.load(r)
	if err == nil && r.IsSignedIn() {
		err = r.View(r.HTTP.Context(), func() error { return v.addReader(r) })
	}
	if err != nil {
		return err
	}
	return r.Show(cupPage, v)
}

// addReader marks the reader's place, if they belong to the course.
func (v *view) addReader(r *page.Request) (err error) {
	for _, pass := range r.Session.Passes(r.Scope) {
		if by := pass.Participant(); by.Course.ID == v.id.course {
			v.Enter = page.CoursePath(v.id.course, "contests", v.ID)
			v.Own, err = contest.PublicPlace(by, v.id.Target)
		}
	}
	if v.Own == nil {
		return err
	}
	switch i := slices.IndexFunc(v.Rows, func(row contest.Row) bool { return row.Name == v.Own.Row.Name }); {
	case i >= 0:
		v.Rows[i].IsOwn = true
	case v.Own.Row.Rank != 0 && slices.ContainsFunc(v.Rows, func(row contest.Row) bool { return row.Rank > v.Own.Row.Rank }):
		v.Rows = slices.Insert(v.Rows, 0, v.Own.Row)
	default:
		v.Rows = append(v.Rows, v.Own.Row)
	}
	return nil
}

// screenRows is how many rows the projector's view has room for.
const screenRows = 10

func (p *pages) screen(r *page.Request) error {
	v, err := p.load(r)
	if err != nil {
		return err
	}
	v.Rows = v.Rows[:min(len(v.Rows), screenRows)]
	return r.Show(screenPage, v)
}

type jsonRow struct {
	Rank        int    `json:"rank,omitempty"`
	Name        string `json:"name,omitempty"`
	CasesPassed int    `json:"cases_passed"`
	CasesTotal  int    `json:"cases_total"`
	Cleared     int    `json:"cleared"`
	TotalWork   int    `json:"total_work"`
}

func boardJSON(r *page.Request) error {
	v, err := loadBoard(r)
	if err != nil {
		return err
	}
	board := struct {
		Title       string       `json:"title"`
		Challenge   challenge.ID `json:"challenge,omitempty"`
		State       string       `json:"state"`
		Closes      time.Time    `json:"closes,omitzero"`
		FrozenSince time.Time    `json:"frozen_since,omitzero"`
		Entrants    int          `json:"entrants"`
		Par         *jsonRow     `json:"par,omitempty"`
		Rows        []jsonRow    `json:"rows"`
		Next        string       `json:"next,omitempty"`
	}{
		Title: v.Title, Challenge: v.Board, State: v.Phase, Closes: v.Terms.Closes.UTC(), FrozenSince: v.FrozenSince.UTC(),
		Entrants: v.Entrants, Rows: []jsonRow{},
	}
	for _, r := range v.Rows {
		row := jsonRow{r.Rank, r.Name, r.CasesPassed, r.CasesTotal, r.Cleared, r.Work}
		if r.IsPar {
			board.Par = &row
		} else {
			board.Rows = append(board.Rows, row)
		}
	}
	if v.Page < v.Pages {
		board.Next = v.Site + v.Link("/board.json", v.Page+1)
	}
	data, err := json.Marshal(board)
	if err != nil {
		return err
	}
	r.Header().Set("Access-Control-Allow-Origin", "*")
	return r.Send("application/json", data)
}
