package sheet

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agon-chat/agon/bot/internal/core/gradebook/identity"
	"github.com/agon-chat/agon/bot/internal/machinery/phrase"
	"github.com/agon-chat/agon/internal/base/plaintext"
)

var (
	address = regexp.MustCompile(`^(?:(?:[^<>@]*|[^\s<>,;]+ *)<)?(?i:mailto:)?` +
		`([^\s@<>,;:"]+@[^\s@<>,;:"]+\.[^\s@<>,;:".]+)>?[;,.]?$`)
	placeholder = regexp.MustCompile(`(?i)^([-?.]+|#?n/a|na|none|null|nan|tbd|unknown|0)$`)
	rounded     = regexp.MustCompile(`(?i)^[0-9]([.,][0-9]+)?e\+[0-9]+$`)
	wholeNumber = regexp.MustCompile(`^([0-9]+)[.,]00?$`)
	footer      = regexp.MustCompile(`(?i)^(#\s|((grand |sub|class )?totals?|count|sum|average|` +
		`mean|median|summe|gesamt|anzahl|moyenne|promedio)( (of )?students)?\s*(:|$|[0-9(]))`)
	nameSuffix  = regexp.MustCompile(`^(?i:jr|sr|ii|iii|iv|ph\.?d)\.?$`)
	hexLogin    = regexp.MustCompile(`^[0-9a-f]{40}$`)
	pointsLabel = regexp.MustCompile(`^(?:(?:max|maximum|total|possible)?(?:points|pts|marks?|score|grade|punkte)` +
		`(?:possible|available|max)?|max|maximum|outof)$`)

	statusHeader = regexp.MustCompile(`(?i)status|statut|estado|\bstate\b|` +
		`^(enrol+(ment|ed)|registration|active|dropped|withdrawn)\W*$`)
	// hasLeft and isBack match "header: cell".
	hasLeft = regexp.MustCompile(`(?i): (w|wd)$|^(active|enrol+ed)\W*: (no?|false|0)$|` +
		`^(dropped|withdrawn)\W*: (y|yes|true|x|1)$|` +
		`: .*\b(drop|withdr|(un|dis|de)-?(enrol|regist)|(not|no longer) (enrol|regist|active|current|attending)|` +
		`inactiv|cancel|deleted|removed|left|transferred|suspended|expelled|discontinued|` +
		`terminated|abgemeldet|exmatrikuliert|désinscrit|abandon|baja|retirad)`)
	isBack = regexp.MustCompile(`(?i): (re-?)?(enrol|registered|active|instated|transferred in|not (drop|withdr))`)
)

func isAddress(text string) bool { return addressIn(text) != "" }

// addressIn finds the address in "Ann <ann@example.edu>" too.
func addressIn(text string) string {
	if len(text) > longestText || !strings.Contains(text, "@") {
		return ""
	}
	if m := address.FindStringSubmatch(strings.TrimSpace(text)); m != nil {
		return strings.ToLower(m[1])
	}
	return ""
}

func (f *File) get(r *row, field Field) string {
	return unwrapFormula(plaintext.Straighten(f.text(r, f.column(field))))
}

// code reads an id, login or address without what systems add to keep it text.
func (f *File) code(r *row, field Field) string {
	text := strings.TrimPrefix(strings.TrimPrefix(f.get(r, field), "'"), "#")
	if placeholder.MatchString(text) || rounded.MatchString(text) {
		return ""
	}
	return wholeNumber.ReplaceAllString(text, "$1")
}

