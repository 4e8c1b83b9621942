package coursefile

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/agon-chat/agon/bot/internal/core/template"
	"github.com/agon-chat/agon/bot/internal/machinery/setting"
)

// A writer writes YAML as a teacher would like to edit it.
type writer struct{ strings.Builder }

func (w *writer) list(key, entries string) {
	if entries != "" {
		w.WriteString("\n" + key + ":\n" + entries)
	}
}

func (w *writer) entry(id string, keys []string, settings setting.Values) {
	if w.Len() > 0 {
		w.WriteString("\n")
	}
	w.WriteString("  - id: " + scalar(id, "") + "\n")
	w.settings("    ", keys, settings)
}

func (w *writer) settings(indent string, keys []string, settings setting.Values) {
	for _, key := range keys {
		switch value := settings[key]; {
		case value == "":
		case template.ItemKeys[key] != nil:
			w.items(indent, key, itemsOf(value))
		case key == readingsKey:
			w.WriteString(indent + key + ":\n")
			for name := range strings.SplitSeq(value, "\n") {
				w.WriteString(indent + "  - " + scalar(name, "") + "\n")
			}
		default:
			w.WriteString(indent + key + ": " + scalar(value, indent+"  ") + "\n")
		}
	}
}

const width = 80 // of a line of text

var (
	needsQuotes = regexp.MustCompile(`^[^\pL\pN]|:( |$)| #|^(?i:null)$`)
	// oddSpace is white space that only quotation marks keep for certain.
	oddSpace = regexp.MustCompile(`(?m)^ | $|  `)
)

// scalar writes text in the plainest style that reads back the same.
func scalar(text, indent string) string {
	unprintable := func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }
	switch {
	case oddSpace.MatchString(text) || strings.ContainsFunc(text, unprintable):
		return strconv.Quote(text) // YAML has all of Go's escapes
	case strings.Contains(text, "\n"):
		return "|-" + indented(strings.Split(text, "\n"), indent)
	case len(text) > width && indent != "":
		return ">-" + indented(wrap(text), indent)
	case needsQuotes.MatchString(text):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return text
}

func indented(lines []string, indent string) string {
	var b strings.Builder
	for _, line := range lines {
		b.WriteString("\n")
		if line != "" {
			b.WriteString(indent + line)
		}
	}
	return b.String()
}

func wrap(text string) []string {
	var lines []string
	for word := range strings.SplitSeq(text, " ") {
		if n := len(lines) - 1; n >= 0 && len(lines[n])+len(word) < width {
			lines[n] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
