package classroom

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/agon-chat/agon/bot/internal/command"
	"github.com/agon-chat/agon/bot/internal/view"
	"github.com/agon-chat/agon/internal/plaintext"
)

const longestAlias = 24

func alias(c *command.Call) error {
	name := tidy(c.Arg("name"))
	me, _ := c.Member(c.User.ID)
	switch {
	case command.Unset(name):
		name = ""
	case utf8.RuneCountInString(name) > longestAlias:
		return view.Refuse("An alias may have at most %d characters.", longestAlias)
	case !strings.ContainsFunc(name, unicode.IsLetter):
		return view.Refuse("An alias needs at least one letter.")
	case taken(c, name):
		return view.Refuse("%q is taken in this course. Choose another.", name)
	}
	me.Alias = name
	c.SaveMember(me)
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
	for _, m := range c.Members() {
		if m.User != c.User.ID && (strings.EqualFold(m.Alias, name) || strings.EqualFold(tidy(m.Name), name)) {
			return true
		}
	}
	return strings.EqualFold(name, "par")
}
