package notation

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A scanner splits a text into words and punctuation. After its first error it acts as if the text had
// ended, so the parser can read on and check once.
type scanner struct {
	text       string
	token      string // in lower case; "" at the end of the text
	start, end int    // the token's offsets in text
	err        *Error
}

// next moves to the following token, and returns the previous token.
func (s *scanner) next() string {
	left := s.token
	rest := strings.TrimLeft(s.text[s.end:], " ")
	if strings.HasPrefix(rest, "#") {
		comment, _, _ := strings.Cut(rest, "\n")
		rest = rest[len(comment):]
	}
	size := len(rest) - len(strings.TrimLeftFunc(rest, isWordy))
	if size == 0 {
		_, size = utf8.DecodeRuneInString(rest)
	}
	s.start = len(s.text) - len(rest)
	s.end = s.start + size
	s.token = strings.ToLower(rest[:size])
	return left
}

func isWordy(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// peek returns the token after this one.
func (s *scanner) peek() string {
	ahead := *s
	ahead.next()
	return ahead.token
}

// take moves past the token if it is the given one.
func (s *scanner) take(token string) bool {
	if s.token != token {
		return false
	}
	s.next()
	return true
}

func (s *scanner) atRuleEnd() bool { return s.token == "" || s.token == "\n" || s.token == ";" }

// lineSoFar returns the part of the token's line that comes before it.
func (s *scanner) lineSoFar() string {
	return s.text[strings.LastIndexByte(s.text[:s.start], '\n')+1 : s.start]
}

// fail reports a mistake at the token.
func (s *scanner) fail(format string, args ...any) { s.failAt(s.start, format, args...) }

// failAt reports a mistake at an offset in the text.
func (s *scanner) failAt(offset int, format string, args ...any) {
	if s.err == nil {
		s.err = errorAt(s.text, offset, fmt.Sprintf(format, args...))
	}
	s.token, s.end = "", len(s.text)
}

// expected reports that the token is not what belongs here.
func (s *scanner) expected(what, advice string) {
	found := fmt.Sprintf("found %.30q", s.text[s.start:s.end])
	if s.atRuleEnd() {
		found = "the rule ends here"
	}
	s.fail("%s", strings.TrimSpace(fmt.Sprintf("Expected %s, but %s. %s", what, found, advice)))
}

// number reads a whole number from 0 to most, written after a prefix.
func (s *scanner) number(what, prefix string, most int) int {
	digits, ok := strings.CutPrefix(s.token, prefix)
	n, err := strconv.Atoi(digits)
	if !ok || err != nil || n > most {
		s.expected(fmt.Sprintf("%s from %s0 to %[2]s%d", what, prefix, most), "")
		return 0
	}
	s.next()
	return n
}
