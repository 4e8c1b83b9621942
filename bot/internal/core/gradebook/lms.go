package gradebook

import (
	"cmp"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

// FollowLMS gives each of some students of an LMS a roster row: the one that they have, else an uploaded
// one with their id or address, else a new one. Gone are the LMS's ids of those who have left it.
// They lose their row unless it was uploaded, and keep their work.
func FollowLMS(s *course.Scope, students []course.Student, gone []string) {
	var free, newcomers []course.Student
	held := map[string]course.Student{}
	for _, row := range s.Students() {
		if row.LMSUser == "" {
			free = append(free, row)
		} else {
			held[row.LMSUser] = row
		}
	}
	for _, st := range students {
		row, has := held[st.LMSUser]
		switch {
		case !has:
			newcomers = append(newcomers, st)
		case row.OnlyInLMS:
			if updated := describe(s, row, st); updated != row {
				s.SaveStudent(updated)
			}
		}
	}
	was := pair(free, newcomers)
	for i, st := range newcomers {
		if j, paired := was[i]; paired && sameIDOrAddress(free[j], st) {
			free[j].LMSUser = st.LMSUser
			s.SaveStudent(free[j])
			continue
		}
		s.SaveStudent(describe(s, course.Student{Key: keyFor(s, st), LMSUser: st.LMSUser, OnlyInLMS: true}, st))
	}
	for _, id := range gone {
		leaveLMS(s, held[id])
	}
	relinkReturned(s)
}

// keepLMSRows gives a file's rows the LMSUser of the old rows that was pairs them with.
// It adds, to both, the LMS's students whom the file lacks.
func keepLMSRows(old, rows []course.Student, was map[int]int) []course.Student {
	paired := map[int]bool{}
	for i, j := range was {
		if j < len(old) {
			paired[j], rows[i].LMSUser = true, old[j].LMSUser
		}
	}
	addresses := index(rows, rowEmail)
	for j, row := range old {
		if row.LMSUser != "" && !paired[j] {
			row.OnlyInLMS, row.SharesEmail = true, row.SharesEmail || addresses[row.Email] != nil
			was[len(rows)] = j
			rows = append(rows, row)
		}
	}
	return rows
}

// keyFor returns the key for a student's new row. It is the same each time that they enrol, so that they find their scores again.
func keyFor(s *course.Scope, st course.Student) course.StudentKey {
	key := course.StudentKey("lms:" + st.LMSUser)
	for _, taken := s.Student(key); taken; _, taken = s.Student(key) {
		key += "+"
	}
	return key
}

func sameIDOrAddress(a, b course.Student) bool {
	return a.ID != "" && strings.EqualFold(a.ID, b.ID) || a.Email != "" && a.Email == b.Email
}

// describe returns a row with what an LMS says of its student. A launch may say less than a roster did.
func describe(s *course.Scope, row, st course.Student) course.Student {
	row.Name = phrase.Shorten(cmp.Or(st.Name, row.Name, st.Email, st.ID, st.LMSUser), longestCell)
	row.Email, row.ID = cmp.Or(st.Email, row.Email), cmp.Or(st.ID, row.ID)
	other, taken := s.StudentByEmail(row.Email)
	row.SharesEmail = taken && other.Key != row.Key
	return row
}

func leaveLMS(s *course.Scope, row course.Student) {
	switch {
	case row.OnlyInLMS:
		if row.User != "" {
			former.Put(s.Tx, s.Key(string(row.User)), row)
		}
		s.DeleteStudent(row.Key)
	case row.Key != "":
		row.LMSUser = ""
		s.SaveStudent(row)
	}
}

// relinkReturned links those who had left the LMS, and are back, to their rows again.
func relinkReturned(s *course.Scope) {
	for key, old := range former.Scan(s.Tx, s.Key()) {
		row, back := s.Student(old.Key)
		if back && row.OnlyInLMS && row.User == "" && s.Person(old.User).Student == "" {
			s.Link(old.User, row.Key)
			former.Delete(s.Tx, key)
		}
	}
}
