package activity

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
)

// A Listing is a course's activities as they are for one person.
type Listing struct {
	Open   []Listed // the soonest due first
	Coming []Listed
	Closed []Listed // the latest first
	// Withdrawn is empty unless the person is staff.
	Withdrawn []course.ActivityID
	// Ended is the title of the person's last course, if they are now in none that is running.
	Ended string
}

// A Listed activity has the person's own due and closing dates.
type Listed struct {
	course.Activity
	Standing Standing // zero if it is still to come
}

// List returns what is open, coming and closed for the caller.
func (kinds Kinds) List(by course.Participant) (l Listing) {
	for _, a := range by.Activities() {
		terms := by.Terms(a, by.ID)
		a.Closes, a.Due = terms.Closes, terms.Due
		switch {
		case a.Withdrawn && by.IsTeacher():
			l.Withdrawn = append(l.Withdrawn, a.ID)
		case a.Withdrawn, !by.IsTeacher() && !by.IsSetFor(a, by.ID):
		case terms.Open(by.Now):
			l.Open = append(l.Open, Listed{a, kinds.Of(a).Standing(by.Scope, a, by.ID)})
		case terms.Closed(by.Now):
			l.Closed = append(l.Closed, Listed{a, kinds.Of(a).Standing(by.Scope, a, by.ID)})
		default:
			l.Coming = append(l.Coming, Listed{Activity: a})
		}
	}
	slices.SortStableFunc(l.Open, soonestDue)
	slices.Reverse(l.Closed)
	if by.Course.IsCommons() {
		for _, past := range course.ForUser(by.Tx, by.Login()) {
			if past.Archived && past.Space == by.Course.Space {
				l.Ended = past.Title
			}
		}
	}
	return l
}

func soonestDue(a, b Listed) int {
	first, second := a.Terms().Deadline(), b.Terms().Deadline()
	if first.IsZero() != second.IsZero() {
		return second.Compare(first) // never is last
	}
	return first.Compare(second)
}
