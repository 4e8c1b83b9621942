package command

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/spell"
)

// Settings are values by key, as a person typed them in a command, a form or
// the course file. An empty value asks for the key's default.
type Settings map[string]string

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
		return 0, view.Refuse("`%s` takes a whole number from %s to %s, not %q.", key, view.Number(least), view.Number(most), view.Shorten(text, 40)).At(key)
	}
	return n, nil
}

// ParseBool reads yes or no. Its error is a refusal at the key.
func ParseBool(key, text string) (bool, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "yes", "y", "true", "on":
		return true, nil
	case "no", "n", "false", "off":
		return false, nil
	}
	return false, view.Refuse("`%s` takes yes or no, not %q.", key, view.Shorten(text, 40)).At(key)
}

// ParseChoice reads one of some words, in any letter case. Its error is a
// refusal at the key.
func ParseChoice[S ~string](key, text string, choices ...S) (S, error) {
	word := S(strings.ToLower(strings.TrimSpace(text)))
	if !slices.Contains(choices, word) {
		return "", view.Refuse("`%s` cannot be %q. %s", key, view.Shorten(text, 40), spell.Hint(text, choices)).At(key)
	}
	return word, nil
}

// Unset reports whether a value asks for there to be none, as of a date or a limit.
func Unset(text string) bool {
	return slices.Contains([]string{"", "none", "never", "off"}, strings.ToLower(strings.TrimSpace(text)))
}

// Invalid makes a refusal at a key from an error that is fit to show, such
// as those of package when.
func Invalid(key string, err error) error {
	if r, ok := errors.AsType[*view.Refusal](err); ok {
		return r.At(key)
	}
	return view.Refuse("`%s`: %s", key, err).At(key)
}
