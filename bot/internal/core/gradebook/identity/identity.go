// Package identity decides which rows of a roster file are the same student.
//
// The rule: rows are one student if they share an id, an address or a login,
// and do not differ in any of those or in the name. A blank differs from
// nothing. Where the id and the address both agree, a name may have extra
// words, such as a middle name.
//
// All other rows are different students, even if they share a value. Taking
// one student for two leaves a row without a grade, and staff are told of it.
// Taking two students for one would give one of them the other's grade.
package identity

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Facts are what a row says about who it is. Any of them may be empty.
type Facts struct {
	Name    string // given name first
	Email   string // in lower case
	ID      string // the student number
	Login   string
	Account string // the LMS's own id
}

// A Student is one or more rows, with all that they say.
type Student struct {
	Facts
	// Key is unique in the file. It is made of the id, else the address, where
	// no other student has that.
	Key  string
	Rows []int // indexes of the rows, in order
	// Shared lists those of the student's values that other students have too.
	Shared []Shared
}

// Shared is an id, an address or a login that identifies nobody.
type Shared struct {
	Value string
	With  int // the index of a row of another student who has it
}

// SharesEmail reports whether another student has the same address.
func (s Student) SharesEmail() bool {
	return slices.ContainsFunc(s.Shared, func(shared Shared) bool { return shared.Value == s.Email })
}

const identifierCount = 4

// identifiers returns the facts by which a student can be looked up.
func (f *Facts) identifiers() [identifierCount]*string {
	return [...]*string{&f.ID, &f.Email, &f.Login, &f.Account}
}

// Students groups rows into students, in the order of their first rows.
func Students(rows []Facts) []*Student {
	students := make([]*Student, len(rows))
	for i, facts := range rows {
		students[i] = &Student{Facts: facts, Rows: []int{i}}
	}
	// A value that two people share must not keep either from their own other
	// rows, so rows that have more in common are merged first.
	students = merge(students, Facts.fingerprint)
	for _, withName := range []bool{true, false} {
		for i := range identifierCount {
			students = merge(students, func(f Facts) string {
				value := strings.ToLower(*f.identifiers()[i])
				if withName && value != "" {
					return value + "\n" + plainName(f.Name)
				}
				return value
			})
		}
	}
	students = merge(students, Facts.fingerprint)
	findShared(students)
	assignKeys(students)
	return students
}

// merge makes one student of those who have the same non-empty key, unless
// any two of them differ. It thus never chooses between two people.
func merge(students []*Student, keyOf func(Facts) string) []*Student {
	groups := map[string][]*Student{}
	for _, s := range students {
		if key := keyOf(s.Facts); key != "" {
			groups[key] = append(groups[key], s)
		}
	}
	for _, group := range groups {
		facts, ok := combine(group)
		if !ok {
			continue
		}
		first := group[0]
		first.Facts = facts
		for _, s := range group[1:] {
			first.Rows = append(first.Rows, s.Rows...)
			s.Rows = nil
		}
		slices.Sort(first.Rows)
	}
	return slices.DeleteFunc(students, func(s *Student) bool { return s.Rows == nil })
}

// combine returns all that a group says, or false if any two of them differ.
func combine(group []*Student) (Facts, bool) {
	all := group[0].Facts
	for _, s := range group[1:] {
		for i, known := range all.identifiers() {
			value := *s.identifiers()[i]
			if *known != "" && value != "" && !strings.EqualFold(*known, value) {
				return Facts{}, false
			}
			*known = cmp.Or(*known, value)
		}
		if len(s.Name) > len(all.Name) {
			all.Name = s.Name
		}
	}
	complete := !slices.ContainsFunc(group, func(s *Student) bool { return s.ID == "" || s.Email == "" })
	for _, s := range group {
		agrees := s.Name == "" || s.Name == all.Name || plainName(s.Name) == plainName(all.Name) ||
			complete && nameWithin(s.Name, all.Name, strings.EqualFold)
		if !agrees {
			return Facts{}, false
		}
	}
	return all, true
}

func findShared(students []*Student) {
	for i := range identifierCount {
		owners := map[string][]*Student{}
		for _, s := range students {
			value := strings.ToLower(*s.identifiers()[i])
			owners[value] = append(owners[value], s)
		}
		delete(owners, "")
		for _, group := range owners {
			for j, s := range group[1:] {
				s.Shared = append(s.Shared, Shared{*s.identifiers()[i], group[0].Rows[0]})
				if j == 0 {
					group[0].Shared = append(group[0].Shared, Shared{*group[0].identifiers()[i], s.Rows[0]})
				}
			}
		}
	}
}

func assignKeys(students []*Student) {
	uses := map[string]int{}
	for _, s := range students {
		switch id := cmp.Or(s.ID, s.Login); {
		case id != "" && !strings.Contains(id, "@"):
			s.Key = "id:" + strings.ToLower(id)
		case s.Email != "" || id != "":
			s.Key = "email:" + cmp.Or(s.Email, id)
		default:
			s.Key = "canvas:" + s.Account
		}
		uses[s.Key]++
	}
	for _, s := range students {
		if uses[s.Key] > 1 {
			s.Key = fmt.Sprintf("row:%.12x", s.fingerprint())
		}
	}
}

// fingerprint is equal for rows that say exactly the same.
func (f Facts) fingerprint() string {
	sum := sha256.Sum256([]byte(strings.ToLower(strings.Join([]string{f.Name, f.Email, f.ID, f.Login, f.Account}, "\n"))))
	return string(sum[:])
}

// LikeNames reports whether one name is a fuller form of the other, as
// "Benjamin J. Bright" is of "Ben Bright". A family name in common is not enough.
func LikeNames(a, b string) bool {
	return nameWithin(a, b, strings.HasPrefix) || nameWithin(b, a, strings.HasPrefix)
}

// nameWithin reports whether each word of short matches its own word of full,
// in any order and whatever the accents.
func nameWithin(short, full string, matches func(fullWord, shortWord string) bool) bool {
	unmatched := words(withoutAccents(full))
	for _, word := range words(withoutAccents(short)) {
		i := slices.IndexFunc(unmatched, func(w string) bool { return matches(w, word) })
		if i < 0 {
			return false
		}
		unmatched = slices.Delete(unmatched, i, i+1)
	}
	return true
}

// plainName is a name without capitals or punctuation.
func plainName(name string) string { return strings.Join(words(name), " ") }

func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsPunct(r) })
}

func withoutAccents(name string) string {
	return strings.Map(func(r rune) rune {
		if r >= '\u0300' && r <= '\u036f' { // other combining marks are vowels, in some scripts
			return -1
		}
		return r
	}, norm.NFD.String(name))
}
