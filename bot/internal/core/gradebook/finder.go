package gradebook

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/base/plaintext"
	"github.com/agon-chat/agon/internal/base/spell"
)

// A finder looks up roster rows by what people type.
type finder struct {
	rows                              []course.Student
	byEmail, byID, byLogin, byShortID map[string][]int
}

func newFinder(s *course.Scope) finder {
	rows := s.Students()
	return finder{
		rows:    rows,
		byEmail: index(rows, rowEmail),
		byID:    index(rows, rowID),
		// Where a file has no student numbers, the login is the ID.
		byLogin:   index(rows, func(r course.Student) string { return localPart(cmp.Or(r.Login, r.ID)) }),
		byShortID: index(rows, func(r course.Student) string { return shortID(r.ID) }),
	}
}

// shortID returns an id as people remember it, without its leading zeros and spaces.
func shortID(id string) string { return strings.TrimLeft(strings.ReplaceAll(id, " ", ""), "0") }

// localPart is "ana" for "ana@example.edu", and for "ana".
func localPart(address string) string {
	local, _, _ := strings.Cut(address, "@")
	return local
}

// bare returns text in lower case, without the signs that people put around an address or an id.
func bare(typed string) string {
	return strings.TrimPrefix(strings.Trim(strings.ToLower(plaintext.Straighten(typed)), " \"'`<>#."), "mailto:")
}

// claimed returns the indexes of the rows with an address, an id or a login.
// A school's address is often the login or the id, with a domain after it.
func (f finder) claimed(typed string) []int {
	text := bare(typed)
	local := localPart(text)
	for _, found := range [][]int{f.byEmail[text], f.byID[text], f.byLogin[local], f.byShortID[shortID(local)]} {
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// named returns the row that staff mean. They may also give a name, alone or
// followed by the id or the address. Its error is a refusal.
func (f finder) named(typed string) (course.Student, error) {
	found := f.claimed(typed)
	var known []string
	if len(found) == 0 {
		for i, row := range f.rows {
			known = append(known, row.Name, row.Email, row.ID)
			spellings := []string{bare(row.Name), bare(row.Name + " " + row.ID), bare(row.Name + " " + row.Email)}
			if slices.Contains(spellings, bare(typed)) {
				found = append(found, i)
			}
		}
	}
	typed = phrase.Shorten(typed, 60)
	if len(found) == 1 {
		return f.rows[found[0]], nil
	}
	if len(found) > 1 {
		var rows []string
		for _, i := range found {
			rows = append(rows, strings.TrimSpace(f.rows[i].Name+" "+cmp.Or(f.rows[i].ID, f.rows[i].Email)))
		}
		return course.Student{}, refusal.Invalid("%d rows have the name, id or address %q: %s. "+
			"Give what only one of them has, or the name and then the id.", len(found), typed, phrase.Few(rows)).At("row")
	}
	r := refusal.NotFound("No row of the roster has %q as its address, id or name.", typed)
	if near, ok := spell.Nearest(typed, known); ok && near != "" {
		r = r.And("Did you mean `%s`?", near)
	}
	return course.Student{}, r.At("row").Because(ErrNoRow)
}
