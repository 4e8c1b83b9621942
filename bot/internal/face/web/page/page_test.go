package page

import (
	"html/template"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/agon-chat/agon/internal/base/language"
)

func TestClientAddress(t *testing.T) {
	trusted := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}
	for _, c := range []struct{ remote, forwarded, want string }{
		{"192.0.2.7:1", "198.51.100.1", "192.0.2.7"},
		{"10.0.0.1:1", "198.51.100.1", "198.51.100.1"},
		{"10.0.0.1:1", "203.0.113.9, 198.51.100.1, 10.0.0.2", "198.51.100.1"},
		{"10.0.0.1:1", "unknown", "10.0.0.1"},
		{"[::ffff:10.0.0.1]:1", "2001:db8::1:2", "2001:db8::/64"},
	} {
		if got := clientAddress(c.remote, []string{c.forwarded}, trusted); got != c.want {
			t.Errorf("clientAddress(%q, %q) = %q, want %q", c.remote, c.forwarded, got, c.want)
		}
	}
}

func FuzzClientAddress(f *testing.F) {
	f.Add("198.51.100.1, 10.0.0.2")
	f.Fuzz(func(t *testing.T, forwarded string) {
		if got := clientAddress("192.0.2.7:1", []string{forwarded}, []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}); got != "192.0.2.7" {
			t.Errorf("a client that is no proxy chose its address: %q", got)
		}
	})
}

func TestMark(t *testing.T) {
	got := Mark("één two three four", "two th", "three", "five", "")
	if want := []Piece{{"één ", false}, {"two three", true}, {" four", false}}; !slices.Equal(got, want) {
		t.Errorf("Mark() = %v, want %v", got, want)
	}
}

var ownTags = regexp.MustCompile(`</?(p|pre|blockquote|table|tr|th|td|code|s|em|strong)( class="item")?( dir="auto")?>`)

func FuzzMarkdown(f *testing.F) {
	f.Add("# <b>a</b>\n\n- `<i>`\n\n|<x>|\n|-|\n|&lt;y>|\n\n```\n</pre>\n```\n<div>\n")
	f.Fuzz(func(t *testing.T, source string) {
		if rest := ownTags.ReplaceAllString(string(markdown(source)), ""); strings.ContainsAny(rest, "<>") {
			t.Errorf("markdown(%q) leaves markup: %q", source, rest)
		}
	})
}

func TestTemplatesLookUpTheirEnglish(t *testing.T) {
	parsed := template.Must(template.New("").Funcs(functions(language.ByTag("de"))).Parse(`{{t "Back to *%s*." .}} {{say (count 2 "day" "days")}} {{word "Passed"}}`))
	var got strings.Builder
	if err := parsed.Execute(&got, "<*Ana*>"); err != nil || got.String() != "Zurück zu <strong>&lt;*Ana*&gt;</strong>. 2 Tage Bestanden" {
		t.Errorf("got %q, %v", got.String(), err)
	}
}
