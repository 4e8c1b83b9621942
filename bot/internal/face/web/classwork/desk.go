package classwork

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/marking"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/session"
)

var (
	queuesPage = parse("queues.html")
	deskPage   = parse("desk.html")
)

// deskQuery returns the marker's queue, and whether they hide names.
func deskQuery(r *page.Request) query { return queryOf(r, "section", "only", "names") }

func showQueues(r *page.Request) error {
	backlogs, err := marking.Backlogs(r.Staff(), r.Form("section"))
	if err != nil {
		return err
	}
	// Assignments with nothing to mark come last.
	slices.SortStableFunc(backlogs, func(a, b marking.Backlog) int { return min(b.Waiting, 1) - min(a.Waiting, 1) })
	return r.Show(queuesPage, struct {
		Backlogs []marking.Backlog
		Sections []page.Choice
	}{backlogs, sectionChoices(r)})
}

func queuesPath(r *page.Request) string { return queryOf(r, "section", "names").On(r.Path("desk")) }

func stopMarking(r *page.Request) error {
	marking.Stop(r.Staff())
	return r.Redirect(queuesPath(r))
}

func nextSession(r *page.Request) error { return goOn(r, int64(r.Number("after")), false) }

// goOn reserves the queue's next session after the one with that id, and leads to it.
func goOn(r *page.Request, after int64, marked bool) error {
	q := marking.Queue{Assignment: r.Activity(), Section: r.Form("section"), Flagged: r.Form("only") == "flagged", Appealed: r.Form("only") == "appealed"}
	next, err := marking.Reserve(r.Staff(), q, after)
	switch {
	case err != nil:
		return err
	case next.Session == 0 && next.Left > 0:
		return r.Warn(queuesPath(r), phrase.New("That is all for now. What is left in that queue is with other markers, or you skipped it."))
	case next.Session == 0:
		return r.Done(queuesPath(r), phrase.New("That queue is done."))
	case marked:
		return r.Redirect(deskQuery(r).On(r.Path("desk", r.Activity(), next.Session), "left", next.Left, "last", after))
	}
	return r.Redirect(deskQuery(r).On(r.Path("desk", r.Activity(), next.Session), "left", next.Left))
}

func sessionID(r *page.Request) int64 {
	id, _ := strconv.ParseInt(r.HTTP.PathValue("session"), 10, 64) // no session has the id 0
	return id
}

// A rubricRow is a row of the rubric, with the level that is chosen and the evidence for the one that stands.
type rubricRow struct {
	session.Row
	Given  report.Row // zero if the session has no levels yet
	Chosen float64    // in points; negative for none
}

type deskView struct {
	dossier
	HeldBy     string
	Rubric     []rubricRow
	Comments   []string
	Blind      bool
	Left, Last int
	Seen       seen
	Query      query // the queue
	Here       query // the queue, and the place in it
	Path       string

	used string // the saved comment that was just chosen
}

// WithUsed adds to the comment's field the saved comment that was just chosen.
func (v deskView) WithUsed(f page.Field) page.Field {
	if v.used != "" {
		f.Value = strings.TrimSpace(f.Value + " " + v.used)
	}
	return f
}

// Typed returns the session's score as a marker would type it.
func (v deskView) Typed() string {
	switch {
	case v.Mark == nil:
		return ""
	case v.Earned.Excused:
		return "excused"
	}
	return fmt.Sprint(v.Earned.Score)
}

// Total adds up the chosen levels.
func (v deskView) Total() (points float64) {
	for _, row := range v.Rubric {
		points += max(0, row.Chosen)
	}
	return math.Round(points*100) / 100
}

// Most adds up the highest levels.
func (v deskView) Most() (points float64) {
	for _, row := range v.Rubric {
		points += row.Rising()[len(row.Levels)-1].Points
	}
	return math.Round(points*100) / 100
}

func showDesk(r *page.Request) error {
	s, err := marking.Open(r.Staff(), r.Activity(), sessionID(r))
	if err != nil {
		return err
	}
	r.About(s.User)
	v := deskView{
		dossier: dossierOf(s.Dossier), HeldBy: s.HeldBy, Comments: marking.Comments(r.Staff()), Blind: r.Form("names") == "hidden",
		Left: r.Number("left"), Last: r.Number("last"), Seen: seen{r.Form("seen"), s.Stamp}, used: r.Form("use"),
		Query: deskQuery(r), Here: queryOf(r, "section", "only", "names", "left", "last"), Path: r.Path("desk", r.Activity(), s.ID),
	}
	if v.Blind {
		v.Student = course.Person{}
	}
	for _, row := range s.Rubric {
		shown := rubricRow{Row: row, Chosen: -1}
		if i := slices.IndexFunc(s.Rows, func(given report.Row) bool { return given.ID == row.ID }); i >= 0 {
			shown.Given, shown.Chosen = s.Rows[i], s.Rows[i].Points
		}
		if points, ok := chosenPoints(r, row); ok {
			shown.Chosen = points
		}
		v.Rubric = append(v.Rubric, shown)
	}
	return r.Show(deskPage, v)
}

func chosenPoints(r *page.Request, row session.Row) (float64, bool) {
	return setting.ParseDecimal(r.Form("row-" + row.ID))
}

// deskScore reads the levels that were chosen or, with no rubric, the score.
func deskScore(r *page.Request, rubric session.Rubric) (grade.Score, error) {
	if len(rubric) == 0 {
		return typedScore(r)
	}
	given := grade.Score{Rows: map[string]float64{}}
	for _, row := range rubric {
		points, ok := chosenPoints(r, row)
		if !ok {
			return given, refusal.Invalid("Choose a level for *%s*.", row.Title)
		}
		given.Rows[row.ID] = points
	}
	return given, nil
}

func mark(r *page.Request) error {
	s, err := marking.Open(r.Staff(), r.Activity(), sessionID(r))
	if err != nil {
		return err
	}
	given, err := deskScore(r, s.Rubric)
	if err != nil {
		return err
	}
	if first := r.Once(); first {
		in := marking.MarkInput{Assignment: r.Activity(), Session: s.ID, Score: given, Comment: r.Form("reason"), Seen: r.Form("seen")}
		if err := marking.Mark(r.Staff(), in); err != nil {
			return err
		}
	}
	return goOn(r, s.ID, true)
}

// editDesk serves the buttons that record no mark: those of saved comments, and that which hides names. All that was typed stays.
func editDesk(r *page.Request) error {
	if r.Form("save") != "" {
		if err := marking.SaveComment(r.Staff(), r.Form("reason")); err != nil {
			return err
		}
	}
	if text := r.Form("remove"); text != "" {
		marking.RemoveComment(r.Staff(), text)
	}
	return showDesk(r)
}
