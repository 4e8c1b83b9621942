package xlsx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"io"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// A workbook of a few kilobytes can ask excelize for gigabytes. These bounds
// keep the process under 256 MiB, and let 20,000 rows of 30 columns through.
const (
	maxUnpacked = 32 << 20
	// A larger sheet or table of strings is read through a temporary file.
	maxPartInMemory = 2 << 20
	maxParts        = 2_000
	maxElements     = 1_500_000
	maxToken        = 1 << 20 // a tag, a text or a comment
	// Cells are read one at a time, and all else is held in memory.
	maxStrings    = 300_000
	maxStringText = 8 << 20
	maxStructure  = 150_000
	maxDepth      = 64
	maxAttributes = 1_000
	// Editing fills in every empty cell above and left of a used one.
	maxEditedArea  = 200_000
	maxEditedBytes = 8 << 20
)

// size is what a workbook would cost to open.
type size struct {
	elements, strings, structure int
	unpacked                     uint64
	area                         int
	longestString, stringText    int
	widestRow                    int
}

// measure refuses a workbook that is too much to open.
func measure(data []byte) (size, error) {
	var s size
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return s, ErrDamaged
	}
	for _, part := range archive.File {
		s.unpacked += min(part.UncompressedSize64, maxUnpacked+1)
		if s.unpacked > maxUnpacked || len(archive.File) > maxParts {
			return s, ErrTooMuch
		}
	}
	for _, part := range archive.File {
		content, err := part.Open() // it fails past the size that the part declares
		if err != nil {
			return s, ErrDamaged
		}
		inBounds := s.add(content)
		if !inBounds {
			return s, ErrTooMuch
		}
	}
	return s, nil
}

// add counts and closes one part, and reports whether the workbook is still in bounds.
func (s *size) add(content io.ReadCloser) bool {
	defer content.Close()
	// The decoder holds a whole token, and several copies while it grows.
	source := &io.LimitedReader{R: content}
	d := xml.NewDecoder(source)
	d.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var at position
	for {
		source.N = maxToken
		token, err := d.RawToken()
		if source.N == 0 {
			return false
		}
		if err != nil {
			return true // the end, or a picture
		}
		switch token := token.(type) {
		case xml.StartElement:
			if len(token.Attr) > maxAttributes {
				return false
			}
			at.depth++
			s.elements++
			s.element(token, &at)
		case xml.EndElement:
			at.depth--
		case xml.CharData:
			if at.inStrings {
				at.length += len(token)
				s.stringText += len(token)
				s.longestString = max(s.longestString, at.length)
			}
		}
		// Each cell of a row may get its own copy of a shared string.
		if at.depth > maxDepth || s.elements > maxElements || s.strings > maxStrings || s.structure > maxStructure ||
			s.stringText > maxStringText || s.longestString*s.widestRow > maxUnpacked || s.widestRow > excelize.MaxColumns {
			return false
		}
	}
}

// position is how far a part has been read.
type position struct {
	depth, row, column, cells int
	inStrings                 bool
	length                    int
}

func (s *size) element(e xml.StartElement, at *position) {
	var reference string
	for _, a := range e.Attr {
		if a.Name.Local == "r" {
			reference = a.Value
		}
	}
	switch e.Name.Local {
	case "row":
		number, _ := strconv.Atoi(reference)
		number = max(min(number, excelize.TotalRows), at.row+1)
		s.area += number - at.row
		at.row, at.column, at.cells = number, 0, 0
	case "c":
		column, _, _ := excelize.CellNameToCoordinates(reference)
		column = max(column, at.column+1)
		s.area += column - at.column
		at.column, at.cells = column, at.cells+1
		if at.row > 0 { // the list of formulas has a "c" too
			s.widestRow = max(s.widestRow, at.cells)
		}
	case "si":
		s.strings++
		at.inStrings, at.length = true, 0
	case "v", "t", "is", "f":
	default:
		s.structure++
	}
}
