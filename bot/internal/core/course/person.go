package course

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/base/spell"
)

// A Person is a member together with their roster row. Either may be missing.
type Person struct {
	User      MemberID // empty for a roster row that nobody is linked to
	Name      string   // for staff and exports: the roster's, else the platform's
	Public    string   // for boards: the alias, else the platform's
	StudentID string
	Email     string
	Section   string // may list several; see InSection
	Student   StudentKey
	Staff     bool
}

func personOf(m Member, row Student) Person {
	return Person{
		User:      m.User,
		Name:      cmp.Or(row.Name, m.Name, string(m.User), row.Email, row.ID),
		Public:    cmp.Or(m.Alias, m.Name, string(m.User)),
		StudentID: row.ID,
		Email:     cmp.Or(row.Email, m.Email),
		Section:   row.Section,
		Student:   row.Key,
		Staff:     m.Staff,
	}
}

// ID returns the id under which to record something for the person: their member's or, if they have not come, their roster row's.
func (p Person) ID() MemberID {
	if p.User == "" && p.Student != "" {
		return RowID(p.Student)
	}
	return p.User
}

// IDs returns the ids under which something may be recorded for the person: their member's, then their roster row's.
func (p Person) IDs() (ids []MemberID) {
	if p.User != "" {
		ids = append(ids, p.User)
	}
	if p.Student != "" {
		ids = append(ids, RowID(p.Student))
	}
	return ids
}

// Person returns a person by their id, or by their roster row's.
func (s *Scope) Person(user MemberID) Person {
	if row, ok := s.rowOf(user); ok {
		m, _ := s.Member(row.User)
		return personOf(m, row)
	}
	m, _ := s.Member(user)
	row, _ := s.Student(m.Student)
	return personOf(m, row)
}

// Class returns those from whom work is expected, by name: everyone admitted
// who is not staff, and the roster rows that nobody is linked to.
func (s *Scope) Class() []Person {
	roster, members := s.Students(), s.Members()
	rows := make(map[StudentKey]Student, len(roster))
	for _, row := range roster {
		rows[row.Key] = row
	}
	people := make([]Person, 0, len(members))
	for _, m := range members {
		if !m.Staff && s.Course.Admits(m) {
			people = append(people, personOf(m, rows[m.Student]))
		}
	}
	for _, row := range roster {
		if row.User == "" {
			people = append(people, personOf(Member{}, row))
		}
	}
	return sortedByName(people)
}

// sortedByName gives the order of a stable sort with [ByName], but puts each name in lower case only once.
func sortedByName(people []Person) []Person {
	names, order := make([]string, len(people)), make([]int, len(people))
	for i, p := range people {
		names[i], order[i] = strings.ToLower(p.Name), i
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(strings.Compare(names[a], names[b]), cmp.Compare(people[a].User, people[b].User), a-b)
	})
	sorted := make([]Person, len(people))
	for i, from := range order {
		sorted[i] = people[from]
	}
	return sorted
}

// ByID returns people by their [Person.ID].
func ByID(people []Person) map[MemberID]Person {
	byID := make(map[MemberID]Person, len(people))
	for _, p := range people {
		byID[p.ID()] = p
	}
	return byID
}

// ByName orders people by name.
func ByName(a, b Person) int {
	return cmp.Or(cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.User, b.User))
}

// PersonColumns heads the cells with which each exported row about a person begins.
func PersonColumns() []string { return []string{"name", "user_id", "student_id", "email", "section"} }

// Cells returns the cells under [PersonColumns].
func (p Person) Cells() []string {
	return []string{p.Name, string(p.User), p.StudentID, p.Email, p.Section}
}

// ErrNobody is the cause of a refusal of a name that is not even close to anyone's.
const ErrNobody refusal.Cause = "nobody of that name"

// FindPerson returns the member, or the roster row, meant by an id, a name, an
// alias, an address or a student number. Its error is a refusal.
func (s *Scope) FindPerson(typed string) (Person, error) {
	typed = strings.TrimPrefix(typed, "@")
	m, isMember := s.Member(MemberID(typed))
	if _, isRow := s.rowOf(MemberID(typed)); isMember || isRow {
		return s.Person(cmp.Or(m.MergedInto, m.User)), nil
	}
	var (
		found []Person
		names []string
	)
	consider := func(p Person, more ...string) {
		names = append(names, p.Name)
		if typed != "" && slices.ContainsFunc(append(more, p.Name, p.Email, p.StudentID), func(k string) bool { return strings.EqualFold(k, typed) }) {
			found = append(found, p)
		}
	}
	for _, m := range s.Members() {
		consider(s.Person(m.User), string(m.User), m.Name, m.Alias, m.Email)
	}
	if len(found) == 0 { // a member who has yet to claim their row is likelier to be meant than the row
		for _, row := range s.Students() {
			if row.User == "" {
				consider(personOf(Member{}, row))
			}
		}
	}
	switch len(found) {
	case 1:
		return found[0], nil
	case 0:
		r := refusal.NotFound("Nobody in this course goes by %q.", phrase.Shorten(typed, 60))
		if name, ok := spell.Nearest(typed, names); ok {
			return Person{}, r.And("Did you mean %s?", name)
		}
		return Person{}, r.Because(ErrNobody)
	}
	return Person{}, refusal.Invalid("%d people here go by %q.", len(found), typed)
}
