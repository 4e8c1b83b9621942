package record

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/session"
)

// PlayedUnder returns the version that the attempt began with.
func (at *Attempt) PlayedUnder(s *course.Scope) template.Version {
	if at.Draft != nil {
		return *at.Draft
	}
	v, _ := template.Get(s, at.Template, at.Version)
	return v
}

// Attach gives the attempt's session its materials, which it needs to make a request or to take an answer.
func (at *Attempt) Attach(s *course.Scope) error {
	return at.Session.Attach(at.PlayedUnder(s).Exercise(s).Materials)
}

// Scale returns the rubric and pass mark by which the attempt is marked: those
// of its latest grade or, if it has none, of its own version. A direct score has the assignment's. The rubric may be empty.
func (at *Attempt) Scale(s *course.Scope) session.Materials {
	v := at.PlayedUnder(s)
	if at.Direct() {
		v = Find(s, at.Assignment).Version(s)
	}
	if g, ok := at.Grade(); ok && g.Version != at.Version {
		v, _ = template.Get(s, at.Template, g.Version)
	}
	return session.Materials{Rubric: v.Materials.Rubric, PassMark: v.Materials.PassMark}
}

// Rows returns the levels that stand: those of staff's latest score, if it has any, or else the model's.
func (at *Attempt) Rows() []session.RowGrade {
	if o, _ := at.Override(); len(o.Rows) > 0 {
		return o.Rows
	}
	g, _ := at.Grade()
	return g.Rows
}

// hideSecrets removes from a student's copy of an attempt what comes of the teacher's own materials and is not for them.
func (as Assignment) hideSecrets(shown *Attempt) {
	shown.Tags = nil
	shown.Overrides = slices.Clone(shown.Overrides)
	shown.Grades = slices.Clone(shown.Grades)
	for i, o := range shown.Overrides {
		shown.Overrides[i].Rows = as.shownRows(o.Rows)
	}
	for i, g := range shown.Grades {
		shown.Grades[i].Rows = as.shownRows(g.Rows)
	}
}

func (as Assignment) shownRows(rows []session.RowGrade) (shown []session.RowGrade) {
	if as.HideRubric {
		return nil
	}
	for _, row := range rows {
		row.Unsupported = false
		shown = append(shown, row)
	}
	return shown
}

// GradedBy returns the exercise that the attempt was played under, with the standard of grading of another version.
func (at *Attempt) GradedBy(s *course.Scope, version int) session.Exercise {
	e := at.PlayedUnder(s).Exercise(s)
	e.Brief.StudentsLanguage = at.Session.Brief.StudentsLanguage
	if v, ok := template.Get(s, at.Template, version); ok && version != at.Version {
		standard := v.Exercise(s)
		e.Brief.Criteria = standard.Brief.Criteria
		e.Materials.Rubric = standard.Materials.Rubric
		e.Materials.PassMark = standard.Materials.PassMark
		e.Materials.Examples = standard.Materials.Examples
	}
	return e
}

// An Origin is what a follow-up follows up: one misconception, as another assignment showed it.
type Origin struct {
	Assignment    course.ActivityID     `json:"assignment"`
	Misconception session.Misconception `json:"misconception"`
}

// Watched returns the misconceptions that the assignment's work is read for: that which it
// follows up, those that its version lists, and those that were discovered and kept.
func (as Assignment) Watched(s *course.Scope) (list []session.Misconception) {
	if as.Follows != nil {
		list = append(list, as.Follows.Misconception)
	}
	for _, m := range slices.Concat(as.Version(s).Materials.Misconceptions, as.Kept) {
		if !slices.ContainsFunc(list, func(earlier session.Misconception) bool { return earlier.ID == m.ID }) {
			list = append(list, m)
		}
	}
	return list
}
