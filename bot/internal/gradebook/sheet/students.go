package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agon-chat/agon/internal/plaintext"
)

var (
	address     = regexp.MustCompile(`^(?:[^<>@]*<)?(?i:mailto:)?([^\s@<>,;:"]+@[^\s@<>,;:"]+\.[^\s@<>,;:".]+)>?[;,.]?$`)
	placeholder = regexp.MustCompile(`(?i)^([-?.]+|#?n/a|na|none|null|nan|tbd|unknown|0)$`)
	rounded     = regexp.MustCompile(`(?i)^[0-9]([.,][0-9]+)?e\+[0-9]+$`)
	wholeNumber = regexp.MustCompile(`^([0-9]+)[.,]00?$`)
	footer      = regexp.MustCompile(`(?i)^(#\s|((grand |sub|class )?totals?|count|sum|average|mean|median|summe|gesamt|anzahl|moyenne|promedio)( (of )?students)?\s*(:|$|[0-9(]))`)
	nameSuffix  = regexp.MustCompile(`^(?i:jr|sr|ii|iii|iv|ph\.?d)\.?$`)
	hexLogin    = regexp.MustCompile(`^[0-9a-f]{40}$`)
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

func (f *file) get(r *row, field Field) string {
	return unwrap(plaintext.Straighten(f.text(r, f.column(field))))
}

// code reads an id, login or address without what systems add to keep it text.
func (f *file) code(r *row, field Field) string {
	text := strings.TrimPrefix(strings.TrimPrefix(f.get(r, field), "'"), "#")
	if placeholder.MatchString(text) || rounded.MatchString(text) {
		return ""
	}
	return wholeNumber.ReplaceAllString(text, "$1")
}

func (f *file) readStudents() {
	first := map[string]*row{} // by id and by address
	for _, r := range f.rows[f.body:] {
		s := f.student(r)
		var why string
		if r.kind, why = f.classify(r, s); r.kind != studentRow {
			if why != "" {
				f.Skipped = append(f.Skipped, Note{r.number, why})
			}
			continue
		}
		if earlier := cmp.Or(first[s.Key], first["email:"+s.Email]); earlier != nil {
			r.key = earlier.key
			f.Skipped = append(f.Skipped, Note{r.number,
				fmt.Sprintf("%s has the same id or address as row %d, and counts once", quote(s.Name), earlier.number)})
		} else {
			r.key = s.Key
			f.Students = append(f.Students, s)
			f.noteDoubts(r, s)
		}
		first[s.Key] = cmp.Or(first[s.Key], r)
		if s.Email != "" {
			first["email:"+s.Email] = cmp.Or(first["email:"+s.Email], r)
		}
	}
}

func (f *file) student(r *row) Student {
	login := f.code(r, Login)
	s := Student{
		Email:   cmp.Or(addressIn(f.code(r, Email)), addressIn(login)),
		ID:      cmp.Or(f.code(r, ID), login),
		Section: f.get(r, Section),
	}
	s.Name = cmp.Or(f.name(r), s.Email, s.ID)
	switch {
	case s.ID != "" && addressIn(s.ID) == "":
		s.Key = "id:" + strings.ToLower(s.ID)
	case s.Email != "" || s.ID != "":
		s.Email = cmp.Or(s.Email, addressIn(s.ID))
		s.Key = "email:" + s.Email
	case f.code(r, canvasID) != "":
		s.Key = "canvas:" + f.code(r, canvasID)
	}
	return s
}

func (f *file) name(r *row) string {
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
		return givenFirst(strings.Trim(beside, `" `))
	}
	return strings.TrimSpace(given + " " + family)
}

// givenFirst turns "King, Jr., Martin" into "Martin King Jr.".
func givenFirst(name string) string {
	var parts, suffixes []string
	for part := range strings.SplitSeq(name, ",") {
		if part = strings.TrimSpace(part); nameSuffix.MatchString(part) && len(parts) > 0 {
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
func (f *file) classify(r *row, s Student) (rowKind, string) {
	name, login := f.name(r), f.code(r, Login)
	lead := f.text(r, slices.IndexFunc(r.cells, func(raw string) bool { return strings.TrimSpace(raw) != "" }))
	hasDigit := strings.ContainsFunc(s.ID, unicode.IsDigit)
	switch {
	case f.Format == Canvas && s.Key == "" && isPointsRow(name):
		return pointsRow, ""
	case f.Format == Canvas && s.Key == "" && name == "":
		return postingRow, ""
	case f.Format == Canvas && f.code(r, ID) == "" && (hexLogin.MatchString(login) || name == "Test Student"),
		strings.HasSuffix(login, "_previewuser"):
		return dummyRow, quote(s.Name) + " is a test student"
	case s.Email != "" && !f.isShifted(r, s):
		return studentRow, ""
	case f.repeatsHeader(r):
		return otherRow, "the header again"
	case footer.MatchString(lead), name == "" && s.Key != "" && f.has(FullName, GivenName, FamilyName) && (!hasDigit || strings.Contains(s.ID, " ")):
		return otherRow, quote(lead) + " is not a student"
	case f.isShifted(r, s):
		return otherRow, quote(lead) + " has its cells in the wrong columns; put quotation marks round a name with a comma"
	case s.Key == "":
		return otherRow, quote(cmp.Or(name, lead)) + " has no usable e-mail address or id" + f.faults(r)
	}
	return studentRow, ""
}

// isShifted notices what an unquoted "Last, First" does to the cells after it.
func (f *file) isShifted(r *row, s Student) bool {
	if f.has(Email) && !isAddress(f.code(r, Email)) && isAddress(f.text(r, f.column(Email)+1)) && f.code(r, Email) != "" {
		return true
	}
	return s.Email == "" && len(r.cells) > len(f.header.cells) && !strings.ContainsFunc(s.ID, unicode.IsDigit)
}

func (f *file) repeatsHeader(r *row) bool {
	for _, column := range f.fields {
		if !strings.EqualFold(f.text(r, column), f.title(column)) {
			return false
		}
	}
	return true
}

func (f *file) noteDoubts(r *row, s Student) {
	faults := f.faults(r)
	if f.has(FullName, GivenName, FamilyName) && f.name(r) == "" {
		faults += "; the name is missing"
	}
	if faults != "" {
		f.Doubts = append(f.Doubts, Note{r.number, quote(s.Name) + " was read in part" + faults})
	}
}

// faults names the cells of a row that could not be used.
func (f *file) faults(r *row) (text string) {
	if email := f.code(r, Email); email != "" && !isAddress(email) {
		text += "; " + quote(email) + " is not an e-mail address"
	}
	if id := f.get(r, ID); rounded.MatchString(id) {
		text += "; a spreadsheet has rounded the id to " + quote(id) + ", so export the file again"
	}
	return text
}
