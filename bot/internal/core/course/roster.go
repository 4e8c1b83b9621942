package course

import (
	"encoding/base64"
	"strings"

	"github.com/agon-chat/agon/store"
)

// A StudentKey names a roster row, from one upload to the next.
type StudentKey string

// A Student is a row of the roster.
type Student struct {
	Key     StudentKey `json:"key"`
	Name    string     `json:"name"`
	Email   string     `json:"email,omitempty"` // in lower case
	ID      string     `json:"id,omitempty"`
	Login   string     `json:"login,omitempty"`
	Section string     `json:"section,omitempty"`
	User    MemberID   `json:"user,omitempty"`
	// LMSUser is who they are in an LMS that the course follows. OnlyInLMS says that the uploaded roster, if there is one, lacks them.
	LMSUser   string `json:"lms_user,omitempty"`
	OnlyInLMS bool   `json:"only_in_lms,omitempty"`
	// SharesEmail says that another row has the address too, so it links nobody.
	SharesEmail bool `json:"shares_email,omitempty"`
	// Unlinked says that staff undid a link, which the address must not make again.
	Unlinked bool `json:"unlinked,omitempty"`
}

var (
	students  = store.NewTable[Student]("course.student")
	byEmail   = store.NewTable[StudentKey]("course.student.email")
	byLMSUser = store.NewTable[StudentKey]("course.student.lms")
)

// Students returns the roster.
func (s *Scope) Students() []Student { return students.All(s.Tx, s.Key()) }

// Student returns a roster row.
func (s *Scope) Student(key StudentKey) (Student, bool) {
	if key == "" {
		return Student{}, false
	}
	return students.Get(s.Tx, s.Key(string(key)))
}

// StudentByEmail returns the roster row with an address, given in lower case.
func (s *Scope) StudentByEmail(email string) (Student, bool) {
	if email == "" {
		return Student{}, false
	}
	key, _ := byEmail.Get(s.Tx, s.Key(email))
	return s.Student(key)
}

// StudentInLMS returns the roster row with an LMSUser.
func (s *Scope) StudentInLMS(user string) (Student, bool) {
	key, _ := byLMSUser.Get(s.Tx, s.Key(user))
	return s.Student(key)
}

// SaveStudent stores a roster row. To change User, use [Scope.Link].
func (s *Scope) SaveStudent(row Student) {
	if old, ok := s.Student(row.Key); ok {
		s.unindexStudent(old)
	}
	students.Put(s.Tx, s.Key(string(row.Key)), row)
	if row.Email != "" && !row.SharesEmail {
		byEmail.Put(s.Tx, s.Key(row.Email), row.Key)
	}
	if row.LMSUser != "" {
		byLMSUser.Put(s.Tx, s.Key(row.LMSUser), row.Key)
	}
}

// DeleteStudent deletes a roster row and its link.
func (s *Scope) DeleteStudent(key StudentKey) {
	row, _ := s.Student(key)
	s.Unlink(row.User)
	s.unindexStudent(row)
	students.Delete(s.Tx, s.Key(string(key)))
}

func (s *Scope) unindexStudent(row Student) {
	if key, _ := byEmail.Get(s.Tx, s.Key(row.Email)); key == row.Key {
		byEmail.Delete(s.Tx, s.Key(row.Email))
	}
	if key, _ := byLMSUser.Get(s.Tx, s.Key(row.LMSUser)); key == row.Key {
		byLMSUser.Delete(s.Tx, s.Key(row.LMSUser))
	}
}

// Link joins a person to a roster row, undoing any other link of either.
func (s *Scope) Link(user MemberID, key StudentKey) {
	row, _ := s.Student(key)
	s.Unlink(row.User)
	s.Unlink(user)
	m, _ := s.Member(user)
	m.Student, row.User, row.Unlinked = key, user, false
	s.SaveMember(m)
	s.SaveStudent(row)
}

// Unlink parts a person from their roster row, if they have one.
func (s *Scope) Unlink(user MemberID) {
	m, _ := s.Member(user)
	row, linked := s.Student(m.Student)
	if !linked {
		return
	}
	m.Student, row.User, row.Unlinked = "", "", true
	s.SaveMember(m)
	s.SaveStudent(row)
}

const rowPrefix = "row:"

// RowID returns the id under which staff record things for a roster row that
// nobody has claimed. What is recorded stays there, and is read through the link.
func RowID(key StudentKey) MemberID {
	return MemberID(rowPrefix + base64.RawURLEncoding.EncodeToString([]byte(key)))
}

// IsRow reports whether an id is one that [RowID] made.
func (id MemberID) IsRow() bool { return strings.HasPrefix(string(id), rowPrefix) }

// rowOf returns the roster row that an id stands for, if it stands for one.
func (s *Scope) rowOf(id MemberID) (Student, bool) {
	encoded, isRow := strings.CutPrefix(string(id), rowPrefix)
	key, err := base64.RawURLEncoding.DecodeString(encoded)
	if !isRow || err != nil {
		return Student{}, false
	}
	return s.Student(StudentKey(key))
}

// WithRow returns a member's id and, if they are linked to one, their roster row's.
func (s *Scope) WithRow(id MemberID) []MemberID {
	if m, _ := s.Member(id); m.Student != "" {
		return []MemberID{id, RowID(m.Student)}
	}
	return []MemberID{id}
}

var rowsWithWork = store.NewTable[bool]("course.student.work")

// NoteWork notes that something is recorded under an id, in case that is a roster row's.
func (s *Scope) NoteWork(id MemberID) {
	if _, isRow := s.rowOf(id); isRow {
		rowsWithWork.Put(s.Tx, s.Key(string(id)), true)
	}
}

// RowHasWork reports whether whoever claims a roster row would take over a score or an extension with it.
func (s *Scope) RowHasWork(key StudentKey) bool {
	return rowsWithWork.Has(s.Tx, s.Key(string(RowID(key))))
}

// HasRoster reports whether the roster has any row.
func (s *Scope) HasRoster() bool {
	_, ok := students.First(s.Tx, s.Key())
	return ok
}
