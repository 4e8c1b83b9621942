package sheet

import (
	"bytes"
	"strings"

	"github.com/agon-chat/agon/bot/internal/core/gradebook/xlsx"
)

// Cells returns the cells of a file that is no roster: a CSV file, or the first visible sheet of a workbook.
func Cells(data []byte) (cells [][]string, err error) {
	read := readGrid
	if bytes.HasPrefix(data, []byte("PK\x03\x04")) {
		read = readFirstSheet
	}
	t, err := read(data)
	if err != nil {
		return nil, err
	}
	for _, r := range t.rows {
		var texts []string
		for _, raw := range r.cells {
			texts = append(texts, t.decode(raw))
		}
		cells = append(cells, texts)
	}
	return cells, nil
}

func readFirstSheet(data []byte) (*table, error) {
	t := &table{}
	err := xlsx.Read(data, func(sheet string, number int, cells []string) error {
		if len(t.rows) > 0 && sheet != t.sheet {
			return nil
		}
		t.sheet = sheet
		return t.add(number, cells)
	})
	return t, err
}

// readGrid splits text at whichever separator gives its first row the most cells.
func readGrid(data []byte) (*table, error) {
	text, d := decodeFile(data)
	if err := checkText(data, text); err != nil {
		return nil, err
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text)
	best := &table{dialect: d}
	best.separator = ','
	for _, d.separator = range []byte(",;\t") {
		sample := &table{dialect: d}
		_ = sample.split(text, 1) // a fault comes up again below
		if sample.widest > best.widest {
			best = sample
		}
	}
	t := &table{dialect: best.dialect}
	return t, t.split(text, len(text))
}
