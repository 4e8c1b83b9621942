package sheet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agon-chat/agon/internal/spell"
)

// Grades is one column of a gradebook.
type Grades struct {
	Title string
	// Aliases are other titles under which the file may have the column already.
	Aliases []string
	// Scores are out of 100, by Student.Key. Whoever is missing has no grade.
	Scores map[string]float64
}

// Person is someone with work but no roster row. Their Key is the caller's
// choice, such as their user id.
type Person struct {
	Student
	UserID string
}

// Export is a roster with grades in it.
type Export struct {
	Format    Format
	Data      []byte
	Extension string // ".csv", ".tsv", ".xls" or ".xlsx"
	// Unlisted is a CSV file of those who are not on the roster, or nil. They
	// stay out of an LMS's file: Moodle would refuse all of it, and Canvas
	// would hand their grades to any student of the same name.
	Unlisted []byte
	Warnings []string // sentences for the teacher
}

// Fill returns the roster file original with grades added, in the form that its
// system imports.
func Fill(original []byte, grades []Grades, others []Person) (*Export, error) {
	f, err := parse(original)
	if err != nil {
		return nil, err
	}
	w := &writer{file: f, others: f.unlisted(grades, others), export: Export{Format: f.Format}}
	w.plan(distinct(grades))
	if len(w.others) > 0 {
		w.export.Unlisted = Table(grades, w.others)
		names := make([]string, len(w.others))
		for i, p := range w.others {
			names[i] = quote(p.Name)
		}
		w.warn("Not on the roster, so listed in a file of their own: %s.", few(names))
	}
	if f.sheet != "" && f.Format == Plain && f.header.number > 0 {
		if data, ok := w.workbook(original); ok {
			w.export.Data, w.export.Extension = data, ".xlsx"
			return &w.export, nil
		}
	}
	w.writeText()
	return &w.export, nil
}

// Table returns grades as a plain CSV file, for a course with no roster.
func Table(grades []Grades, people []Person) []byte {
	rows := [][]string{{"name", "user_id", "student_id", "email", "section"}}
	for _, g := range distinct(grades) {
		rows[0] = append(rows[0], g.Title)
	}
	for _, p := range people {
		cells := []string{tidy(p.Name), tidy(p.UserID), tidy(p.ID), tidy(p.Email), tidy(p.Section)}
		for _, g := range grades {
			text := ""
			if score, ok := g.Scores[p.Key]; ok {
				text = formatScore(score)
			}
			cells = append(cells, text)
		}
		rows = append(rows, cells)
	}
	return excelCSV.join(rows)
}

// unlisted adds to others the owner of any score that would otherwise be lost,
// such as a student who has left the roster.
func (f *file) unlisted(grades []Grades, others []Person) []Person {
	known := map[string]bool{}
	for _, s := range f.Students {
		known[s.Key] = true
	}
	for _, p := range others {
		known[p.Key] = true
	}
	others = slices.Clone(others)
	for _, g := range grades {
		for _, key := range slices.Sorted(maps.Keys(g.Scores)) {
			if !known[key] {
				known[key] = true
				others = append(others, Person{Student: Student{Key: key, Name: key}})
			}
		}
	}
	return others
}

// distinct numbers repeated titles, which an LMS would take for one item.
func distinct(grades []Grades) []Grades {
	grades = slices.Clone(grades)
	taken := map[string]bool{}
	for i, g := range grades {
		base := cmp.Or(tidy(g.Title), "Untitled")
		title := base
		for n := 2; taken[strings.ToLower(title)]; n++ {
			title = fmt.Sprintf("%s #%d", base, n)
		}
		taken[strings.ToLower(title)], grades[i].Title = true, title
	}
	return grades
}

func few(names []string) string {
	const shown = 10
	if len(names) > shown {
		names = append(names[:shown:shown], fmt.Sprintf("%d more", len(names)-shown))
	}
	return spell.List(names, "and")
}