// readStudents sorts the rows below the header, and makes students of those that list one.
func (f *File) readStudents() {
	var rows []*row
	var facts []identity.Facts
	for _, r := range f.rows[f.body:] {
		s := f.facts(r)
		kind, whySkipped := f.classify(r, s)
		r.kind = kind
		switch kind {
		case studentRow:
			rows = append(rows, r)
			facts = append(facts, s)
		case dummyRow, otherRow:
			f.Skipped = append(f.Skipped, Note{r.number, whySkipped})
		}
	}
	_, emailIsNamed := meaningOf(f.title(f.column(Email)))
	statuses := f.titles(statusHeader.MatchString)
	for _, found := range identity.Students(facts) {
		s := Student{Facts: found.Facts, Key: found.Key, Row: rows[found.Rows[0]].number, SharesEmail: found.SharesEmail()}
		s.ID = cmp.Or(s.ID, s.Login)
		if s.SharesEmail && !emailIsNamed && s.ID != "" {
			s.Email, s.SharesEmail = "", false // the column may well be a teacher's
		}
		s.Name = cmp.Or(s.Name, s.Email, s.ID, s.Account)
		if len(found.Shared) > 0 {
			shared := found.Shared[0]
			f.Doubts = append(f.Doubts, newNote(s.Row,
				"%s shares %s with row %d, but is otherwise different, so counts apart",
				quote(s.Name), quote(shared.Value), rows[shared.With].number))
		}
		var own []*row
		for _, i := range found.Rows {
			own = append(own, rows[i])
		}
		f.enrol(s, own, statuses)
	}
	slices.SortStableFunc(f.Skipped, func(a, b Note) int { return a.Row - b.Row })
}

// enrol adds a student to the roster, in the sections of the rows that they have not left.
func (f *File) enrol(s Student, rows []*row, statuses []int) {
	var sections []string
	var first *row
	for _, r := range rows {
		r.key = s.Key
		section := f.get(r, Section)
		isNew := section != "" && !slices.Contains(sections, section) && len(sections) < maxSections
		if status := f.leftStatus(r, statuses); status != "" {
			f.Skipped = append(f.Skipped, newNote(r.number, "%s has left, going by %s", quote(s.Name), quote(status)))
			continue
		}
		if isNew {
			sections = append(sections, section)
		} else if first != nil {
			f.Skipped = append(f.Skipped, newNote(r.number, "%s repeats row %d, and counts once", quote(s.Name), first.number))
		}
		first = cmp.Or(first, r)
	}
	if first == nil {
		f.Left = append(f.Left, s)
		return
	}
	s.Section = strings.Join(sections, "; ")
	f.Students = append(f.Students, s)
	f.noteDoubts(first, s)
}

// leftStatus returns a row's status if it says that the student has left.
func (f *File) leftStatus(r *row, statuses []int) string {
	for _, column := range statuses {
		if status := f.title(column) + ": " + f.text(r, column); hasLeft.MatchString(status) && !isBack.MatchString(status) {
			return status
		}
	}
	return ""
}

func (f *File) facts(r *row) identity.Facts {
	s := identity.Facts{Name: f.name(r), ID: f.code(r, ID), Login: f.code(r, Login), Account: f.code(r, canvasID)}
	s.Email = cmp.Or(addressIn(f.code(r, Email)), addressIn(s.Login), addressIn(s.ID))
	return s
}

func (f *File) name(r *row) string {
	if f.has(FullName) {
		return givenFirst(f.get(r, FullName))
	}
	given, family := f.get(r, GivenName), f.get(r, FamilyName)
	// A column headed just "Name" may hold the whole of it after all.
	switch {
	case strings.HasPrefix(family, given+" "), strings.HasSuffix(family, ", "+given):
		return givenFirst(family)
	case strings.HasSuffix(given, " "+family), strings.HasPrefix(given, family+", "):
		return givenFirst(given)
	}
	if beside, _, ok := strings.Cut(f.get(r, Email), "<"); ok && given+family == "" {
		return givenFirst(strings.Trim(beside, `"' `))
	}
	return strings.TrimSpace(given + " " + family)
}

