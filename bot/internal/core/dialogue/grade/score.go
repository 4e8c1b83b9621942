package grade

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/internal/base/spell"
	"github.com/agon-chat/agon/session"

	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

// A Score is what staff give. Excused outranks Rows, which outrank Percent.
type Score struct {
	Percent float64 // out of 100, before any penalty for lateness
	// Rows gives rows of the rubric, by id, the level with that many points. The other rows keep their levels.
	Rows    map[string]float64
	Excused bool
}

// ParseScore reads a score as staff type it: "85", "87.5", "85%", "17/20", "excused" or "evidence:6,clarity:3".
func ParseScore(typed string) (Score, error) {
	text := strings.ToLower(strings.TrimSpace(typed))
	if text == "excused" || text == "ex" {
		return Score{Excused: true}, nil
	}
	if strings.Contains(text, ":") {
		return parseRows(text)
	}
	top, bottom, isFraction := strings.Cut(text, "/")
	if !isFraction {
		top, bottom = strings.TrimSuffix(text, "%"), "100"
	}
	points, pointsOK := setting.ParseDecimal(top)
	outOf, outOfOK := setting.ParseDecimal(bottom)
	if !pointsOK || !outOfOK || outOf == 0 || points > outOf {
		return Score{}, badScore(phrase.Shorten(typed, 40))
	}
	return Score{Percent: min(100, 100*points/outOf)}, nil
}

func parseRows(text string) (Score, error) {
	rows := map[string]float64{}
	for item := range strings.SplitSeq(text, ",") {
		id, number, _ := strings.Cut(item, ":")
		id = strings.TrimSpace(id)
		points, ok := setting.ParseDecimal(number)
		if _, twice := rows[id]; !ok || twice {
			return Score{}, refusal.Invalid("Give each row once, with its points, as in `evidence:6,clarity:2.5`. It cannot be %q.", phrase.Shorten(text, 80)).At("score")
		}
		rows[id] = points
	}
	return Score{Rows: rows}, nil
}

// override returns the score in its stored form, with the pass or fail that follows from the attempt's rubric.
func (score Score) override(s *course.Scope, at *record.Attempt) (transcripts.Override, error) {
	scale := at.Scale(s)
	if score.Excused {
		return transcripts.Override{Excused: true}, nil
	}
	if len(score.Rows) > 0 {
		g, err := markRows(scale, at.Rows(), score.Rows)
		return transcripts.Override{Score: g.Score, Passed: &g.Passed, Rows: g.Rows}, err
	}
	if inRange := score.Percent >= 0 && score.Percent <= 100; !inRange {
		return transcripts.Override{}, badScore(fmt.Sprint(score.Percent))
	}
	o := transcripts.Override{Score: int(math.Round(score.Percent))}
	if exact := record.Round(score.Percent); exact != float64(o.Score) {
		o.Exact = exact
	}
	if scale.PassMark > 0 {
		o.Passed = new(o.Value() >= float64(scale.PassMark))
	}
	return o, nil
}

// markRows adds up a rubric, with the points that staff gave some rows and the present levels of the others.
func markRows(scale session.Materials, present []session.RowGrade, given map[string]float64) (session.Grade, error) {
	if len(scale.Rubric) == 0 {
		return session.Grade{}, refusal.Invalid("This work has no rubric, so give a score such as `85` or `17/20`.").At("score")
	}
	var ids []string
	for _, row := range scale.Rubric {
		ids = append(ids, row.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(ids, id) {
			return session.Grade{}, refusal.Invalid("The rubric has no row `%s`. %s", phrase.Shorten(id, 40), phrase.Hint(id, ids)).At("score")
		}
	}
	points := map[string]float64{}
	for _, row := range present {
		points[row.ID] = row.Points
	}
	maps.Copy(points, given)
	var rows []session.RowGrade
	for _, row := range scale.Rubric {
		wanted, has := points[row.ID]
		level := slices.IndexFunc(row.Rising(), func(l session.Level) bool { return l.Points == wanted })
		if !has || level < 0 {
			return session.Grade{}, refusal.Invalid("The row `%s` needs the points of one of its levels: %s.", row.ID, LevelPoints(row)).At("score")
		}
		rows = append(rows, session.RowGrade{ID: row.ID, Level: level})
	}
	return scale.Mark(rows)
}

// LevelPoints lists the points that a row can be given: "0, 3 or 6".
func LevelPoints(row session.Row) string {
	var points []string
	for _, level := range row.Rising() {
		points = append(points, fmt.Sprint(level.Points))
	}
	return spell.List(points, "or")
}

func badScore(typed string) error {
	return refusal.Invalid("`score` takes a number from 0 to 100, points such as `17/20`, or `excused`. It cannot be %q.", typed).At("score")
}
