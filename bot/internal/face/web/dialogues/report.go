package dialogues

import (
	"fmt"
	"math"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/dialogue/grade"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/face/web/page"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/session"
)

var reportPage = page.Parse(files, "report.html", "shared.html")

// A Line is a message of a transcript.
type Line struct {
	session.Line
	Anchor     string
	Pieces     []page.Piece // of a student's text
	Milestones []string     // that the student's turn met, on its last message
}

// linesOf returns an attempt's transcript, with some quotes marked in the student's words.
func linesOf(r report.Result, quotes []string) []Line {
	lines := make([]Line, len(r.Transcript))
	lastOfTurn := map[int]int{}
	for i, l := range r.Transcript {
		lines[i] = Line{Line: l, Anchor: fmt.Sprintf("line-%d-%d", r.ID, i)}
		if l.Speaker == session.Student {
			lines[i].Pieces = page.Mark(l.Text, quotes...)
		}
		if l.Speaker == session.Student && !l.Uncounted {
			lastOfTurn[l.Turn] = i
		}
	}
	for _, c := range r.Checkpoints {
		if c.Met == nil || c.Met.Via != "" {
			continue
		}
		if i, ok := lastOfTurn[c.Met.Turn]; ok {
			lines[i].Milestones = append(lines[i].Milestones, c.Label)
		}
	}
	return lines
}

// MarkedLines returns an attempt's transcript, with the judge's evidence marked.
func MarkedLines(r report.Result) []Line {
	var quotes []string
	for _, c := range r.Checkpoints {
		if c.Met != nil {
			quotes = append(quotes, c.Met.Quote)
		}
	}
	for _, row := range r.Rows {
		quotes = append(quotes, row.Quote)
	}
	return linesOf(r, quotes)
}

type reportView struct {
	report.Result
	Path      string
	Lines     []Line
	Numbers   []int // of all the attempts
	MayAppeal bool
}

// Earned returns the mark in the assignment's points.
func (v reportView) Earned() float64 { return math.Round(v.Mark.Score*v.Points) / 100 }

// Anchor returns the id of the student's first message in a turn.
func (v reportView) Anchor(turn int) string {
	for _, l := range v.Lines {
		if l.Speaker == session.Student && l.Turn == turn {
			return l.Anchor
		}
	}
	return "transcript"
}

// AnchorOf returns the id of the student's first message that holds a quote.
func (v reportView) AnchorOf(quote string) string { return AnchorOf(v.Lines, quote) }

// AnchorOf returns the id of the student's first message, among some lines, that holds a quote.
func AnchorOf(lines []Line, quote string) string {
	for _, l := range lines {
		if l.Speaker == session.Student && strings.Contains(l.Text, quote) {
			return l.Anchor
		}
	}
	return "transcript"
}

func showReport(r *page.Request) error {
	id := assignment(r)
	result, err := report.Own(r.Participant(), report.OwnInput{Assignment: id, Preview: id == "", Attempt: r.Number("attempt")})
	if err != nil {
		return err
	}
	v := reportView{Result: result, Path: path(r), Lines: MarkedLines(result)}
	for n := range result.Attempts {
		v.Numbers = append(v.Numbers, n+1)
	}
	_, cannot := grade.Appealable(r.Participant(), id, result.Number)
	v.MayAppeal = cannot == nil && !r.Course.Archived
	return r.Show(reportPage, v)
}

func appeal(r *page.Request) error {
	if first := r.Once(); first {
		if _, err := grade.Appeal(r.Participant(), assignment(r), r.Number("attempt"), r.Form("text")); err != nil {
			return err
		}
	}
	return r.Done(fmt.Sprintf("%s?attempt=%d", path(r, "report"), r.Number("attempt")), phrase.New("Your appeal has gone to the staff."))
}
