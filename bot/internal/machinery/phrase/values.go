package phrase

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/internal/machinery/when"
	"github.com/agon-chat/agon/internal/base/language"
	"github.com/agon-chat/agon/internal/base/spell"
)

// A Time is a moment as a value of a phrase.
type Time struct {
	at   time.Time
	zone *time.Location
}

// Date shows a moment in the reader's zone, or failing that in the given one.
func Date(t time.Time, zone *time.Location) Time { return Time{t, zone} }

func (t Time) String() string { return when.Format(t.at, t.zone) }

func (t Time) in(l *language.Language) string {
	if l == nil {
		return t.String()
	}
	return l.Date(t.at.In(t.zone))
}

// A Word is a text of Agon's own that is not written where it is used, such as a status's label. It is translated, and is never markup.
type Word string

func (w Word) in(l *language.Language) string { return l.Translate(string(w)) }

// A Duration is a length of time as a value of a phrase.
type Duration time.Duration

func (d Duration) String() string { return when.FormatDuration(time.Duration(d)) }

func (d Duration) in(l *language.Language) string {
	var parts []string
	for amount := range slices.Chunk(strings.Fields(d.String()), 2) {
		parts = append(parts, l.Translate(strings.Join(amount, " ")))
	}
	return strings.Join(parts, " ")
}

// A Decimal is a number that is shown to two places at most, with its thousands grouped.
type Decimal float64

func (d Decimal) String() string { return d.in(nil) }

func (d Decimal) in(l *language.Language) string {
	rounded := math.Round(float64(d)*100) / 100
	if l != nil {
		return l.Format("%g", rounded)
	}
	if rounded == math.Trunc(rounded) {
		return Number(int64(rounded))
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

type count struct {
	n         int
	one, many string
}

// Count says how many there are: "1 entry", "1,200 entries".
func Count[N ~int | ~int64](n N, one, many string) Phrase {
	p := Phrase{"%s " + many, []any{Decimal(n)}, &count{int(n), one, many}}
	if n == 1 {
		p.format = "%s " + one
	}
	return p
}

// Join puts a separator, such as " · ", between phrases.
func Join(separator string, phrases ...Phrase) Phrase {
	var joined Phrase
	for _, p := range phrases {
		joined.format += separator + "%s"
		joined.values = append(joined.values, p)
	}
	joined.format = strings.TrimPrefix(joined.format, separator)
	return joined
}

// Hint is a sentence to follow a refusal of typed: the nearest known word if there is one, else all of them.
func Hint[S ~string](typed string, known []S) Phrase {
	if word, ok := spell.Nearest(typed, known); ok {
		return New("Did you mean %q?", string(word))
	}
	return New("Use %s.", spell.List(known, "or"))
}

// Number groups digits in threes.
func Number[N ~int | ~int64 | ~uint64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Size shows a limit in bytes as the docs do: "256 KiB", "5 MiB".
func Size(bytes int64) string {
	if bytes >= 1<<20 {
		return fmt.Sprintf("%d MiB", bytes>>20)
	}
	return fmt.Sprintf("%d KiB", bytes>>10)
}

// Shorten puts text on one line of at most limit characters.
func Shorten(text string, limit int) string {
	text = strings.Join(strings.Fields(text), " ")
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return strings.TrimSpace(string([]rune(text)[:limit-1])) + "…"
}

// Few lists the first few names, each shortened, and says how many more there are.
func Few(names []string) Phrase {
	const most = 8
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, Shorten(name, 60))
	}
	if len(names) > most {
		return New("%s and %s more", strings.Join(shown, ", "), Number(len(names)-most))
	}
	return New("%s", spell.List(shown, "and"))
}
