package gradebook

import (
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/core/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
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

// A change is how an upload differs from the roster before it, by name.
type change struct{ added, gone, moved, sectionless, renamed []string }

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
func replaceRows(s *course.Scope, students []sheet.Student) change {
	old := s.Students()
	known := slices.Clone(old)
	for _, row := range former.All(s.Tx, s.Key()) {
		if m, _ := s.Member(row.User); m.Student == "" {
			known = append(known, row)
		}
	}
	rows := rowsOf(students)

	var ch change
	was, stays := pair(known, rows), make([]bool, len(known))
	for i, row := range rows {
		j, found := was[i]
		if found {
			stays[j], rows[i].User, rows[i].Unlinked = true, known[j].User, known[j].Unlinked
		}
		if found && known[j].User != "" && !likeNames(known[j], row) {
			ch.renamed = append(ch.renamed, known[j].Name+" → "+row.Name)
		}
		switch {
		case len(old) == 0:
		case !found || j >= len(old):
			ch.added = append(ch.added, row.Name)
		case known[j].Section == row.Section:
		case row.Section == "":
			ch.sectionless = append(ch.sectionless, row.Name)
		default:
			ch.moved = append(ch.moved, row.Name)
		}
	}
	former.DeleteAll(s.Tx, s.Key())
	for j, row := range known {
		if !stays[j] && row.User != "" {
			former.Put(s.Tx, s.Key(string(row.User)), row)
		}
		if !stays[j] && j < len(old) {
			ch.gone = append(ch.gone, row.Name)
		}
	}
	saveRows(s, old, rows)
	return ch
}

// saveRows writes only what differs.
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
		if s.SaveStudent(row); user != "" {
			s.Link(user, row.Key)
		}
	}
}

func (ch change) report() *view.Message {
	m := new(view.Message)
	if len(ch.added) > 0 {
		m.Line("New: %s.", few(ch.added))
	}
	if len(ch.renamed) > 0 {
		m.Line("Still linked, by address, but under another name: %s. If that is another student, use `roster unlink`.", few(ch.renamed))
	}
	if len(ch.moved) > 0 {
		m.Line("In another section: %s.", few(ch.moved))
	}
	if len(ch.sectionless) > 0 {
		m.Line("No longer in a section, as this file gives them none: %s.", few(ch.sectionless))
	}
	if len(ch.gone) > 0 {
		m.Line("No longer listed: %s. Their work is kept, and their links come back with a file that lists them.", few(ch.gone))
	}
	return m
}

func few(names []string) string {
	const most = 8
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, phrase.Shorten(name, 60))
	}
	if len(names) > most {
		shown = append(shown, phrase.Number(len(names)-most)+" more")
	}
	return spell.List(shown, "and")
}
