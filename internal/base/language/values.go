package language

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/feature/plural"
	"golang.org/x/text/number"
)

// Format formats one value as fmt does, with the language's own digits and separators for a number.
func (l *Language) Format(verb string, value any) string {
	if l == nil {
		return fmt.Sprintf(verb, value)
	}
	if x, isFloat := value.(float64); isFloat && (verb == "%g" || verb == "%v") {
		return l.printer.Sprint(number.Decimal(x))
	}
	return l.printer.Sprintf(verb, value)
}

var formNames = map[plural.Form]string{plural.Zero: "zero", plural.One: "one", plural.Two: "two", plural.Few: "few", plural.Many: "many"}

// Count returns the format for so many of something, given its English names, and whether there is one.
func (l *Language) Count(n int, one, many string) (format string, ok bool) {
	if l == nil {
		return "", false
	}
	forms := l.Counts[one+"|"+many]
	format = cmp.Or(forms[formNames[plural.Cardinal.MatchPlural(l.tag, max(n, -n), 0, 0, 0, 0)]], forms["other"])
	return format, format != ""
}

// dates says how to write a date. They are in the file because x/text has no way to format one.
type dates struct {
	// Layout has {weekday}, {day}, {month}, {year} and {time}.
	Layout   string   `yaml:"layout"`
	Weekdays []string `yaml:"weekdays"` // from Sunday
	Months   []string `yaml:"months"`
}

// Date writes a moment, in its own zone. The language must not be English.
func (l *Language) Date(t time.Time) string {
	return strings.NewReplacer(
		"{weekday}", l.Dates.Weekdays[t.Weekday()], "{day}", strconv.Itoa(t.Day()), "{month}", l.Dates.Months[t.Month()-1],
		"{year}", strconv.Itoa(t.Year()), "{time}", t.Format("15:04 MST"),
	).Replace(l.Dates.Layout)
}
