package sheet

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"
)

// layout is where in a table the fields are.
type layout struct {
	header *row // with no cells if the table has none
	body   int  // the index of the first row below it
	fields map[Field]int
	// confidence is how sure the layout is: 0 if nothing was recognised.
	confidence int
}

func (l layout) has(anyOf ...Field) bool {
	return slices.ContainsFunc(anyOf, func(f Field) bool { return l.column(f) >= 0 })
}

func (l layout) column(f Field) int {
	if column, ok := l.fields[f]; ok {
		return column
	}
	return -1
}

func (l layout) isField(column int) bool {
	return slices.Contains(slices.Collect(maps.Values(l.fields)), column)
}

func findLayout(t *table) layout {
	var best layout
	for i, r := range t.rows[:min(len(t.rows), headerWithin)] {
		if fields := t.namedFields(r); 10*len(fields) > best.confidence {
			best = layout{header: r, body: i + 1, fields: fields, confidence: 10 * len(fields)}
		}
	}
	if best.confidence > 0 {
		best.settleNames(t)
		best.findAddresses(t)
	}
	// One known word, as in "Class: Logic", may be a title and no header.
	if len(best.fields) < 2 {
		if guess := guessLayout(t); len(guess.fields) > len(best.fields) || guess.confidence > 0 && !best.has(Email, ID, Login) {
			return guess
		}
	}
	return best
}

// bestTable returns the first of the tables with the best header.
func bestTable(tables []*table) *table {
	var confidences []int
	for _, t := range tables {
		confidences = append(confidences, findLayout(t).confidence)
	}
	return tables[slices.Index(confidences, slices.Max(confidences))]
}

func (t *table) namedFields(r *row) map[Field]int {
	fields, ranks := map[Field]int{}, map[Field]int{}
	for column, raw := range r.cells {
		if len(raw) > longestHeader {
			continue
		}
		m, ok := meaningOf(t.text(r, column))
		if rank, taken := ranks[m.field]; ok && (!taken || m.rank < rank) {
			fields[m.field], ranks[m.field] = column, m.rank
		}
	}
	return fields
}

var nickname = regexp.MustCompile(`(?i)preferred|chosen`)

// settleNames reads "Nom" beside "Prénom" as the family name, and "Nombre"
// beside "Apellidos" as the given name.
func (l *layout) settleNames(t *table) {
	column, ok := l.fields[FullName]
	if !ok || !l.has(GivenName, FamilyName) {
		return
	}
	switch word := foldHeader(t.text(l.header, column)); {
	case l.has(GivenName) && l.has(FamilyName):
		delete(l.fields, FullName)
	case !slices.Contains([]string{"name", "nom", "nombre", "nome", "naam", "namn", "navn"}, word),
		nickname.MatchString(t.text(l.header, l.column(GivenName))):
		delete(l.fields, GivenName)
		delete(l.fields, FamilyName)
	case l.has(GivenName):
		l.fields[FamilyName] = column
		delete(l.fields, FullName)
	default:
		l.fields[GivenName] = column
		delete(l.fields, FullName)
	}
}

// findAddresses finds a column of addresses under an unknown header.
func (l *layout) findAddresses(t *table) {
	for column := 0; column < len(l.header.cells) && !l.has(Email); column++ {
		if !l.isField(column) && !aboutAnother.MatchString(t.text(l.header, column)) && t.mostly(l.body, column, isAddress) {
			l.fields[Email] = column
			l.confidence++
		}
	}
}

// mostly reports whether most of the first few cells from a row down pass.
func (t *table) mostly(from, column int, pass func(string) bool) bool {
	balance := 0
	for _, r := range t.rows[from:min(from+20, len(t.rows))] {
		if text := t.text(r, column); pass(text) {
			balance++
		} else if text != "" {
			balance--
		}
	}
	return balance > 0
}

// guessLayout reads a table with no known header by what its columns hold. It
// gives up on two columns of one kind, which could be either way round.
func guessLayout(t *table) layout {
	body := slices.IndexFunc(t.rows[:min(len(t.rows), headerWithin)], func(r *row) bool {
		return slices.ContainsFunc(r.cells, isAddress)
	})
	if body < 0 {
		return layout{}
	}
	l := layout{header: &row{}, body: body, fields: map[Field]int{}}
	for column := range t.rows[body].cells {
		field := FullName
		switch {
		case t.mostly(body, column, isAddress):
			field = Email
		case t.mostly(body, column, looksLikeID):
			field = ID
		case !t.mostly(body, column, func(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }):
			continue
		}
		if l.has(field) {
			return layout{}
		}
		l.fields[field] = column
		l.confidence++
	}
	return l
}

// looksLikeID passes student numbers, but neither marks nor dates.
var looksLikeID = regexp.MustCompile(`^[A-Za-z]{0,3}[0-9]{5,}[A-Za-z]?$`).MatchString

func (f *File) uses() (uses []Use) {
	byColumn := func(a, b Field) int { return f.fields[a] - f.fields[b] }
	for _, field := range slices.SortedFunc(maps.Keys(f.fields), byColumn) {
		letter, _ := excelize.ColumnNumberToName(f.fields[field] + 1) // within maxColumns
		if field != canvasID {
			uses = append(uses, Use{Header: cmp.Or(f.title(f.fields[field]), "column "+letter), As: field})
		}
	}
	return uses
}

func (f *File) title(column int) string { return f.text(f.header, column) }
