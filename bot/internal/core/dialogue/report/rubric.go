package report

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
)

// A Row is the level that stands on one row of a rubric, with its evidence.
type Row struct {
	session.RowGrade
	Title   string
	Means   string  // what the level is for
	Most    float64 // the points of the row's highest level
	ByStaff bool    // staff gave another level than the model did
}

// rowsOf describes the levels that stand. A row that the rubric no longer has keeps its id as its title.
func rowsOf(s *course.Scope, at *record.Attempt) (rows []Row) {
	if len(at.Rows()) == 0 {
		return nil
	}
	rubric := at.Scale(s).Rubric
	g, _ := at.Grade()
	for _, given := range at.Rows() {
		row := Row{RowGrade: given, Title: given.ID, Most: given.Points, ByStaff: true}
		if i := slices.IndexFunc(g.Rows, func(r session.RowGrade) bool { return r.ID == given.ID && r.Points == given.Points }); i >= 0 {
			row.RowGrade, row.ByStaff = g.Rows[i], false
		}
		if i := slices.IndexFunc(rubric, func(r session.Row) bool { return r.ID == given.ID }); i >= 0 {
			row.Title = rubric[i].Title
			for _, level := range rubric[i].Levels {
				row.Most = max(row.Most, level.Points)
				if level.Points == given.Points {
					row.Means = level.Means
				}
			}
		}
		rows = append(rows, row)
	}
	return rows
}

// A Reading is a file that students are to read.
type Reading = template.Reading

// Handouts are an assignment's readings, as students get them.
type Handouts struct {
	Files    []template.File
	Numbered string // their text, with the paragraph numbers that the agent cites
}

// HandoutsOf returns the readings of the version that an assignment sets.
func HandoutsOf(s *course.Scope, id course.ActivityID) Handouts {
	v := record.Find(s, id).Version(s)
	return Handouts{template.Files(s, v.Readings), v.NumberedReadings(s)}
}

// Readings returns an assignment's readings. Only teachers get them before it opens.
func Readings(by course.Participant, id course.ActivityID) (Handouts, error) {
	shown, err := Show(by, id)
	if err != nil {
		return Handouts{}, err
	}
	if shown.Task == nil {
		return Handouts{}, refusal.Conflict("*%s* opens %s.", shown.Title, by.Date(shown.Terms.Opens))
	}
	return HandoutsOf(by.Scope, id), nil
}

// Simulated describes a graded session that is nobody's attempt.
func Simulated(s *course.Scope, v template.Version, played *session.Session) Result {
	at := &record.Attempt{
		Ref: record.Ref{Number: 1}, Title: v.Title, Template: v.Template, Version: v.Number, Draft: &v, Session: played,
		Grades: []transcripts.Grade{{Grade: *played.Grade, Version: v.Number}},
	}
	return describe(s, record.Find(s, ""), at, nil)
}
