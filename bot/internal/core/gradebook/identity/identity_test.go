package identity

import (
	"fmt"
	"testing"
)

func TestTheRule(t *testing.T) {
	row := func(name, id, email string) Facts { return Facts{Name: name, ID: id, Email: email} }
	noor := row("Noor Haddad", "7", "n@x.edu")
	for name, c := range map[string]struct {
		rows []Facts
		want string
	}{
		"a repeat":                       {[]Facts{noor, row("NOOR HADDAD.", "7", "")}, "[[0 1]]"},
		"a repeat with no name":          {[]Facts{noor, row("", "", "n@x.edu")}, "[[0 1]]"},
		"a middle name":                  {[]Facts{noor, row("Noor A. Haddád", "7", "n@x.edu")}, "[[0 1]]"},
		"a longer name on one key":       {[]Facts{noor, row("Amal Noor Haddad", "", "n@x.edu")}, "[[0] [1]]"},
		"siblings with all else shared":  {[]Facts{noor, row("Sami Haddad", "7", "n@x.edu")}, "[[0] [1]]"},
		"namesakes with one id":          {[]Facts{noor, row("Noor Haddad", "7", "nh@x.edu")}, "[[0] [1]]"},
		"namesakes with nothing shared":  {[]Facts{row("Noor Haddad", "7", ""), row("Noor Haddad", "", "n@x.edu")}, "[[0] [1]]"},
		"names that differ by an accent": {[]Facts{row("Lê Hùng", "", "le@x.edu"), row("Lê Hưng", "", "le@x.edu")}, "[[0] [1]]"},
		"a repeat of a shared id":        {[]Facts{noor, row("Tom Ek", "7", ""), row("Noor Haddad", "7", "")}, "[[0 2] [1]]"},
		"a row that could be either":     {[]Facts{noor, row("", "7", ""), row("Tom Ek", "7", "")}, "[[0] [1] [2]]"},
		"two accounts":                   {[]Facts{{Name: "Tom Ek", ID: "7", Account: "1"}, {Name: "Tom Ek", ID: "7", Account: "2"}}, "[[0] [1]]"},
	} {
		var got [][]int
		for _, s := range Students(c.rows) {
			got = append(got, s.Rows)
		}
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v, want %s", name, got, c.want)
		}
	}
}
