package notation

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An Error is a mistake at one place in a program's file.
type Error struct {
	Line, Column int    // from 1, in characters
	Message      string // what is wrong and how to mend it, in whole sentences
	// Excerpt is two lines for a fixed-width font: the offending text, and a
	// caret under the place.
	Excerpt string
}

// Error returns the place and the message, then the excerpt on its own lines.
func (e *Error) Error() string {
	return fmt.Sprintf("Line %d, column %d: %s\n%s", e.Line, e.Column, e.Message, e.Excerpt)
}

// errorAt returns an error at a byte offset of text.
func errorAt(text string, offset int, message string) *Error {
	start := strings.LastIndexByte(text[:offset], '\n') + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	column := utf8.RuneCountInString(text[start:offset])
	return &Error{
		Line:    strings.Count(text[:start], "\n") + 1,
		Column:  column + 1,
		Message: message,
		Excerpt: excerpt([]rune(line), column),
	}
}

// excerpt returns part of a line, and a caret under position at. It is narrow enough not to wrap on a
// phone, which would move the caret.
func excerpt(line []rune, at int) string {
	const width, lead = 38, 24
	from := max(0, min(at-lead, len(line)-width))
	to := min(len(line), from+width)
	shown := line[from:to]
	for i, r := range shown {
		if !unicode.IsPrint(r) {
			shown[i] = ' '
		}
	}
	if from > 0 {
		shown[0] = '…'
	}
	if to < len(line) {
		shown[len(shown)-1] = '…'
	}
	return strings.TrimRight(string(shown), " ") + "\n" + strings.Repeat(" ", at-from) + "^"
}
