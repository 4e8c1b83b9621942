package console

import (
	"cmp"
	"io"
	"os"
	"regexp"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"github.com/agon-chat/agon/adapters/internal/layout"
	"github.com/agon-chat/agon/bot/chat"
)

// A page formats messages as lines of text.
type page struct {
	width  int  // the column at which lines wrap, or 0 for no wrapping
	styled bool // use a terminal's bold and colours
}

const (
	margin    = 4 // a message's indent, and as much on the right
	widest    = 80 - margin
	narrowest = 20
)

// widthFor returns the width that fits out as it now is, if it is a terminal.
func widthFor(out io.Writer) int {
	if f, ok := out.(*os.File); ok {
		if columns, _, err := term.GetSize(int(f.Fd())); err == nil && columns > 0 {
			return min(max(columns-margin, narrowest), widest)
		}
	}
	return widest
}

const milestoneMark = "✓ "

// An attribute is a terminal's code for a style.
type attribute string

const (
	bold   attribute = "1"
	dim    attribute = "2"
	italic attribute = "3"
	strike attribute = "9"
	green  attribute = "32"
	yellow attribute = "33"
	cyan   attribute = "36"
)

func (p page) style(a attribute, words string) string {
	if !p.styled || words == "" {
		return words
	}
	return "\x1b[" + string(a) + "m" + words + "\x1b[0m"
}

var styleCode = regexp.MustCompile("\x1b\\[[0-9]+m")

func widthOf(words string) int { return uniseg.StringWidth(styleCode.ReplaceAllString(words, "")) }

// clean takes out what could move the cursor or reorder a line.
func clean(words string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, words)
}

func (p page) lines(blocks []chat.Block) []string {
	var lines []string
	for _, b := range blocks {
		if b.Table != nil {
			lines = append(lines, layout.Table(*b.Table, cmp.Or(p.width, widest))...)
			continue
		}
		for line := range strings.SplitSeq(p.spans(b.Spans), "\n") {
			lines = append(lines, p.formatLine(b.Kind, line)...)
		}
	}
	return lines
}

// formatLine formats one line of a block.
func (p page) formatLine(kind chat.BlockKind, line string) []string {
	if bare := strings.TrimSpace(styleCode.ReplaceAllString(line, "")); strings.HasPrefix(bare, "✓") {
		line = strings.Replace(line, "✓", "√", 1) // only a milestone may start with ✓
	}
	switch kind {
	case chat.Listing:
		return []string{line}
	case chat.Quote:
		return p.fold("> "+line, "> ")
	case chat.Item:
		return p.fold(line, "  ")
	case chat.Heading:
		return p.fold(p.style(bold, line), "")
	case chat.Note:
		return p.fold(p.style(dim, line), "")
	case chat.Milestone:
		return p.fold(p.style(green, milestoneMark+line), "  ")
	}
	return p.fold(line, "")
}

var attributes = []struct {
	style chat.Style
	attribute
}{{chat.Bold, bold}, {chat.Italic, italic}, {chat.Strike, strike}, {chat.Code, yellow}}

func (p page) spans(spans []chat.Span) string {
	var b strings.Builder
	for _, s := range spans {
		words := clean(s.Text)
		if s.Channel != "" && s.Channel[0] != '@' {
			words = "#" + clean(string(s.Channel))
		}
		for _, a := range attributes {
			if s.Style&a.style != 0 {
				words = p.style(a.attribute, words)
			}
		}
		b.WriteString(words)
	}
	return b.String()
}

func (p page) buttons(labels []string) []string {
	if len(labels) == 0 {
		return nil
	}
	words := make([]string, len(labels))
	for i, label := range labels {
		words[i] = p.style(cyan, "["+layout.Line(label)+"]")
	}
	return p.join(words, "")
}

// fold breaks a line between words, and starts each later part with indent.
func (p page) fold(line, indent string) []string {
	if p.width == 0 {
		return []string{line}
	}
	return p.join(strings.Split(line, " "), indent)
}

func (p page) join(words []string, indent string) []string {
	lines := []string{words[0]}
	for _, word := range words[1:] {
		if last := &lines[len(lines)-1]; widthOf(*last)+1+widthOf(word) <= p.width || strings.HasPrefix(word, "✓") {
			*last += " " + word
		} else {
			lines = append(lines, indent+word)
		}
	}
	return lines
}
