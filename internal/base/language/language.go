// Package language holds the languages that Agon speaks. Each is one file in this folder, named for its tag.
//
// English has no file: it is the nil *Language, and its texts are the keys of the others.
package language

import (
	"cmp"
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/goccy/go-yaml"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/unicode/norm"
)

//go:embed *.yaml
var files embed.FS

// A Language is what one file holds.
type Language struct {
	// Name is the language's own name for itself, and EnglishName is what a model is told.
	Name        string `yaml:"name"`
	EnglishName string `yaml:"english_name"`
	// Words lists what a student may type for "help", "status" and "leave".
	Words map[string][]string `yaml:"words"`
	// Changed and Why list the two labels of a revision. The first of each is the one that students are asked for.
	Changed []string `yaml:"changed"`
	Why     []string `yaml:"why"`
	Dates   dates    `yaml:"dates"`
	// Counts holds, for an English "attempt|attempts", a format for each of the language's plural forms.
	Counts  map[string]map[string]string `yaml:"counts"`
	Phrases map[string]string            `yaml:"phrases"`

	tag     language.Tag
	printer *message.Printer
}

// All returns every language but English. It panics at a file that cannot be read, which any test then shows.
var All = sync.OnceValue(func() (all []*Language) {
	entries, _ := files.ReadDir(".") // they are embedded
	for _, entry := range entries {
		data, _ := files.ReadFile(entry.Name())
		l := &Language{tag: language.MustParse(strings.TrimSuffix(entry.Name(), ".yaml"))}
		if err := yaml.UnmarshalWithOptions(data, l, yaml.Strict()); err != nil {
			panic(fmt.Sprintf("%s: %v", entry.Name(), err))
		}
		l.printer = message.NewPrinter(l.tag)
		all = append(all, l)
	}
	return all
})

// English is the tag of the nil Language.
const English = "en"

// Tag returns the language's tag, such as "es".
func (l *Language) Tag() string {
	if l == nil {
		return English
	}
	return l.tag.String()
}

func (l *Language) String() string {
	if l == nil {
		return "English"
	}
	return l.Name
}

// Choices returns English, and then all the other languages.
func Choices() []*Language { return append([]*Language{nil}, All()...) }

// ByTag returns the language with a tag that [Language.Tag] gave. Any other tag is English.
func ByTag(tag string) *Language {
	if tag == "" || tag == English {
		return nil // without reading the files
	}
	l, _ := Find(tag)
	return l
}

// Find returns the language that someone names: "es", "es-MX", "Spanish" or "español".
func Find(typed string) (l *Language, ok bool) {
	for _, l := range Choices() {
		if name := Fold(typed); name == l.Tag() || name == Fold(l.String()) || l != nil && name == Fold(l.EnglishName) {
			return l, true
		}
	}
	return Preferred(strings.ReplaceAll(typed, "_", "-"))
}

// Preferred returns the first language that Agon has of those in an Accept-Language header.
func Preferred(header string) (l *Language, ok bool) {
	wanted, _, _ := language.ParseAcceptLanguage(header) // one that cannot be read names none
	for _, tag := range wanted {
		base, sure := tag.Base()
		i := slices.IndexFunc(Choices(), func(l *Language) bool { return l.Tag() == tag.String() || l.Tag() == base.String() })
		if i >= 0 && sure == language.Exact {
			return Choices()[i], true
		}
	}
	return nil, false
}

// Lookup returns the translation of some English, and whether there is one.
func (l *Language) Lookup(english string) (text string, ok bool) {
	if l != nil {
		text = l.Phrases[english]
	}
	return cmp.Or(text, english), text != ""
}

var digits = regexp.MustCompile(`\d+`)

// Translate returns the translation of a text that has no placeholders, or the English if there is none.
// A # in a phrase stands for a number, so "Attempt #" translates "Attempt 2".
func (l *Language) Translate(english string) string {
	text, ok := l.Lookup(english)
	if ok || l == nil {
		return text
	}
	if text, ok = l.Lookup(digits.ReplaceAllString(english, "#")); ok {
		return strings.ReplaceAll(text, "#", digits.FindString(english))
	}
	return english
}

// Fold removes the differences of case, width and accents, which a phone's keyboard makes.
func Fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(strings.TrimSpace(text)))
}

// Word returns the English for one of the words in [Language.Words], in any language.
func Word(typed string) (english string, ok bool) {
	typed = Fold(typed)
	for _, l := range All() {
		for english, words := range l.Words {
			if typed == english || slices.ContainsFunc(words, func(word string) bool { return Fold(word) == typed }) {
				return english, true
			}
		}
	}
	return "", false
}
