package course

import (
	"strings"
	"time"

	"github.com/agon-chat/agon/store"
)

// An Extension gives one person, or one section, better terms.
type Extension struct {
	User     MemberID  `json:"user,omitempty"`
	Section  string    `json:"section,omitempty"`
	Closes   time.Time `json:"closes,omitzero"`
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
	Attempts int
	Time     float64 // multiplies a time limit; at least 1
}

// Terms returns the best of the activity's terms, the person's and their sections'.
func (s *Scope) Terms(a Activity, user MemberID) Terms {
	t := a.Terms().with(a, s.Extension(a.ID, Extension{User: user}))
	p := s.Person(user)
	if p.Student != "" {
		t = t.with(a, s.Extension(a.ID, Extension{User: RowID(p.Student)}))
	}
	if p.Section == "" {
		return t
	}
	for _, e := range extensions.All(s.Tx, s.Key(string(a.ID), "")) { // those given to sections
		if p.InSection(e.Section) {
			t = t.with(a, e)
		}
	}
	return t
}

// Terms returns the terms of those with no extension.
func (a Activity) Terms() Terms {
	return Terms{Opens: a.Opens, Closes: a.Closes, Attempts: a.Attempts, Time: 1}
}

func (t Terms) with(a Activity, e Extension) Terms {
	if !t.Closes.IsZero() && e.Closes.After(t.Closes) {
		t.Closes = e.Closes
	}
	t.Attempts = max(t.Attempts, a.Attempts+e.Attempts)
	t.Time = max(t.Time, e.Time)
	return t
}

// LastClose returns when an activity closes for the last person, or zero for never.
func (s *Scope) LastClose(a Activity) time.Time {
	t := a.Terms()
	for _, e := range s.Extensions(a.ID) {
		t = t.with(a, e)
	}
	return t.Closes
}

// Closed reports whether something sent at that moment is too late.
func (t Terms) Closed(at time.Time) bool { return !t.Closes.IsZero() && !at.Before(t.Closes) }

// Open reports whether something sent at that moment is neither early nor late.
func (t Terms) Open(at time.Time) bool { return !at.Before(t.Opens) && !t.Closed(at) }

// Extended returns the terms of those who have just that extension.
func (a Activity) Extended(e Extension) Terms { return a.Terms().with(a, e) }
