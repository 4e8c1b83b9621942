package discord

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/agon-chat/agon/adapters/internal/layout"
	"github.com/agon-chat/agon/bot/chat"
)

// zeroWidthSpace breaks up markup that a backslash cannot escape.
const zeroWidthSpace = "\u200b"

var (
	escaper = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "~", `\~`, "`", "\\`", "|", `\|`, "[", `\[`, "]", `\]`, "<", `\<`, "://", `\://`)
	// opener matches what makes a line a heading, small print, a quote or a list.
	opener = regexp.MustCompile(`^([\s\pZ\x{feff}]*)(?:([#>+-])|(\d+)(\.))`)
	// address matches a link, without the punctuation that may follow it.
	address = regexp.MustCompile(`https?://(?:[\pL\pN_.~:/?#!$&+,;=%-]|\([\w.,%-]*\))*(?:[\pL\pN_/=#-]|\([\w.,%-]*\))`)

	linePrefixes = map[chat.BlockKind]string{chat.Heading: "### ", chat.Quote: "> ", chat.Note: "-# "}
	marks        = []struct {
		style chat.Style
		mark  string
	}{{chat.Italic, "*"}, {chat.Bold, "**"}, {chat.Strike, "~~"}}
)

// markup converts blocks to Discord's Markdown, with all their text literal.
func markup(blocks []chat.Block) string {
	var out strings.Builder
	var previous chat.BlockKind
	for _, b := range blocks {
		b = layout.Flat(b)
		text := formatBlock(b)
		if text == "" {
			continue
		}
		if out.Len() > 0 {
			out.WriteString(separator(previous, b.Kind))
		}
		out.WriteString(text)
		previous = b.Kind
	}
	return strings.TrimSpace(breakMentions(out.String()))
}

// breakMentions puts a zero-width space in each mention. Discord finds mentions before it reads
// escapes or code, and a mention can add a person to a private thread even if it does not ping. Each
// kind takes a separate pass, since they can overlap.
func breakMentions(text string) string {
	for _, mention := range []string{"<@", "@everyone", "@here"} {
		text = strings.ReplaceAll(text, mention, mention[:1]+zeroWidthSpace+mention[1:])
	}
	return text
}

// separator leaves a blank line, except in a list and where Discord leaves room itself.
func separator(above, below chat.BlockKind) string {
	roomy := func(kind chat.BlockKind) bool { return kind == chat.Heading || kind == chat.Listing }
	if roomy(above) || roomy(below) || below == chat.Item || below == chat.Milestone || below == chat.Note {
		return "\n"
	}
	return "\n\n"
}

func formatBlock(b chat.Block) string {
	if b.Kind == chat.Listing {
		return formatListing(b.Spans)
	}
	text := formatSpans(b.Spans)
	if strings.TrimSpace(text) == "" {
		return ""
	}
	lines := strings.Split(strings.Trim(text, "\n"), "\n")
	for i, line := range lines {
		if b.Kind == chat.Quote || strings.TrimSpace(line) != "" {
			lines[i] = linePrefixes[b.Kind] + line
		}
	}
	return strings.Join(lines, "\n")
}

func formatListing(spans []chat.Span) string {
	var text strings.Builder
	for _, s := range spans {
		text.WriteString(s.Text)
	}
	code := strings.TrimRight(clean(text.String()), "\n")
	if strings.TrimSpace(code) == "" {
		return ""
	}
	return "```\n" + separateBackticks(code) + "\n```"
}

func formatSpans(spans []chat.Span) string {
	var out strings.Builder
	marked := false // the output ends in a style's mark
	for _, s := range joinAlike(spans) {
		for i, line := range spanLines(s) {
			if i > 0 {
				out.WriteByte('\n')
				marked = false
			}
			if line == "" {
				continue
			}
			if marked && s.Style != 0 {
				out.WriteString(zeroWidthSpace) // otherwise * and * would read as **
			}
			out.WriteString(line)
			marked = s.Style != 0
		}
	}
	return out.String()
}

// joinAlike joins neighbours of one style, so that no link or list marker is
// put together from pieces that were escaped apart.
func joinAlike(spans []chat.Span) []chat.Span {
	isText := func(s chat.Span) bool { return s.Time.IsZero() && s.Channel == "" }
	var joined []chat.Span
	for _, s := range spans {
		last := len(joined) - 1
		switch {
		case isText(s) && clean(s.Text) == "":
		case last >= 0 && isText(s) && isText(joined[last]) && joined[last].Style == s.Style:
			joined[last].Text += s.Text
		default:
			joined = append(joined, s)
		}
	}
	return joined
}

// spanLines formats each line of a span separately, since no style may cross a line's prefix.
func spanLines(s chat.Span) []string {
	switch {
	case !s.Time.IsZero():
		return []string{styled(fmt.Sprintf("<t:%d:F>", s.Time.Unix()), s.Style)}
	case idNumber(s.Channel) != 0:
		return []string{styled("<#"+string(s.Channel)+">", s.Style)}
	}
	lines := strings.Split(clean(s.Text), "\n")
	for i, line := range lines {
		if s.Style&chat.Code != 0 {
			// Code takes no other style, whose closing mark could be inside it.
			lines[i] = inlineCode(line)
		} else {
			lines[i] = styled(escape(line), s.Style)
		}
	}
	return lines
}

// styled puts marks around text, inside the spaces at its ends.
func styled(text string, style chat.Style) string {
	core := strings.TrimSpace(text)
	if core == "" {
		return text
	}
	before, after, _ := strings.Cut(text, core)
	for _, m := range marks {
		if style&m.style != 0 {
			core = m.mark + core + m.mark
		}
	}
	return before + core + after
}

func inlineCode(line string) string {
	switch {
	case strings.TrimSpace(line) == "":
		return line
	case strings.Contains(line, "`"):
		return "`` " + separateBackticks(line) + " ``"
	}
	return "`" + line + "`"
}

func separateBackticks(code string) string {
	for strings.Contains(code, "``") {
		code = strings.ReplaceAll(code, "``", "`"+zeroWidthSpace+"`")
	}
	return code
}

// escape makes one line literal. A link stays a link, labelled with its own
// address, and without the preview that could pass for a milestone.
func escape(line string) string {
	var out strings.Builder
	done := 0
	for _, link := range address.FindAllStringIndex(line, -1) {
		out.WriteString(escaper.Replace(line[done:link[0]]) + "<" + line[link[0]:link[1]] + ">")
		done = link[1]
	}
	out.WriteString(escaper.Replace(line[done:]))
	return opener.ReplaceAllString(out.String(), `$1$3\$2$4`)
}

// clean turns every kind of line break into \n, and removes control characters and characters that
// reorder text.
func clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r', r == '\u2028', r == '\u2029', r == '\u0085':
			return '\n'
		case r == '\n', r == '\t':
			return r
		case unicode.IsControl(r), r >= '\u202a' && r <= '\u202e', r >= '\u2066' && r <= '\u2069':
			return -1
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
