// Package sheet reads class rosters and writes grades back into them.
//
// A file, whether text or a workbook, first becomes a table of cells. The row
// that names the most known columns is its header, and the header tells which
// LMS made it. The students are in the rows below. To add grades, the same
// bytes are parsed again, so nothing about a file need be stored but the file.
package sheet

import (
	"errors"
	"fmt"
	"slices"

	"github.com/agon-chat/agon/bot/internal/core/gradebook/identity"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
)

// MaxBytes is the size of the largest roster file.
const MaxBytes = 5 << 20

const (
	maxStudents = 20_000
	// headerWithin is how many rows are searched for the header.
	headerWithin = 100
	maxSections  = 50 // of one student
	maxColumns   = 2_000
	// maxCells counts the empty ones too, since Fill evens out the rows.
	maxCells = 1_000_000
	// longestText is how many bytes of a cell are looked at. No name, address
	// or header has more, and the file keeps the whole of it.
	longestText = 1_000
)

var (
	errTooLarge = errors.New("a roster may be at most 5 MiB; " +
		"leave out the columns that are not names, addresses, ids or sections")
	errTooLong  = errors.New("a roster may have at most 20,000 rows; split the class into courses")
	errNoHeader = errors.New("no row names the columns; put a row above the students with Name, and Email or Student ID")
)

// Format is the system that a file came from.
type Format string

// The formats.
const (
	Plain       Format = "plain"
	Canvas      Format = "Canvas"
	Moodle      Format = "Moodle"
	Blackboard  Format = "Blackboard"
	Brightspace Format = "Brightspace"
)

// Roster is what a file says about a class.
type Roster struct {
	Format   Format
	Encoding string // as assumed, if the file is not Unicode
	Students []Student
	Left     []Student // those who have left the class
	Columns  []Use     // the columns that were read
	Skipped  []Note    // rows that gave no student; blank ones go unmentioned
	Doubts   []Note    // rows that gave a student, but need a look
}

// Student is one person on a roster. An address or an id stands in for a
// missing Name, and the login for a missing ID.
type Student struct {
	identity.Facts
	Key         string // unique in the file
	Row         int    // the number of their first row
	Section     string // the sections of all their rows, joined with "; "
	SharesEmail bool   // with another student
}

// Use says what a column was taken for.
type Use struct {
	Header string // as in the file, or "column B" if it has none
	As     Field
}

// Note is a remark on a row, which is numbered as a spreadsheet shows it.
type Note struct {
	Row  int
	Text phrase.Phrase
}

func newNote(row int, format string, values ...any) Note {
	return Note{row, phrase.New(format, values...)}
}

// Phrase returns the remark with the number of its row.
func (n Note) Phrase() phrase.Phrase { return phrase.New("row %d: %s", n.Row, n.Text) }

func (n Note) String() string { return n.Phrase().String() }

// Read reads a roster from an LMS export or any CSV, TSV or XLSX table. Its
// errors are for the person who sent the file.
func Read(data []byte) (*Roster, error) {
	if len(data) > MaxBytes { // not in Parse: Without may leave a file a little larger
		return nil, errTooLarge
	}
	f, err := Parse(data)
	switch {
	case err != nil:
		return nil, err
	case len(f.Students) > maxStudents:
		return nil, errTooLong
	case f.textSize() > MaxBytes:
		return nil, errors.New("the names, ids, sections and remarks on rows come to over 5 MiB; shorten them, or split the class")
	case len(f.Students) == 0 && len(f.Skipped) > 0:
		return nil, fmt.Errorf("the file lists no students (%s)", f.Skipped[len(f.Skipped)-1])
	case len(f.Students) == 0:
		return nil, errors.New("the file has a header, but no students below it")
	}
	return new(f.Roster), nil // a pointer into f would keep every cell in memory
}

// HasNames reports whether any student has a name, and not just an address or an id in place of one.
func (r *Roster) HasNames() bool {
	return slices.ContainsFunc(r.Students, func(s Student) bool { return s.Name != s.Email && s.Name != s.ID })
}

// HasColumn reports whether a column was read for a field.
func (r *Roster) HasColumn(field Field) bool {
	return slices.ContainsFunc(r.Columns, func(u Use) bool { return u.As == field })
}

// textSize is how many bytes of text an upload of r stores.
func (r *Roster) textSize() (n int) {
	for _, s := range r.Students {
		n += len(s.Key) + len(s.Name) + len(s.Email) + len(s.ID) + len(s.Login) + len(s.Section)
	}
	for _, note := range slices.Concat(r.Skipped, r.Doubts) {
		n += len(note.Text.String())
	}
	return n
}

// File is a roster with all that is needed to write it back.
type File struct {
	Roster
	*table
	layout
	original []byte
}

// Parse reads a file that [Read] has accepted, in order to write it back.
func Parse(data []byte) (*File, error) {
	read := readText
	if isWorkbook(data) {
		read = readWorkbook
	}
	t, err := read(data)
	if err != nil {
		return nil, err
	}
	f := &File{table: t, layout: findLayout(t), original: data}
	if f.confidence == 0 {
		err = errNoHeader
	} else if !f.has(Email, ID, Login) {
		err = fmt.Errorf("row %d has no column of e-mail addresses or ids; add one named Email or Student ID", f.header.number)
	}
	if t.charset != nil {
		f.Encoding = t.charset.String()
		if err != nil {
			err = fmt.Errorf("%w, or save it as CSV (UTF-8): it is not Unicode, and was read as %s", err, f.Encoding)
		}
	}
	if err != nil {
		return nil, err
	}
	f.Format = f.recognise()
	f.Columns = f.uses()
	f.readStudents()
	return f, nil
}
