package activity

import (
	"cmp"
	"maps"

	"github.com/agon-chat/agon/bot/internal/core/course"
)

// A Grade is what counts for one person in an activity.
type Grade struct {
	Score   float64 // out of 100, after any penalty for lateness
	Excused bool    // Score means nothing
}

// Released are the grades of an activity that may go to an LMS.
type Released struct {
	Points float64 // what the activity is out of
	// Grades are by [course.Person.ID], which for a roster row that nobody has claimed is the row's.
	Grades map[course.MemberID]Grade
}

// Released returns an activity's released grades. As in the gradebook, one that is withdrawn or Limited has none.
// It reads all the class's work, so call it in a transaction that only reads.
func (kinds Kinds) Released(s *course.Scope, a course.Activity) Released {
	r := Released{Points: cmp.Or(a.Points, 100)}
	if a.Withdrawn || a.Limited {
		return r
	}
	r.Grades = kinds.Of(a).Released(s, a)
	maps.DeleteFunc(r.Grades, func(id course.MemberID, _ Grade) bool {
		m, _ := s.Member(id)
		return m.MergedInto != ""
	})
	return r
}
