// Package classroom has the use cases about a course itself and its people:
// its settings and staff, aliases, the audit record, and each person's right
// to see their data and have it deleted.
package classroom

import (
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/internal/core/activity"
	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/feature"
	"github.com/agon-chat/agon/internal/base/cell"
)

// A Classroom has the use cases that reach into the other features.
type Classroom struct {
	Kinds    activity.Kinds
	Features []feature.Feature
}

// Archive ends the course: everything in it closes, and its channel is free for another.
func (r Classroom) Archive(by course.Teacher) error {
	if err := r.Kinds.End(by.Scope); err != nil {
		return err
	}
	by.Course.Archived = true
	by.SaveCourse()
	if len(by.Accommodations()) > 0 { // their extra days end with the course
		return r.Kinds.Refresh(by.Scope)
	}
	return nil
}

// An Action is an entry of the audit record, with its people's names.
type Action struct {
	course.AuditEntry
	ByName, AboutName string
}

// Actions returns the audit record, newest first.
func Actions(by course.Teacher) (actions []Action) {
	for _, e := range slices.Backward(by.AuditRecord()) {
		actions = append(actions, Action{e, by.Person(e.By).Name, by.Person(e.About).Name})
	}
	return actions
}

// RecentActions returns at most n entries of the audit record, newest first, after skipping some, and how many it has in all.
func RecentActions(by course.Teacher, skip, n int) (actions []Action, total int) {
	entries, total := by.AuditPage(skip, n)
	for _, e := range entries {
		actions = append(actions, Action{e, by.Person(e.By).Name, by.Person(e.About).Name})
	}
	return actions, total
}

// ActionsCSV returns entries of the audit record as a file.
func ActionsCSV(actions []Action, zone *time.Location) []byte {
	var rows [][]string
	for _, a := range actions {
		rows = append(rows, []string{a.At.In(zone).Format(time.RFC3339), a.ByName, string(a.By), a.Command, a.AboutName, string(a.About), a.Detail})
	}
	return cell.CSV([]string{"at", "by", "by_id", "command", "about", "about_id", "detail"}, rows)
}
