package coursefile

import (
	"strings"
	"testing"

	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

func FuzzParseList(f *testing.F) {
	f.Add("- id: a\n  title: A, and B\n  levels:\n    - {points: 0, means: None.}\n    - {points: 1.5, means: \"Some: two\\nlines.\"}")
	f.Add("just words")
	f.Add("# only a comment")
	f.Add("- id: [")
	f.Fuzz(func(t *testing.T, text string) {
		value, err := ParseList("rubric", text)
		if err != nil {
			if r, ok := refusal.As(err); !ok || r.Field != "rubric" {
				t.Fatalf("%q: %v is no refusal at the field", text, err)
			}
			return
		}
		if _, err := ParseList("rubric", FormatList("rubric", value)); err != nil && !strings.Contains(value, "{}") {
			t.Fatalf("%q was accepted, but not as a form shows it again: %v", text, err)
		}
	})
}

func TestAListComesBackFromItsForm(t *testing.T) {
	const rubric = `[{"id":"a","levels":[{"means":"None: at all.","points":0},{"means":"Two\n  lines.","points":1.5}],"title":"A, and B"}]`
	if got, err := ParseList("rubric", FormatList("rubric", rubric)); got != rubric || err != nil {
		t.Errorf("got %s, %v", got, err)
	}
}
