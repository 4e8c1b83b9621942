package sheet

import (
	"slices"
	"testing"
	"unicode/utf8"
)

func FuzzGrids(f *testing.F) {
	for _, seed := range []string{"Criterion,Weak (0),Good (2)\nCare,\"None, or less\",Much\n", "a;b\r\n\xe9;\"", "PK\x03\x04"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		grids, _ := Grids(data)
		for _, row := range slices.Concat(grids...) {
			for _, cell := range row {
				if !utf8.ValidString(cell) {
					t.Fatalf("the cell %q is not UTF-8", cell)
				}
			}
		}
	})
}
