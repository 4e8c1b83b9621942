package cell

import (
	"encoding/csv"
	"fmt"
	"strings"
	"testing"
)

func TestCSVRunsNoFormula(t *testing.T) {
	data := CSV([]string{"name", "id"}, [][]string{{"=1+1", "007"}, {"Zoë, \"Z\"", "@x"}})
	text, marked := strings.CutPrefix(string(data), "\ufeff")
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if got := fmt.Sprint(rows); err != nil || !marked || got != `[[name id] ['=1+1 007] [Zoë, "Z" '@x]]` {
		t.Errorf("got %s, marked %t, %v", got, marked, err)
	}
}
