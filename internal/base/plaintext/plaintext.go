// Package plaintext reads text as people really save and paste it.
package plaintext

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Encoding guesses how data is encoded, from its bytes alone. The result
// also encodes text back in the same way, byte-order mark included.
func Encoding(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte{0xEF, 0xBB, 0xBF}):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte{0xFF, 0xFE}):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte{0xFE, 0xFF}):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case len(data) >= 4 && data[0] != 0 && data[1] == 0 && data[3] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case len(data) >= 4 && data[1] != 0 && data[0] == 0 && data[2] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case utf8.Valid(data):
		return unicode.UTF8
	}
	return charmap.Windows1252
}

// Decode returns data as UTF-8 with "\n" line ends and no byte-order mark.
func Decode(data []byte) string {
	// These decoders never fail: they replace what they cannot read.
	decoded, _ := Encoding(data).NewDecoder().Bytes(data)
	text := strings.TrimLeft(string(decoded), "\ufeff")
	for _, end := range []string{"\r\r\n", "\r\n", "\r"} {
		text = strings.ReplaceAll(text, end, "\n") // unlike a Replacer, it copies only if it must
	}
	return text
}

// Straighten undoes what phones and word processors do to typed text: curly
// quotes, long dashes and unusual spaces become their plain forms. Each
// character stays one character, so lines and columns keep their numbers.
func Straighten(text string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '“', '”', '„', '‟', '«', '»':
			return '"'
		case '‘', '’', '‚', '‛':
			return '\''
		case '‐', '‑', '‒', '–', '—', '−':
			return '-'
		case '\u00a0', '\u2002', '\u2003', '\u2007', '\u2009', '\u200b', '\u202f', '\u3000', '\ufeff':
			return ' '
		}
		return r
	}, text)
}

// Unfence blanks the backticks of a Markdown code fence or code span around
// text, with the fence's language. Lines and columns keep their numbers.
func Unfence(text string) string {
	body := strings.TrimSpace(text)
	ticks := len(body) - len(strings.TrimLeft(body, "`"))
	if ticks == 0 || len(body) < 2*ticks || !strings.HasSuffix(body, body[:ticks]) {
		return text
	}
	inner := body[ticks : len(body)-ticks]
	if language, rest, ok := strings.Cut(inner, "\n"); ok && isLanguage(language) {
		inner = strings.Repeat(" ", len(language)) + "\n" + rest
	}
	return text[:strings.Index(text, "`")] + strings.Repeat(" ", ticks) + inner
}

func isLanguage(word string) bool {
	return strings.Trim(strings.ToLower(word), "abcdefghijklmnopqrstuvwxyz0123456789 ") == "" &&
		len(strings.Fields(word)) == 1
}
