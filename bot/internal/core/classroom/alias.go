package classroom

import (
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

const longestAlias = 24

// SetAlias chooses the caller's name on boards, or with "none" drops it. It returns the name that boards now show.
func (r Classroom) SetAlias(by course.Participant, typed string) (string, error) {
	name := normalizeAlias(typed)
	switch {
	case setting.Unset(name):
		name = ""
	case utf8.RuneCountInString(name) > longestAlias:
		return "", refusal.Invalid("An alias may have at most %d characters.", longestAlias)
	case !strings.ContainsFunc(name, unicode.IsLetter):
		return "", refusal.Invalid("An alias needs at least one letter.")
	case strings.Contains(strings.ToLower(name), "(you)"):
		return "", refusal.Invalid("Boards mark the reader's own row with (you), so an alias cannot have that.")
	case taken(by, name):
		return "", refusal.Conflict("%q is taken in this course, or too like a name that is. Choose another.", name)
	}
	me, _ := by.Member(by.ID)
	me.Alias = name
	by.SaveMember(me)
	for _, f := range r.Features {
		if f.Renamed != nil {
			f.Renamed(by.Scope)
		}
	}
	return by.Person(me.User).Public, nil
}

// normalizeAlias takes out what would let two names that look the same differ.
func normalizeAlias(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point) || unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, norm.NFKC.String(name))
	return strings.Join(strings.Fields(strings.Trim(plaintext.Straighten(name), `"`)), " ")
}

// taken reports whether a name would pass for someone else's, or for par.
func taken(by course.Participant, name string) bool {
	wanted := skeleton(name)
	alike := func(other string) bool { return strings.EqualFold(other, name) || skeleton(other) == wanted }
	for _, m := range by.Members() {
		if m.User != by.ID && (alike(m.Alias) || alike(m.Name)) {
			return true
		}
	}
	return alike("par")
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
	}, norm.NFKD.String(normalizeAlias(name)))
}
