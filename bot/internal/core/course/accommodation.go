package course

import (
	"time"

	"github.com/agon-chat/agon/store"
)

// An Accommodation gives one person better terms in every assignment, now and later.
type Accommodation struct {
	User     MemberID `json:"user"`
	Time     float64  `json:"time,omitempty"`     // multiplies a time limit
	Days     int      `json:"days,omitempty"`     // added to the due and closing dates
	Attempts int      `json:"attempts,omitempty"` // on top of the assignment's
	Reason   string   `json:"reason,omitempty"`   // for teachers
}

// Gives reports whether the accommodation changes any terms.
func (ac Accommodation) Gives() bool { return ac.Time > 1 || ac.Days > 0 || ac.Attempts > 0 }

var accommodations = store.NewTable[Accommodation]("course.accommodation")

// AccommodationOf returns a person's own accommodation or else their roster row's. It is zero if they have none.
func (s *Scope) AccommodationOf(p Person) Accommodation {
	for _, id := range p.IDs() {
		if ac, ok := accommodations.Get(s.Tx, s.Key(string(id))); ok {
			return ac
		}
	}
	return Accommodation{}
}

// Accommodations returns all of the course's accommodations.
func (s *Scope) Accommodations() []Accommodation { return accommodations.All(s.Tx, s.Key()) }

// SaveAccommodation stores an accommodation. If it gives nothing, the person is left with none, also through their roster row.
func (s *Scope) SaveAccommodation(ac Accommodation) {
	if ac.Gives() {
		accommodations.Put(s.Tx, s.Key(string(ac.User)), ac)
		s.NoteWork(ac.User)
		return
	}
	for _, id := range s.WithRow(ac.User) {
		accommodations.Delete(s.Tx, s.Key(string(id)))
	}
}

// accommodate adds an accommodation to terms. It keeps nothing open once the course has ended.
func (s *Scope) accommodate(t Terms, ac Accommodation) Terms {
	later := func(date time.Time) time.Time {
		if date.IsZero() || ac.Days == 0 {
			return date
		}
		return date.In(s.Course.Zone()).AddDate(0, 0, ac.Days)
	}
	t.Due = later(t.Due)
	if !s.Course.Archived {
		t.Closes = later(t.Closes)
	}
	t.Attempts += ac.Attempts
	t.Time = max(t.Time, ac.Time)
	return t
}
