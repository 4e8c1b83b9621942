package course

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/agon-chat/agon/store"
)

// An Extension gives one person, or one section, better terms.
type Extension struct {
	User     MemberID  `json:"user,omitempty"`
	Section  string    `json:"section,omitempty"`
	Closes   time.Time `json:"closes,omitzero"`
	Due      time.Time `json:"due,omitzero"`       // if zero, the due date moves as far as the closing date
	Attempts int       `json:"attempts,omitempty"` // on top of the activity's
	Time     float64   `json:"time,omitempty"`     // multiplies a time limit
}

var extensions = store.NewTable[Extension]("course.extension")

func (s *Scope) extensionKey(id ActivityID, e Extension) store.Key {
	return s.Key(string(id), string(e.User), strings.ToLower(e.Section))
}

// Extension returns what has been given to whom, a User or a Section.
func (s *Scope) Extension(id ActivityID, whom Extension) Extension {
	if e, ok := extensions.Get(s.Tx, s.extensionKey(id, whom)); ok {
		return e
	}
	return whom
}

// Extensions returns all of an activity's extensions.
func (s *Scope) Extensions(id ActivityID) []Extension { return extensions.All(s.Tx, s.Key(string(id))) }

// SaveExtension stores an extension.
func (s *Scope) SaveExtension(id ActivityID, e Extension) {
	extensions.Put(s.Tx, s.extensionKey(id, e), e)
	s.NoteWork(e.User)
}

// Terms are an activity's limits as they apply to one person.
type Terms struct {
	Opens    time.Time
	Closes   time.Time // zero for never
	Due      time.Time // zero if no work is late
	Attempts int
	Time     float64 // multiplies a time limit; at least 1
}

// Terms returns a person's terms: the best of the activity's and their sections', with
// their accommodation on top, or their own extension where that is better still.
func (s *Scope) Terms(a Activity, user MemberID) Terms {
	t, p := a.Terms(), s.Person(user)
	if p.Section != "" {
		for _, e := range extensions.All(s.Tx, s.Key(string(a.ID), "")) { // those given to sections
			if p.InSection(e.Section) {
				t = t.with(a, e)
			}
		}
	}
	if a.Kind == Assignment {
		t = s.accommodate(t, s.AccommodationOf(p))
	}
	for _, id := range p.IDs() {
		t = t.with(a, s.Extension(a.ID, Extension{User: id}))
	}
	return t
}

// Terms returns the terms of those with no extension.
func (a Activity) Terms() Terms {
	return Terms{Opens: a.Opens, Closes: a.Closes, Due: a.Due, Attempts: a.Attempts, Time: 1}
}

func (t Terms) with(a Activity, e Extension) Terms {
	if !t.Closes.IsZero() && e.Closes.After(t.Closes) {
		t.Closes = e.Closes
	}
	if e.Due.IsZero() && !a.Closes.IsZero() && e.Closes.After(a.Closes) {
		e.Due = a.Due.Add(e.Closes.Sub(a.Closes))
	}
	if !t.Due.IsZero() && e.Due.After(t.Due) {
		t.Due = e.Due
	}
	t.Attempts = max(t.Attempts, a.Attempts+e.Attempts)
	t.Time = max(t.Time, e.Time)
	return t
}

// AllTerms returns the activity's own terms, and then those under each extension and accommodation.
func (s *Scope) AllTerms(a Activity) []Terms {
	all := []Terms{a.Terms()}
	for _, e := range s.Extensions(a.ID) {
		all = append(all, a.Extended(e))
	}
	for _, ac := range s.Accommodations() {
		all = append(all, s.Terms(a, ac.User))
	}
	return all
}

// LastClose returns when an activity closes for the last person, or zero for never.
func (s *Scope) LastClose(a Activity) time.Time {
	return slices.MaxFunc(s.AllTerms(a), func(x, y Terms) int { return x.Closes.Compare(y.Closes) }).Closes
}

// Deadline returns the due date or, if there is none before the close, the closing date.
func (t Terms) Deadline() time.Time {
	if t.Due.IsZero() || t.Closed(t.Due) {
		return t.Closes
	}
	return t.Due
}

// DaysLate counts the days of 24 hours that have begun between the due date and a moment.
func (t Terms) DaysLate(at time.Time) int {
	if t.Due.IsZero() || !at.After(t.Due) {
		return 0
	}
	return int(math.Ceil(at.Sub(t.Due).Hours() / 24))
}

// Closed reports whether something sent at that moment is too late.
func (t Terms) Closed(at time.Time) bool { return !t.Closes.IsZero() && !at.Before(t.Closes) }

// Open reports whether something sent at that moment is neither early nor late.
func (t Terms) Open(at time.Time) bool { return !at.Before(t.Opens) && !t.Closed(at) }

// Extended returns the terms of those who have just that extension.
func (a Activity) Extended(e Extension) Terms { return a.Terms().with(a, e) }
