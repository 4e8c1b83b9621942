// Package boardname checks the names that people choose for boards: aliases and teams' names.
package boardname

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/agon-chat/agon/bot/internal/core/course"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/internal/base/plaintext"
)

const longest = 24

// ForPerson returns the alias that a person typed, which is empty for "none". It refuses one that
// would pass for another person's name or for one of the teams'.
func ForPerson(s *course.Scope, user course.MemberID, typed string, teams []string) (string, error) {
	name := Normalize(typed)
	if setting.Unset(name) {
		return "", nil
	}
	return name, check(s, user, name, teams)
}

// ForTeam returns the name that was typed for a team. It refuses one that would pass for a person's or another team's.
func ForTeam(s *course.Scope, typed string, teams []string) (string, error) {
	name := Normalize(typed)
	return name, check(s, "", name, append(teams, "none", "never", "off")) // commands take those words for no team
}

func check(s *course.Scope, owner course.MemberID, name string, taken []string) error {
	for _, m := range s.Members() {
		if m.User != owner {
			taken = append(taken, m.Alias, m.Name)
		}
	}
	wanted := skeleton(name)
	alike := func(other string) bool { return strings.EqualFold(other, name) || skeleton(other) == wanted }
	switch {
	case utf8.RuneCountInString(name) > longest:
		return refusal.Invalid("A name on a board may have at most %d characters.", longest)
	case !strings.ContainsFunc(name, unicode.IsLetter):
		return refusal.Invalid("A name on a board needs at least one letter.")
	case strings.Contains(strings.ToLower(name), "(you)"):
		return refusal.Invalid("Boards mark the reader's own row with (you), so a name cannot have that.")
	case Reserved(name):
		return refusal.Invalid("Public boards call those with no alias “entrant” and a number, so %q cannot be a name.", name)
	case alike("par"), slices.ContainsFunc(taken, alike):
		return refusal.Conflict("%q is taken here, or too like a name that is. Choose another.", name)
	}
	return nil
}

// numbered matches the skeleton of "entrant 10", which has letters for some digits.
var numbered = regexp.MustCompile(`^entrant(no?)?[ol\pN]*$`)

// Reserved reports whether a name would pass for one that a public board gives, such as "entrant 12".
func Reserved(name string) bool { return numbered.MatchString(skeleton(name)) }

// Normalize takes out what would let two names that look the same differ.
func Normalize(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point) || unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, norm.NFKC.String(name))
	return strings.Join(strings.Fields(strings.Trim(plaintext.Straighten(name), `"`)), " ")
}

// Each letter of twins is easily taken for the one of latin at the same place.
var (
	twins = []rune("01i" + "авсенкмортухіјѕ" + "αΒΕεΖΗΙιΚκΜΝνΟοΡρΤτΥυΧχ")
	latin = []rune("oll" + "abcehkmoptyxljs" + "abeezhllkkmnvooppttyuxx")
)

// skeleton returns the same for names that are easily taken for each other: those
// that differ in letter case, accents, punctuation or look-alike letters.
func skeleton(name string) string {
	return strings.Map(func(r rune) rune {
		const firstAccent, lastAccent = '\u0300', '\u036f' // other scripts' marks are parts of their letters
		if !unicode.In(r, unicode.L, unicode.N, unicode.M) || r >= firstAccent && r <= lastAccent {
			return -1
		}
		for _, form := range []rune{r, unicode.ToLower(r)} {
			if i := slices.Index(twins, form); i >= 0 {
				return latin[i]
			}
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(Normalize(name)))
}
