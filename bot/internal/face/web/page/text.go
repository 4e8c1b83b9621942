package page

import (
	"cmp"
	"fmt"
	"html/template"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/agon-chat/agon/bot/chat"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/bot/internal/machinery/view"
	"github.com/agon-chat/agon/internal/base/language"
)

// functions are those that templates can call. All of the site's own words go through t, plain, word or count.
func functions(l *language.Language) template.FuncMap {
	all := template.FuncMap{
		// t words a sentence, as phrase.New does.
		"t": func(format string, values ...any) template.HTML {
			return spansHTML(phrase.New(format, values...).Render(l))
		},
		// plain is t with no markup, for a title or an attribute.
		"plain": func(format string, values ...any) string {
			return phrase.Text(phrase.New(format, values...).Render(l))
		},
		// word translates a label that the code supplies, such as a status. It is never markup.
		"word": l.Translate,
		// say shows a phrase, a date or any other value.
		"say":   func(value any) template.HTML { return spansHTML(phrase.New("%v", value).Render(l)) },
		"count": phrase.Count[int],
		"number": func(n any) string {
			return phrase.Text(phrase.New("%s", phrase.Decimal(reflect.ValueOf(n).Convert(reflect.TypeFor[float64]()).Float())).Render(l))
		},
		"duration": func(d time.Duration) string { return phrase.Text(phrase.New("%s", phrase.Duration(d)).Render(l)) },
		"markdown": markdown,
		"initials": initials,
		"static":   staticPath,
		"add":      func(a, b int) int { return a + b },
		"icon": func(name string) template.HTML {
			return template.HTML(`<svg class="icon" aria-hidden="true"><use href="` + template.HTMLEscapeString(staticPath("icons.svg")+"#"+name) + `"/></svg>`)
		},
	}
	maps.Copy(all, fieldFunctions)
	return all
}

var styleTags = []struct {
	style chat.Style
	tag   string
}{{chat.Code, "code"}, {chat.Strike, "s"}, {chat.Italic, "em"}, {chat.Bold, "strong"}}

func spansHTML(spans []chat.Span) template.HTML {
	var b strings.Builder
	for _, s := range spans {
		html := template.HTMLEscapeString(s.Text)
		if !s.Time.IsZero() {
			html = fmt.Sprintf(`<time datetime="%s">%s</time>`, s.Time.UTC().Format(time.RFC3339), html)
		}
		for _, t := range styleTags {
			if s.Style&t.style != 0 {
				html = "<" + t.tag + ">" + html + "</" + t.tag + ">"
			}
		}
		b.WriteString(html)
	}
	return template.HTML(b.String())
}

// markdown sets what a model or a teacher wrote, as chat does: it can hold no link, picture or HTML.
func markdown(source string) template.HTML {
	blocks := new(view.Message).Markdown(source).Render(nil)
	if len(blocks) == 0 {
		blocks = []chat.Block{{Spans: []chat.Span{{Text: source}}}}
	}
	var b strings.Builder
	for _, block := range blocks {
		text := spansHTML(block.Spans)
		switch {
		case block.Table != nil:
			writeTable(&b, block.Table)
		case block.Kind == chat.Listing:
			fmt.Fprintf(&b, "<pre>%s</pre>", text)
		case block.Kind == chat.Quote:
			fmt.Fprintf(&b, `<blockquote dir="auto">%s</blockquote>`, text)
		case block.Kind == chat.Item:
			fmt.Fprintf(&b, `<p class="item" dir="auto">%s</p>`, text)
		default:
			fmt.Fprintf(&b, `<p dir="auto">%s</p>`, text)
		}
	}
	return template.HTML(b.String())
}

func writeTable(b *strings.Builder, t *chat.Table) {
	b.WriteString("<table><tr>")
	for _, c := range t.Columns {
		fmt.Fprintf(b, "<th>%s</th>", template.HTMLEscapeString(c.Title))
	}
	for _, row := range t.Rows {
		b.WriteString("</tr><tr>")
		for _, cell := range row {
			fmt.Fprintf(b, "<td>%s</td>", template.HTMLEscapeString(cell))
		}
	}
	b.WriteString("</tr></table>")
}

func initials(name string) string {
	var letters []rune
	for _, word := range strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		letters = append(letters, unicode.ToUpper([]rune(word)[0]))
	}
	if len(letters) > 2 {
		letters = []rune{letters[0], letters[len(letters)-1]}
	}
	return cmp.Or(string(letters), "?")
}

// A Piece is a run of a text, for the template "marked".
type Piece struct {
	Text   string
	Marked bool
}

// Mark splits a text at the first place of each quote that it holds. Quotes that overlap make one piece.
func Mark(text string, quotes ...string) (pieces []Piece) {
	marked := make([]bool, len(text))
	for _, quote := range quotes {
		if i := strings.Index(text, quote); i >= 0 {
			copy(marked[i:], slices.Repeat([]bool{true}, len(quote)))
		}
	}
	start := 0
	for end := 1; end <= len(text); end++ {
		if end == len(text) || marked[end] != marked[start] {
			pieces = append(pieces, Piece{text[start:end], marked[start]})
			start = end
		}
	}
	return pieces
}
