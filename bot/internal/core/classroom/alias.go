package classroom

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/agon-chat/agon/bot/internal/face/slash/command"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/plaintext"
)

const longestAlias = 24

func (r classroom) alias(c *command.Call) error {
	name := tidy(c.Arg("name"))
	me, _ := c.Member(c.User.ID)
	switch {
	case command.Unset(name):
		name = ""
	case utf8.RuneCountInString(name) > longestAlias:
		return view.Refuse("An alias may have at most %d characters.", longestAlias)
	case !strings.ContainsFunc(name, unicode.IsLetter):
		return view.Refuse("An alias needs at least one letter.")
	case strings.Contains(strings.ToLower(name), "(you)"):
		return view.Refuse("Boards mark the reader's own row with (you), so an alias cannot have that.")
	case taken(c, name):
		return view.Refuse("%q is taken in this course, or too like a name that is. Choose another.", name)
	}
	me.Alias = name
	c.SaveMember(me)
	for _, f := range r.others {
		if f.Renamed != nil {
			f.Renamed(c.Scope)
		}
	}
	return c.Reply(view.Say("Boards now show you as *%s*.", c.Person(me.User).Public).Note("Staff still see your own name.").Button("Board", "board"))
}

// tidy takes out what would let two names that look the same differ.
func tidy(name string) string {
	name = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point) || unicode.IsControl(r) && !unicode.IsSpace(r) {
			return -1
		}
		return r
	}, norm.NFKC.String(name))
	return strings.Join(strings.Fields(strings.Trim(plaintext.Straighten(name), `"`)), " ")
}

// taken reports whether a name would pass for someone else's, or for par.
func taken(c *command.Call, name string) bool {
	wanted := look(name)
	alike := func(other string) bool { return strings.EqualFold(other, name) || look(other) == wanted }
	for _, m := range c.Members() {
		if m.User != c.User.ID && (alike(m.Alias) || alike(m.Name)) {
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

// look returns the same for names that are easily taken for each other: those
// that differ in letter case, accents, punctuation or look-alike letters.
func look(name string) string {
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
	}, norm.NFKD.String(tidy(name)))
}
