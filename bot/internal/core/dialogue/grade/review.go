package grade

import (
	"cmp"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/report"
)

// A Review is all that needs staff.
type Review struct {
	Section     string    // as the roster spells it
	Concerns    []Concern // appeals first, then flags, then the rest
	Assignments []Backlog
}

// A Concern is an attempt that needs staff.
type Concern struct {
	Attempt report.Ref
	Student string
	Appeals []string // the student's unanswered texts, if any
	Doubt   report.Doubt
}

// urgency is lower for what is listed sooner.
func (c Concern) urgency() int {
	switch {
	case len(c.Appeals) > 0:
		return 0
	case c.Doubt.Reason == report.Unearned, c.Doubt.Reason == report.AtOdds:
		return 1
	}
	return 2
}

// A Backlog is what an assignment as a whole needs of staff.
type Backlog struct {
	Assignment course.ActivityID
	Held       int // grades that students cannot see yet
	CutShort   []CutShort
}

// ReviewOf returns what needs staff in one assignment or, with no id, in all. It keeps to a section, if one is named.
func ReviewOf(by course.Staff, id course.ActivityID, section string) (r Review, err error) {
	included, section, err := inSection(by, section)
	if err != nil {
		return r, err
	}
	r.Section = section
	assignments := slices.DeleteFunc(record.Assignments(by.Scope), func(as record.Assignment) bool { return as.Withdrawn })
	if id != "" {
		as, err := record.Named(by.Scope, by.FindActivity, id)
		if err != nil {
			return r, err
		}
		assignments = []record.Assignment{as}
	}
	for _, as := range assignments {
		r.add(by, as, included)
	}
	slices.SortStableFunc(r.Concerns, func(a, b Concern) int {
		return cmp.Or(cmp.Compare(a.urgency(), b.urgency()), cmp.Compare(a.Attempt.ID, b.Attempt.ID))
	})
	return r, nil
}

// inSection returns a test for those whom staff cover and who are in a section, if one is named, and the roster's name for it.
func inSection(by course.Staff, typed string) (included func(course.MemberID) bool, section string, err error) {
	if typed == "" {
		return by.Covers, "", nil
	}
	_, section, err = by.ClassIn(typed)
	return func(id course.MemberID) bool { return by.Covers(id) && by.Person(id).InSection(section) }, section, err
}

func (r *Review) add(by course.Staff, as record.Assignment, included func(course.MemberID) bool) {
	s := by.Scope
	backlog := Backlog{Assignment: as.ID}
	for user, theirs := range record.AllWork(s, as.ID) {
		if !included(user) {
			continue
		}
		for _, at := range theirs {
			if at.Marked() && as.Holds(s, at) {
				backlog.Held++
			}
			c := Concern{Attempt: at.Ref, Appeals: unanswered(at), Doubt: report.DoubtOf(at)}
			if len(c.Appeals) > 0 || c.Doubt.Reason != report.NoDoubt {
				c.Student = s.Person(at.User).Name
				r.Concerns = append(r.Concerns, c)
			}
		}
		latest, begun := theirs.Latest()
		if !begun {
			continue
		}
		if waited, ok := latest.CutShort(); ok && !s.Course.Archived {
			backlog.CutShort = append(backlog.CutShort, CutShort{s.Person(latest.User), waited})
		}
	}
	if by.IsTeacher() { // only a teacher can see to it
		r.Assignments = append(r.Assignments, backlog)
	}
}

func unanswered(at *record.Attempt) (texts []string) {
	for _, a := range at.Appeals {
		if a.Settled.IsZero() {
			texts = append(texts, a.Text)
		}
	}
	return texts
}
