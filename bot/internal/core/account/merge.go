package account

import (
	"errors"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// A ConflictNotice asks a course's teachers to choose between members who have turned out to be one person.
type ConflictNotice struct{ Members []course.Person }

// join makes two accounts one, and their members one in each course. It returns
// the titles of the courses in which that has to wait for a teacher.
func (a Accounts) join(in *course.Scope, first, second course.Login) (undecided []string, err error) {
	logins := course.Account(in.Tx, first)
	if !slices.Contains(logins, second) {
		logins = slices.Concat(logins, course.Account(in.Tx, second))
	}
	if len(logins) > mostLogins {
		return nil, refusal.Limit("An account may have at most %d logins.", mostLogins)
	}
	course.SaveAccount(in.Tx, logins...)
	for _, s := range coursesOf(in, logins) {
		ids := s.MembersOf(logins)
		if len(ids) < 2 {
			continue
		}
		keep, clear := a.choose(s, ids)
		if clear {
			err = errors.Join(err, a.merge(s, ids, keep))
			continue
		}
		var n ConflictNotice
		for _, id := range ids {
			n.Members = append(n.Members, s.Person(id))
		}
		s.Notify(n)
		undecided = append(undecided, s.Course.Title)
	}
	return undecided, err
}

func coursesOf(in *course.Scope, logins []course.Login) (scopes []*course.Scope) {
	for _, id := range course.CourseIDs(in.Tx, logins) {
		if s, err := in.Enter(id); err == nil {
			scopes = append(scopes, s)
		}
	}
	return scopes
}

// choose returns the member who is to stand for all. That is clear unless several have work, or several a roster row.
func (a Accounts) choose(s *course.Scope, ids []course.MemberID) (keep course.MemberID, clear bool) {
	keep = ids[0]
	var withWork, withRow int
	for _, id := range ids {
		if some, _ := a.work(s, id); some {
			keep = id
			withWork++
		}
		if s.Person(id).Student != "" {
			withRow++
		}
	}
	return keep, withWork < 2 && withRow < 2
}

func (a Accounts) work(s *course.Scope, id course.MemberID) (some, open bool) {
	for _, f := range a.features {
		if f.Work != nil {
			here, openHere := f.Work(s, id)
			some, open = some || here, open || openHere
		}
	}
	return some, open
}

func (a Accounts) merge(s *course.Scope, ids []course.MemberID, keep course.MemberID) error {
	var errs []error
	for _, id := range ids {
		if id == keep {
			continue
		}
		s.Merge(id, keep)
		for _, f := range a.features {
			if f.Retire != nil {
				errs = append(errs, f.Retire(s, id))
			}
		}
	}
	return errors.Join(append(errs, a.kinds.Refresh(s))...) // extensions and sections may have moved
}

// Rivals returns the other members who are the same person as this one, until [Accounts.Keep] settles whose work counts.
func Rivals(by course.Teacher, id course.MemberID) []course.MemberID {
	ids := by.MembersOf(course.Account(by.Tx, by.Course.LoginOf(id)))
	return slices.DeleteFunc(ids, func(other course.MemberID) bool { return other == id })
}

// Keep settles a conflict: this member's work counts. The others' is kept, but leaves the boards and the gradebook.
func (a Accounts) Keep(by course.Teacher, id course.MemberID) error {
	by.Concerns(id)
	ids := by.MembersOf(course.Account(by.Tx, by.Course.LoginOf(id)))
	if len(ids) < 2 || !slices.Contains(ids, id) {
		return refusal.Conflict("%s has no second login in this course to decide about.", by.Person(id).Name)
	}
	return a.merge(by.Scope, ids, id)
}

// JoinRow makes a member one person with whoever has signed in by a roster row's link.
func (a Accounts) JoinRow(s *course.Scope, id course.MemberID, row course.StudentKey) error {
	_, err := a.join(s, s.Course.RowLogin(row), s.Course.LoginOf(id))
	return err
}

// PartRow undoes [Accounts.JoinRow]. Work stays with the id under which it was done.
func PartRow(s *course.Scope, row course.StudentKey) {
	login := s.Course.RowLogin(row)
	logins := course.Account(s.Tx, login)
	if len(logins) > 1 {
		s.Separate(login)
		course.SaveAccount(s.Tx, login)
		course.SaveAccount(s.Tx, slices.DeleteFunc(logins, func(l course.Login) bool { return l == login })...)
	}
}
