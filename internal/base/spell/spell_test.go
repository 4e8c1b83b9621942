package spell

import "testing"

func TestHint(t *testing.T) {
	known := []string{"submit", "status", "list"}
	for typed, want := range map[string]string{
		"sumbit": `Did you mean "submit"?`,
		"LSIT":   `Did you mean "list"?`,
		"sta":    `Did you mean "status"?`,
		"banana": "Use submit, status or list.",
		"":       "Use submit, status or list.",
	} {
		if got := Hint(typed, known); got != want {
			t.Errorf("%q: got %s, want %s", typed, got, want)
		}
	}
}
