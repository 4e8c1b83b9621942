package gradebook

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/store"
)

// former holds, by person, a linked row that a later upload lacked. So
// uploading the wrong file, and then the right one, costs no link.
var former = store.NewTable[course.Student]("gradebook.former")

// These bound what is stored of a name and of a list of sections. The file keeps the whole.
const (
	longestCell     = 200
	longestSections = 1000
)

// A Change is how an upload differs from the roster before it, by the students' names.
type Change struct {
	Added, Gone []string
	Moved       []string // to another section
	Sectionless []string // they had a section, and now have none
	Renamed     []Rename // still linked, though the name is quite different
}

// A Rename is a row's name before an upload, and after it.
type Rename struct{ Before, After string }

// rowsOf returns a file's students as they are stored.
func rowsOf(students []sheet.Student) []course.Student {
	rows := make([]course.Student, len(students))
	for i, st := range students {
		rows[i] = course.Student{
			Key: course.StudentKey(st.Key), Email: st.Email, SharesEmail: st.SharesEmail, ID: st.ID, Login: st.Login,
			Name: phrase.Shorten(st.Name, longestCell), Section: phrase.Shorten(st.Section, longestSections),
		}
	}
	return rows
}

// replaceRows makes the roster that of a file, keeping its links.
func replaceRows(s *course.Scope, students []sheet.Student) Change {
	old := s.Students()
	known := slices.Clone(old)
	for _, row := range former.All(s.Tx, s.Key()) {
		if m, _ := s.Member(row.User); m.Student == "" {
			known = append(known, row)
		}
	}
	rows := rowsOf(students)

	var ch Change
	was := pair(known, rows)
	rows = keepLMSRows(old, rows, was)
	keepKeys(s, known, rows, was)
	stays := make([]bool, len(known))
	for i, row := range rows {
		j, found := was[i]
		if found {
			stays[j] = true
			rows[i].User, rows[i].Unlinked = known[j].User, known[j].Unlinked
		}
		if found && known[j].User != "" && !likeNames(known[j], row) {
			ch.Renamed = append(ch.Renamed, Rename{known[j].Name, row.Name})
		}
		switch {
		case len(old) == 0:
		case !found || j >= len(old):
			ch.Added = append(ch.Added, row.Name)
		case known[j].Section == row.Section:
		case row.Section == "":
			ch.Sectionless = append(ch.Sectionless, row.Name)
		default:
			ch.Moved = append(ch.Moved, row.Name)
		}
	}
	former.DeleteAll(s.Tx, s.Key())
	for j, row := range known {
		if !stays[j] && row.User != "" {
			former.Put(s.Tx, s.Key(string(row.User)), row)
		}
		if !stays[j] && j < len(old) {
			ch.Gone = append(ch.Gone, row.Name)
		}
	}
	saveRows(s, old, rows)
	return ch
}

// saveRows replaces the old rows with the new, and writes only those that differ.
func saveRows(s *course.Scope, old, rows []course.Student) {
	unsaved := map[course.Student]bool{}
	for _, row := range rows {
		unsaved[row] = true
	}
	for _, row := range old {
		if !unsaved[row] {
			s.DeleteStudent(row.Key)
		}
		delete(unsaved, row)
	}
	for _, row := range rows {
		if !unsaved[row] {
			continue
		}
		user := row.User
		row.User = ""
		s.SaveStudent(row)
		if user != "" {
			s.Link(user, row.Key)
		}
	}
}
