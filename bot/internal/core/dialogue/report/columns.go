package report

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/internal/app/transcripts"
	"github.com/agon-chat/agon/session"
)

// This file adds to the exports what comes of a teacher's own materials.

// rowsIn returns the levels that stand for an exported session.
func rowsIn(s transcripts.Session) []session.RowGrade {
	if o, _ := s.Override(); len(o.Rows) > 0 || len(s.Grades) == 0 {
		return o.Rows
	}
	return s.Grades[len(s.Grades)-1].Rows
}

// rubricPoints adds up the levels that stand. It is nil if there are none.
func rubricPoints(rows []session.RowGrade) *float64 {
	if len(rows) == 0 {
		return nil
	}
	sum := 0.0
	for _, row := range rows {
		sum += row.Points
	}
	return new(math.Round(sum*100) / 100)
}

// materialColumns has a column for each row of the present rubric and of any that a session was marked by,
// and for each misconception that is watched for.
func materialColumns(sessions []transcripts.Session, present session.Materials) (columns []string) {
	for _, row := range present.Rubric {
		columns = append(columns, "rubric:"+row.ID)
	}
	for _, s := range sessions {
		for _, row := range rowsIn(s) {
			if !slices.Contains(columns, "rubric:"+row.ID) {
				columns = append(columns, "rubric:"+row.ID)
			}
		}
	}
	if len(columns) > 0 {
		columns = slices.Insert(columns, 0, "points")
	}
	for _, m := range present.Misconceptions {
		columns = append(columns, "misconception:"+m.ID)
	}
	return columns
}

func addMaterialCells(cells map[string]string, s transcripts.Session) {
	if s.Points != nil {
		cells["points"] = strconv.FormatFloat(*s.Points, 'f', -1, 64)
	}
	for _, row := range rowsIn(s) {
		cells["rubric:"+row.ID] = strconv.FormatFloat(row.Points, 'f', -1, 64)
	}
	for _, tag := range s.Misconceptions {
		cells["misconception:"+tag.ID] = strconv.FormatBool(tag.Stance == session.StanceMistaken)
	}
}

// A materialList collects the materials of an export's sessions, each once.
type materialList struct {
	ids  map[string]string // by the versions that they come from; empty for a version that has none
	list []transcripts.Materials
}

// idOf returns the id of the materials that an attempt was last graded with: "coffee@1"
// or, after a regrade by version 2, "coffee@1+2". It is empty if there are none.
func (m *materialList) idOf(s *course.Scope, at *record.Attempt) string {
	name, standard := fmt.Sprintf("%s@%d", at.Template, at.Version), at.Version
	if g, ok := at.Grade(); ok && g.Version != at.Version {
		name, standard = fmt.Sprintf("%s+%d", name, g.Version), g.Version
	}
	if _, seen := m.ids[name]; !seen {
		m.ids[name] = ""
		if materials := at.GradedBy(s, standard).Materials; !reflect.ValueOf(materials).IsZero() {
			m.ids[name] = name
			m.list = append(m.list, transcripts.Materials{ID: name, Materials: materials})
		}
	}
	return m.ids[name]
}
