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

// ReviewOf returns what needs staff in one assignment or, with no id, in all.
func ReviewOf(by course.Staff, id course.ActivityID) (r Review, err error) {
	assignments := slices.DeleteFunc(record.Assignments(by.Scope), func(as record.Assignment) bool { return as.Withdrawn })
	if id != "" {
		as, err := record.Named(by.Scope, by.FindActivity, id)
		if err != nil {
			return r, err
		}
		assignments = []record.Assignment{as}
	}
	for _, as := range assignments {
		r.add(by, as)
	}
	slices.SortStableFunc(r.Concerns, func(a, b Concern) int {
		return cmp.Or(cmp.Compare(a.urgency(), b.urgency()), cmp.Compare(a.Attempt.ID, b.Attempt.ID))
	})
	return r, nil
}

func (r *Review) add(by course.Staff, as record.Assignment) {
	s := by.Scope
	backlog := Backlog{Assignment: as.ID}
	for theirs := range record.ByPerson(s, as.ID) {
		if !by.Covers(theirs[0].User) {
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
		latest, _ := theirs.Latest()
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
