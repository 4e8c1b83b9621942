// Package cell keeps what people wrote from running as a spreadsheet formula.
package cell

import (
	"regexp"
	"strings"
	"unicode"
)

var number = regexp.MustCompile(`^[-+]?[0-9]+([.,][0-9]+)?$`)

// Safe returns text as it may stand in a cell of a CSV or TSV file: with an
// apostrophe in front if a spreadsheet could take it for a formula. Plain
// numbers, negative ones too, are left alone.
func Safe(text string) string {
	// Spreadsheets skip spaces and invisible characters, and some read the
	// full-width signs as the plain ones.
	visible := strings.TrimLeftFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf)
	})
	if startsWith(text, "\t\r") || startsWith(visible, "=+-@＝＋－＠") && !number.MatchString(text) {
		return "'" + text
	}
	return text
}

func startsWith(text, anyOf string) bool { return strings.IndexAny(text, anyOf) == 0 }
