package course

import (
	"cmp"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/store"
)

// A Member is someone of whom a course knows, admitted or not.
type Member struct {
	User    chat.UserID `json:"user"`
	Name    string      `json:"name,omitempty"`  // the platform's
	Email   string      `json:"email,omitempty"` // the platform's, in lower case
	Alias   string      `json:"alias,omitempty"`
	Joined  bool        `json:"joined,omitempty"` // has spoken to the bot in the course's channel
	Staff   bool        `json:"staff,omitempty"`
	Student StudentKey  `json:"student,omitempty"` // their roster row
}

var (
	members     = store.NewTable[Member]("course.member")
	memberships = store.NewTable[int64]("course.membership") // by platform and user
	staff       = store.NewTable[chat.UserID]("course.staff")
)

func (s *Scope) membershipKey(user chat.UserID) store.Key {
	return store.K(string(s.Course.Platform), string(user)).Int(s.Course.ID)
}

// ForUser returns the courses, in any space, that have a person as a Member.
func ForUser(tx *store.Tx, p chat.PlatformName, user chat.UserID) []Course {
	return getAll(tx, memberships.All(tx, store.K(string(p), string(user))))
}

// Member returns what the course knows of someone, which may be only their id.
func (s *Scope) Member(user chat.UserID) (Member, bool) {
	m, ok := members.Get(s.Tx, s.Key(string(user)))
	m.User = user
	return m, ok
}

// Members returns everyone of whom the course knows.
func (s *Scope) Members() []Member { return members.All(s.Tx, s.Key()) }

// SaveMember stores a member. To change Student, use [Scope.Link].
func (s *Scope) SaveMember(m Member) {
	old, known := s.Member(m.User)
	if known && old == m {
		return
	}
	members.Put(s.Tx, s.Key(string(m.User)), m)
	memberships.Put(s.Tx, s.membershipKey(m.User), s.Course.ID)
	if m.Staff {
		staff.Put(s.Tx, s.Key(string(m.User)), m.User)
	} else if old.Staff {
		staff.Delete(s.Tx, s.Key(string(m.User)))
	}
}

// UpsertMember records a person as the platform now describes them, and links them
// to the roster row that has their address.
func (s *Scope) UpsertMember(u chat.User, inChannel bool) Member {
	m, _ := s.Member(u.ID)
	m.Name = cmp.Or(u.Name, m.Name)
	m.Email = cmp.Or(strings.ToLower(u.Email), m.Email)
	m.Joined = m.Joined || inChannel
	s.SaveMember(m)
	if row, ok := s.StudentByEmail(m.Email); ok && m.Student == "" && row.User == "" && !row.Unlinked {
		s.Link(m.User, row.Key)
		m.Student = row.Key
	}
	return m
}

// Admits reports whether a member may take part.
func (c Course) Admits(m Member) bool {
	return m.Staff || m.Student != "" || c.Members == Anyone || c.Members == ByChannel && m.Joined
}

// StaffList returns those named as staff. Administrators count as staff without that.
func (s *Scope) StaffList() []Person {
	var people []Person
	for _, user := range staff.All(s.Tx, s.Key()) {
		people = append(people, s.Person(user))
	}
	return people
}

// Forget deletes all that this package holds about a person in the course.
func (s *Scope) Forget(user chat.UserID) {
	m, _ := s.Member(user)
	if m.Student != "" {
		s.DeleteStudent(m.Student)
	}
	staff.Delete(s.Tx, s.Key(string(user)))
	members.Delete(s.Tx, s.Key(string(user)))
	memberships.Delete(s.Tx, s.membershipKey(user))
	for _, a := range s.Activities() {
		extensions.Delete(s.Tx, s.extensionKey(a.ID, Extension{User: user}))
	}
	s.scrubAudit(user)
}
