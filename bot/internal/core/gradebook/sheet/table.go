package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// table is a file's cells, without its blank rows.
type table struct {
	dialect
	rows   []*row
	widest int
	sheet  string // if it is from a workbook
}

type row struct {
	number int
	// cells are UTF-8, or else the file's own bytes, so that they go back
	// unharmed even if the encoding was guessed wrongly.
	cells []string
	kind  rowKind
	key   string // of a studentRow
}

type rowKind int

const (
	otherRow rowKind = iota
	studentRow
	dummyRow   // the student that an LMS lets a teacher pose as
	pointsRow  // such as Canvas's "Points Possible"
	postingRow // Canvas's "Manual Posting"
)

// add copies a row into t unless it is blank.
func (t *table) add(number int, cells []string) error {
	for len(cells) > 0 && strings.TrimSpace(cells[len(cells)-1]) == "" {
		cells = cells[:len(cells)-1]
	}
	switch {
	case len(cells) == 0:
		return nil
	case len(cells) > maxColumns:
		return tooWide(number)
	case len(t.rows) >= maxStudents+headerWithin:
		return errTooLong
	}
	t.widest = max(t.widest, len(cells))
	if t.widest*len(t.rows) > maxCells {
		return fmt.Errorf("the table has over 1,000,000 cells, in %d columns; "+
			"delete those that the roster does not need", t.widest)
	}
	t.rows = append(t.rows, &row{number: number, cells: slices.Clone(cells)})
	return nil
}

func tooWide(number int) error {
	return fmt.Errorf("row %d is more than 2,000 columns wide; delete what lies to the right of the roster", number)
}

func (r *row) raw(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// text returns the start of a cell as UTF-8, normalized.
func (t *table) text(r *row, column int) string {
	raw := strings.TrimSpace(r.raw(column))
	end := min(len(raw), longestText)
	for end < len(raw) && end > longestText-utf8.UTFMax && !utf8.RuneStart(raw[end]) {
		end--
	}
	return normalizeText(t.decode(raw[:end]))
}

func (d dialect) decode(raw string) string {
	if utf8.ValidString(raw) {
		return raw
	}
	text, _ := cmp.Or(d.charset, charmap.Windows1252).NewDecoder().String(raw) // it replaces what it cannot read
	return text
}

// colour is what a terminal leaves in text that was copied from it.
var colour = regexp.MustCompile("\x1b\\[[0-9;]*m")

// normalizeText puts text on one line in NFC, without control characters, invisible marks or colours.
func normalizeText(text string) string {
	if strings.Contains(text, "\x1b") {
		text = colour.ReplaceAllString(text, "")
	}
	text = strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r), r == '\u200b', r == '\ufeff', r == '\u00ad', unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, text)
	return norm.NFC.String(strings.Join(strings.Fields(text), " "))
}

// quote shortens a cell for a message.
func quote(text string) string { return fmt.Sprintf("“%.60s”", text) }
