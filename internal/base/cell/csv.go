package cell

import (
	"bytes"
	"encoding/csv"
)

// CSV writes a table in which no cell can run as a formula. It starts with a
// byte-order mark only if it needs one for Excel to read its accents.
func CSV(header []string, rows [][]string) []byte {
	var b bytes.Buffer
	w := csv.NewWriter(&b)
	for _, row := range append([][]string{header}, rows...) {
		safe := make([]string, len(row))
		for i, text := range row {
			safe[i] = Safe(text)
		}
		_ = w.Write(safe) // writing to a bytes.Buffer cannot fail
	}
	w.Flush()
	if bytes.ContainsFunc(b.Bytes(), func(r rune) bool { return r > 127 }) {
		return append([]byte("\ufeff"), b.Bytes()...)
	}
	return b.Bytes()
}
