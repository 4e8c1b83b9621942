// Package layout fits a message to a small screen and to a platform's limits.
// It knows no markup: [Table] gives plain lines, and [Split] asks its caller
// how large blocks are once rendered.
package layout

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/agon-chat/agon/bot/chat"
)

// Phone is how many fixed-width columns a phone shows without wrapping.
const Phone = 38

const (
	narrowestText = 8 // below this a column of words cannot be read
	tallestCell   = 4 // lines, after which a cell is shortened
)

// Table sets t in fixed-width lines of at most width columns. Text wraps
// within its column; numbers stay whole. A table with too many columns for
// that becomes a list, a few lines to each row.
func Table(t chat.Table, width int) []string {
	if len(t.Columns) == 0 {
		return nil
	}
	rows := cells(t)
	for _, gap := range []string{"  ", " "} {
		if widths, ok := fit(t.Columns, rows, width-len(gap)*(len(t.Columns)-1), gap == " "); ok {
			return grid(t.Columns, rows, widths, gap)
		}
	}
	return list(t.Columns, rows, width)
}

// cells returns the titles and then the rows, cleaned and all of one length.
func cells(t chat.Table) [][]string {
	rows := make([][]string, len(t.Rows)+1)
	for r := range rows {
		rows[r] = make([]string, len(t.Columns))
		for c, column := range t.Columns {
			if r == 0 {
				rows[r][c] = Line(column.Title)
			} else if c < len(t.Rows[r-1]) {
				rows[r][c] = Line(t.Rows[r-1][c])
			}
		}
	}
	return rows
}

// Line makes text one line that cannot move or reorder what is around it.
func Line(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if !unicode.IsSpace(r) && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text)), " ")
}

// fit shares room among the columns. If squeeze is set, it narrows the widest columns that are above
// their minimum.
func fit(columns []chat.Column, rows [][]string, room int, squeeze bool) (widths []int, ok bool) {
	widths = make([]int, len(columns))
	least := make([]int, len(columns))
	for c, column := range columns {
		for _, row := range rows {
			widths[c] = max(widths[c], uniseg.StringWidth(row[c]))
		}
		least[c] = min(widths[c], narrowestText)
		if column.Number {
			least[c] = widestWhole(rows, c)
		}
		room -= widths[c]
	}
	for ; room < 0 && squeeze; room++ {
		widest := -1
		for c := range widths {
			if widths[c] > least[c] && (widest < 0 || widths[c] > widths[widest]) {
				widest = c
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths, room >= 0
}

// widestWhole is the room that a column of numbers needs if its title wraps.
func widestWhole(rows [][]string, c int) int {
	widest := 0
	for word := range strings.FieldsSeq(rows[0][c]) {
		widest = max(widest, uniseg.StringWidth(word))
	}
	for _, row := range rows[1:] {
		widest = max(widest, uniseg.StringWidth(row[c]))
	}
	return widest
}

func grid(columns []chat.Column, rows [][]string, widths []int, gap string) []string {
	var lines []string
	for _, row := range rows {
		wrapped := make([][]string, len(row))
		height := 0
		for c, cell := range row {
			wrapped[c] = shorten(wrap(cell, widths[c]), widths[c])
			height = max(height, len(wrapped[c]))
		}
		for i := range height {
			parts := make([]string, len(row))
			for c, cell := range wrapped {
				if i < len(cell) {
					parts[c] = cell[i]
				}
				parts[c] = pad(parts[c], widths[c], columns[c].Number)
			}
			lines = append(lines, strings.TrimRight(strings.Join(parts, gap), " "))
		}
	}
	return lines
}

func pad(text string, width int, flushRight bool) string {
	space := strings.Repeat(" ", max(0, width-uniseg.StringWidth(text)))
	if flushRight {
		return space + text
	}
	return text + space
}

// list formats each row as titled values, with all but its first line indented.
func list(columns []chat.Column, rows [][]string, width int) []string {
	const indent, gap = "  ", " · "
	width -= len(indent)
	var lines []string
	for _, row := range rows[1:] {
		var entry []string
		for c, cell := range row {
			if cell == "" {
				continue
			}
			item := strings.TrimSpace(rows[0][c] + " " + cell)
			last := len(entry) - 1
			switch {
			case last >= 0 && uniseg.StringWidth(entry[last]+gap+item) <= width:
				entry[last] += gap + item
			case columns[c].Number && uniseg.StringWidth(item) > width:
				entry = slices.Concat(entry, wrap(rows[0][c], width), []string{cell})
			default:
				entry = append(entry, shorten(wrap(item, width), width)...)
			}
		}
		for i, line := range entry {
			if i > 0 {
				line = indent + line
			}
			lines = append(lines, line)
		}
	}
	return lines
}

// wrap breaks a line at spaces, and within a word only if it must.
func wrap(text string, width int) []string {
	var lines []string
	for text != "" {
		line := prefix(text, width)
		if space := strings.LastIndexByte(line, ' '); space > 0 && len(line) < len(text) && text[len(line)] != ' ' {
			line = line[:space]
		}
		lines = append(lines, strings.TrimRight(line, " "))
		text = strings.TrimLeft(text[len(line):], " ")
	}
	return lines
}

func shorten(lines []string, width int) []string {
	if len(lines) > tallestCell {
		lines = lines[:tallestCell]
		lines[tallestCell-1] = prefix(lines[tallestCell-1], width-1) + "…"
	}
	return lines
}

// prefix returns as much of text as fits, and at least one character.
func prefix(text string, width int) string {
	rest := text
	for rest != "" {
		_, next, w, _ := uniseg.FirstGraphemeClusterInString(rest, -1)
		width -= w
		if width < 0 && len(rest) < len(text) {
			break
		}
		rest = next
	}
	return text[:len(text)-len(rest)]
}

// Clip shortens text to at most limit characters, ending it with "…" if it must.
func Clip(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:max(0, limit-1)]) + "…"
	}
	return text
}
