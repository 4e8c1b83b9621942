package sheet

import (
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestWithoutRemovesOneStudentAndNoOther(t *testing.T) {
	_, rosters := exports(t)
	files := []string{string(workbookOf(t, func(*excelize.File) error { return nil }))}
	for _, roster := range rosters {
		files = append(files, string(roster.Data))
	}
	for _, e := range encodings {
		files = append(files, encode(e, clean))
	}
	for _, file := range files {
		before := mustRead(t, file)
		for gone := range before.Students {
			data := mustParse(t, file).Without([]string{before.Students[gone].Key})
			if file = string(data); gone == len(before.Students)-1 {
				equal(t, file, "")
				break
			}
			after := mustRead(t, file)
			equal(t, people(after), people(before)[gone+1:])
			equal(t, after.Format, before.Format)
			if id := before.Students[gone].ID; id != "" && strings.Contains(file, id) {
				t.Errorf("%s is still in\n%s", id, file)
			}
		}
	}
}

func TestAFileThatGrowsPastTheLimitStillTakesGrades(t *testing.T) {
	// Each semicolon gets its cell a pair of quotation marks.
	file := clean + strings.Repeat("Al,al@example.edu,1,"+strings.Repeat(";,", 60)+"\n", 1000)
	file += "#" + strings.Repeat("x", MaxBytes-len(file)-1)
	data := mustParse(t, file).Without([]string{"id:00107"})
	if len(data) <= MaxBytes {
		t.Fatalf("got %d bytes", len(data))
	}
	mustFill(t, string(data), grades)
}
