package sheet

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/internal/base/spell"
)

// Grades is one column of a gradebook.
type Grades struct {
	Title string
	// Aliases are other titles under which the file may have the column already.
	Aliases []string
	// Scores are out of 100, by Student.Key. Whoever is missing has no grade.
	Scores map[string]float64
	// Excused has the keys of those who need no grade.
	Excused map[string]bool
	// Points is what the column is out of, unless the file says otherwise. 0 means 100.
	Points float64
}

// Excused is the mark of an excused student in Canvas and in a plain table.
const Excused = "EX"

func (g *Grades) outOf() float64 { return cmp.Or(g.Points, 100) }

// Export is a roster with grades in it.
type Export struct {
	Data        []byte
	Extension   string          // ".csv", ".tsv", ".xls" or ".xlsx"
	Warnings    []phrase.Phrase // for the teacher
	Differences []Difference
}

// A Difference is a mark in the file that is not the same as Agon's.
type Difference struct {
	Key, Title string // of the student and the column
	Old, New   string
	Kept       bool // the old mark stays
}

// Fill returns the file with grades added, in the form that its system imports.
// They replace the marks that it has, unless keep is set or a student is excused.
func (f *File) Fill(grades []Grades, keep bool) *Export {
	w := &writer{File: f, keep: keep}
	if i := slices.IndexFunc(f.rows, f.isPointsRow); i >= 0 {
		w.pointsRow = f.rows[i]
	}
	w.plan(grades)
	if f.sheet != "" && f.Format == Plain && f.header.number > 0 {
		if data, err := w.workbook(); err == nil {
			w.Data, w.Extension = data, ".xlsx"
			return &w.Export
		}
	}
	w.writeText()
	return &w.Export
}

// Without returns the file less the rows of the students with those keys, or
// nil if that leaves no student. A workbook becomes a CSV file, since its
// other sheets and its table of strings would keep their names.
func (f *File) Without(keys []string) []byte {
	if !slices.ContainsFunc(f.rows, func(r *row) bool { return r.key != "" && !slices.Contains(keys, r.key) }) {
		return nil
	}
	var rows [][]string
	for i, r := range f.rows {
		if i == f.body && f.header.number == 0 { // fewer rows might be guessed otherwise
			rows = append(rows, f.inventHeader().cells)
		}
		if !slices.Contains(keys, r.key) {
			rows = append(rows, r.cells)
		}
	}
	if f.sheet != "" {
		return CSV(rows)
	}
	return f.join(slices.Values(rows))
}

// CSV writes a table that spreadsheets open with its accents intact.
func CSV(rows [][]string) []byte { return excelCSV.join(slices.Values(rows)) }

func few(names []string) string {
	const shown = 10
	if len(names) > shown {
		names = append(names[:shown:shown], fmt.Sprintf("%d more", len(names)-shown))
	}
	return spell.List(names, "and")
}
