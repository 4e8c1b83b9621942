package course

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/store"
)

// A Member is someone of whom a course knows, admitted or not.
type Member struct {
	User    MemberID   `json:"user"`
	Name    string     `json:"name,omitempty"`  // the platform's
	Email   string     `json:"email,omitempty"` // the platform's, in lower case
	Alias   string     `json:"alias,omitempty"`
	Joined  bool       `json:"joined,omitempty"` // has spoken to the bot in the course's channel
	Staff   bool       `json:"staff,omitempty"`
	Student StudentKey `json:"student,omitempty"` // their roster row
	// Assistant narrows Staff to marking and the like, and Section narrows that to one section.
	Assistant bool   `json:"assistant,omitempty"`
	Section   string `json:"section,omitempty"`
	// Via is the login with which they last spoke, if that is not their own at the course's home.
	Via Address `json:"via,omitzero"`
	// MergedInto is set once their login is joined to that of another member, who now stands for both.
	MergedInto MemberID `json:"merged_into,omitempty"`
}

// IsTeacher reports whether the member is staff with all powers.
func (m Member) IsTeacher() bool { return m.Staff && !m.Assistant }

var (
	members     = store.NewTable[Member]("course.member")
	memberships = store.NewTable[int64]("course.membership") // by login
	staff       = store.NewTable[MemberID]("course.staff")
)

func (s *Scope) membershipKey(user MemberID) store.Key {
	return s.Course.LoginOf(user).key().Int(s.Course.ID)
}

// ForUser returns the courses, in any space, that have any login of a person's account as a Member.
func ForUser(tx *store.Tx, l Login) []Course { return getAll(tx, CourseIDs(tx, Account(tx, l))) }

// CourseIDs returns the ids of the courses that know any of some logins, oldest first. Commons and drafts are among them.
func CourseIDs(tx *store.Tx, logins []Login) (ids []int64) {
	for _, l := range logins {
		ids = append(ids, memberships.All(tx, l.key())...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Member returns what the course knows of someone, which may be only their id.
func (s *Scope) Member(user MemberID) (Member, bool) {
	m, ok := members.Get(s.Tx, s.Key(string(user)))
	m.User = user
	return m, ok
}

// Members returns everyone of whom the course knows, each once.
func (s *Scope) Members() []Member {
	return slices.DeleteFunc(members.All(s.Tx, s.Key()), func(m Member) bool { return m.MergedInto != "" })
}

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

// UpsertMember records a person as a platform now describes them, and links them
// to the roster row that has their address. The platform must have verified that address.
func (s *Scope) UpsertMember(p chat.PlatformName, u chat.User) Member {
	login, email := Login{p, u.ID}, strings.ToLower(u.Email)
	m, known := s.Member(s.MemberOf(login))
	if m.User == s.Course.idOf(login) { // so that a name on a board does not change with the platform
		m.Name = cmp.Or(u.Name, m.Name)
		m.Email = cmp.Or(email, m.Email)
	}
	s.SaveMember(m)
	if row, ok := s.StudentByEmail(cmp.Or(email, m.Email)); ok && m.Student == "" && row.User == "" && !row.Unlinked {
		s.Link(m.User, row.Key)
		m.Student = row.Key
		if known || s.RowHasWork(row.Key) { // otherwise neither can have a grade
			s.noteAllGrades()
		}
	}
	return m
}

// RecordVisit records a caller, and where they spoke. To speak in one of the course's channels joins it.
func (s *Scope) RecordVisit(c Caller, channel chat.ChannelID) {
	m := s.UpsertMember(c.Platform, c.User)
	m.Joined = m.Joined || s.Course.HasVenue(Venue{Platform: c.Platform, Space: c.Space, Channel: channel})
	m.Via = s.Course.Complete(Address{chat.Address{Space: c.Space, User: c.User.ID}, c.Platform})
	if m.Via == s.Course.OwnAddress(m.User) {
		m.Via = Address{}
	}
	s.SaveMember(m)
}

// Admits reports whether a member may take part.
func (c Course) Admits(m Member) bool {
	return m.Staff || m.Student != "" || c.Members == Anyone || c.Members == ByChannel && m.Joined
}

// StaffList returns those named as staff. Administrators count as teachers without that.
func (s *Scope) StaffList() (list []Member) {
	for _, user := range staff.All(s.Tx, s.Key()) {
		m, _ := s.Member(user)
		list = append(list, m)
	}
	return list
}

// Teachers returns those named as teachers.
func (s *Scope) Teachers() (people []Person) {
	for _, m := range s.StaffList() {
		if m.IsTeacher() {
			people = append(people, s.Person(m.User))
		}
	}
	return people
}

// MarkersOf returns who hears of a student's appeal: the assistants who cover them, else the teachers.
func (s *Scope) MarkersOf(student MemberID) (people []Person) {
	for _, m := range s.StaffList() {
		if m.Assistant && m.User != student && (m.Section == "" || s.Person(student).InSection(m.Section)) {
			people = append(people, s.Person(m.User))
		}
	}
	if len(people) == 0 {
		return s.Teachers()
	}
	return people
}

// Forget deletes all that this package holds about a person in the course.
func (s *Scope) Forget(user MemberID) {
	if key := s.Person(user).Student; key != "" {
		s.DeleteStudent(key)
		rowsWithWork.Delete(s.Tx, s.Key(string(RowID(key))))
	}
	staff.Delete(s.Tx, s.Key(string(user)))
	members.Delete(s.Tx, s.Key(string(user)))
	memberships.Delete(s.Tx, s.membershipKey(user))
	for _, a := range s.Activities() {
		extensions.Delete(s.Tx, s.extensionKey(a.ID, Extension{User: user}))
		s.removeFromAudience(a.ID, user)
	}
	accommodations.Delete(s.Tx, s.Key(string(user)))
	s.scrubAudit(user)
}
