package sheet

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot/internal/core/gradebook/xlsx"
	"github.com/xuri/excelize/v2"
)

// workbookOf returns the class on a workbook's second sheet, below a title,
// with ids that are numbers shown with leading zeros.
func workbookOf(t testing.TB, change func(*excelize.File) error) []byte {
	book := excelize.NewFile()
	_, err := book.NewSheet("Class")
	zeros, styleErr := book.NewStyle(&excelize.Style{CustomNumFmt: new("00000")})
	err = errors.Join(err, styleErr,
		book.SetCellStr("Sheet1", "A1", "Notes"),
		book.SetCellStr("Class", "A1", "Logic"),
		book.SetSheetRow("Class", "B3", &[]any{"Name", "Email", "Student ID"}),
		book.SetSheetRow("Class", "B4", &[]any{"Inés Núñez", "ines@example.edu", 107}),
		book.SetSheetRow("Class", "B6", &[]any{"Bem Okoro", "bem@example.edu", 233}),
		book.SetCellStyle("Class", "D4", "D6", zeros))
	if change != nil {
		err = errors.Join(err, change(book))
	}
	buffer, writeErr := book.WriteToBuffer()
	if err := errors.Join(err, writeErr); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}

func TestAWorkbookComesBackAsAWorkbook(t *testing.T) {
	data := string(workbookOf(t, nil))
	equal(t, people(mustRead(t, data)), class)
	e := mustFill(t, data, []Grades{{Title: "=Cup", Scores: grades[0].Scores}})
	equal(t, e.Extension, ".xlsx")
	book, err := excelize.OpenReader(bytes.NewReader(e.Data))
	if err != nil {
		t.Fatal(err)
	}
	rows, _ := book.GetRows("Class")
	equal(t, rows, [][]string{
		{"Logic"}, nil, {"", "Name", "Email", "Student ID", "=Cup"},
		{"", "Inés Núñez", "ines@example.edu", "00107", "87.5"}, nil, {"", "Bem Okoro", "bem@example.edu", "00233"},
	})
	formula, _ := book.GetCellFormula("Class", "E3")
	equal(t, formula, "")
	equal(t, book.GetSheetList(), []string{"Sheet1", "Class"})
}

func TestAnExportSavedAsAWorkbookComesBackAsCSV(t *testing.T) {
	data := workbookOf(t, func(book *excelize.File) error { return book.SetCellStr("Class", "D3", "OrgDefinedId") })
	equal(t, string(mustFill(t, string(data), grades[:1]).Data), bom+"Name,Email,OrgDefinedId,Debate Points Grade,End-of-Line Indicator\r\n"+
		"Inés Núñez,ines@example.edu,00107,87.5,#\r\nBem Okoro,bem@example.edu,00233,,#\r\n")
}

// inject returns the class's workbook with XML added before the end tags.
func inject(t *testing.T, before map[string]string) string {
	data := workbookOf(t, nil)
	in, _ := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	var b strings.Builder
	out := zip.NewWriter(&b)
	for _, part := range in.File {
		content, _ := fs.ReadFile(in, part.Name)
		text := string(content)
		for end, xml := range before {
			if part.Name != "xl/worksheets/sheet1.xml" {
				text = strings.Replace(text, end, xml+end, 1)
			}
		}
		w, _ := out.Create(part.Name)
		_, _ = io.WriteString(w, text)
	}
	equal(t, out.Close(), nil)
	return b.String()
}

func TestAStrayCellFarAwayIsReadButNotEdited(t *testing.T) {
	data := inject(t, map[string]string{"</sheetData>": `<row r="1048576"><c r="A1048576"><v>1</v></c><c r="XFD1048576" s="1"/></row>`})
	equal(t, people(mustRead(t, data)), class)
	equal(t, mustFill(t, data, grades).Extension, ".csv")
}

func TestWorkbooksThatWouldExhaustMemory(t *testing.T) {
	many := strings.Repeat
	for name, before := range map[string]map[string]string{
		"a zip bomb":    {"</sheetData>": many(" ", 32<<20)},
		"one huge cell": {"</sheetData>": "<row><c><v>" + many("1", 2<<20) + "</v></c></row>"},
		"long texts":    {"</sheetData>": many(`<row><c t="str"><v>`+many("x", 1<<19)+"</v></c></row>", 17)},
		"a comment":     {"</sheetData>": "<!--" + many("<", 2<<20) + "-->"},
		"an attribute":  {"</sheetData>": `<row a="` + many("x", 2<<20) + `"/>`},
		"unused texts":  {"</sst>": many("<si><t>"+many("x", 1<<10)+"</t></si>", 8<<10)},
		"styles":        {"</cellXfs>": many("<xf/>", 150_000)},
		"strings":       {"</sst>": many("<si/>", 300_000)},
		"nesting":       {"</sheetData>": many("<v>", 1000)},
		"attributes":    {"</sheetData>": "<row" + many(` a=""`, 10_000) + "/>"},
		"far cells":     {"</sheetData>": many(`<row><c r="BAA9" t="str"><v> </v></c></row>`, 5000)},
		"one string, often": {
			"</sst>":       "<si><t>" + many("x", 1<<19) + "</t></si>",
			"</sheetData>": "<row>" + many(`<c t="s"><v>9</v></c>`, 1000) + "</row>",
		},
	} {
		if _, err := Read([]byte(inject(t, before))); !errors.Is(err, xlsx.ErrTooMuch) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
