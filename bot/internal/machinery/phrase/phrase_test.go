package phrase

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/internal/base/language"
)

func TestOnePhraseIsRenderedForEachReader(t *testing.T) {
	noon := time.Date(2027, 1, 18, 12, 0, 0, 0, time.UTC)
	german, chinese := language.ByTag("de"), language.ByTag("zh")
	want := []chat.Span{{Text: "%s *a*", Style: chat.Bold}, {Text: " öffnet am "}, {Text: "Mo., 18. Jan. 2027 12:00 UTC", Time: noon}, {Text: "."}}
	if diff := cmp.Diff(want, New("*%s* opens %s.", "%s *a*", Date(noon, time.UTC)).Render(german)); diff != "" {
		t.Error(diff)
	}
	for _, c := range []struct {
		in   *language.Language
		p    Phrase
		want string
	}{
		{german, Join(" · ", Count(1, "day", "days"), Count(1200, "day", "days")), "1 Tag · 1.200 Tage"},
		{language.ByTag("fr"), Count(0, "day", "days"), "0 jour"},
		{german, New("%g of %g", 87.5, 100.0), "87,5 von 100"},
		{german, New("%s used", Duration(90*time.Minute)), "1 Std. 30 Min. verbraucht"},
		{german, New("%s", Word("Revision 2 met the attack")), "Überarbeitung 2 begegnete dem Angriff"},
		{chinese, New("You have used %d of %d attempts, and your best one counts.", 1, 3), "共 3 次尝试，你已用 1 次，以最好的一次为准。"},
		{german, New("Only staff read of %s.", Count(2, "day", "days")), "Only staff read of 2 days."},
	} {
		if got := Text(c.p.Render(c.in)); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestValues(t *testing.T) {
	got := New("%s|%s|%s|%s|%s|%s", Number(999), Number(-123456), Join("|", Count(1, "entry", "entries"), Count(1234567, "token", "tokens")),
		Size(256<<10), Shorten("déjà\n vu again", 9), Hint("yess", []string{"yes", "no"}))
	if want := `999|-123,456|1 entry|1,234,567 tokens|256 KiB|déjà vu…|Did you mean "yes"?`; got.String() != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
