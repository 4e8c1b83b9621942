package phrase

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agon-chat/agon/bot/chat"
)

func TestOnePhraseIsRenderedForEachReader(t *testing.T) {
	noon := time.Date(2027, 1, 18, 12, 0, 0, 0, time.UTC)
	p := New("*%s* has %s left until %s.", "%s entries", Count(2, "entry", "entries"), Date(noon, time.UTC))
	german := Catalog{"*%s* has %s left until %s.": "*%s* hat noch %s bis %s.", "%s entries": "%s Einträge"}

	want := []chat.Span{{Text: "%s entries", Style: chat.Bold}, {Text: " hat noch 2 Einträge bis "}, {Text: "Mon 18 Jan 2027 12:00 UTC", Time: noon}, {Text: "."}}
	if diff := cmp.Diff(want, p.Render(german)); diff != "" {
		t.Error(diff)
	}
	if got := p.String(); got != "%s entries has 2 entries left until Mon 18 Jan 2027 12:00 UTC." {
		t.Errorf("in English it is %q", got)
	}
}

func TestValues(t *testing.T) {
	got := New("%s|%s|%s|%s|%s|%s", Number(999), Number(-123456), Join("|", Count(1, "entry", "entries"), Count(1234567, "token", "tokens")),
		Size(256<<10), Shorten("déjà\n vu again", 9), Hint("yess", []string{"yes", "no"}))
	if want := `999|-123,456|1 entry|1,234,567 tokens|256 KiB|déjà vu…|Did you mean "yes"?`; got.String() != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
