package template_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

const styleRubric = "[{style Style  [{1.5 Clear, short, exact} {0 Lost}]}]"

var rubricFiles = map[string]string{
	"Criterion,Good (1.5),Poor (0)\r\nStyle,\"Clear, short, exact\",Lost\r\n":                                 styleRubric,
	"Essay 1, PHIL 101, spring\n\nCriterion;Good (1,5);Poor (0)\nStyle;Clear, short, exact;Lost\nTotal;1,5;0": styleRubric,
	"Essay rubric\nCriterion\tGood (1.5)\tPoor (0)\nStyle\tClear, short, exact\tLost":                         styleRubric,
	";Skill;Good (1.5);Poor (0);Remarks\n;Style;Clear, short, exact;Lost;New this year\n;Total;1.5;0":         styleRubric,
	"Good (1.5);Poor (0);Criteria\nClear, short, exact;Lost;Style":                                            styleRubric,

	"Good (2),Fair (1),Poor (0)\nClear,Wordy,Lost":           `"Good (2)", looks like a level`,
	"\n\nCriterion,Good,Poor\n\nStyle,Clear,Lost":            "Row 5 of the sheet",
	"Criterion,Good (1),Poor (0)\nA,B,C\nStyle,\"Clear,Lost": "row 3 has a quotation mark that is never closed",
	"%PDF-1.7": "the file is a PDF",
	" ":        "the file is empty",
}

func TestRubricFiles(t *testing.T) {
	for file, want := range rubricFiles {
		rubric, err := template.ReadRubric([]byte(file))
		if got := fmt.Sprint(rubric, err); !strings.Contains(got, want) {
			t.Errorf("%q\n got %s\nwant %s", file, got, want)
		}
	}
}

func TestARubricBehindACoverSheet(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("Rubric")
	err = errors.Join(err, book.SetCellValue("Sheet1", "A1", "Department of Philosophy"),
		book.SetSheetRow("Rubric", "B2", &[]any{"Skill", 1.5, 0}),
		book.SetSheetRow("Rubric", "B3", &[]any{"Style", "Clear, short, exact", "Lost"}))
	file, saveErr := book.WriteToBuffer()
	if err := errors.Join(err, saveErr); err != nil {
		t.Fatal(err)
	}
	if rubric, err := template.ReadRubric(file.Bytes()); fmt.Sprint(rubric) != styleRubric {
		t.Errorf("got %v, %v", rubric, err)
	}
}

func FuzzReadRubric(f *testing.F) {
	for file := range rubricFiles {
		f.Add([]byte(file))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		rubric, err := template.ReadRubric(data)
		if _, refused := refusal.As(err); refused == (len(rubric) > 0) {
			t.Fatalf("got %v, %v", rubric, err)
		}
	})
}
