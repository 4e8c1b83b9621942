package course

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
	"github.com/agon-chat/agon/internal/base/language"
	"github.com/agon-chat/agon/store"
)

// chosenLanguages holds the tag of the language that a login has chosen.
var chosenLanguages = store.NewTable[string]("account.language")

// ChosenLanguage returns the tag that a login has chosen, else one that a login joined to it has, else "".
func ChosenLanguage(tx *store.Tx, l Login) string {
	if tag, ok := chosenLanguages.Get(tx, l.key()); ok {
		return tag
	}
	for _, other := range Account(tx, l) {
		if tag, ok := chosenLanguages.Get(tx, other.key()); ok {
			return tag
		}
	}
	return ""
}

// SaveLanguage stores the choice of some logins. An empty tag deletes it.
func SaveLanguage(tx *store.Tx, tag string, logins ...Login) {
	for _, l := range logins {
		if tag == "" {
			chosenLanguages.Delete(tx, l.key())
		} else {
			chosenLanguages.Put(tx, l.key(), tag)
		}
	}
}

// LanguageOf returns the language of a caller: the one that they chose, else the one that came with their request, else the course's.
func (s *Scope) LanguageOf(c Caller) *language.Language {
	return language.ByTag(cmp.Or(ChosenLanguage(s.Tx, c.Login()), c.Language, s.Course.Language))
}

// LanguageAt returns the language of whoever is at an address. A channel has the course's.
func (s *Scope) LanguageAt(a Address) *language.Language {
	return s.LanguageOf(Caller{Platform: cmp.Or(a.Platform, s.Course.Platform), User: chat.User{ID: a.User}})
}

// ParseLanguage returns the tag of a language that was typed. Its error is a refusal.
func ParseLanguage(typed string) (string, error) {
	l, ok := language.Find(typed)
	if ok {
		return l.Tag(), nil
	}
	var known []string
	for _, l := range language.Choices() {
		known = append(known, fmt.Sprintf("%s (%s)", l.Tag(), l))
	}
	return "", refusal.Invalid("Agon does not speak %q. It has %s.", phrase.Shorten(typed, 40), strings.Join(known, ", ")).At("language")
}