// givenFirst turns "King, Jr., Martin" into "Martin King Jr.".
func givenFirst(name string) string {
	var parts, suffixes []string
	for part := range strings.SplitSeq(name, ",") {
		part = strings.TrimSpace(part)
		if nameSuffix.MatchString(part) && len(parts) > 0 {
			suffixes = append(suffixes, part)
		} else if part != "" {
			parts = append(parts, part)
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return strings.Join(slices.Concat(parts[1:], parts[:1], suffixes), " ")
}

// classify says what a row below the header is and, unless it is a student or
// a regular part of its format, why it is skipped.
func (f *File) classify(r *row, s identity.Facts) (rowKind, phrase.Phrase) {
	lead, id := f.firstText(r), cmp.Or(s.ID, s.Login)
	anonymous := s.Email+id+s.Account == ""
	hasDigit := strings.ContainsFunc(id, unicode.IsDigit)
	// An unquoted "Last, First" pushes the cells after it to the right.
	email := f.code(r, Email)
	shifted := email != "" && !isAddress(email) && isAddress(f.text(r, f.column(Email)+1)) ||
		s.Email == "" && len(r.cells) > max(1, len(f.header.cells)) && !hasDigit
	switch {
	case f.isPointsRow(r):
		return pointsRow, phrase.Phrase{}
	case f.Format == Canvas && anonymous && s.Name == "":
		return postingRow, phrase.Phrase{}
	case f.Format == Canvas && s.ID == "" && (hexLogin.MatchString(s.Login) || s.Name == "Test Student"),
		strings.HasSuffix(s.Login, "_previewuser"):
		return dummyRow, phrase.New("%s is a test student", quote(cmp.Or(s.Name, id)))
	case s.Email != "" && !shifted:
		return studentRow, phrase.Phrase{}
	case f.repeatsHeader(r):
		return otherRow, phrase.New("the header again")
	case footer.MatchString(lead),
		s.Name == "" && !anonymous && f.has(FullName, GivenName, FamilyName) && (!hasDigit || strings.Contains(id, " ")):
		return otherRow, phrase.New("%s is not a student", quote(lead))
	case shifted:
		return otherRow, phrase.New(
			"%s has its cells in the wrong columns; put quotation marks round a name with a comma", quote(lead))
	case anonymous:
		return otherRow, withFaults(phrase.New("%s has no usable e-mail address or id", quote(cmp.Or(s.Name, lead))),
			f.faults(r))
	}
	return studentRow, phrase.Phrase{}
}

// firstText returns the first text in a row.
func (f *File) firstText(r *row) string {
	return f.text(r, slices.IndexFunc(r.cells, func(raw string) bool { return strings.TrimSpace(raw) != "" }))
}

// isPointsRow finds a row with a label such as "Points Possible" in place of a student.
func (f *File) isPointsRow(r *row) bool {
	lead := f.firstText(r)
	return pointsLabel.MatchString(foldHeader(lead)) && strings.Contains(lead, f.name(r)+f.get(r, Email)+f.get(r, ID)+f.get(r, Login))
}

func (f *File) repeatsHeader(r *row) bool {
	for _, column := range f.fields {
		if !strings.EqualFold(f.text(r, column), f.title(column)) {
			return false
		}
	}
	return true
}

func (f *File) noteDoubts(r *row, s Student) {
	faults := f.faults(r)
	if f.has(FullName, GivenName, FamilyName) && f.name(r) == "" {
		faults = append(faults, phrase.New("the name is missing"))
	}
	if len(faults) > 0 {
		f.Doubts = append(f.Doubts, Note{r.number, withFaults(phrase.New("%s was read in part", quote(s.Name)), faults)})
	}
}

func withFaults(remark phrase.Phrase, faults []phrase.Phrase) phrase.Phrase {
	return phrase.Join("; ", append([]phrase.Phrase{remark}, faults...)...)
}

// faults names the cells of a row that could not be used.
func (f *File) faults(r *row) (faults []phrase.Phrase) {
	if email := f.code(r, Email); email != "" && !isAddress(email) {
		faults = append(faults, phrase.New("%s is not an e-mail address", quote(email)))
	}
	if beyond := addressIn(r.raw(len(f.header.cells))); f.header.number > 0 && beyond != "" {
		faults = append(faults, phrase.New("%s is under no header, so give it a row of its own", quote(beyond)))
	}
	if id := f.get(r, ID); rounded.MatchString(id) {
		faults = append(faults, phrase.New("a spreadsheet has rounded the id to %s, so export the file again", quote(id)))
	}
	return faults
}
