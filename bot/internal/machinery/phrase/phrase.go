// Package phrase holds sentences until it is known who reads them.
//
// A phrase is made as fmt makes text, from a format and values, with one
// addition: in the format, and only there, *stars* make bold and `backticks`
// make code. Values are always literal, so nothing that a person wrote is ever markup.
//
// The English format is the phrase's key in each language's file, where a
// translation may take the values in another order, as in %[2]s. So write a whole
// sentence as one format, and never join sentences from pieces.
package phrase

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/internal/base/language"
)

// A Phrase is a format with its values. A value may be a [Time], a [Word], a [Duration], a [Decimal], a [chat.Span] or another Phrase.
type Phrase struct {
	format string
	values []any
	count  *count // set for a [Count]
}

// New makes a Phrase.
func New(format string, values ...any) Phrase {
	if false {
		_ = fmt.Sprintf(format, values...) // has vet check each caller's format, and that it is a constant
	}
	return Phrase{format: format, values: values}
}

// String returns the phrase in English, without styles.
func (p Phrase) String() string { return Text(p.Render(nil)) }

// Render returns the phrase in a reader's language. One that has no translation is wholly in English, its values too.
func (p Phrase) Render(l *language.Language) []chat.Span { return p.appendTo(nil, l, 0) }

// IsIn reports whether a language has a translation of the phrase or, if that only arranges other phrases, of the first.
func (p Phrase) IsIn(l *language.Language) bool {
	_, translated := p.formatIn(l)
	if l == nil || translated || !wordless.MatchString(p.format) {
		return l == nil || translated
	}
	for _, value := range p.values {
		if inner, isPhrase := value.(Phrase); isPhrase {
			return inner.IsIn(l)
		}
	}
	return true
}

func (p Phrase) formatIn(l *language.Language) (format string, translated bool) {
	if p.count == nil {
		return l.Lookup(p.format)
	}
	format, translated = l.Count(p.count.n, p.count.one, p.count.many)
	return cmp.Or(format, p.format), translated
}

// verb matches a placeholder. Its groups are the number of its value, if it has one, and the rest.
var verb = regexp.MustCompile(`^%(?:\[(\d)\])?([-+# .\d]*.?)`)

// wordless matches a format that only arranges its values, such as "%s · %s".
var wordless = regexp.MustCompile(`^(?:%[-+# .\d]*.|\PL)*$`)

func (p Phrase) appendTo(out []chat.Span, l *language.Language, style chat.Style) []chat.Span {
	format, translated := p.formatIn(l)
	if l != nil && !translated && !wordless.MatchString(format) {
		l = nil
	}
	for next := 0; ; {
		i := strings.IndexAny(format, "*`%")
		if i < 0 {
			return AppendText(out, format, style)
		}
		out = AppendText(out, format[:i], style)
		format = format[i:]
		length := 1
		switch {
		case format[0] == '`':
			style ^= chat.Code
		case format[0] == '*':
			style ^= chat.Bold
		case strings.HasPrefix(format, "%%"):
			out = AppendText(out, "%", style)
			length = 2
		default:
			match := verb.FindStringSubmatch(format)
			length = len(match[0])
			if number, err := strconv.Atoi(match[1]); err == nil {
				next = max(number-1, 0)
			}
			if next < len(p.values) {
				out = appendValue(out, l, "%"+match[2], p.values[next], style)
			} else {
				out = AppendText(out, "%!"+match[2]+"(MISSING)", style)
			}
			next++
		}
		format = format[length:]
	}
}

func appendValue(spans []chat.Span, l *language.Language, verb string, value any, style chat.Style) []chat.Span {
	switch v := value.(type) {
	case Phrase:
		return v.appendTo(spans, l, style)
	case Time:
		return append(spans, chat.Span{Text: v.in(l), Time: v.at, Style: style})
	case interface {
		in(*language.Language) string
	}:
		return AppendText(spans, v.in(l), style)
	case chat.Span:
		v.Style |= style
		if v.Channel != "" { // its text stands in for a link
			v.Text = l.Translate(v.Text)
		}
		return append(spans, v)
	}
	return AppendText(spans, l.Format(verb, value), style)
}

// AppendText adds literal text, to the last span if that is of the same style.
func AppendText(spans []chat.Span, text string, style chat.Style) []chat.Span {
	if text == "" {
		return spans
	}
	if n := len(spans) - 1; n >= 0 && spans[n].Style == style && spans[n].Time.IsZero() && spans[n].Channel == "" {
		spans[n].Text += text
		return spans
	}
	return append(spans, chat.Span{Text: text, Style: style})
}

// Text returns spans without their styles.
func Text(spans []chat.Span) string {
	var b strings.Builder
	for _, s := range spans {
		b.WriteString(s.Text)
	}
	return b.String()
}
