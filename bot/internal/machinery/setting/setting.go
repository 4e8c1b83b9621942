// Package setting reads settings as people type them, in a command, a form or the course file.
package setting

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/refusal"
)

// Values are settings by key, as a person typed them. An empty value asks for the key's default.
type Values map[string]string

var grouped = regexp.MustCompile(`^[0-9]{1,3}([,_ ][0-9]{3})+$`)

// ParseInt reads a whole number in a range, with or without separators
// between its thousands. Its error is a refusal at the key.
func ParseInt(key, text string, least, most int) (int, error) {
	digits := strings.TrimSpace(text)
	if grouped.MatchString(digits) {
		digits = strings.NewReplacer(",", "", "_", "", " ", "").Replace(digits)
	}
	n, err := strconv.Atoi(digits)
	if err != nil || n < least || n > most {
		return 0, refusal.Invalid("`%s` takes a whole number from %s to %s, not %q.", key, phrase.Number(least), phrase.Number(most), phrase.Shorten(text, 40)).At(key)
	}
	return n, nil
}

// A comma before three digits may separate thousands, so it is no decimal mark.
var decimal = regexp.MustCompile(`^[0-9]{1,9}(\.[0-9]{1,9}|,[0-9]{1,2})?$`)

// ParseDecimal reads a number with no sign, such as 87.5 or 87,5.
func ParseDecimal(text string) (float64, bool) {
	text = strings.TrimSpace(text)
	n, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return n, decimal.MatchString(text)
}

// ParseBool reads yes or no. Its error is a refusal at the key.
func ParseBool(key, text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "yes", "y", "true", "on":
		return true, nil
	case "no", "n", "false", "off":
		return false, nil
	}
	return false, refusal.Invalid("`%s` takes yes or no, not %q.", key, phrase.Shorten(text, 40)).At(key)
}

// ParseChoice reads one of some words, in any letter case. Its error is a
// refusal at the key.
func ParseChoice[S ~string](key, text string, choices ...S) (S, error) {
	word := S(strings.ToLower(strings.TrimSpace(text)))
	if !slices.Contains(choices, word) {
		return "", refusal.Invalid("`%s` cannot be %q. %s", key, phrase.Shorten(text, 40), phrase.Hint(text, choices)).At(key)
	}
	return word, nil
}

// Unset reports whether a value asks for there to be none, as of a date or a limit.
func Unset(text string) bool {
	return slices.Contains([]string{"", "none", "never", "off"}, strings.ToLower(strings.TrimSpace(text)))
}

// KeyName returns a key as it is declared, however it was typed.
func KeyName(typed string) string {
	return strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(strings.TrimSpace(typed)))
}
