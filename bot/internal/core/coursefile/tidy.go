package coursefile

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/internal/base/plaintext"
)

// isProse reports whether a key's value is for reading, and so keeps its own
// curly quotes and dashes.
func isProse(key string) bool {
	return slices.Contains([]string{"title", "description", "scenario", "constraints", "goal", "criteria", "theme"}, key)
}

// foldKey makes one key of "Time limit", "time-limit" and "time_limit".
func foldKey(key string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(plaintext.Straighten(key)), "-", " ")), "_")
}

// A tidier makes valid YAML of what was meant as such, keeping each line's
// number. It follows just enough of the syntax to tell keys from prose.
type tidier struct {
	tab   int // the columns between tab stops
	width int // that the tabs so far may take, for which the parser pays
	Mistakes
	notes Remarks

	// The value under way, which lines indented past its key continue.
	key    string
	start  int // its line
	column int
	style  style
	margin int // of a block's text, once its first line has shown it
}

type style int

const (
	noValue style = iota
	awaited       // prose that starts on a later line
	plain         // prose that YAML ends at ": " or " #"
	block         // after | or >
	other
)

func (t *tidier) tidy(text string) string {
	var b strings.Builder
	n := 0
	for line := range strings.SplitSeq(unfence(text), "\n") {
		n++
		b.WriteString(t.line(n, line))
		b.WriteByte('\n')
		if t.width += strings.Count(line, "\t") * t.tab; t.width > Limit {
			t.add(n, "With its tabs written out as spaces, the file is too large.")
			break
		}
	}
	return b.String()
}

// unfence also serves a file that starts on the line of its fence.
func unfence(text string) string {
	bare := plaintext.Unfence(text)
	if bare == text {
		return text
	}
	start := strings.Index(text, "`")
	return text[:start] + strings.TrimLeft(bare[start:], " ")
}

var keyed = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9_ -]{0,30}?)[\t\p{Zs}]*:[\t\p{Zs}]*`)

func (t *tidier) line(n int, line string) string {
	column, rest := t.indent(0, line)
	if strings.TrimSpace(rest) == "" {
		return ""
	}
	listed := t.style == awaited && column == t.column && strings.HasPrefix(rest, "- ")
	if t.style != noValue && (column > t.column || listed) {
		t.continueValue(n, column, rest)
		return strings.Repeat(" ", column) + strings.TrimRight(rest, " \t")
	}
	if rest[0] == '#' && t.style != block {
		return ""
	}
	t.style, t.margin = noValue, 0
	lead := strings.Repeat(" ", column)
	if bullet, size := utf8.DecodeRuneInString(rest); bullet == '•' || plaintext.Straighten(string(bullet)) == "-" {
		if next, item := t.indent(column+1, rest[size:]); next > column+1 {
			lead, column, rest = lead+"-"+strings.Repeat(" ", next-column-1), next, item
		}
	}
	match := keyed.FindStringSubmatch(rest)
	if match == nil {
		return lead + rest
	}
	t.key, t.start, t.column = foldKey(match[1]), n, column
	return lead + match[1] + ": " + t.startValue(n, strings.TrimSpace(rest[len(match[0]):]))
}

// indent skips white space of every kind, but not that which is part of a block's text.
func (t *tidier) indent(column int, line string) (int, string) {
	for i, r := range line {
		switch {
		case t.margin > 0 && column >= t.margin:
			return column, line[i:]
		case r == '\t':
			column += t.tab - column%t.tab
		case r == '\u200b' || r == '\ufeff':
		case r == ' ' || plaintext.Straighten(string(r)) == " ":
			column++
		default:
			return column, line[i:]
		}
	}
	return column, ""
}

var (
	anchored = regexp.MustCompile(`^&\S+\s*`)
	curly    = regexp.MustCompile(`^(?:[“”„]([^“”„"]*)[“”"]|"([^“”„"]*)[“”]|[‘’‚]([^‘‚]*)[‘’])([\t\p{Zs}]+#.*)?$`)
)

func (t *tidier) startValue(n int, value string) string {
	straight := strings.HasPrefix(value, `"`) && strings.Count(value, `"`) > 1
	if m := curly.FindStringSubmatch(value); m != nil && !straight {
		value = "'" + strings.ReplaceAll(m[1]+m[2]+m[3], "'", "''") + "'"
	}
	bare := anchored.ReplaceAllString(value, "")
	switch empty := bare == "" || bare == "#" || strings.HasPrefix(bare, "# "); {
	case empty && isProse(t.key):
		t.style = awaited
	case empty: // a list or a mapping may follow
	case bare[0] == '|' || bare[0] == '>':
		t.style = block
		return plaintext.Straighten(value)
	case !isProse(t.key):
		t.style = other
		return plaintext.Straighten(value)
	default:
		t.startProse(n, bare)
	}
	return value
}

func (t *tidier) startProse(n int, text string) {
	if t.style = other; !strings.ContainsAny(text[:1], `"'[{*|>`) {
		t.style = plain
		t.checkPlain(n, text)
	}
}

func (t *tidier) continueValue(n, column int, text string) {
	switch {
	case t.style == block && t.margin == 0:
		t.margin = column
	case t.style == block && column < t.margin && text[0] != '#':
		t.add(n, "This line of `%s` is indented less than its first. Line them up.", t.key)
	case t.style == awaited && strings.HasPrefix(text, "- "):
		t.startProse(n, strings.TrimSpace(text[2:]))
		t.style = awaited
	case t.style == awaited && text[0] != '#':
		t.startProse(n, text)
	case t.style == plain || t.style == awaited:
		t.checkPlain(n, text)
	}
}

var (
	comment = regexp.MustCompile(`(^|[ \t]+)#`)
	colon   = regexp.MustCompile(`:([ \t]|$)`)
)

const quoteIt = "Put the whole text in \"quotation marks\", or write `%s: >-` and indent the text on the lines below."

// checkPlain finds where YAML would end prose that is not in quotation marks.
func (t *tidier) checkPlain(n int, text string) {
	if at := comment.FindStringIndex(text); at != nil {
		kept, cut := text[:at[0]], text[at[1]-1:]
		spaced, apart := cut == "#" || cut[1] == ' ', at[1]-at[0] > 2 || text[at[0]] == '\t'
		ended := t.key == "title" || strings.TrimRight(kept, `.?!…"”)`) != kept
		switch {
		case spaced && (apart || kept == ""):
		case apart || spaced && ended:
			t.notes.add(n, "%q was read as a comment, not as part of `%s`.", phrase.Shorten(cut, 40), t.key)
		default:
			t.add(n, "`%s` would be cut off at %q, because # starts a comment. "+quoteIt, t.key, phrase.Shorten(cut, 30), t.key)
		}
		text = kept
	}
	switch {
	case !colon.MatchString(text):
	case t.startsKey(n, text):
		t.add(n, "This line is indented as if it were part of `%s`. If it is a key, line it up with `%s`. If not, its colon needs care. "+quoteIt, t.key, t.key, t.key)
	default:
		t.add(n, "`%s` has a colon, which YAML takes for the end of a key. "+quoteIt, t.key, t.key)
	}
}

// startsKey reports whether a line that continues a value looks like a key.
func (t *tidier) startsKey(n int, text string) bool {
	m := keyed.FindStringSubmatch(text)
	return n > t.start && m != nil && !strings.Contains(m[1], " ")
}
