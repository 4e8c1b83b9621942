package sheet

import (
	"bytes"
	"fmt"
	"iter"
	"strings"

	"github.com/agon-chat/agon/internal/base/cell"
)

// split adds up to limit rows of text to t.
//
// encoding/csv will not do: it either refuses a stray quote or lets it swallow
// the students below in silence, and it sets no bound on a row's memory.
func (t *table) split(text string, limit int) error {
	var cells []string
	for number := 1; text != "" && len(t.rows) < limit; number++ {
		cells = cells[:0]
		for more := true; more; {
			cell, rest, ok := cutCell(text, t.separator)
			if !ok {
				return fmt.Errorf("row %d has a quotation mark that is never closed; close it or take it out", number)
			}
			if len(cells) < maxColumns {
				cells = append(cells, cell)
			} else if cell != "" {
				return tooWide(number)
			}
			more = rest != "" && rest[0] == t.separator
			text = rest[min(1, len(rest)):]
		}
		if err := t.add(number, cells); err != nil {
			return err
		}
	}
	return nil
}

// cutCell cuts the first cell from text. The rest starts with the separator or
// the line end, if there is one.
func cutCell(text string, separator byte) (cell, rest string, ok bool) {
	end := 0
	for end < len(text) && text[end] != separator && text[end] != '\n' {
		end++
	}
	inner, quoted := strings.CutPrefix(strings.TrimLeft(text, " "), `"`)
	if !quoted {
		return text[:end], text[end:], true
	}
	closing := 0
	for {
		i := strings.IndexByte(inner[closing:], '"')
		if i < 0 {
			return "", "", false
		}
		closing += i
		if !strings.HasPrefix(inner[closing:], `""`) {
			break
		}
		closing += 2
	}
	cell, rest = inner[:closing], strings.TrimLeft(inner[closing+1:], " ")
	if rest == "" || rest[0] == separator || rest[0] == '\n' {
		return strings.ReplaceAll(cell, `""`, `"`), rest, true
	}
	// As in: "Bo" Diddley
	return text[:end], text[end:], !strings.Contains(cell, "\n")
}

// join writes rows as a file, with no cell that could run as a formula.
func (d dialect) join(rows iter.Seq[[]string]) []byte {
	var b bytes.Buffer
	escape := strings.NewReplacer(`"`, `""`, "\n", d.lineEnd)
	if d.bom {
		b.WriteString(bom)
	}
	for cells := range rows {
		for i, raw := range cells {
			if i > 0 {
				b.WriteByte(d.separator)
			}
			raw = d.escapeFormula(raw)
			// Any separator is quoted, in case the file is opened with another.
			if d.quoteAll || strings.ContainsAny(raw, "\"\n,;\t"+string(d.separator)) {
				raw = `"` + escape.Replace(raw) + `"`
			}
			b.WriteString(raw)
		}
		b.WriteString(d.lineEnd)
	}
	if d.wide == nil {
		return b.Bytes()
	}
	data, _ := d.wide.NewEncoder().Bytes(b.Bytes()) // UTF-16 can hold anything
	return data
}

// escapeFormula puts an apostrophe before a cell that a spreadsheet would run.
func (d dialect) escapeFormula(raw string) string {
	raw = unwrapFormula(raw)
	if text := d.decode(raw); raw != noGrade && cell.Safe(text) != text {
		return "'" + raw
	}
	return raw
}

// unwrapFormula undoes ="007", which some systems write to make Excel keep the zeros.
func unwrapFormula(text string) string {
	if len(text) >= 3 && strings.HasPrefix(text, `="`) && strings.HasSuffix(text, `"`) {
		return text[2 : len(text)-1]
	}
	return text
}
