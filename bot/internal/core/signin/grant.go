// Package signin has the links with which people sign in to the site, and the
// sessions that those open. There are no passwords.
//
// A link and a session each carry a [Grant], which says who its holder is and
// how far they reach. A session has its link's grant, and so reaches no
// further than its source. Roles are not in it: they are read on each request.
package signin

import (
	"slices"
	"time"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/core/course"
)

// Operator is the login of whoever runs the service.
var Operator = course.Login{Platform: course.Web, User: "operator"}

// A Grant is who the holder of a link or a session is.
type Grant struct {
	Login course.Login `json:"login"`
	Name  string       `json:"name"`

	// Course, if set, is the only one that they reach, and Role is the most that they may be in it.
	Course int64       `json:"course,omitempty"`
	Role   course.Role `json:"role,omitempty"`
	// Row, if set, makes them whichever member is linked to that roster row.
	Row course.StudentKey `json:"row,omitempty"`

	// Until, if set, is when all that has the grant ends.
	Until time.Time `json:"until,omitzero"`
	// Language is the tag of the LMS's language for them, if Agon speaks it.
	Language string `json:"language,omitempty"`
	// Frames lists, with spaces between, the origins of the LMS whose pages may have the site in a frame.
	Frames string `json:"frames,omitempty"`

	// AdminOf is the course in which a chat administrator asked for the link. The site cannot ask
	// the platform whether they still are one, so they count as its teacher only until AdminUntil.
	AdminOf    int64     `json:"admin_of,omitempty"`
	AdminUntil time.Time `json:"admin_until,omitzero"`
}

// IsOperator reports whether the holder is the operator.
func (g Grant) IsOperator() bool { return g.Login == Operator }

// Caller returns the holder as a caller in a course, for [course.Scope.Admit].
func (g Grant) Caller(s *course.Scope) course.Caller {
	c := course.Caller{
		Platform: g.Login.Platform, User: chat.User{ID: g.Login.User, Name: g.Name}, At: s.Now,
		OnSite: true, Reach: course.Reach{Course: g.Course, Role: g.Role},
	}
	if row, ok := g.rowIn(s); ok {
		c.Reach.Member = row.User
	}
	if g.IsOperator() || g.AdminOf == s.Course.ID && s.Now.Before(g.AdminUntil) {
		c.User.Admin, c.Space = true, s.Course.Space
	}
	return c
}

// Passes returns the holder's pass in each course that admits them, the newest first.
func (g Grant) Passes(s *course.Scope) (passes []course.Pass) {
	ids := append(course.CourseIDs(s.Tx, course.Account(s.Tx, g.Login)), g.Course)
	if g.IsOperator() {
		for _, c := range course.InSpace(s.Tx, course.Web, course.SiteSpace) {
			ids = append(ids, c.ID)
		}
	}
	slices.Sort(ids)
	for _, id := range slices.Backward(slices.Compact(ids)) {
		c, ok := course.Get(s.Tx, id)
		if !ok || c.IsCommons() || c.Draft {
			continue
		}
		if pass, err := s.In(c).Admit(g.Caller(s.In(c)), course.Need{Role: course.AsParticipant, Archives: true}); err == nil {
			passes = append(passes, pass)
		}
	}
	return passes
}

// row returns the holder's roster row, with the Scope of its course.
func (g Grant) row(s *course.Scope) (*course.Scope, course.Student, bool) {
	in, err := s.Enter(g.Course)
	if err != nil {
		return nil, course.Student{}, false
	}
	row, ok := g.rowIn(in)
	return in, row, ok
}

// hasRow reports whether the holder is whoever is linked to a roster row.
func (g Grant) hasRow() bool {
	return g.Row != "" || g.Login.Platform == course.LMS && g.Role == course.AsParticipant
}

func (g Grant) rowIn(s *course.Scope) (course.Student, bool) {
	if g.hasRow() && g.Row == "" {
		return s.StudentInLMS(string(g.Login.User))
	}
	return s.Student(g.Row)
}
