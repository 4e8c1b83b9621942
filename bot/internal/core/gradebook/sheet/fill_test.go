package sheet

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/internal/base/cell"
)

var grades = []Grades{
	{Title: "Debate", Scores: map[string]float64{"id:00107": 87.5}},
	{Title: "Final score (2027)", Scores: map[string]float64{"id:00107": 200.0 / 3, "id:00233": 0}},
}

func mustParse(t *testing.T, file string) *File {
	t.Helper()
	f, err := Parse([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func mustFill(t *testing.T, file string, grades []Grades) *Export {
	t.Helper()
	return mustParse(t, file).Fill(grades, false)
}

const exportsFile = "testdata/exports.txtar"

func exports(t testing.TB) (all *txtar.Archive, rosters []txtar.File) {
	all, err := txtar.ParseFile(exportsFile)
	if err != nil {
		t.Fatal(err)
	}
	return all, slices.DeleteFunc(slices.Clone(all.Files), func(f txtar.File) bool { return strings.HasPrefix(f.Name, ">") })
}

func TestEachSystemGetsTheFormItImports(t *testing.T) {
	want, rosters := exports(t)
	got := &txtar.Archive{Comment: want.Comment}
	for _, roster := range rosters {
		e := mustFill(t, string(roster.Data), grades)
		got.Files = append(got.Files, roster,
			txtar.File{Name: "> " + string(mustParse(t, string(roster.Data)).Format) + e.Extension, Data: e.Data},
			txtar.File{Name: "> warnings", Data: []byte(phrase.Join("\n", e.Warnings...).String())})
		// A teacher may well upload the result as the next roster.
		equal(t, string(mustFill(t, string(e.Data), grades).Data), string(e.Data))
	}
	if os.Getenv("UPDATE") != "" {
		equal(t, os.WriteFile(exportsFile, txtar.Format(got), 0o644), nil)
		return
	}
	equal(t, string(txtar.Format(got)), string(txtar.Format(want)))
}

func TestEncodingAndLineEndsSurvive(t *testing.T) {
	for name, e := range encodings {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			t.Run(name, func(t *testing.T) {
				got := mustFill(t, encode(e, edited("\n", end)), []Grades{{Title: "Débat", Scores: grades[0].Scores}})
				equal(t, string(got.Data), encode(e, edited("ID\n", "ID,Débat"+end, "107\n", "107,87.5"+end, "233\n", "233,"+end)))
			})
		}
	}
}

func TestBytesOfAnUnknownEncodingSurvive(t *testing.T) {
	e := mustFill(t, "Name,ID\n\xc0\xed\xed\xe0\x81,1\n", []Grades{{Title: "Спор"}})
	equal(t, string(e.Data), "Name,ID,????\n\xc0\xed\xed\xe0\x81,1,\n")
	equal(t, phrase.Join("\n", e.Warnings...).String(), "The file's encoding has no way to write “Спор”, so that column is headed “????”.")
}

func TestANewHeaderIsNeitherAFormulaNorAField(t *testing.T) {
	e := mustFill(t, clean, []Grades{{Title: "=Cup"}, {Title: "Email"}})
	equal(t, string(e.Data), edited("ID\n", "ID,'=Cup,Email (Agon grade)\n", "\n", ",,\n"))
}

func FuzzFill(f *testing.F) {
	_, rosters := exports(f)
	for _, roster := range rosters {
		f.Add(roster.Data, "Debate")
	}
	f.Add([]byte(`To: "Okoro, Bem" <bem@example.edu>; ines@example.edu`), "Debate")
	f.Add(workbookOf(f, nil), "=1")
	f.Fuzz(func(t *testing.T, data []byte, title string) {
		r, err := Read(data)
		if err != nil {
			return
		}
		scores := map[string]float64{}
		for _, s := range r.Students {
			if _, twice := scores[s.Key]; twice || s.Key == "" {
				t.Fatalf("the key %q is not unique", s.Key)
			}
			scores[s.Key] = 50
		}
		e := mustFill(t, string(data), []Grades{{Title: title, Scores: scores}})
		written, err := Parse(e.Data)
		if err != nil || e.Extension == ".xlsx" {
			return
		}
		if original, _ := Parse(data); written.separator != original.separator {
			return
		}
		for _, row := range written.rows {
			for _, raw := range row.cells {
				if text := written.decode(raw); text != noGrade && cell.Safe(text) != text {
					t.Fatalf("%q could run as a formula", text)
				}
			}
		}
	})
}
