package session

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/agon-chat/agon/internal/base/language"
	"github.com/agon-chat/agon/internal/base/plaintext"
)

// fold removes the differences of case and form that a model makes in copying.
func fold(text string) string {
	return cases.Fold().String(norm.NFKC.String(plaintext.Straighten(text)))
}

func inWord(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) }

// words splits folded text. Where a script puts no spaces between words, two
// characters count as one.
func words(text string) []string {
	var list []string
	for word := range strings.FieldsFuncSeq(fold(text), func(r rune) bool { return !inWord(r) }) {
		if !strings.ContainsFunc(word, unspaced) {
			list = append(list, word)
			continue
		}
		for pair := range slices.Chunk([]rune(word), 2) {
			list = append(list, string(pair))
		}
	}
	return list
}

func unspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// A quote needs this much to be evidence: "I" or "of the" is in any message.
const (
	leastQuoteWords = 2
	leastQuoteBytes = 8
)

// token matches a number with its sign, point and percent sign, or any other
// letter, digit or symbol. What lies between tokens is spacing and punctuation.
var token = regexp.MustCompile(`(?:\B-)?\d+(?:\.\d+)?%?|[\pL\pM\pN\pS]`)

// squeeze drops a text's spacing, punctuation and chat emphasis. It also
// returns the offsets in the result at which no word is cut in two.
func squeeze(text string) (squeezed string, boundaries map[int]bool) {
	text = strings.NewReplacer("'", "", "`", "", "~", "").Replace(fold(text))
	var b strings.Builder
	boundaries = map[int]bool{}
	joined := func(r rune) bool { return inWord(r) && !unspaced(r) }
	for _, at := range token.FindAllStringIndex(text, -1) {
		before, _ := utf8.DecodeLastRuneInString(text[:at[0]])
		first, _ := utf8.DecodeRuneInString(text[at[0]:])
		boundaries[b.Len()] = !joined(before) || !joined(first)
		b.WriteString(text[at[0]:at[1]])
	}
	boundaries[b.Len()] = true
	return b.String(), boundaries
}

// quotes reports whether quote is a real piece of what was said, or all of it:
// the same words in the same order, however they are punctuated.
func quotes(quote, said string) bool {
	piece, _ := squeeze(quote)
	whole, boundaries := squeeze(said)
	if piece == "" || piece != whole && (len(words(quote)) < leastQuoteWords || len(piece) < leastQuoteBytes) {
		return false
	}
	for start, isBoundary := range boundaries {
		if isBoundary && strings.HasPrefix(whole[start:], piece) && boundaries[start+len(piece)] {
			return true
		}
	}
	return false
}

// verifiedQuote returns a model's quote if it is from one of the turns, and otherwise "".
func verifiedQuote(quote string, turns []string) string {
	quote = cleanText(quote)
	if slices.ContainsFunc(turns, func(turn string) bool { return quotes(quote, turn) }) {
		return quote
	}
	return ""
}

// label matches either label of a revision in its usual wordings, in any of Agon's languages, with the
// colon, question mark or dash that follows. Its group is set for "what changed".
var label = sync.OnceValue(func() *regexp.Regexp {
	changed := `(?:what(?:'s| (?:i|we|has|was|is|did|have|ve|'ve))* |i )?chang(?:ed|es|e)`
	why := `why(?: (?:i|it|did|was|changed?|this|so))*|because|reasons?`
	for _, l := range language.All() {
		for _, wording := range l.Changed {
			changed += "|" + regexp.QuoteMeta(language.Fold(fold(wording)))
		}
		for _, wording := range l.Why {
			why += "|" + regexp.QuoteMeta(language.Fold(fold(wording)))
		}
	}
	return regexp.MustCompile(strings.ReplaceAll(`(?:^|[^\pL\pN]|\p{Han})(?:(`+changed+`)|`+why+`) (?:[:?=]|[-–—]+\s)`, " ", "[\\s*_~`]*"))
})

// labelsByLanguage tells a model how to ask for the labels in each language.
func labelsByLanguage() string {
	var pairs []string
	for _, l := range language.All() {
		pairs = append(pairs, fmt.Sprintf(`in %s "%s:" and "%s:"`, l.EnglishName, l.Changed[0], l.Why[0]))
	}
	return strings.Join(pairs, ", ")
}

// hasLabels reports whether a revision has both its labels, in either order,
// each with something after it.
func hasLabels(said string) bool {
	// The space lets one label begin right where another ends.
	said = strings.NewReplacer(":", ": ", "?", "? ").Replace(language.Fold(fold(said)))
	var what, why bool
	found := label().FindAllStringSubmatchIndex(said, -1)
	for i, at := range found {
		end := len(said)
		if i+1 < len(found) {
			end = found[i+1][0]
		}
		if strings.ContainsFunc(said[at[1]:end], inWord) {
			isWhy := at[2] < 0
			what, why = what || !isWhy, why || isWhy
		}
	}
	return what && why
}

// How many words in a row are taken for a repetition. Fair feedback shares
// short phrases with the criteria, and a few words give little away.
const (
	themeRun    = 4
	secretRun   = 7
	leastSecret = 4
)

// repeatsTheme reports whether plain has a run of the theme's words, or all
// of a short theme, that the judge could not have read in known anyway.
func repeatsTheme(plain, theme, known string) bool { return repeats(plain, theme, known, themeRun) }

func repeats(text, secret, known string, run int) bool {
	secretWords := words(secret)
	run = min(run, len(secretWords))
	gap := " "
	if strings.ContainsFunc(secret, unspaced) {
		gap = ""
	}
	join := func(list []string) string { return gap + strings.Join(list, gap) + gap }
	text = join(words(text))
	// computed only if needed, since known may hold long readings
	knownWords := sync.OnceValue(func() string { return join(words(known)) })
	for i := 0; run > 0 && i+run <= len(secretWords); i++ {
		if phrase := join(secretWords[i : i+run]); strings.Contains(text, phrase) && !strings.Contains(knownWords(), phrase) {
			return true
		}
	}
	return false
}

var sentence = regexp.MustCompile(`[^.!?。！？\n]+[.!?。！？]*`)

// withoutSecret blanks each sentence of a judge's that quotes a secret, such as the
// criteria. The judge is told not to, but a student may ask it to, and reads its answer.
func withoutSecret(text, secret, known string) string {
	secrets := slices.DeleteFunc(sentence.FindAllString(secret, -1), func(s string) bool { return len(words(s)) < leastSecret })
	return sentence.ReplaceAllStringFunc(text, func(said string) string {
		if slices.ContainsFunc(secrets, func(secret string) bool { return repeats(said, secret, known, secretRun) }) {
			return said[:len(said)-len(strings.TrimLeft(said, " "))] + "[…]"
		}
		return said
	})
}
