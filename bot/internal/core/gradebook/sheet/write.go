package sheet

import (
	"cmp"
	"regexp"
	"strings"
)

// writeText writes the result as a text file.
func (w *writer) writeText() {
	w.chooseDialect()
	decimalMark := w.decimalMark()
	w.warnOfChanges()
	w.Data = w.join(func(yield func([]string) bool) {
		cells := make([]string, len(w.columns))
		for _, r := range w.rowsToWrite() {
			for i, c := range w.columns {
				cells[i] = w.cell(r, c, decimalMark)
			}
			if (r.kind != postingRow || strings.Join(cells, "") != "") && !yield(cells) {
				return
			}
		}
	})
	switch {
	case w.separator != '\t':
		w.Extension = ".csv"
	case w.Format == Blackboard:
		w.Extension = ".xls" // as Blackboard names them
	default:
		w.Extension = ".tsv"
	}
}

// chooseDialect keeps the file's own, as far as its system can import that.
func (w *writer) chooseDialect() {
	if w.sheet != "" {
		w.dialect = excelCSV
		w.bom = w.Format != Moodle
		w.warn("The workbook comes back as a CSV file. Saving that from a spreadsheet may drop the leading zeros of ids.")
	}
	imported := map[Format]string{Canvas: ",;", Moodle: ",;\t:", Blackboard: ",\t", Brightspace: ",\t"}
	if separators, ok := imported[w.Format]; ok && !strings.Contains(separators, string(w.separator)) {
		w.separator = ','
		w.warn("The file now has commas between its cells, as %s expects.", w.Format)
	}
	if w.Format == Canvas && w.wide != nil {
		w.wide, w.bom = nil, true
		w.warn("The file is now in UTF-8, as Canvas expects.")
	}
	w.quoteAll = w.Format == Blackboard
}

var decimal = regexp.MustCompile(`^[0-9]+([.,])[0-9]{1,2}$`)

// decimalMark follows the file's own numbers, where the system does.
func (w *writer) decimalMark() string {
	if w.Format == Moodle || w.Format == Brightspace {
		return "."
	}
	for _, r := range w.rows[w.body:] {
		for i, raw := range r.cells {
			if m := decimal.FindStringSubmatch(raw); m != nil && !w.isField(i) {
				return m[1]
			}
		}
	}
	if w.Format == Plain && w.separator == ';' {
		return ","
	}
	return "."
}

// rowsToWrite keeps all of a plain table, and of an export what its system
// will import.
func (w *writer) rowsToWrite() (rows []*row) {
	for i, r := range w.rows {
		if i == w.body && w.header.number == 0 {
			rows = append(rows, w.inventHeader())
		}
		if w.Format == Plain || r == w.header || r.kind != otherRow {
			rows = append(rows, r)
		}
		if r == w.header && w.Format == Canvas && w.pointsRow == nil {
			rows = append(rows, &row{kind: pointsRow})
		}
	}
	return rows
}

func (f *File) inventHeader() *row {
	f.header.cells = make([]string, f.widest)
	for field, i := range f.fields {
		f.header.cells[i] = string(field)
	}
	return f.header
}

func (w *writer) cell(r *row, c column, decimalMark string) string {
	old := r.raw(c.from)
	switch {
	case r == w.header && c.from < 0:
		return w.encode(c.header)
	case r == w.header:
		return old
	case r.kind == pointsRow && c.grades != nil && (c.from < 0 || w.pointsRow == nil):
		return strings.Replace(FormatScore(c.outOf), ".", decimalMark, 1)
	case r.kind == pointsRow && w.Format == Canvas && c.from == w.columns[0].from:
		return "    Points Possible"
	case c.from < 0 && c.grades == nil:
		return "#" // Brightspace's end of line
	}
	if score, ok := c.score(r); ok {
		return strings.Replace(FormatScore(score), ".", decimalMark, 1)
	}
	if w.writesExcused(c, r) {
		return Excused
	}
	if w.Format == Moodle && c.grades != nil {
		return cmp.Or(old, noGrade)
	}
	return old
}

// warnOfChanges tells of text that could not be written as it is.
func (w *writer) warnOfChanges() {
	for _, c := range w.columns {
		if written := w.decode(w.encode(c.header)); written != c.header {
			w.warn("The file's encoding has no way to write %s, so that column is headed %s.", quote(c.header), quote(written))
		}
	}
	var escaped []string
	for _, r := range w.rows {
		for _, field := range []Field{ID, Login, Email} {
			if raw := r.raw(w.column(field)); r.kind == studentRow && w.escapeFormula(raw) != unwrapFormula(raw) {
				escaped = append(escaped, quote(w.get(r, field)))
			}
		}
	}
	if escaped != nil && w.Format != Plain {
		w.warn("An apostrophe was put before %s so that no spreadsheet runs it as a formula. "+
			"Take it out if %s cannot find the student.", few(escaped), w.Format)
	}
}
