// Package phrase holds sentences until it is known who reads them.
//
// A phrase is made as fmt makes text, from a format and values, with one
// addition: in the format, and only there, *stars* make bold and `backticks`
// make code. Values are always literal, so nothing that a person wrote is ever markup.
//
// The English format is the phrase's key in a [Catalog]. So write a whole
// sentence as one format, and never join sentences from pieces.
package phrase

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agon-chat/agon/bot/chat"
)

// A Phrase is a format with its values. A value may be a [Time], a [chat.Span] or another Phrase.
type Phrase struct {
	format string
	values []any
}

// New makes a Phrase.
func New(format string, values ...any) Phrase {
	if false {
		_ = fmt.Sprintf(format, values...) // has vet check each caller's format, and that it is a constant
	}
	return Phrase{format, values}
}

// A Catalog maps English formats to those of one language. The nil Catalog is English.
type Catalog map[string]string

// Translate returns the catalog's form of some English, or the English if it has none.
func (c Catalog) Translate(english string) string { return cmp.Or(c[english], english) }

// String returns the phrase in English, without styles.
func (p Phrase) String() string { return Text(p.Render(nil)) }

// Render returns the phrase in a reader's language.
func (p Phrase) Render(c Catalog) []chat.Span { return p.appendTo(nil, c, 0) }

func (p Phrase) appendTo(out []chat.Span, c Catalog, style chat.Style) []chat.Span {
	format, values := c.Translate(p.format), p.values
	for {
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
			length = min(len(format), len(format)-len(strings.TrimLeft(format[1:], "+-# .0123456789"))+1)
			value := values[:min(1, len(values))]
			out = appendValue(out, c, format[:length], value, style)
			values = values[len(value):]
		}
		format = format[length:]
	}
}

// appendValue adds a value as its verb has it, or fmt's complaint if there is none.
func appendValue(spans []chat.Span, c Catalog, verb string, value []any, style chat.Style) []chat.Span {
	if len(value) == 1 {
		switch v := value[0].(type) {
		case Phrase:
			return v.appendTo(spans, c, style)
		case Time:
			return append(spans, chat.Span{Text: v.String(), Time: v.at, Style: style})
		case chat.Span:
			v.Style |= style
			return append(spans, v)
		}
	}
	return AppendText(spans, fmt.Sprintf(verb, value...), style)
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
