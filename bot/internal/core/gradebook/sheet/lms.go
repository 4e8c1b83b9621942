package sheet

import (
	"regexp"
	"slices"
	"strings"
)

// noGrade is Moodle's blank.
const noGrade = "-"

// The grade columns of each system. The first group is the title, and the
// others, if any, the points that it is out of.
var gradeHeaders = map[Format]*regexp.Regexp{
	Plain: regexp.MustCompile(`(?i)^(.*?)[ (\[-]*(?:(?:out of|max\pL*\.?(?: \pL+)?:?|/) ?([0-9.,]+)[ \pL]*|` +
		`([0-9.,]+) ?(?:pts|points|marks)\.?)[)\]]?$`),
	Canvas:      regexp.MustCompile(`^(.*?)(?: \([0-9]+\))?$`),
	Moodle:      regexp.MustCompile(`(?i)^(.*) \((?:real|brut|punkte|reale|cijfer)\)$`),
	Blackboard:  regexp.MustCompile(`^(.*?) ?(?:\[[^\[0-9]*([0-9.,]*)[^\[]*\])? ?\|[0-9]+$`),
	Brightspace: regexp.MustCompile(`(?i)^(.*) Points Grade(?: <.*?(?:MaxPoints:([0-9.,]+).*)?>)?$`),
}

// canvasPeople are the columns that Canvas's import wants first, in its order.
var canvasPeople = []string{
	"student", "lastname", "firstname", "id", "sisuserid", "sisloginid", "integrationid", "rootaccount", "section",
}

var (
	moodleDownloaded = regexp.MustCompile(`(?i)^(last downloaded|zuletzt aus diesem kurs|` +
		`dernier téléchargement|última descarga)`)
	unixTime         = regexp.MustCompile(`^[12][0-9]{9}$`)
	brightspaceGrade = regexp.MustCompile(`(?i)<.*>|\b(grade|numerator|denominator|symbol)\b`)
)

const endOfLine = "endoflineindicator"

// titles returns the columns whose headers pass.
func (f *File) titles(pass func(string) bool) (columns []int) {
	for column := range f.header.cells {
		if pass(f.title(column)) {
			columns = append(columns, column)
		}
	}
	return columns
}

// recognise tells the format, and sets Canvas's own id apart from a student's.
func (f *File) recognise() Format {
	find := func(name string) []int { return f.titles(func(title string) bool { return foldHeader(title) == name }) }
	has := func(name string) bool { return find(name) != nil }
	matches := func(pattern *regexp.Regexp) bool { return f.titles(pattern.MatchString) != nil }
	below := f.rows[f.body:min(f.body+3, len(f.rows))]
	switch {
	case has("id") && (has("sisloginid") || has("sisuserid") ||
		slices.ContainsFunc(below, func(r *row) bool { return foldHeader(f.name(r)) == "pointspossible" })):
		f.fields[canvasID] = find("id")[0]
		if f.column(ID) == f.column(canvasID) {
			delete(f.fields, ID)
		}
		return Canvas
	case has(endOfLine), has("orgdefinedid"):
		return Brightspace
	case f.has(Login) && (matches(gradeHeaders[Blackboard]) || has("lastaccess") && has("availability")):
		return Blackboard
	case matches(moodleDownloaded), f.has(GivenName) && matches(gradeHeaders[Moodle]),
		has("idnumber") && has("institution") && has("department"):
		return Moodle
	}
	return Plain
}

// isDownloadTime finds, in any language, the column by which Moodle refuses to
// import over grades that are newer than the export.
func (f *File) isDownloadTime(column int) bool {
	return f.Format == Moodle && !f.isField(column) && (moodleDownloaded.MatchString(f.title(column)) ||
		column == len(f.header.cells)-1 && unixTime.MatchString(f.text(f.rows[f.body], column)))
}

// holdsOldGrades reports whether a column holds grades that an import would write again.
func (f *File) holdsOldGrades(column int) bool {
	title := f.title(column)
	switch {
	case f.Format == Canvas:
		return !slices.Contains(canvasPeople, foldHeader(title))
	case f.isField(column):
		return false
	case f.Format == Moodle:
		return strings.HasSuffix(title, ")")
	case f.Format == Blackboard:
		return gradeHeaders[Blackboard].MatchString(title)
	}
	return f.Format == Brightspace && brightspaceGrade.MatchString(title)
}

var (
	canvasReserved = regexp.MustCompile(`(?i)\b(current|final|override) (score|points|grade)`)
	canvasItemID   = regexp.MustCompile(`\(([0-9]+)\)$`)
)

// newHeader returns the header under which the system will take a new column.
func (f *File) newHeader(title string) string {
	if f.Format == Brightspace {
		return title + " Points Grade"
	}
	if _, ofStudent := meaningOf(title); ofStudent || slices.Contains(canvasPeople, foldHeader(title)) {
		title += " (Agon grade)"
	}
	if f.Format == Canvas {
		// Canvas drops the first as one of its totals, and reads the second
		// as the id of some other assignment.
		title = canvasReserved.ReplaceAllString(title, "$1-$2")
		title = canvasItemID.ReplaceAllString(title, "[$1]")
	}
	return title
}

// newColumnAdvice says what the teacher must do for a column the LMS lacks.
var newColumnAdvice = map[Format]string{
	Moodle:      "When importing, map %s to a new grade item, or to one that is out of %s.",
	Brightspace: "When importing, let Brightspace create %s as numeric, with a maximum of %s points.",
	Blackboard: "Blackboard may import %s as text worth 0 points. To avoid that, create the column there first, " +
		"with the same name and %s points, and upload a fresh export as the roster.",
}

// excusalAdvice says how to excuse a student in the systems for whose import no such mark is known.
var excusalAdvice = map[Format]string{
	Moodle:      "The file cannot excuse anyone from %s. In Moodle, mark the grade as Excluded for: %s.",
	Brightspace: "The file cannot excuse anyone from %s. In Brightspace, use Exempt for: %s.",
	Blackboard:  "The file cannot excuse anyone from %s. In Blackboard, use Exempt Grade for: %s.",
}
