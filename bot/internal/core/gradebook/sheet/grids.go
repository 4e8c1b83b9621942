package sheet

import (
	"cmp"
	"errors"
	"slices"
)

// lastGridRow is the last row that [Grids] returns.
const lastGridRow = 1000

// Grids returns the ways to read a small table that is no roster, the likeliest first: each visible sheet of
// a workbook, or text as each separator splits it. Blank rows are kept, so that rows have the numbers that a spreadsheet shows.
func Grids(data []byte) (grids [][][]string, err error) {
	read := splitEachWay
	if isWorkbook(data) {
		read = readSheets
	}
	tables, err := read(data)
	if err != nil {
		return nil, err
	}
	for _, t := range tables {
		if len(t.rows) > 0 && t.rows[len(t.rows)-1].number <= lastGridRow {
			grids = append(grids, t.grid())
		}
	}
	if len(grids) == 0 {
		return nil, errors.New("the file is empty, or has more than 1,000 rows")
	}
	return grids, nil
}

// splitEachWay returns a table for each separator, the most regular first.
func splitEachWay(data []byte) (tables []*table, err error) {
	text, d := decodeFile(data)
	if err := checkText(data, text); err != nil {
		return nil, err
	}
	text = unixLineEnds.Replace(text)
	faults := map[*table]error{}
	for _, d.separator = range []byte(",;\t|") {
		t := &table{dialect: d}
		faults[t] = t.split(text, lastGridRow+1)
		tables = append(tables, t)
	}
	slices.SortStableFunc(tables, func(a, b *table) int { return cmp.Compare(b.regularRows(), a.regularRows()) })
	err = faults[tables[0]]
	return slices.DeleteFunc(tables, func(t *table) bool { return faults[t] != nil }), err
}

// regularRows counts the rows of the commonest width, among those of three cells or more.
func (t *table) regularRows() (most int) {
	byWidth := map[int]int{}
	for _, r := range t.rows {
		if width := len(r.cells); width >= 3 {
			byWidth[width]++
			most = max(most, byWidth[width])
		}
	}
	return most
}

func (t *table) grid() [][]string {
	grid := make([][]string, t.rows[len(t.rows)-1].number)
	for _, r := range t.rows {
		for _, raw := range r.cells {
			grid[r.number-1] = append(grid[r.number-1], normalizeText(t.decode(raw)))
		}
	}
	return grid
}
