// Package sheet reads class rosters and writes grades back into them.
//
// A file, whether text or a workbook, first becomes a table of cells. The row
// that names the most known columns is its header, and the header tells which
// LMS made it. [Read] takes the students from the rows below. [Fill] reads the
// same bytes again and adds grades, so nothing about a file need be stored but
// the file.
package sheet

import (
	"bytes"
	"errors"
	"fmt"
)

// MaxBytes is the size of the largest roster file.
const MaxBytes = 5 << 20

const (
	maxStudents = 20_000
	// headerWithin is how many rows are searched for the header.
	headerWithin = 100
	maxColumns   = 2_000
	// maxCells counts the empty ones too, since Fill evens out the rows.
	maxCells = 1_000_000
	// longestText is how many bytes of a cell are looked at. No name, address
	// or header has more, and the file keeps the whole of it.
	longestText = 1_000
)

var (
	errTooLarge = errors.New("a roster may be at most 5 MiB; leave out the columns that are not names, addresses, ids or sections")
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
	Students []Student
	Columns  []Use  // the columns that were read
	Skipped  []Note // rows that gave no student; blank ones go unmentioned
	Doubts   []Note // rows that gave a student, but need a look
}

// Student is one person on a roster. Any field but Key and Name may be empty.
type Student struct {
	// Key is unique in the file. It comes from the id, else the address, so it
	// is the same in a later export, in whatever order and from whatever system.
	Key     string
	Name    string // given name first
	Email   string // in lower case
	ID      string // the student number, else the login
	Section string
}

// Use says what a column was taken for.
type Use struct {
	Header string // as in the file, or "column B" if it has none
	As     Field
}

// Note is a remark on a row, which is numbered as a spreadsheet shows it.
type Note struct {
	Row  int
	Text string
}

func (n Note) String() string { return fmt.Sprintf("row %d: %s", n.Row, n.Text) }

// Read reads a roster from an LMS export or any CSV, TSV or XLSX table. Its
// errors are for the person who sent the file.
func Read(data []byte) (*Roster, error) {
	if len(data) > MaxBytes { // not in parse: Without may leave a file a little larger
		return nil, errTooLarge
	}
	f, err := parse(data)
	if err != nil {
		return nil, err
	}
	roster := f.Roster // a pointer into f would keep every cell in memory
	return &roster, nil
}

// file is a roster with all that is needed to write it back.
type file struct {
	Roster
	*table
	layout
}

func parse(data []byte) (*file, error) {
	read := readText
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		read = readWorkbook
	}
	t, err := read(data)
	if err != nil {
		return nil, err
	}
	f := &file{table: t, layout: findLayout(t)}
	if f.strength == 0 {
		return nil, errNoHeader
	}
	if !f.has(Email, ID, Login, canvasID) {
		return nil, fmt.Errorf("row %d has no column of e-mail addresses or ids; add one named Email or Student ID", f.header.number)
	}
	f.Format = f.recognise()
	f.Columns = f.uses()
	f.readStudents()
	switch {
	case len(f.Students) > maxStudents:
		return nil, errTooLong
	case len(f.Students) == 0 && len(f.Skipped) > 0:
		return nil, fmt.Errorf("the file lists no students (%s)", f.Skipped[len(f.Skipped)-1])
	case len(f.Students) == 0:
		return nil, errors.New("the file has a header, but no students below it")
	}
	return f, nil
}
