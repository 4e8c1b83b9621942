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
	return slices.Contains([]string{
		"title", "description", "scenario", "constraints", "goal", "criteria", "theme", "agent", "met_when", "ask", "about", "means",
	}, key)
}

// foldKey makes one key of "Time limit", "time-limit" and "time_limit".
func foldKey(key string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(plaintext.Straighten(key)), "-", " ")), "_")
}

// A repairer makes valid YAML of what was meant as such, keeping each line's
// number. It follows just enough of the syntax to tell keys from prose.
type repairer struct {
	tab   int // the columns between tab stops
	width int // the most columns that the tabs so far expand to, which adds to the parser's work
	Mistakes
	notes Remarks

	// The value under way, which lines indented past its key continue.
	key    string
	start  int // its line
	column int
	style  style
	margin int // of a block's text, once its first line has shown it
}

// A style is the way in which a YAML value is written.
type style int

const (
	noValue style = iota
	awaited       // prose that starts on a later line
	plain         // prose that YAML ends at ": " or " #"
	block         // after | or >
	other
)

func (r *repairer) repairYAML(text string) string {
	var b strings.Builder
	n := 0
	for line := range strings.SplitSeq(unfence(text), "\n") {
		n++
		b.WriteString(r.line(n, line))
		b.WriteByte('\n')
		r.width += strings.Count(line, "\t") * r.tab
		if r.width > Limit {
			r.add(n, "With its tabs written out as spaces, the file is too large.")
			break
		}
	}
	return b.String()
}

// unfence removes a Markdown code fence, also where the file starts on the fence's own line.
func unfence(text string) string {
	bare := plaintext.Unfence(text)
	if bare == text {
		return text
	}
	start := strings.Index(text, "`")
	return text[:start] + strings.TrimLeft(bare[start:], " ")
}

var keyed = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9_ -]{0,30}?)[\t\p{Zs}]*:[\t\p{Zs}]*`)

// line returns line number n, repaired.
func (r *repairer) line(n int, line string) string {
	column, rest := r.indent(0, line)
	if strings.TrimSpace(rest) == "" {
		return ""
	}
	listed := r.style == awaited && column == r.column && strings.HasPrefix(rest, "- ")
	if r.style != noValue && (column > r.column || listed) {
		r.continueValue(n, column, rest)
		return strings.Repeat(" ", column) + strings.TrimRight(rest, " \t")
	}
	if rest[0] == '#' && r.style != block {
		return ""
	}
	r.style, r.margin = noValue, 0
	lead := strings.Repeat(" ", column)
	if bullet, size := utf8.DecodeRuneInString(rest); bullet == '•' || plaintext.Straighten(string(bullet)) == "-" {
		if next, item := r.indent(column+1, rest[size:]); next > column+1 {
			lead, column, rest = lead+"-"+strings.Repeat(" ", next-column-1), next, item
		}
	}
	match := keyed.FindStringSubmatch(rest)
	if match == nil {
		return lead + rest
	}
	r.key, r.start, r.column = foldKey(match[1]), n, column
	return lead + match[1] + ": " + r.startValue(n, strings.TrimSpace(rest[len(match[0]):]))
}

// indent skips white space of every kind, but not that which is part of a block's text.
func (r *repairer) indent(column int, line string) (int, string) {
	for i, char := range line {
		switch {
		case r.margin > 0 && column >= r.margin:
			return column, line[i:]
		case char == '\t':
			column += r.tab - column%r.tab
		case char == '\u200b' || char == '\ufeff':
		case char == ' ' || plaintext.Straighten(string(char)) == " ":
			column++
		default:
			return column, line[i:]
		}
	}
	return column, ""
}

var (
	anchored = regexp.MustCompile(`^&\S+\s*`)
	curly    = regexp.MustCompile(`^(?:[“”„]([^“”„"]*)[“”"]|"([^“”„"]*)[“”]|` +
		`[‘’‚]([^‘‚]*)[‘’])([\t\p{Zs}]+#.*)?$`)
)

func (r *repairer) startValue(n int, value string) string {
	straight := strings.HasPrefix(value, `"`) && strings.Count(value, `"`) > 1
	if m := curly.FindStringSubmatch(value); m != nil && !straight {
		value = "'" + strings.ReplaceAll(m[1]+m[2]+m[3], "'", "''") + "'"
	}
	bare := anchored.ReplaceAllString(value, "")
	switch empty := bare == "" || bare == "#" || strings.HasPrefix(bare, "# "); {
	case empty && isProse(r.key):
		r.style = awaited
	case empty: // a list or a mapping may follow
	case bare[0] == '|' || bare[0] == '>':
		r.style = block
		return plaintext.Straighten(value)
	case !isProse(r.key):
		r.style = other
		return plaintext.Straighten(value)
	default:
		r.startProse(n, bare)
	}
	return value
}

func (r *repairer) startProse(n int, text string) {
	r.style = other
	if !strings.ContainsAny(text[:1], `"'[{*|>`) {
		r.style = plain
		r.checkPlain(n, text)
	}
}

func (r *repairer) continueValue(n, column int, text string) {
	switch {
	case r.style == block && r.margin == 0:
		r.margin = column
	case r.style == block && column < r.margin && text[0] != '#':
		r.add(n, "This line of `%s` is indented less than its first. Line them up.", r.key)
	case r.style == awaited && strings.HasPrefix(text, "- "):
		r.startProse(n, strings.TrimSpace(text[2:]))
		r.style = awaited
	case r.style == awaited && text[0] != '#':
		r.startProse(n, text)
	case r.style == plain || r.style == awaited:
		r.checkPlain(n, text)
	}
}

var (
	comment = regexp.MustCompile(`(^|[ \t]+)#`)
	colon   = regexp.MustCompile(`:([ \t]|$)`)
)

const quoteIt = "Put the whole text in \"quotation marks\", or write `%s: >-` and indent the text on the lines below."

// checkPlain finds where YAML would end prose that is not in quotation marks.
func (r *repairer) checkPlain(n int, text string) {
	if at := comment.FindStringIndex(text); at != nil {
		kept, cut := text[:at[0]], text[at[1]-1:]
		spaced := cut == "#" || cut[1] == ' '
		apart := at[1]-at[0] > 2 || text[at[0]] == '\t'
		ended := r.key == "title" || strings.TrimRight(kept, `.?!…"”)`) != kept
		switch {
		case spaced && (apart || kept == ""):
		case apart || spaced && ended:
			r.notes.add(n, "%q was read as a comment, not as part of `%s`.", phrase.Shorten(cut, 40), r.key)
		default:
			r.add(n, "`%s` would be cut off at %q, because # starts a comment. "+quoteIt, r.key, phrase.Shorten(cut, 30), r.key)
		}
		text = kept
	}
	switch {
	case !colon.MatchString(text):
	case r.startsKey(n, text):
		r.add(n, "This line is indented as if it were part of `%s`. If it is a key, line it up with `%s`. "+
			"If not, its colon needs care. "+quoteIt, r.key, r.key, r.key)
	default:
		r.add(n, "`%s` has a colon, which YAML takes for the end of a key. "+quoteIt, r.key, r.key)
	}
}

// startsKey reports whether a line that continues a value looks like a key.
func (r *repairer) startsKey(n int, text string) bool {
	m := keyed.FindStringSubmatch(text)
	return n > r.start && m != nil && !strings.Contains(m[1], " ")
}
