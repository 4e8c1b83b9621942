package view

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/when"
)

// spans formats values as the package comment describes.
func spans(format string, values ...any) []chat.Span {
	if false {
		_ = fmt.Sprintf(format, values...) // has vet check each caller's format, and that it is a constant
	}
	var (
		out   []chat.Span
		style chat.Style
	)
	text := func(s string) { out = appendText(out, s, style) }
	for {
		i := strings.IndexAny(format, "*`%")
		if i < 0 {
			text(format)
			return out
		}
		text(format[:i])
		format = format[i:]
		n := 1
		switch {
		case format[0] == '`':
			style ^= chat.Code
		case format[0] == '*':
			style ^= chat.Bold
		case strings.HasPrefix(format, "%%"):
			text("%")
			n = 2
		default:
			n = min(len(format), len(format)-len(strings.TrimLeft(format[1:], "+-# .0123456789"))+1)
			value := values[:min(1, len(values))]
			out, values = appendValue(out, format[:n], value, style), values[len(value):]
		}
		format = format[n:]
	}
}

// appendValue adds a value as its verb has it, or fmt's complaint if there is none.
func appendValue(spans []chat.Span, verb string, value []any, style chat.Style) []chat.Span {
	if len(value) == 1 {
		if span, ok := value[0].(chat.Span); ok {
			span.Style |= style
			return append(spans, span)
		}
	}
	return appendText(spans, fmt.Sprintf(verb, value...), style)
}

// appendText adds text, to the last span if that is of the same style.
func appendText(spans []chat.Span, text string, style chat.Style) []chat.Span {
	if text == "" {
		return spans
	}
	if n := len(spans) - 1; n >= 0 && spans[n].Style == style && spans[n].Time.IsZero() && spans[n].Channel == "" {
		spans[n].Text += text
		return spans
	}
	return append(spans, chat.Span{Text: text, Style: style})
}

// Date shows a moment in the reader's zone, or failing that in the given one.
func Date(t time.Time, zone *time.Location) chat.Span {
	return chat.Span{Text: when.Format(t, zone), Time: t}
}

// Link shows a link to a channel, or failing that the text.
func Link(channel chat.ChannelID, text string) chat.Span {
	return chat.Span{Text: text, Channel: channel}
}

// Count says how many there are: "1 entry", "1,200 entries".
func Count[N ~int | ~int64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return Number(n) + " " + many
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
