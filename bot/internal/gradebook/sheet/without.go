package sheet

import "slices"

// Without returns a roster file less the rows of the students with those keys,
// or nil if that leaves no student. A workbook becomes a CSV file, since its
// other sheets and its table of strings would keep their names.
func Without(original []byte, keys []string) ([]byte, error) {
	f, err := parse(original)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(f.Students, func(s Student) bool { return !slices.Contains(keys, s.Key) }) {
		return nil, nil
	}
	var rows [][]string
	for i, r := range f.rows {
		if i == f.body && f.header.number == 0 { // fewer rows might be guessed otherwise
			rows = append(rows, (&writer{file: f}).inventHeader().cells)
		}
		if !slices.Contains(keys, r.key) {
			rows = append(rows, r.cells)
		}
	}
	if f.sheet != "" {
		f.dialect = excelCSV
	}
	return f.join(rows), nil
}
