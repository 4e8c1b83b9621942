package plaintext

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestDecode(t *testing.T) {
	for name, data := range map[string]string{
		"UTF-8":           "Zoë\nb",
		"with a mark":     "\xef\xbb\xbfZoë\r\nb",
		"Windows-1252":    "Zo\xeb\rb",
		"UTF-16LE":        "\xff\xfeZ\x00o\x00\xeb\x00\r\x00\n\x00b\x00",
		"UTF-16BE":        "\xfe\xff\x00Z\x00o\x00\xeb\x00\n\x00b",
		"UTF-16, no mark": "Z\x00o\x00\xeb\x00\n\x00b\x00",
	} {
		if got := Decode([]byte(data)); got != "Zoë\nb" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestStraightenAndUnfenceKeepPlaces(t *testing.T) {
	if got := Straighten("“a”\u00a0‘b’ 1–2"); got != `"a" 'b' 1-2` {
		t.Errorf("Straighten: got %q", got)
	}
	for text, want := range map[string]string{
		"```yaml\na: 1\n```": "       \na: 1\n",
		" `else: wait` ":     "  else: wait",
		"a `b`":              "a `b`",
	} {
		if got := Unfence(text); got != want {
			t.Errorf("Unfence(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzAnyBytesBecomeText(f *testing.F) {
	f.Add([]byte("\xff\xfe`\x00`\x00`"))
	f.Fuzz(func(t *testing.T, data []byte) {
		text := Unfence(Straighten(Decode(data)))
		if !utf8.ValidString(text) || strings.Contains(text, "\r") {
			t.Errorf("%q became %q", data, text)
		}
	})
}
