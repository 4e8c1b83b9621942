// Package spell finds what a person probably meant to type.
package spell

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// longest bounds the work spent on text that cannot be a mistyped word.
const longest = 100

// Nearest returns the known word closest to typed, ignoring letter case, or false if none is close
// enough to be a typo.
func Nearest[S ~string](typed string, known []S) (S, bool) {
	var best S
	if typed == "" || len(typed) > longest {
		return best, false
	}
	typed = strings.ToLower(typed)
	limit := 1 + min(2, utf8.RuneCountInString(typed)/4)
	least := limit + 1
	for _, word := range known {
		lower := strings.ToLower(string(word))
		d := levenshtein.ComputeDistance(typed, lower)
		if len(typed) >= 3 && strings.HasPrefix(lower, typed) {
			d = min(d, limit)
		}
		if d < least {
			best, least = word, d
		}
	}
	return best, least <= limit
}

// Hint returns a sentence to put after a refusal of typed: the nearest
// known word if there is one, else all of them.
func Hint[S ~string](typed string, known []S) string {
	if word, ok := Nearest(typed, known); ok {
		return fmt.Sprintf("Did you mean %q?", string(word))
	}
	return "Use " + List(known, "or") + "."
}

// List joins words as a sentence would: "a, b or c".
func List[S ~string](words []S, conjunction string) string {
	var b strings.Builder
	for i, word := range words {
		switch {
		case i == 0:
		case i == len(words)-1:
			b.WriteString(" " + conjunction + " ")
		default:
			b.WriteString(", ")
		}
		b.WriteString(string(word))
	}
	return b.String()
}
