package activity

import "github.com/agon-chat/agon/bot/internal/core/course"

// An Overview is one person's whole term, for staff.
type Overview struct {
	Person        course.Person
	Accommodation course.Accommodation // only a teacher gets its Reason
	Activities    []Taken              // oldest first; those that are withdrawn are left out
}

// Taken is how a person is doing in one activity.
type Taken struct {
	Activity course.Activity
	Terms    course.Terms // theirs
	Standing Standing     // with any grade that is held back from them
	// Held says that they cannot see their grade yet, and NeedsReview that an attempt is appealed, flagged or unscored.
	Held, NeedsReview bool
}

// OverviewOf returns how a person, or a roster row, is doing in every activity.
func (kinds Kinds) OverviewOf(by course.Staff, user course.MemberID) (Overview, error) {
	if err := by.Reach(user); err != nil {
		return Overview{}, err
	}
	p := by.Person(user)
	o := Overview{Person: p, Accommodation: by.AccommodationOf(p)}
	if !by.IsTeacher() {
		o.Accommodation.Reason = ""
	}
	for _, a := range by.Activities() {
		if a.Withdrawn || !by.IsSetFor(a, p.User) {
			continue
		}
		t := Taken{Activity: a, Terms: by.Terms(a, p.ID())}
		if !kinds.Of(a).Timed(by.Scope, a) {
			t.Terms.Time = 1
		}
		if kind, ok := kinds.Of(a).(Reviewed); ok {
			t.Standing, t.Held, t.NeedsReview = kind.StandingForStaff(by.Scope, a, p.ID())
		} else {
			t.Standing = kinds.Of(a).Standing(by.Scope, a, p.ID())
		}
		o.Activities = append(o.Activities, t)
	}
	return o, nil
}
