package gradebook

import (
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/course"
	"github.com/agon-chat/agon/bot/internal/gradebook/sheet"
	"github.com/agon-chat/agon/bot/internal/view"
	"github.com/agon-chat/agon/internal/spell"
	"github.com/agon-chat/agon/store"
)

// former holds, by person, a linked row that a later upload lacked. So
// uploading the wrong file, and then the right one, costs no link.
var former = store.NewTable[course.Student]("gradebook.former")

// longestCell bounds what replies repeat. The file keeps the whole of it.
const longestCell = 200

// A change is how an upload differs from the roster before it, by name.
type change struct{ added, gone, moved, sectionless []string }

// replaceRows makes the roster that of a file, keeping its links.
func replaceRows(s *course.Scope, students []sheet.Student) change {
	old := s.Students()
	known := slices.Clone(old)
	for _, row := range former.All(s.Tx, s.Key()) {
		if m, _ := s.Member(row.User); m.Student == "" {
			known = append(known, row)
		}
	}
	rows := make([]course.Student, len(students))
	for i, st := range students {
		rows[i] = course.Student{Key: course.StudentKey(st.Key), Email: st.Email, ID: st.ID,
			Name: view.Shorten(st.Name, longestCell), Section: view.Shorten(st.Section, longestCell)}
	}

	var ch change
	was, stays := pair(known, rows), make([]bool, len(known))
	for i, row := range rows {
		j, found := was[i]
		if found {
			stays[j], rows[i].User, rows[i].Unlinked = true, known[j].User, known[j].Unlinked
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

// likenesses are the ways to know a student again, surest first. Keys alone
// will not do: a file may gain or lose its ids, and they may be mere row
// numbers, which sorting hands to someone else.
var likenesses = []struct {
	mark func(course.Student) string
	same func(a, b course.Student) bool
}{
	{func(r course.Student) string { return r.Email }, func(_, _ course.Student) bool { return true }},
	{func(r course.Student) string { return r.ID }, namesAgree},
	{func(r course.Student) string { return string(r.Key) }, namesAgree},
	{func(r course.Student) string { return r.Name }, func(a, b course.Student) bool {
		return (a.Email == "" || b.Email == "") && (a.ID == "" || b.ID == "")
	}},
}

// pair returns, by the index of each new row, that of the same student's old one.
func pair(old, rows []course.Student) map[int]int {
	was, taken := map[int]int{}, map[int]bool{}
	for _, like := range likenesses {
		before := map[string][]int{}
		for j, row := range old {
			mark := strings.ToLower(like.mark(row))
			before[mark] = append(before[mark], j)
		}
		for mark, i := range unique(rows, like.mark) {
			likely := slices.DeleteFunc(before[mark], func(j int) bool { return taken[j] || !like.same(old[j], rows[i]) })
			if _, paired := was[i]; !paired && len(likely) == 1 {
				was[i], taken[likely[0]] = likely[0], true
			}
		}
	}
	return was
}

// unique indexes rows by a mark, in lower case, that only one of them has.
func unique(rows []course.Student, mark func(course.Student) string) map[string]int {
	index, shared := map[string]int{}, []string{""}
	for i, row := range rows {
		m := strings.ToLower(mark(row))
		if _, seen := index[m]; seen {
			shared = append(shared, m)
		}
		index[m] = i
	}
	for _, m := range shared {
		delete(index, m)
	}
	return index
}

// namesAgree allows for a name that a file lacks, or that has changed in part
// unless the address has changed too.
func namesAgree(a, b course.Student) bool {
	if a.Email != "" && b.Email != "" {
		return strings.EqualFold(a.Name, b.Name)
	}
	nameless := func(r course.Student) bool { return r.Name == r.ID || r.Name == r.Email }
	words := strings.Fields(strings.ToLower(a.Name))
	return nameless(a) || nameless(b) ||
		slices.ContainsFunc(strings.Fields(strings.ToLower(b.Name)), func(w string) bool { return slices.Contains(words, w) })
}

func (ch change) report() *view.Message {
	m := new(view.Message)
	if len(ch.added) > 0 {
		m.Line("New: %s.", few(ch.added))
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
		shown = append(shown, view.Shorten(name, 60))
	}
	if len(names) > most {
		shown = append(shown, view.Number(len(names)-most)+" more")
	}
	return spell.List(shown, "and")
}
