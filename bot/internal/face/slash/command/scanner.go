package command

import (
	"strings"
	"unicode"

	"github.com/agon-chat/agon/bot/internal/machinery/setting"
	"github.com/agon-chat/agon/internal/base/plaintext"
)

// A scanner reads a command line. It finds its way in the line with a
// phone's quotes and spaces straightened, but returns prose as it was typed.
type scanner struct {
	typed, plain []rune
	at           int
}

func newScanner(line string) *scanner {
	return &scanner{typed: []rune(line), plain: []rune(plaintext.Straighten(line))}
}

// more skips white space, and reports whether anything follows.
func (s *scanner) more() bool {
	s.at = s.skip(s.at, unicode.IsSpace)
	return s.at < len(s.plain)
}

// skip returns the first place from i on that does not match.
func (s *scanner) skip(i int, match func(rune) bool) int {
	for i < len(s.plain) && match(s.plain[i]) {
		i++
	}
	return i
}

// word takes a word, or the words between quotation marks.
func (s *scanner) word() string {
	if !s.more() {
		return ""
	}
	if text, ok := s.quoted(); ok {
		return text
	}
	start := s.at
	// A code fence may follow a word with no space between.
	s.at = s.skip(start+1, func(r rune) bool { return !unicode.IsSpace(r) && r != '`' })
	return string(s.plain[start:s.at])
}

// quoted takes the text between quotation marks, if it is at some and they
// close at the end of a word.
func (s *scanner) quoted() (string, bool) {
	if s.at >= len(s.plain) || !strings.ContainsRune("\"'`", s.plain[s.at]) {
		return "", false
	}
	for end := s.at + 1; end < len(s.plain); end++ {
		if s.plain[end] == s.plain[s.at] && (end+1 == len(s.plain) || unicode.IsSpace(s.plain[end+1])) {
			text := string(s.typed[s.at+1 : end])
			s.at = end + 1
			return text, true
		}
	}
	return "", false
}

// key returns the name, if the line goes on with "name=", and where its value starts.
func (s *scanner) key() (name string, value int) {
	end := s.skip(s.at, func(r rune) bool { return r < unicode.MaxASCII && unicode.IsLetter(r) || r == '_' || r == '-' })
	equals := s.skip(end, func(r rune) bool { return r == ' ' })
	if end == s.at || equals == len(s.plain) || s.plain[equals] != '=' {
		return "", 0
	}
	return setting.KeyName(string(s.plain[s.at:end])), equals + 1
}

// words takes words until the line ends or stop says that a key begins.
func (s *scanner) words(stop func(key string, tight bool) bool) string {
	s.more()
	if text, ok := s.quoted(); ok {
		return text
	}
	start := s.at
	for s.more() {
		// A value may itself start with "name=", unless a space comes first.
		if key, value := s.key(); key != "" && unicode.IsSpace(s.plain[s.at-1]) && stop(key, s.plain[value-2] != ' ') {
			break
		}
		s.at = s.skip(s.at, func(r rune) bool { return !unicode.IsSpace(r) })
	}
	return strings.TrimSpace(string(s.typed[start:s.at]))
}

// rest takes all that is left.
func (s *scanner) rest() string {
	s.more()
	text := string(s.typed[s.at:])
	s.at = len(s.typed)
	return strings.TrimSpace(text)
}
