package reading

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
)

// The PDFs in testdata were made with Typst, and the Word file with Pandoc.
func file(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func docx(body string) []byte {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	part, _ := w.Create("word/document.xml")
	_, _ = part.Write([]byte(body))
	w.Close()
	return b.Bytes()
}

func TestEachFormat(t *testing.T) {
	for _, c := range []struct {
		name, pages string
		data        []byte
		want        []string
		warning     string
	}{
		{"study.pdf", "1–4", file(t, "study.pdf"), []string{
			"Coffee and cancer",
			"Patients and controls were asked how much coffee they drank before they fell ill. The investigators then compared the two groups, and found an odds ratio of 2.1 for three cups a day.",
			"The controls were in hospital too, many of them with disorders of the stomach that had made them give up coffee.",
			"Οι ασθενείς και οι μάρτυρες ρωτήθηκαν πόσο καφέ έπιναν πριν αρρωστήσουν, και οι ερευνητές συνέκριναν τις δύο ομάδες.",
			"研究人员询问了病例组和对照组在患病之前每天喝多少咖啡，然后比较了两组的结果，发现每天喝三杯的人比值比更高。",
			"The left column comes first, and it runs over several lines of the page.",
			"The right column comes second, and has several lines of its own.",
		}, "scans or pictures: 3."},
		{"study.docx", "", file(t, "study.docx"), []string{
			"Coffee and cancer", "Patients were asked how much coffee they drank. This is added text.",
			"Οι ασθενείς ρωτήθηκαν πόσο καφέ έπιναν.", "研究人员询问了病例组。", "Group | Cups", "Cases | 3", "The odds are a/b and 10^3 more.", "By interview.",
		}, "equations"},
		{"box.DOCX", "", docx(`<d><p><pPr><tabs><tab/></tabs></pPr><r><t>a</t><tab/><t>b</t></r></p><Choice><drawing><p><t>Box</t></p></drawing></Choice><Fallback><p><t>Box</t></p></Fallback></d>`),
			[]string{"a\tb", "Box"}, "pictures"},
		{"notes.md", "", []byte("\ufeff# Καφές\r\n \r\n\r\n- 咖啡\r\n- 2*3\x07\r\n"), []string{"# Καφές", "- 咖啡\n- 2*3"}, ""},
		{"old.txt", "", []byte("caf\xe9"), []string{"café"}, "Windows-1252"},
	} {
		got, err := Read(t.Context(), c.name, c.data, c.pages)
		if diff := cmp.Diff(c.want, got.Paragraphs); err != nil || diff != "" || got.Name != c.name {
			t.Errorf("%s: %v\n%s", c.name, err, diff)
		}
		if warnings := strings.Join(got.Warnings, " "); !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%s: warned %q", c.name, warnings)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		name, pages string
		data        []byte
		want        string
	}{
		{"scan.pdf", "", file(t, "scan.pdf"), "probably a scan"},
		{"page.pdf", "", []byte("<html>Please log in</html>"), "is not a PDF"},
		{"a.docx", "", []byte("PK"), "not a Word"},
		{"a.docx", "", docx("<p><t>cut off"), "damaged"},
		{"a.docx", "", docx(strings.Repeat("<t>many words</t>", 100_000)), "more than 100000 characters"},
		{"a.docx", "2", file(t, "study.docx"), "Only a PDF"},
		{"a.doc", "", []byte("old"), "cannot be a .doc file"},
		{"a.txt", "", []byte("\x89PNG\r\n\x1a\n\x00\x00"), "not text"},
		{"a.txt", "", []byte(" \n\n "), "no text"},
		{"a.txt", "", bytes.Repeat([]byte("咖"), 100_001), "more than 100000 characters"},
		{"a.pdf", "", make([]byte, MaxSize+1), "The most is 20 MiB"},
	} {
		if _, err := Read(t.Context(), c.name, c.data, c.pages); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestAnInterruptionIsNotTheFilesFault(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Read(ctx, "study.pdf", file(t, "study.pdf"), ""); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestChoosePages(t *testing.T) {
	for choice, want := range map[string][]int{
		"": {1, 2, 3, 4, 5}, "2": {2}, "4-5, 1,4": {1, 4, 5}, "0-2": nil, "3-2": nil, "4-6": nil, "two": nil, "1,": nil,
	} {
		if got, err := choosePages(choice, 5); !slices.Equal(got, want) || (err == nil) != (want != nil) {
			t.Errorf("%q: got %v, %v", choice, got, err)
		}
	}
}

func TestALongParagraphIsSplitBetweenSentences(t *testing.T) {
	const sentence = "The ratio was 2.1 in all. "
	got := normalize([]string{strings.Repeat(sentence, 200)})
	if len(got) != 3 || strings.Join(got, " ")+" " != strings.Repeat(sentence, 200) || !strings.HasSuffix(got[0], "all.") {
		t.Errorf("got %q", got)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("<p><r><vertAlign val='subscript'/><t>2</t></r></p><tr><tc><p/></tc></tr>")
	f.Add("A line that is bro\x02ken.\r\nEnd.\n\n1-2")
	f.Fuzz(func(t *testing.T, text string) {
		word, _ := Read(t.Context(), "a.docx", docx(text), "")
		plain, _ := readPlain([]byte(text))
		pdf, _ := textOf([]page{{1, strings.ToValidUTF8(text, "")}})
		for _, p := range slices.Concat(word.Paragraphs, normalize(plain.Paragraphs), normalize(pdf.Paragraphs)) {
			if p == "" || !utf8.ValidString(p) || strings.ContainsRune(p, 0) {
				t.Fatalf("paragraph %q", p)
			}
		}
		if pages, err := choosePages(text, 9); err == nil && (pages[0] < 1 || pages[len(pages)-1] > 9) {
			t.Fatalf("pages %v", pages)
		}
	})
}

func BenchmarkPDF(b *testing.B) {
	data := file(b, "study.pdf")
	for b.Loop() {
		if _, err := Read(b.Context(), "study.pdf", data, ""); err != nil {
			b.Fatal(err)
		}
	}
}
