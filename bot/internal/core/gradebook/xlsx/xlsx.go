// Package xlsx reads and edits Excel workbooks in bounded memory. Its errors
// are for the person who sent the file.
package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"iter"

	"github.com/xuri/excelize/v2"
)

var (
	// ErrDamaged means that a file cannot be read as a workbook.
	ErrDamaged = errors.New("the file is a damaged workbook, or another kind of archive such as .ods, .numbers or .zip; " +
		"save the roster as .xlsx or CSV")
	// ErrTooMuch means that reading a workbook would take too much memory.
	ErrTooMuch = errors.New("the workbook is too large once unpacked; " +
		"copy the students' columns into a new one, or save them as CSV")
)

// withWorkbook opens a workbook for the length of fn.
func withWorkbook(data []byte, fn func(*excelize.File) error) (err error) {
	defer func() {
		if recover() != nil { // excelize panics on some malformed files
			err = ErrDamaged
		}
	}()
	limits := excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxPartInMemory}
	book, err := excelize.OpenReader(bytes.NewReader(data), limits)
	if err != nil {
		return ErrDamaged
	}
	defer book.Close()
	return fn(book)
}

// Read calls add with each row of each visible sheet, as it is displayed. Rows
// are numbered from 1.
func Read(data []byte, add func(sheet string, number int, cells []string) error) error {
	if _, err := measure(data); err != nil {
		return err
	}
	return withWorkbook(data, func(book *excelize.File) error {
		budget := maxUnpacked
		for _, name := range book.GetSheetList() {
			if visible, _ := book.GetSheetVisible(name); !visible {
				continue
			}
			err := readSheet(book, name, func(number int, cells []string) error {
				budget--
				for _, text := range cells {
					budget -= 4*len(text) + 16 // text is copied on its way to the store
				}
				if budget < 0 {
					return ErrTooMuch
				}
				return add(name, number, cells)
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func readSheet(book *excelize.File, name string, add func(number int, cells []string) error) error {
	rows, err := book.Rows(name)
	if err != nil {
		return ErrDamaged
	}
	defer rows.Close()
	for number := 1; rows.Next(); number++ {
		cells, err := rows.Columns()
		if err != nil {
			return fmt.Errorf("row %d cannot be read: %w", number, ErrDamaged)
		}
		if err := add(number, cells); err != nil {
			return err
		}
	}
	if rows.Error() != nil {
		return ErrDamaged
	}
	return nil
}

// A Cell is a value to write: a number, or a string, which never runs as a formula.
type Cell struct {
	Column, Row int // from 1
	Value       any
}

// Edit writes cells into a sheet, which then has up to area cells. The workbook
// keeps its other sheets, formats and formulas.
func Edit(data []byte, sheet string, area int, cells iter.Seq[Cell]) (edited []byte, err error) {
	size, err := measure(data)
	if err != nil {
		return nil, err
	}
	if size.area+area > maxEditedArea || size.unpacked > maxEditedBytes {
		return nil, ErrTooMuch
	}
	err = withWorkbook(data, func(book *excelize.File) error {
		for c := range cells {
			name, err := excelize.CoordinatesToCellName(c.Column, c.Row)
			if err != nil {
				return err
			}
			if err := book.SetCellValue(sheet, name, c.Value); err != nil {
				return err
			}
		}
		buffer, err := book.WriteToBuffer()
		if err == nil {
			edited = buffer.Bytes()
		}
		return err
	})
	return edited, err
}
