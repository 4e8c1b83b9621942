package report

import (
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/dialogue/internal/record"
)

// PageSize is how many students a page of a [Grid], or of a search, has.
const PageSize = 50

// A GridInput chooses the students of a Grid. Its zero value is the first page of all whom the caller covers.
type GridInput struct {
	Section string
	Name    string // a part of a name, an address or a student number
	// Keep, if not nil, leaves out those for whose progress in the Assignment it is false.
	Keep       func(Student) bool
	Assignment course.ActivityID
	Page       int // from 0; one past the end means the last
}

// A Grid is one page of a class's students, by activities.
type Grid struct {
	Activities []course.Activity // oldest first; those that are withdrawn are left out
	Rows       []GridRow
	Page       int
	Matching   int // the students on all pages
}

// A GridRow is one student, with a cell for each activity.
type GridRow struct {
	course.Person
	Accommodated bool
	Cells        []Cell
}

// A Cell is how a student is doing in one activity. That of a contest has no Student.
type Cell struct {
	Student
	NotSet   bool // the activity is for others only
	Held     bool // the student cannot see the score yet
	Missing  bool // they have not started, and their date has passed
	Extended bool // they have an extension of their own
}

// GridOf returns a page of the class. It reads no transcript.
func GridOf(by course.Staff, in GridInput) (Grid, error) {
	people, err := in.choose(by)
	if err != nil {
		return Grid{}, err
	}
	g := Grid{Matching: len(people)}
	people, g.Page = pageOf(people, in.Page)
	for _, p := range people {
		g.Rows = append(g.Rows, GridRow{Person: p, Accommodated: by.AccommodationOf(p).Gives()})
	}
	g.Activities = slices.DeleteFunc(by.Activities(), func(a course.Activity) bool { return a.Withdrawn })
	work := record.SummariesOf(by.Scope, record.Assignments(by.Scope), people)
	for _, a := range g.Activities {
		as, extended := record.Of(by.Scope, a), map[course.MemberID]bool{}
		for _, e := range by.Extensions(a.ID) {
			extended[by.Person(e.User).ID()] = a.Extended(e) != a.Terms()
		}
		for i, p := range people {
			c := cellOf(by.Scope, as, p, work[i][a.ID])
			c.Extended = extended[p.ID()]
			g.Rows[i].Cells = append(g.Rows[i].Cells, c)
		}
	}
	return g, nil
}

func pageOf[T any](all []T, wanted int) (items []T, page int) {
	page = max(0, min(wanted, (len(all)-1)/PageSize))
	return all[page*PageSize : min(len(all), (page+1)*PageSize)], page
}

func (in GridInput) choose(by course.Staff) ([]course.Person, error) {
	people, _, err := by.ClassIn(in.Section)
	if err != nil {
		return nil, err
	}
	name := strings.ToLower(strings.TrimSpace(in.Name))
	people = slices.DeleteFunc(people, func(p course.Person) bool {
		return !strings.Contains(strings.ToLower(p.Name+"\n"+p.Email+"\n"+p.StudentID), name)
	})
	if in.Keep == nil {
		return people, nil
	}
	as, err := record.Named(by.Scope, by.FindActivity, in.Assignment)
	if err != nil {
		return nil, err
	}
	begun := studentsOf(by.Scope, as)
	return slices.DeleteFunc(by.SetFor(as.Activity, people), func(p course.Person) bool { return !in.Keep(begun[p.ID()]) }), nil
}

func cellOf(s *course.Scope, as record.Assignment, p course.Person, theirs record.Attempts) Cell {
	c := Cell{NotSet: !s.IsSetFor(as.Activity, p.User)}
	if as.Kind != course.Assignment {
		return c
	}
	c.Student = studentOf(theirs)
	if best, scored := theirs.Counting(); scored {
		c.Held = as.Holds(s, best)
	}
	passed := func(t course.Terms) bool { return t.Closed(s.Now) || t.DaysLate(s.Now) > 0 }
	c.Missing = c.Stage == NotStarted && passed(as.Terms()) && passed(s.Terms(as.Activity, p.ID()))
	return c
}
