package sheet

import (
	"bytes"

	"github.com/agon-chat/agon/bot/internal/core/gradebook/xlsx"
)

// readWorkbook returns the visible sheet with the best header.
func readWorkbook(data []byte) (*table, error) {
	tables, err := readSheets(data)
	return bestTable(tables), err
}

func isWorkbook(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// readSheets returns an empty table, and then one for each visible sheet.
func readSheets(data []byte) ([]*table, error) {
	tables := []*table{{}}
	err := xlsx.Read(data, func(sheet string, number int, cells []string) error {
		if number == 1 {
			tables = append(tables, &table{sheet: sheet})
		}
		return tables[len(tables)-1].add(number, cells)
	})
	return tables, err
}

// workbook writes the grades into the teacher's own workbook.
func (w *writer) workbook() ([]byte, error) {
	return xlsx.Edit(w.original, w.sheet, len(w.rows)*len(w.columns), func(yield func(xlsx.Cell) bool) {
		for i, c := range w.columns {
			for _, r := range w.rows {
				cell := xlsx.Cell{Column: i + 1, Row: r.number}
				if score, graded := c.score(r); graded {
					cell.Value = score
				} else if w.writesExcused(c, r) {
					cell.Value = Excused
				} else if r == w.header && c.from < 0 {
					cell.Value = c.header
				}
				if cell.Value != nil && !yield(cell) {
					return
				}
			}
		}
	})
}
