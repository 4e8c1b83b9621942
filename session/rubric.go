package session

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A Rubric is a teacher's own scale. It takes the place of the verdict and the dimensions.
type Rubric []Row

// A Row is one criterion of a rubric.
type Row struct {
	ID     string  `json:"id"`
	Title  string  `json:"title"`
	About  string  `json:"about,omitempty"` // what the row looks at, if its title does not say
	Levels []Level `json:"levels"`          // in any order
}

// A Level is one step of a row.
type Level struct {
	Points float64 `json:"points"`
	Means  string  `json:"means"`
}

// Rising returns r's levels by rising points. [RowGrade.Level] is an index into it.
func (r Row) Rising() []Level {
	return slices.SortedFunc(slices.Values(r.Levels), func(a, b Level) int { return cmp.Compare(a.Points, b.Points) })
}

// A RowGrade is the level that a judge or a teacher gave on one row.
type RowGrade struct {
	ID     string  `json:"id"`
	Level  int     `json:"level"`
	Points float64 `json:"points"`
	Reason string  `json:"reason,omitempty"`
	Quote  string  `json:"quote,omitempty"` // the student's words; empty unless they are in the transcript

	// the judge gave more than the lowest level, with no quote that is in the transcript
	Unsupported bool `json:"unsupported,omitempty"`
}

// An Example is a session that staff have marked, which shows the judge their standard.
type Example struct {
	Transcript []Line     `json:"transcript"`
	Score      int        `json:"score"`
	Rows       []RowGrade `json:"rows,omitempty"` // every row's id and level, or none
}

// hundredths converts points to whole hundredths, so that sums are exact.
func hundredths(points float64) int { return int(math.Round(points * 100)) }

// Mark adds up a level for each row of the rubric, of which it reads the ID and
// the Level. The grade has the rows in the rubric's order, the points, the
// score and the pass or fail. The error is a sentence for a teacher.
func (m Materials) Mark(rows []RowGrade) (Grade, error) {
	var g Grade
	var earned, most int
	for _, row := range m.Rubric {
		i := slices.IndexFunc(rows, func(r RowGrade) bool { return r.ID == row.ID })
		if i < 0 {
			return Grade{}, fmt.Errorf("The row %q has no level.", row.ID)
		}
		given := rows[i]
		levels := row.Rising()
		if given.Level < 0 || given.Level >= len(levels) {
			return Grade{}, fmt.Errorf("The row %q has the levels 0 to %d, not %d.", row.ID, len(levels)-1, given.Level)
		}
		given.Points = levels[given.Level].Points
		g.Rows = append(g.Rows, given)
		earned += hundredths(given.Points)
		most += hundredths(levels[len(levels)-1].Points)
	}
	switch {
	case most <= 0:
		return Grade{}, errors.New("There is no rubric.")
	case len(rows) > len(g.Rows):
		return Grade{}, errors.New("A row is given twice, or is not in the rubric.")
	}
	g.Points, g.OutOf = float64(earned)/100, float64(most)/100
	g.Score = (200*earned + most) / (2 * most)
	g.JudgeScore = g.Score
	g.Passed = g.Score >= cmp.Or(m.PassMark, PassMark)
	return g, nil
}

func (r Rubric) schema() string {
	var ids []string
	for _, row := range r {
		ids = append(ids, row.ID)
	}
	row := objectSchema(field{"id", enumSchema(ids)}, field{"reason", stringSchema}, field{"quote", stringSchema}, field{"level", integerSchema})
	return objectSchema(field{"rows", listSchema(row)}, field{"feedback", stringSchema})
}

// parseRubric reads the judge's levels, and keeps only the quotes that are in the student's turns.
func (m Materials) parseRubric(text string, turns []string) (Grade, error) {
	answer, err := decode[struct {
		Rows []struct {
			ID, Reason, Quote string
			Level             json.Number
		}
		Feedback string
	}](text)
	if err != nil {
		return Grade{}, err
	}
	var rows []RowGrade
	for _, r := range answer.Rows {
		level, err := parseScore(r.Level)
		if err != nil || cleanText(r.Reason) == "" {
			return Grade{}, badAnswer("lacks a level and a reason for a row of the rubric")
		}
		row := RowGrade{ID: strings.ToLower(cleanText(r.ID)), Level: level, Reason: cleanText(r.Reason), Quote: verifiedQuote(r.Quote, turns)}
		row.Unsupported = level > 0 && row.Quote == ""
		rows = append(rows, row)
	}
	g, err := m.Mark(rows)
	if err != nil {
		return Grade{}, badAnswer("does not give one of its levels to each row of the rubric")
	}
	g.Feedback = cleanText(answer.Feedback)
	if g.Feedback == "" {
		return Grade{}, badAnswer("lacks feedback")
	}
	g.Flagged = len(g.unsupported()) > 0
	return g, nil
}

// unsupported lists the ids of the rows that lack their evidence.
func (g Grade) unsupported() (ids []string) {
	for _, row := range g.Rows {
		if row.Unsupported {
			ids = append(ids, row.ID)
		}
	}
	return ids
}
