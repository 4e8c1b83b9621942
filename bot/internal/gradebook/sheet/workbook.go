package sheet

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/xuri/excelize/v2"
)

var errNotWorkbook = errors.New("the file is a damaged workbook, or another kind of archive such as .ods, .numbers or .zip; " +
	"save the roster as .xlsx or CSV")

func openWorkbook(data []byte) (*excelize.File, error) {
	// With equal limits nothing is unpacked to the disk.
	return excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked})
}

// readWorkbook reads, as it is displayed, the visible sheet with the best header.
func readWorkbook(data []byte) (best *table, err error) {
	size, err := measure(data)
	if err != nil {
		return nil, err
	}
	defer func() {
		if recover() != nil { // excelize panics on some malformed files
			err = errNotWorkbook
		}
	}()
	book, err := openWorkbook(data)
	if err != nil {
		return nil, errNotWorkbook
	}
	defer book.Close()
	strongest, budget := -1, maxUnpacked
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		t := &table{sheet: name, size: size}
		if err := t.readSheet(book, &budget); err != nil {
			return nil, err
		}
		if strength := findLayout(t).strength; strength > strongest {
			best, strongest = t, strength
		}
	}
	if best == nil {
		return nil, errNotWorkbook
	}
	return best, nil
}

// readSheet takes the memory that it uses from budget.
func (t *table) readSheet(book *excelize.File, budget *int) error {
	rows, err := book.Rows(t.sheet)
	if err != nil {
		return errNotWorkbook
	}
	defer rows.Close()
	for number := 1; rows.Next(); number++ {
		cells, err := rows.Columns()
		if err != nil {
			return fmt.Errorf("row %d cannot be read: %w", number, errNotWorkbook)
		}
		if err := t.add(number, cells); err != nil {
			return err
		}
		*budget--
		for _, text := range cells {
			*budget -= 4*len(text) + 16 // text is copied on its way to the store
		}
		if *budget < 0 {
			return errTooMuch
		}
	}
	if rows.Error() != nil {
		return errNotWorkbook
	}
	return nil
}

// workbook writes the grades into the teacher's own workbook, which keeps its
// other sheets, formats and formulas. It reports whether that was possible.
func (w *writer) workbook(original []byte) (data []byte, ok bool) {
	if w.size.area+len(w.rows)*len(w.columns) > maxEditedArea || w.size.unpacked > maxEditedBytes {
		return nil, false
	}
	defer func() { ok = recover() == nil && ok }()
	book, err := openWorkbook(original)
	if err != nil {
		return nil, false
	}
	defer book.Close()
	for i, c := range w.columns {
		if w.fillColumn(book, i+1, c) != nil {
			return nil, false
		}
	}
	buffer, err := book.WriteToBuffer()
	if err != nil {
		return nil, false
	}
	return buffer.Bytes(), true
}

func (w *writer) fillColumn(book *excelize.File, number int, c column) error {
	for _, r := range w.rows {
		name, err := excelize.CoordinatesToCellName(number, r.number)
		if score, graded := c.score(r.key); graded && err == nil {
			err = book.SetCellFloat(w.sheet, name, score, -1, 64)
		} else if r == w.header && c.from < 0 && err == nil {
			err = book.SetCellStr(w.sheet, name, c.header) // a string cell never runs
		}
		if err != nil {
			return err
		}
	}
	return nil
}
