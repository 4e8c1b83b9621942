package sheet

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strconv"

	"github.com/xuri/excelize/v2"
)

// A workbook of a few kilobytes can ask excelize for gigabytes. These bounds
// keep it under 256 MB, and let 20,000 rows of 30 columns through.
const (
	maxUnpacked = 32 << 20
	maxParts    = 2_000
	maxElements = 1_500_000
	maxToken    = 1 << 20 // a tag, a text or a comment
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

var errTooMuch = errors.New("the workbook holds far more than a roster; copy the students into a new one, or save them as CSV")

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
		return s, errNotWorkbook
	}
	for _, part := range archive.File {
		if s.unpacked += min(part.UncompressedSize64, maxUnpacked+1); s.unpacked > maxUnpacked || len(archive.File) > maxParts {
			return s, errTooMuch
		}
	}
	for _, part := range archive.File {
		content, err := unpack(part)
		if err != nil {
			return s, errNotWorkbook
		}
		if !s.add(content) {
			return s, errTooMuch
		}
	}
	return s, nil
}

// unpack fails if a part is not of the size that it declares.
func unpack(part *zip.File) ([]byte, error) {
	r, err := part.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	content := bytes.NewBuffer(make([]byte, 0, part.UncompressedSize64+bytes.MinRead))
	_, err = content.ReadFrom(r)
	return content.Bytes(), err
}

// add counts one part, and reports whether the workbook is still in bounds.
func (s *size) add(content []byte) bool {
	for tag := range bytes.SplitSeq(content, []byte("<")) {
		if len(tag) > maxAttributes && bytes.Count(tag, []byte("=")) > maxAttributes {
			return false
		}
	}
	// The decoder holds a whole token, and several copies while it grows.
	source := &io.LimitedReader{R: bytes.NewReader(content)}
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
