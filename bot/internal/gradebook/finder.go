package gradebook

import (
	"strings"

	"github.com/agon-chat/agon/bot/internal/course"
	"github.com/agon-chat/agon/bot/internal/view"
	"github.com/agon-chat/agon/internal/plaintext"
	"github.com/agon-chat/agon/internal/spell"
)

// A finder looks up roster rows by what people type.
type finder struct {
	rows                    []course.Student
	byEmail, byID, byNumber map[string]int
}

func newFinder(s *course.Scope) finder {
	rows := s.Students()
	return finder{
		rows:     rows,
		byEmail:  unique(rows, func(r course.Student) string { return r.Email }),
		byID:     unique(rows, func(r course.Student) string { return r.ID }),
		byNumber: unique(rows, func(r course.Student) string { return number(r.ID) }),
	}
}

// number is an id as people remember it, without its leading zeros and spaces.
func number(id string) string { return strings.TrimLeft(strings.ReplaceAll(id, " ", ""), "0") }

func bare(typed string) string {
	return strings.TrimPrefix(strings.Trim(strings.ToLower(plaintext.Straighten(typed)), " \"'`<>#."), "mailto:")
}

// claimed returns the row with an address or an id.
func (f finder) claimed(typed string) (course.Student, bool) {
	text := bare(typed)
	i, ok := f.byEmail[text]
	if !ok {
		i, ok = f.byID[text]
	}
	if !ok {
		i, ok = f.byNumber[number(text)]
	}
	if !ok {
		return course.Student{}, false
	}
	return f.rows[i], true
}

// named is claimed for staff, who may give a name too. Its error is a refusal.
func (f finder) named(typed string) (course.Student, error) {
	if row, ok := f.claimed(typed); ok {
		return row, nil
	}
	var (
		found []course.Student
		known []string
	)
	for _, row := range f.rows {
		if bare(row.Name) == bare(typed) {
			found = append(found, row)
		}
		known = append(known, row.Name, row.Email, row.ID)
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return course.Student{}, view.Refuse("%d rows have the name %q. Give the address or the id.", len(found), found[0].Name)
	}
	typed = view.Shorten(typed, 60)
	r := view.Refuse("No row of the roster has %q as its address, id or name.", typed)
	if near, ok := spell.Nearest(typed, known); ok && near != "" {
		r.Line("Did you mean `%s`?", near)
	}
	return course.Student{}, r.Then("Claims", "admin roster claims")
}
