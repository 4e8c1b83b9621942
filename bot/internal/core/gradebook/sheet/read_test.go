package sheet

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
)

const clean = "Name,Email,Student ID\nInés Núñez,ines@example.edu,00107\nBem Okoro,bem@example.edu,00233\n"

var class = []string{"id:00107|Inés Núñez|ines@example.edu|00107|", "id:00233|Bem Okoro|bem@example.edu|00233|"}

func people(r *Roster) (lines []string) {
	for _, s := range r.Students {
		lines = append(lines, strings.Join([]string{s.Key, s.Name, s.Email, s.ID, s.Section}, "|"))
	}
	return lines
}

var encodings = map[string]encoding.Encoding{
	"UTF-8":             unicode.UTF8,
	"UTF-8 with a mark": unicode.UTF8BOM,
	"UTF-16LE":          unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"UTF-16BE, no mark": unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	"Windows-1252":      charmap.Windows1252,
	"Mac OS Roman":      charmap.Macintosh,
}

func encode(e encoding.Encoding, text string) string {
	text, _ = e.NewEncoder().String(text)
	return text
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func mustRead(t *testing.T, file string) *Roster {
	t.Helper()
	r, err := Read([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func edited(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(clean) }

func TestAFileAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	files := map[string]string{
		"semicolons":        edited(",", ";"),
		"colour codes":      edited("Inés", "\x1b[32mInés\x1b[0m"),
		"tabs":              edited(",", "\t"),
		"bars":              edited(",", " | "),
		"CR":                edited("\n", "\r"),
		"CR CR LF":          edited("\n", "\r\r\n"),
		"blank rows":        "\n" + edited("\n", "\n,,\n \n"),
		"blank columns":     "," + edited("\n", ",,\n,"),
		"titles":            "sep=,\nClass,Logic\nName:,Spring; 2027\n" + clean,
		"footers":           clean + "Total,,2\n,,Printed on 3 May 2027\n# the end\n\x1a",
		"header again":      clean + clean,
		"capitals":          edited("Name,Email,Student ID", " NAME ,E-MAIL (school),student_id", "ines@", "Ines@"),
		"quotes and spaces": edited("Inés Núñez,", ` "Núñez,  Inés" , `, "Bem Okoro", "\"Bem\nOkoro\""),
		"unseen characters": norm.NFD.String(edited(" ", "\u00a0", "@", "\u200b@")),
		"a stray NUL":       edited("Bem", "B\x00em"),
		"guarded ids":       edited("00107", `="00107"`, "00233", "'00233"),
		"ids as decimals":   edited("00107", "00107.0"),
		"links":             edited("ines@example.edu", "mailto:ines@example.edu", "bem@example.edu", "Bem <bem@example.edu>"),
		"no header":         edited("Name,Email,Student ID\n", ""),
		"unknown language":  edited("Name,Email,Student ID", "Jina,Barua pepe,Nambari"),
		"unknown address":   edited("Email", "Contact"),
		"a parent's too":    "Parent email,ID,Name,Contact,Student ID\nma@example.org,1,Inés Núñez,ines@example.edu,00107\npa@example.org,2,Bem Okoro,bem@example.edu,00233",
		"French":            "Courriel;Nom;Prénom;N° étudiant\nines@example.edu;Núñez;Inés;00107\nbem@example.edu;Okoro;Bem;00233",
		"name and a part":   "Name,First name,Login,SID\nInés Núñez,Inés,ines@example.edu,00107\n\"Okoro, Bem\",Bem,bem@example.edu,00233",
		"mixed encodings":   clean + "caf\xe9\n",
	}
	for name, e := range encodings {
		files[name] = encode(e, clean)
	}
	for name, file := range files {
		t.Run(name, func(t *testing.T) { equal(t, people(mustRead(t, file)), class) })
	}
}

func TestItSaysWhatItReadAndSkipped(t *testing.T) {
	r := mustRead(t, `Logic

Student,Group,E-mail,ID
"King, Jr., Al",A,al@example.edu,1
Al King Jr.,B,,2
al king jr,A,AL@example.edu,
Cy,A,cy@example,N/A
Di,B,di@example.edu,1.23457E+11
Eze, Ola,B,ola@example.edu,
“Fi” Fox,A,,n/a
"Gus" Gil,A,,7
,A,,8
`)
	equal(t, people(r), []string{
		"id:1|Al King Jr.|al@example.edu|1|A", "id:2|Al King Jr.||2|B", "email:di@example.edu|Di|di@example.edu||B", `id:7|"Gus" Gil||7|A`, "id:8|8||8|A",
	})
	r.Students = nil
	skipped, doubts := r.Skipped, r.Doubts
	r.Skipped, r.Doubts = nil, nil
	equal(t, r, &Roster{
		Format:  Plain,
		Columns: []Use{{"Student", FullName}, {"Group", Section}, {"E-mail", Email}, {"ID", ID}},
	})
	equal(t, inEnglish(skipped), []string{
		"row 6: “Al King Jr.” repeats row 4, and counts once",
		"row 7: “Cy” has no usable e-mail address or id; “cy@example” is not an e-mail address",
		"row 9: “Eze” has its cells in the wrong columns; put quotation marks round a name with a comma",
		"row 10: “\"Fi\" Fox” has no usable e-mail address or id",
	})
	equal(t, inEnglish(doubts), []string{
		"row 8: “Di” was read in part; a spreadsheet has rounded the id to “1.23457E+11”, so export the file again",
		"row 12: “8” was read in part; the name is missing",
	})
}

func longRoster(students int) string {
	var b strings.Builder
	b.WriteString("Name,ID\n")
	for i := range students {
		fmt.Fprintf(&b, "Student,%d\n", i+1)
	}
	return b.String()
}

func TestRefusalsNameTheCause(t *testing.T) {
	equal(t, len(mustRead(t, longRoster(maxStudents)).Students), maxStudents)
	for _, c := range [][2]string{
		{" \n", "is empty"},
		{"%PDF-1.7", "a PDF"},
		{"<html><table>", "a web page"},
		{"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Excel 97-2003"},
		{"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x01", "neither a workbook nor text"},
		{"PK\x03\x04 cut short", "damaged workbook"},
		{"Inés\nBem\n", "no row names the columns"},
		{"Núñez,Inés,ines@example.edu\n", "no row names the columns"},
		{"Logic\nName,Section\nInés,A\n", "row 2 has no column of e-mail addresses or ids"},
		{"Name,Email\n", "no students below it"},
		{"Name,Email\nInés,\n", "row 2: “Inés” has no usable"},
		{edited("Inés", `"Inés`), "row 2 has a quotation mark"},
		{edited("Inés", `"Inés`, "Bem Okoro", `"Bem Okoro"`), "row 2 has a quotation mark"},
		{clean + strings.Repeat(",", 1<<20) + "x", "row 4 is more than 2,000 columns"},
		{strings.Repeat(",", 1500) + "x\n" + longRoster(2000), "1,000,000 cells"},
		{longRoster(maxStudents + 1), "20,000 rows"},
		{clean + strings.Repeat("x\n", 1<<20), "20,000 rows"},
		{strings.Repeat("x", MaxBytes+1), "5 MiB"},
	} {
		if _, err := Read([]byte(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.40q: got %v, want an error with %q", c[0], err, c[1])
		}
	}
}

func TestOnlyTheStartOfAHugeCellIsReadButAllOfItGoesBack(t *testing.T) {
	name, id := "A"+strings.Repeat("é", 1<<16), strings.Repeat("1", 1<<16)
	file := "Name,ID\n" + name + "," + id + "\n"
	s := mustRead(t, file).Students[0]
	equal(t, []string{s.Name, s.ID}, []string{name[:longestText-1], id[:longestText]})
	equal(t, string(mustFill(t, file, nil).Data), file)
}

func TestSampleExportsGiveTheSameClass(t *testing.T) {
	for name, format := range map[string]Format{"canvas.csv": Canvas, "moodle.csv": Moodle, "blackboard.xls": Blackboard, "brightspace.csv": Brightspace} {
		data, err := os.ReadFile(filepath.Join("../../../../../../shared/samples/rosters", name))
		if errors.Is(err, os.ErrNotExist) {
			t.Skip("the sample rosters are not in ../shared")
		}
		r := mustRead(t, string(data))
		equal(t, r.Format, format)
		equal(t, len(r.Students), 5)
		equal(t, []string{r.Students[2].Key, r.Students[2].Name}, []string{"id:0009812", "María Inés Peñafuerte"})
	}
}

func inEnglish(notes []Note) (lines []string) {
	for _, n := range notes {
		lines = append(lines, n.String())
	}
	return lines
}
