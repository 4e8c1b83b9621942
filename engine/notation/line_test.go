package notation

import "testing"

func TestLineFindsARuleInAnyForm(t *testing.T) {
	for _, c := range []struct {
		text             string
		cell, rule, want int
	}{
		{"# note\n\nif carrying: drop; else: wait\n", 0, 1, 3},
		{"[keeper]\nelse: wait\n[courier]\nif carrying: drop\nelse: wait", 0, 1, 5},
		{"[keeper]\nelse: wait\n[courier]\nelse: wait", 1, 0, 2},
		{"{\"rules\": [\n{\"when\": [], \"action\": {\"kind\": \"drop\"}},\n{\"when\": [], \"action\": {\"kind\": \"wait\"}}]}", 0, 1, 3},
	} {
		file, err := Read([]byte(c.text))
		if err != nil {
			t.Fatal(err)
		}
		if got := file.Line(c.cell, c.rule); got != c.want {
			t.Errorf("%q: rule %d of cell %d is on line %d, want %d", c.text, c.rule, c.cell, got, c.want)
		}
	}
}
