package view

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// operators keeps a star or a tilde between two operands as text, as in 2*3*4,
// x**2 or 5~10. Markdown would take it for emphasis, and drop it.
type operators struct{}

func (operators) Trigger() []byte { return []byte("*~") }

func (operators) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, segment := block.PeekLine()
	rest := bytes.TrimLeft(line, string(line[:1]))
	run := len(line) - len(rest)
	before := block.PrecendingCharacter()
	after, _ := utf8.DecodeRune(bytes.TrimLeft(rest, "-−+.$€£"))
	if !isOperand(before, ")]%°") || !isOperand(after, "([√") {
		return nil
	}
	// A doubled mark may end bold text inside a word, or begin it in a script that has no spaces.
	if run > 1 && (pc.LastDelimiter() != nil || unicode.In(before, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)) {
		return nil
	}
	block.Advance(run)
	return ast.NewTextSegment(segment.WithStop(segment.Start + run))
}

func isOperand(r rune, marks string) bool {
	return unicode.In(r, unicode.Letter, unicode.Number) || strings.ContainsRune(marks, r)
}
