// Package author has the use cases with which a teacher improves a template
// from sessions: marked examples from real ones, and a rehearsal with simulated ones.
package author

import (
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/session"
)

// ErrNotMarked is the cause of a refusal to make an example of a session that staff have not marked.
const ErrNotMarked refusal.Cause = "staff have not marked it"

// AddExample copies a session that staff have marked into the draft of its assignment's template.
func AddExample(by course.Teacher, in report.AttemptInput) (template.Details, error) {
	as, at, _, err := in.Find(by.Staff())
	if err != nil {
		return template.Details{}, err
	}
	o, marked := at.Override()
	if !marked || o.Excused || !at.Played() {
		return template.Details{}, refusal.Conflict("An example shows the judge your own standard, and staff have not marked this session of %s's. "+
			"Confirm or change its score first.", by.Person(in.User).Name).Because(ErrNotMarked)
	}
	x := session.Example{Transcript: at.Session.Transcript, Score: o.Score}
	// The judge's reasons and quotes are not staff's own.
	for _, row := range o.Rows {
		x.Rows = append(x.Rows, session.RowGrade{ID: row.ID, Level: row.Level, Points: row.Points})
	}
	return template.AddExample(by, as.Template, template.Example{Student: at.User, Assignment: as.ID, Example: x})
}

// TemplateOf returns the id of the template that an assignment sets.
func TemplateOf(by course.Teacher, id course.ActivityID) (string, error) {
	as, err := record.Named(by.Scope, by.FindActivity, id)
	return as.Template, err
}
